"""Small facts that the bot keeps about itself, such as when it was last running."""

from datetime import datetime
from functools import partial
from typing import Annotated

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.damage import Reader

migrations = Migrations("notes")


def _time_reader() -> Reader[datetime]:
    """It is kept from `doctor`, because not every note is a time, and each is soon written afresh."""
    decode = partial(msgspec.convert, type=Annotated[datetime, msgspec.Meta(tz=True)])
    return Reader("notes", "value", decode)


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)")


def get(db: Db, name: str) -> str | None:
    row = db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
    return str(row[0]) if row else None


def time(db: Db, name: str, if_damaged: datetime) -> datetime | None:
    value = get(db, name)
    return None if value is None else _time_reader().salvage(value) or if_damaged


def put(db: Db, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [name, value])
