"""Clears what has been deleted out of the database's files.

SQLite zeroes a deleted row, but old copies stay in the log, and in the gaps of pages that the row has moved out of.
Only a rebuild clears the gaps.
"""

import logging
import math
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Migrations

from games.store import Db, Store
from games.store.files import is_disk_trouble

log = logging.getLogger(__name__)

migrations = Migrations("wiping")

# A rebuild holds up every write, so a database larger than this is rebuilt no more than once a day.
SMALL = 32 * 2**20
BETWEEN_REBUILDS = timedelta(days=1)
SECONDS_FOR_READERS = 0.5


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE wiping (log_due INTEGER NOT NULL, rebuild_due INTEGER NOT NULL, rebuilt_at REAL NOT NULL)")
    # Earlier versions left traces of what they deleted.
    db.execute("INSERT INTO wiping VALUES (0, ?, 0)", [db.table("notes").count > 0])


def request(db: Db) -> None:
    """It belongs in the transaction that deletes, so that the clock finishes a wipe that a crash has cut short."""
    db.execute("UPDATE wiping SET log_due = log_due + 1, rebuild_due = rebuild_due + 1")


class _Due(NamedTuple):
    """How many requests wait for each part of a wipe."""

    log: int
    rebuild: int
    rebuilt_at: float


def _due(store: Store) -> _Due:
    with store.read() as db:
        query = "SELECT CAST(log_due AS INTEGER), CAST(rebuild_due AS INTEGER), CAST(rebuilt_at AS REAL) FROM wiping"
        return _Due(*db.execute(query).fetchone())


def due_jobs(store: Store, now: datetime) -> list[Callable[[Store, datetime], object]]:
    due = _due(store)
    if due.rebuild and now.timestamp() - due.rebuilt_at >= BETWEEN_REBUILDS.total_seconds():
        return [wipe_any_size]
    return [wipe] if due.log else []


def wipe_any_size(store: Store, now: datetime) -> bool:
    return wipe(store, now, largest=math.inf)


def wipe(store: Store, now: datetime, largest: float = SMALL) -> bool:
    """Returns whether no trace is left. A file of over `largest` bytes is not rebuilt."""
    try:
        if (rebuilds := _due(store).rebuild) and store.path.stat().st_size <= largest:
            _rebuild(store, now, rebuilds)
        _empty_log(store, _due(store).log)
    except sqlite3.OperationalError as error:
        if not is_disk_trouble(error):
            raise
        log.warning("Deleted data could not be wiped from the files yet: %s", error)
    left = _due(store)
    return not (left.log or left.rebuild)


def _rebuild(store: Store, now: datetime, requests: int) -> None:
    # The attempt is noted first, so that a disk with no room for a rebuild is not filled on every tick.
    with store.write() as db:
        db.execute("UPDATE wiping SET rebuilt_at = ?", [now.timestamp()])
    with store.without_writers(), closing(sqlite3.connect(store.path)) as connection:
        connection.execute("VACUUM")
    with store.write() as db:
        db.execute("UPDATE wiping SET log_due = log_due + 1, rebuild_due = max(rebuild_due - ?, 0)", [requests])


def _empty_log(store: Store, requests: int) -> None:
    """A long read, such as a backup, keeps the log in use. The clock then tries again."""
    if not requests:
        return
    with store.without_writers(), closing(sqlite3.connect(store.path, SECONDS_FOR_READERS)) as connection:
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if not busy:
        with store.write() as db:
            db.execute("UPDATE wiping SET log_due = max(log_due - ?, 0)", [requests])
