"""Sittings, the people in them, and the journal of what was announced."""

from datetime import UTC, datetime

import msgspec
from sqlite_utils import Migrations

from engine.refusal import Refusal
from games.sittings.records import Sitting
from games.sittings.words import Words
from games.store import Db
from games.store.damage import Damaged, Reader

migrations = Migrations("sittings")

_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(Sitting).decode

_DAMAGED = "The record of this {kind} is damaged. The bot's host can restore a backup, or /{kind} new opens another."
_record, _spare = Reader("sittings", "record", _decode, _DAMAGED), Reader("sittings", "spare", _decode, _DAMAGED)
_line = Reader(
    "sitting_journal",
    "at, words",
    lambda at, words: (datetime.fromtimestamp(at, UTC), msgspec.json.decode(words, type=Words)),
    "The notice that stood here is damaged.",
)


class Conflict(Refusal):
    """The sitting was saved by someone else since it was read."""


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE sittings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            guild INTEGER,
            channel INTEGER,
            open INTEGER NOT NULL,
            wake_at REAL,
            revision INTEGER NOT NULL,
            record BLOB NOT NULL,
            spare BLOB NOT NULL  -- a second copy, since the snapshots cannot restore this one
        )"""
    )
    db.execute("CREATE INDEX sittings_channel ON sittings (channel, kind, open, id)")
    db.execute("CREATE UNIQUE INDEX sittings_one_open ON sittings (channel, kind) WHERE open")
    db.execute("CREATE INDEX sittings_guild ON sittings (guild) WHERE open")
    db.execute("CREATE INDEX sittings_wake ON sittings (wake_at) WHERE wake_at IS NOT NULL")
    db.execute(
        """CREATE TABLE sitting_people (  -- everyone whom a sitting or its journal may name
            user INTEGER NOT NULL,
            sitting INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            PRIMARY KEY (sitting, user)
        ) WITHOUT ROWID"""
    )
    db.execute("CREATE INDEX sitting_people_user ON sitting_people (user)")
    db.execute(
        """CREATE TABLE sitting_journal (
            id INTEGER PRIMARY KEY,
            sitting INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            at REAL NOT NULL,
            words BLOB NOT NULL
        )"""
    )
    db.execute("CREATE INDEX sitting_journal_sitting ON sitting_journal (sitting, id)")


def add(db: Db, sitting: Sitting) -> None:
    """Gives the sitting its id."""
    row = db.execute(
        "INSERT INTO sittings VALUES (NULL, ?, ?, NULL, 0, NULL, 0, '', '')", [sitting.kind, sitting.guild]
    )
    sitting.id = row.lastrowid or 0
    save(db, sitting)


def save(db: Db, sitting: Sitting) -> None:
    sitting.revision += 1
    wake_at = sitting.wake_at
    changed = db.execute(
        """UPDATE sittings SET channel = ?1, open = ?2, wake_at = ?3, revision = ?4, record = ?5, spare = ?5
        WHERE id = ?6 AND revision = ?4 - 1""",
        [
            sitting.channel,
            sitting.status != "over",
            wake_at and wake_at.timestamp(),
            sitting.revision,
            _encode(sitting),
            sitting.id,
        ],
    )
    if not changed.rowcount:
        raise Conflict(f"The {sitting.kind} changed at that very moment, so nothing was saved. Try again.")
    name_people(db, sitting.id, [*(seat.user for seat in sitting.seats), *filter(None, [sitting.gm])])


def name_people(db: Db, sitting: int, users: list[int]) -> None:
    db.conn.executemany("INSERT OR IGNORE INTO sitting_people VALUES (?, ?)", [(user, sitting) for user in users])


def unname(db: Db, user: int) -> None:
    db.execute("DELETE FROM sitting_people WHERE user = ?", [user])


def delete(db: Db, sitting: int) -> None:
    db.execute("DELETE FROM sittings WHERE id = ?", [sitting])


def _copies(db: Db, where: str, *values: object) -> list[tuple[int, str, Sitting | None]]:
    rows = db.execute(f"SELECT id, kind, record, spare FROM sittings WHERE {where}", values).fetchall()
    return [(number, kind, _record.salvage(record) or _spare.salvage(spare)) for number, kind, record, spare in rows]


def _select(db: Db, where: str, *values: object) -> list[Sitting]:
    """Those that are damaged beyond reading are left out, so that no list of games fails for one of them."""
    return [sitting for _, _, sitting in _copies(db, where, *values) if sitting]


def refuse_damaged(db: Db, sitting: int | None, channel: int) -> None:
    """Gives the true cause, if it is damage that hides a sitting, or else the channel's open one."""
    where, value = ("channel = ? AND open", channel) if sitting is None else ("id = ?", sitting)
    for _, kind, found in _copies(db, where, value):
        if not found:
            raise Damaged(_DAMAGED.format(kind=kind))


def _damaged_naming(db: Db, user: int) -> dict[int, str]:
    copies = _copies(db, "id IN (SELECT sitting FROM sitting_people WHERE user = ?)", user)
    return {number: kind for number, kind, sitting in copies if not sitting}


def held(db: Db, user: int) -> list[str]:
    """The readable sittings are listed with the user's part in each, by `games.sittings.people`."""
    return [f"A {kind} whose record is damaged (game {number})" for number, kind in _damaged_naming(db, user).items()]


def forget(db: Db, user: int) -> None:
    """Nobody can be taken out of a record that cannot be read, and nobody can play it, so all of it goes."""
    for number in _damaged_naming(db, user):
        delete(db, number)


def get(db: Db, sitting: int) -> Sitting | None:
    return next(iter(_select(db, "id = ?", sitting)), None)


def in_channel(db: Db, kind: str, channel: int) -> Sitting | None:
    """The one that is open there, or else the last that was."""
    return next(iter(_select(db, "channel = ? AND kind = ? ORDER BY open DESC, id DESC LIMIT 1", channel, kind)), None)


def open_in(db: Db, channel: int) -> list[Sitting]:
    return _select(db, "channel = ? AND open", channel)


def open_on(db: Db, guild: int | None) -> list[Sitting]:
    return _select(db, "guild = ? AND open", guild)


def vacate(db: Db, kind: str, channel: int) -> None:
    """Frees a channel from a sitting that is damaged beyond reading."""
    db.execute(
        "UPDATE sittings SET channel = NULL, wake_at = NULL WHERE channel = ? AND kind = ? AND open", [channel, kind]
    )


def naming(db: Db, user: int, *, open_only: bool) -> list[Sitting]:
    return _select(db, "id IN (SELECT sitting FROM sitting_people WHERE user = ?) AND open >= ?", user, open_only)


def ticking(db: Db) -> list[Sitting]:
    return _select(db, "wake_at IS NOT NULL")


def due(db: Db, now: datetime) -> list[tuple[int, int | None]]:
    """Each one's id and server."""
    rows = db.execute("SELECT id, guild FROM sittings WHERE wake_at <= ? ORDER BY wake_at", [now.timestamp()])
    return rows.fetchall()


def stop_waking(db: Db, sitting: int) -> None:
    db.execute("UPDATE sittings SET wake_at = NULL WHERE id = ?", [sitting])


def note(db: Db, sitting: int, at: datetime, words: Words) -> None:
    db.execute("INSERT INTO sitting_journal VALUES (NULL, ?, ?, ?)", [sitting, at.timestamp(), _encode(words)])


def journal(db: Db, sitting: int, since: datetime) -> list[tuple[datetime, Words]]:
    rows = db.execute(
        "SELECT at, words FROM sitting_journal WHERE sitting = ? AND at >= ? ORDER BY id", [sitting, since.timestamp()]
    )
    found: list[tuple[datetime, Words]] = []
    for row in rows:
        found.append(_line.salvage(*row) or (found[-1][0] if found else since, [_line.message]))
    return found


def reword(db: Db, sitting: int, old: object, new: object) -> None:
    """Replaces one word throughout a journal."""
    db.execute(
        "UPDATE sitting_journal SET words = CAST(replace(words, ?, ?) AS BLOB) WHERE sitting = ?",
        [_encode(old), _encode(new), sitting],
    )


def people_in(db: Db, sitting: int) -> list[int]:
    return [user for (user,) in db.execute("SELECT user FROM sitting_people WHERE sitting = ?", [sitting])]
