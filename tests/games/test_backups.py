from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from engine.common.refusal import Refusal
from games import backups
from games.store import Store, files, notes
from terminal import cli

NOW = datetime(2026, 3, 1, tzinfo=UTC)


def put(store, value):
    with store.write() as db:
        notes.put(db, "a", value)


def value_in(path):
    with closing(Store(path)) as store, store.read() as db:
        return notes.get(db, "a")


def test_a_backup_taken_during_a_write_is_restored_and_the_replaced_database_kept(database, tmp_path):
    copy = tmp_path / "copy.db"
    with closing(Store(database)) as store, files.claim(database):
        put(store, "saved")
        with store.write():
            put(store, "later")
            assert CliRunner().invoke(cli, ["backup", str(copy)]).exit_code == 0
        refused = CliRunner().invoke(cli, ["restore", str(copy)])
        assert (refused.exit_code, "already running" in refused.output) == (1, True)
    assert CliRunner().invoke(cli, ["restore", str(copy)]).exit_code == 0
    assert value_in(database) == "saved"
    assert [value_in(path) for path in tmp_path.glob("*-replaced-*.db")] == ["later"]
    assert copy.stat().st_mode == database.stat().st_mode


def test_a_restore_does_not_replay_the_log_of_a_crashed_database(store, database, tmp_path):
    put(store, "saved")
    copy = backups.back_up(database, NOW)
    put(store, "later")
    crashed = tmp_path / "crashed.db"
    for ending in ("", "-wal"):
        (tmp_path / f"crashed.db{ending}").write_bytes((tmp_path / f"{database.name}{ending}").read_bytes())
    replaced = backups.restore(crashed, copy, NOW)
    assert (value_in(crashed), value_in(replaced)) == ("saved", "later")


@pytest.mark.parametrize(
    "spoil",
    [lambda raw: b"", lambda raw: raw[:5000], lambda raw: b"text", lambda raw: raw[:4096] + bytes(len(raw) - 4096)],
)
def test_a_bad_backup_changes_nothing(database, spoil):
    with closing(Store(database)) as store:
        put(store, "kept")
    copy = backups.back_up(database, NOW)
    copy.write_bytes(spoil(copy.read_bytes()))
    with pytest.raises(Refusal, match=copy.name):
        backups.restore(database, copy, NOW)
    assert value_in(database) == "kept"


def test_a_backup_overwrites_nothing(store, database):
    with pytest.raises(Refusal, match="already exists"):
        backups.back_up(database, NOW, database)


def test_seven_daily_backups_are_kept_and_manual_ones_left_alone(store, database):
    manual = backups.back_up(database, NOW)
    for day in range(9):
        put(store, str(day))
        backups.back_up_daily(store, NOW + timedelta(days=day))
    assert [value_in(path) for path in backups.daily_backups(database)] == list("2345678")
    assert manual.exists()


async def test_the_bot_backs_up_once_a_day(env, database):
    await env.wait(hours=23)
    assert len(backups.daily_backups(database)) == 1
    await env.wait(hours=2)
    assert len(backups.daily_backups(database)) == 2
