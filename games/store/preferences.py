"""How and when each user wants to be reminded."""

from datetime import time
from typing import Literal

import msgspec
from sqlite_utils import Migrations

from games.store import Db

migrations = Migrations("preferences")

Reminders = Literal["ping", "dm", "off"]


class Preferences(msgspec.Struct, omit_defaults=True):
    reminders: Reminders = "ping"
    zone: str | None = None
    quiet: tuple[time, time] | None = None


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE preferences (user INTEGER PRIMARY KEY, record BLOB NOT NULL)")


def get(db: Db, user: int) -> Preferences:
    row = db.execute("SELECT record FROM preferences WHERE user = ?", [user]).fetchone()
    return msgspec.json.decode(row[0], type=Preferences) if row else Preferences()


def put(db: Db, user: int, wanted: Preferences) -> None:
    if wanted == Preferences():
        db.execute("DELETE FROM preferences WHERE user = ?", [user])
    else:
        db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [user, msgspec.json.encode(wanted)])


def held(db: Db, user: int) -> list[str]:
    return ["Your reminder settings, time zone and quiet hours"] * (get(db, user) != Preferences())


def forget(db: Db, user: int) -> None:
    put(db, user, Preferences())
