"""Rolls that only their roller and one other person may read."""

from functools import partial

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.damage import Reader
from games.store.database import keep_latest

KEPT = 50

migrations = Migrations("secret_rolls")

_text: Reader[str] = Reader(
    "secret_rolls", "text", partial(msgspec.convert, type=str), "That roll's result is damaged. Roll it again."
)


class SecretRoll(msgspec.Struct, frozen=True):
    user: int
    reader: int | None
    text: str


@migrations()
def create(db: Db) -> None:
    # A roll has the id of the command that made it, so no restore can give its button to another.
    db.execute(
        """CREATE TABLE secret_rolls (
            id INTEGER PRIMARY KEY, user INTEGER NOT NULL, reader INTEGER, text TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX secret_rolls_by_user ON secret_rolls (user)")


def keep(db: Db, number: int, roll: SecretRoll) -> None:
    db.execute("INSERT OR REPLACE INTO secret_rolls VALUES (?, ?, ?, ?)", [number, roll.user, roll.reader, roll.text])
    keep_latest(db, "secret_rolls", roll.user, KEPT)


def get(db: Db, number: int) -> SecretRoll | None:
    row = db.execute("SELECT user, reader, text FROM secret_rolls WHERE id = ?", [number]).fetchone()
    return SecretRoll(row[0], row[1], _text.read(row[2])) if row else None


def held(db: Db, user: int) -> list[str]:
    """Returns what is stored about a user, a line for each thing."""
    [(count,)] = db.execute("SELECT count(*) FROM secret_rolls WHERE ? IN (user, reader)", [user]).fetchall()
    return [f"The latest secret rolls that you made or may read ({count})"] if count else []


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM secret_rolls WHERE user = ?", [user])
    db.execute("UPDATE secret_rolls SET reader = NULL WHERE reader = ?", [user])
