"""The database: one writer at a time, and readers that never wait for it."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TypeAlias
from weakref import WeakValueDictionary

from sqlite_utils import Database, Migrations

from engine.common.refusal import Refusal
from games.discovery import modules_in

Db: TypeAlias = Database

# Debian 11 and Red Hat 9 have this one. A test keeps later syntax out of the SQL.
OLDEST_SQLITE = (3, 34)


class Store:
    """A store is safe to share between threads. `on_commit` is called, on the writer's thread, after each commit."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.on_commit: Callable[[], object] = lambda: None
        self._writer = _reader(path) if read_only else _open(path)
        self._writing = threading.RLock()
        self._writing_thread: int | None = None
        self._readers: list[Db] = []
        self._locks: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()
        self._finding_lock = threading.Lock()

    @contextmanager
    def write(self) -> Iterator[Db]:
        """Opens a transaction, which any exception undoes. Other writes wait for it, so do nothing slow inside."""
        with self._writing:
            db = self._writer
            if self._writing_thread is not None:
                with db.atomic():
                    yield db
                return
            # A deferred BEGIN would fail at once, without waiting, if another process wrote after our first read.
            db.execute("BEGIN IMMEDIATE")
            self._writing_thread = threading.get_ident()
            try:
                yield db
                db.commit()
            finally:
                self._writing_thread = None
                db.rollback()
        self.on_commit()

    @contextmanager
    def read(self) -> Iterator[Db]:
        """Gives one consistent view of what is committed or, inside `write`, of that transaction."""
        if self._writing_thread == threading.get_ident():
            yield self._writer
            return
        try:
            db = self._readers.pop()
        except IndexError:
            db = _reader(self.path)
        db.begin()
        try:
            yield db
        finally:
            db.rollback()
            self._readers.append(db)

    def lock(self, *game: Hashable) -> "threading.RLock":
        """Serialises work on one game, as in `with store.lock("battle", 7)`. Take it before `write`, never inside."""
        with self._finding_lock:
            return self._locks.setdefault(game, threading.RLock())

    def without_writers(self) -> AbstractContextManager[object]:
        """Makes this process's writes wait, for work on the file that cannot be part of a transaction."""
        return self._writing

    def close(self) -> None:
        with self._writing:
            while self._readers:
                self._readers.pop().close()
            self._writer.close()


def connect(path: Path) -> Db:
    connection = sqlite3.connect(path, timeout=10, check_same_thread=False)
    # By default, one cell that is not UTF-8 would fail a whole query, for the owners of every row in it.
    connection.text_factory = lambda cell: cell.decode(errors="replace")
    return Database(connection, execute_plugins=False)


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE or not _has_json():
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise Refusal(
            f"Knight Hawks needs SQLite {needed} or later, with its JSON functions. "
            f"This Python has {sqlite3.sqlite_version}. "
            "Upgrade the system's SQLite, or use a Python that brings its own."
        )


def _reader(path: Path) -> Db:
    db = connect(path)
    db.execute("PRAGMA query_only = ON")
    return db


def _has_json() -> bool:
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT json_valid('1')")
        except sqlite3.OperationalError:
            return False
    return True


def all_migrations() -> list[Migrations]:
    return [module.migrations for module in modules_in("games.store") if hasattr(module, "migrations")]


def refuse_newer(db: Db, path: Path) -> None:
    """A migration that this version does not know was applied by a later one."""
    table = db.table(Migrations.migrations_table)
    if not table.exists():
        return
    with closing(Database(memory=True)) as empty:
        known = {(subject.name, step.name) for subject in all_migrations() for step in subject.pending(empty)}
    if any((row["migration_set"], row["name"]) not in known for row in table.rows):
        raise Refusal(f"{path} was written by a newer version of Knight Hawks. Upgrade to open it; it is unchanged.")


def _open(path: Path) -> Db:
    check_sqlite()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            # It holds secret orders and the keys of the dice.
            path.touch(0o600)
        db = connect(path)
        try:
            _prepare(db, path)
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.DatabaseError) as error:
        raise Refusal(
            f"Cannot open the database {path}: {error}. Check KNIGHTHAWKS_DB, or restore a backup."
        ) from error
    return db


def _prepare(db: Db, path: Path) -> None:
    if db.table_names() and not db.table(Migrations.migrations_table).exists():
        raise Refusal(f"{path} is another program's database. Check KNIGHTHAWKS_DB.")
    refuse_newer(db, path)
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        db.execute(f"PRAGMA {pragma}")
    db.execute("BEGIN IMMEDIATE")
    for subject in all_migrations():
        subject.apply(db)
    db.commit()


def keep_latest(db: Db, table: str, user: int, most: int) -> None:
    """Deletes all but a user's newest rows of a table that has `id` and `user` columns."""
    older = f"SELECT id FROM {table} WHERE user = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM {table} WHERE id IN ({older})", [user, most])
