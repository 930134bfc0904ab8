"""Rolls that are saved by name, or are too long to fit inside their Roll again button. No result is stored."""

from functools import partial

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.damage import Reader
from games.store.database import keep_latest

KEPT = 50

migrations = Migrations("rolls")

_typed: Reader[str] = Reader(
    "long_rolls",
    "typed",
    partial(msgspec.convert, type=str),
    "The saved text of that roll is damaged. Type it again with /roll.",
)
_saved: Reader[tuple[str, str]] = Reader(
    "saved_rolls", "name, typed", lambda *cells: msgspec.convert(cells, tuple[str, str])
)


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE long_rolls (
            id INTEGER PRIMARY KEY AUTOINCREMENT, user INTEGER NOT NULL, typed TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX long_rolls_by_user ON long_rolls (user)")


@migrations()
def create_saved(db: Db) -> None:
    db.execute(
        """CREATE TABLE saved_rolls (
            user INTEGER NOT NULL, name TEXT NOT NULL, typed TEXT NOT NULL, PRIMARY KEY (user, name))"""
    )


def saved(db: Db, user: int) -> dict[str, str]:
    """A damaged row is passed over."""
    rows = db.execute("SELECT name, typed FROM saved_rolls WHERE user = ? ORDER BY name COLLATE NOCASE", [user])
    return dict(pair for row in rows if (pair := _saved.salvage(*row)))


def save(db: Db, user: int, name: str, typed: str) -> None:
    db.execute("INSERT OR REPLACE INTO saved_rolls VALUES (?, ?, ?)", [user, name, typed])


def remove_saved(db: Db, user: int, names: list[str]) -> None:
    for name in names:
        db.execute("DELETE FROM saved_rolls WHERE user = ? AND name = ?", [user, name])


def keep(db: Db, user: int, typed: str) -> int:
    number = db.execute("INSERT INTO long_rolls (user, typed) VALUES (?, ?)", [user, typed]).lastrowid
    keep_latest(db, "long_rolls", user, KEPT)
    return number or 0


def get(db: Db, number: int) -> str | None:
    row = db.execute("SELECT typed FROM long_rolls WHERE id = ?", [number]).fetchone()
    return _typed.read(*row) if row else None


def held(db: Db, user: int) -> list[str]:
    """Returns what is stored about a user, a line for each thing."""
    [(count,)] = db.execute("SELECT count(*) FROM long_rolls WHERE user = ?", [user]).fetchall()
    found = [f"The text of your latest long rolls ({count}), for their Roll again buttons"] if count else []
    return [*found, f"Your saved rolls: {', '.join(names)}"] if (names := saved(db, user)) else found


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM long_rolls WHERE user = ?", [user])
    db.execute("DELETE FROM saved_rolls WHERE user = ?", [user])
