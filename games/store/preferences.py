"""How and when each user wants to be reminded."""

from datetime import time
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.damage import Reader

migrations = Migrations("preferences")

Reminders = Literal["ping", "dm", "off"]


class Preferences(msgspec.Struct, omit_defaults=True):
    reminders: Reminders = "ping"
    zone: str | None = None
    quiet: tuple[time, time] | None = None


def _decode(record: bytes) -> Preferences:
    wanted = msgspec.json.decode(record, type=Preferences)
    if wanted.zone:
        ZoneInfo(wanted.zone)
    return wanted


_record = Reader(
    "preferences",
    "record",
    _decode,
    "Your settings are damaged, so you get the default reminders. Set them again, as in /settings reminders:ping.",
)


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE preferences (user INTEGER PRIMARY KEY, record BLOB NOT NULL)")


def _row(db: Db, user: int) -> tuple[bytes] | None:
    row: tuple[bytes] | None = db.execute("SELECT record FROM preferences WHERE user = ?", [user]).fetchone()
    return row


def get(db: Db, user: int) -> Preferences:
    """Damage is refused, so only the user's own commands call this."""
    return _record.read(*row) if (row := _row(db, user)) else Preferences()


def in_force(db: Db, user: int) -> Preferences:
    """The defaults stand in for damaged settings, so that the user's games go on."""
    return (_record.salvage(*row) if (row := _row(db, user)) else None) or Preferences()


def put(db: Db, user: int, wanted: Preferences) -> None:
    if wanted == Preferences():
        db.execute("DELETE FROM preferences WHERE user = ?", [user])
    else:
        db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [user, msgspec.json.encode(wanted)])


def held(db: Db, user: int) -> list[str]:
    return ["Your reminder settings, time zone and quiet hours"] if _row(db, user) else []


def forget(db: Db, user: int) -> None:
    put(db, user, Preferences())
