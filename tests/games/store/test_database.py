import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine.common.refusal import Refusal
from games.store import Store, files, notes


def read(store, name):
    with store.read() as db:
        return notes.get(db, name)


def test_an_exception_undoes_the_whole_transaction(store):
    commits = []
    store.on_commit = lambda: commits.append(1)
    with pytest.raises(Refusal), store.write() as db:
        notes.put(db, "a", "1")
        with store.write() as inner:
            inner.table("notes").insert({"name": "b", "value": "2"})
        raise Refusal("No.")
    assert (read(store, "a"), read(store, "b"), commits) == (None, None, [])


def test_a_read_sees_its_own_transaction_and_does_not_wait_for_anothers(store):
    with ThreadPoolExecutor(1) as other, store.write() as db:
        notes.put(db, "a", "1")
        assert read(store, "a") == "1"
        assert other.submit(read, store, "a").result(5) is None


def test_a_reader_cannot_write(store):
    with pytest.raises(sqlite3.OperationalError, match="readonly"), store.read() as db:
        notes.put(db, "a", "1")


def test_a_games_lock_loses_no_update_and_holds_up_no_other_game(store):
    def count(game):
        with store.lock("battle", game):
            before = int(read(store, str(game)) or 0)
            with store.write() as db:
                notes.put(db, str(game), str(before + 1))

    with ThreadPoolExecutor(8) as threads, store.lock("battle", 2):
        list(threads.map(count, [1] * 100, timeout=30))
    assert read(store, "1") == "100"


def test_commits_are_durable_and_references_enforced(store):
    with store.write() as db:
        found = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous", "foreign_keys")]
    assert found == ["wal", 2, 1]


def test_a_full_database_keeps_what_it_had(store):
    with store.write() as db:
        notes.put(db, "a", "old")
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as raised, store.write() as db:
        notes.put(db, "a", "new")
        notes.put(db, "b", "x" * 1_000_000)
    assert files.is_disk_trouble(raised.value)
    assert read(store, "a") == "old"


def test_a_newer_database_is_refused_untouched(database):
    Store(database).close()
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('outbox', 'from_the_future')")
    before = database.read_bytes()
    with pytest.raises(Refusal, match="newer version"):
        Store(database)
    assert database.read_bytes() == before


def test_another_programs_file_is_refused_untouched(database):
    with closing(sqlite3.connect(database)) as db:
        db.execute("CREATE TABLE recipes (name)")
    for content in (database.read_bytes(), b"not a database at all"):
        database.write_bytes(content)
        with pytest.raises(Refusal, match="KNIGHTHAWKS_DB"):
            Store(database)
        assert database.read_bytes() == content
