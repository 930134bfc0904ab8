"""Decodes what is stored, so that a damaged row harms only its owner and can be found."""

import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from engine.common.refusal import Refusal
from games.discovery import modules_in
from games.store.database import Db
from games.store.files import is_disk_trouble

log = logging.getLogger(__name__)

T = TypeVar("T")

# The types that a cell may have, by the type of its column. A `Reader` judges the cells of a BLOB column.
_SOUND_TYPES = {"INTEGER": "'integer', 'null'", "REAL": "'real', 'null'", "TEXT": "'text', 'null'"}
UNREADABLE = (Refusal, ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error)


class DamagedRow(Refusal):
    """Something stored cannot be read. The message names it, and the way forward."""


class Reader(Generic[T]):
    """Turns some columns of a table's row into a value. `doctor` finds each that a store module has at its top."""

    def __init__(self, table: str, columns: str, decode: Callable[..., T], message: str = "") -> None:
        self.table, self.columns, self.decode, self.message = table, columns, decode, message

    def read(self, *cells: object, **names: object) -> T:
        """Damage is refused, so that the row's owner can mend it. `names` fill the gaps in the message."""
        try:
            return self.decode(*cells)
        except UNREADABLE as error:
            raise DamagedRow(self.message.format(**names)) from error

    def salvage(self, *cells: object) -> T | None:
        """Damage gives None, for work that must go on without the row."""
        try:
            return self.decode(*cells)
        except UNREADABLE:
            log.warning("A row of %s is damaged. The doctor command lists it", self.table)
            return None

    def can_read(self, *cells: object) -> bool:
        try:
            self.decode(*cells)
        except UNREADABLE:
            return False
        return True


def upload_reader(table: str, parse: Callable[[bytes], object], message: str) -> Reader[bytes]:
    """It reads a `file` column, which keeps an upload as it was sent."""

    def checked(file: object) -> bytes:
        if not isinstance(file, bytes):
            raise TypeError("It is not a file.")
        parse(file)
        return file

    return Reader(table, "file", checked, message)


@contextmanager
def alone(db: Db, what: str) -> Iterator[None]:
    """Wraps one game's share of a transaction that serves many. If it fails, it is undone and the others go on."""
    try:
        with db.atomic():
            yield
    except Exception as error:
        if is_disk_trouble(error):
            raise
        log.exception("%s failed, and was passed over", what)


def readers() -> list[Reader[Any]]:
    return [each for module in modules_in("games.store") for each in vars(module).values() if isinstance(each, Reader)]


def damaged_rows(db: Db) -> list[str]:
    """Each row has a line, with the numbers that say whose it is. It shows no content, which may be secret."""
    found: dict[str, None] = {}
    for table in db.tables:
        types = {column.name: column.type for column in table.columns}
        keys = [
            name for name in types if name in (*table.pks, "user", "guild", "channel", "target", "sitting", "battle")
        ]
        keys = [name for name in keys if name != "secret"] or ["rowid"]
        select = f"SELECT {', '.join(keys)}"
        rows: list[tuple[object, ...]] = []
        for name, kind in types.items():
            if kind in _SOUND_TYPES:
                rows += db.execute(f"{select} FROM {table.name} WHERE typeof([{name}]) NOT IN ({_SOUND_TYPES[kind]})")
        for reader in readers():
            if reader.table == table.name:
                every = db.execute(f"{select}, {reader.columns} FROM {table.name}")
                rows += [row for row in every if not reader.can_read(*row[len(keys) :])]
        for row in rows:
            whose = ", ".join(f"{key} {value}" for key, value in zip(keys, row, strict=False))
            found[f"{table.name} ({whose})"] = None
    return list(found)
