"""The database as a file: copying it, checking it, and claiming it for one bot."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Migrations

from engine.common.refusal import Refusal
from games.store.database import Db, connect, refuse_newer


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Keeps a second bot, or a restore, away. The system drops the lock however the process ends."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(f"{path.resolve()}-lock", timeout=0)
    except (OSError, sqlite3.OperationalError) as error:
        raise Refusal(f"Cannot write beside {path}: {error}. Check KNIGHTHAWKS_DB.") from None
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Refusal(f"A bot is already running on {path}. Stop it first.") from None
        yield


@contextmanager
def inspect(path: Path) -> Iterator[Db]:
    """Opens an existing database without migrating it."""
    if not path.is_file():
        raise Refusal(f"There is no database at {path}.")
    try:
        with closing(connect(path)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise Refusal(f"Cannot use {path}: {error}.") from None


def check(path: Path) -> None:
    """Refuses a file that is damaged, another program's, or a newer version's."""
    with inspect(path) as db:
        if not db.table(Migrations.migrations_table).exists():
            raise Refusal(f"{path} is not a Knight Hawks database.")
        refuse_newer(db, path)
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise Refusal(f"{path} is damaged: {' '.join(verdict.split())}.")
        if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
            raise Refusal(f"{path} is damaged: a row of {orphan[0]} refers to a missing row of {orphan[2]}.")


def copy(source: Path, target: Path) -> None:
    """A consistent copy, even while the bot writes. It gets its name only when it is whole, checked and on disk."""
    partial = target.with_name(target.name + "-partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with inspect(source) as db:
            db.execute("VACUUM INTO ?", [str(partial.resolve())])
        check(partial)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def rename(source: Path, target: Path) -> None:
    """Moves a closed database, with the log that a crash may have left beside it."""
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{source}{ending}")).exists():
            part.replace(f"{target}{ending}")


def is_disk_trouble(error: BaseException) -> bool:
    """Returns whether a transaction failed for a reason that the host can mend, such as a full disk."""
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY"))
