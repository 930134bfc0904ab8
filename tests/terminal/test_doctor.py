import shutil

from click.testing import CliRunner

import data
from games.store import Store
from terminal import cli
from tests.loopback.world import TOKEN


def doctor(token=TOKEN):
    ran = CliRunner().invoke(cli, ["doctor"], env={"DISCORD_TOKEN": token})
    assert token not in ran.output
    failed = [line for line in ran.output.splitlines() if line.startswith("FAIL")]
    assert ran.exit_code == bool(failed)
    return "\n".join(failed)


def test_a_fresh_install_passes_and_is_left_as_it_was(database):
    assert doctor() == ""
    assert not database.exists()


def test_a_client_secret_is_not_taken_for_a_token():
    assert "not a bot token" in doctor("8f3Kq0clientsecret")


def test_a_damaged_database_is_named(database):
    Store(database).close()
    assert doctor() == ""
    database.write_bytes(database.read_bytes()[:9000])
    assert doctor().startswith(f"FAIL  Database: Cannot use {database}")


def test_a_damaged_data_file_is_named(tmp_path, monkeypatch):
    doctor()
    monkeypatch.setattr(data, "FOLDER", shutil.copytree(data.FOLDER, tmp_path / "data"))
    (data.FOLDER / "ships.toml").write_text("[frigate")
    assert "ships.toml cannot be read" in doctor()
