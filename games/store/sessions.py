"""Sessions, the people in them, and the journal of what was announced.

Their tables, migrations and posts are stored under the name `sitting`.
"""

from datetime import UTC, datetime

import msgspec
from sqlite_utils import Migrations

from engine.common.refusal import Refusal
from games.records.sessions import Session
from games.records.words import Words
from games.store import Db
from games.store.damage import DamagedRow, Reader

migrations = Migrations("sittings")

_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(Session).decode

_DAMAGED = "The record of this {kind} is damaged. The bot's host can restore a backup, or /{kind} new opens another."
_record, _spare = Reader("sittings", "record", _decode, _DAMAGED), Reader("sittings", "spare", _decode, _DAMAGED)
_line = Reader(
    "sitting_journal",
    "at, words",
    lambda at, words: (datetime.fromtimestamp(at, UTC), msgspec.json.decode(words, type=Words)),
    "The notice that stood here is damaged.",
)


class Conflict(Refusal):
    """The session was saved by someone else since it was read."""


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


def add(db: Db, session: Session) -> None:
    """Gives the session its id."""
    row = db.execute(
        "INSERT INTO sittings VALUES (NULL, ?, ?, NULL, 0, NULL, 0, '', '')", [session.kind, session.guild]
    )
    session.id = row.lastrowid or 0
    save(db, session)


def save(db: Db, session: Session) -> None:
    session.revision += 1
    wake_at = session.wake_at
    changed = db.execute(
        """UPDATE sittings SET channel = ?1, open = ?2, wake_at = ?3, revision = ?4, record = ?5, spare = ?5
        WHERE id = ?6 AND revision = ?4 - 1""",
        [
            session.channel,
            session.status != "over",
            wake_at and wake_at.timestamp(),
            session.revision,
            _encode(session),
            session.id,
        ],
    )
    if not changed.rowcount:
        raise Conflict(f"The {session.kind} changed at that very moment, so nothing was saved. Try again.")
    name_people(db, session.id, [*(seat.user for seat in session.seats), *filter(None, [session.gm])])


def name_people(db: Db, session: int, users: list[int]) -> None:
    db.conn.executemany("INSERT OR IGNORE INTO sitting_people VALUES (?, ?)", [(user, session) for user in users])


def unname(db: Db, user: int) -> None:
    db.execute("DELETE FROM sitting_people WHERE user = ?", [user])


def delete(db: Db, session: int) -> None:
    db.execute("DELETE FROM sittings WHERE id = ?", [session])


def _copies(db: Db, where: str, *values: object) -> list[tuple[int, str, Session | None]]:
    rows = db.execute(f"SELECT id, kind, record, spare FROM sittings WHERE {where}", values).fetchall()
    return [(number, kind, _record.salvage(record) or _spare.salvage(spare)) for number, kind, record, spare in rows]


def _select(db: Db, where: str, *values: object) -> list[Session]:
    """Those that are damaged beyond reading are left out, so that no list of games fails for one of them."""
    return [session for _, _, session in _copies(db, where, *values) if session]


def refuse_damaged(db: Db, session: int | None, channel: int) -> None:
    """Gives the true cause, if it is damage that hides a session, or else the channel's open one."""
    where, value = ("channel = ? AND open", channel) if session is None else ("id = ?", session)
    for _, kind, found in _copies(db, where, value):
        if not found:
            raise DamagedRow(_DAMAGED.format(kind=kind))


def _damaged_naming(db: Db, user: int) -> dict[int, str]:
    copies = _copies(db, "id IN (SELECT sitting FROM sitting_people WHERE user = ?)", user)
    return {number: kind for number, kind, session in copies if not session}


def held(db: Db, user: int) -> list[str]:
    """The readable sessions are listed with the user's part in each, by `games.sessions.people`."""
    return [f"A {kind} whose record is damaged (game {number})" for number, kind in _damaged_naming(db, user).items()]


def forget(db: Db, user: int) -> None:
    """Nobody can be taken out of a record that cannot be read, and nobody can play it, so all of it goes."""
    for number in _damaged_naming(db, user):
        delete(db, number)


def get(db: Db, session: int) -> Session | None:
    return next(iter(_select(db, "id = ?", session)), None)


def in_channel(db: Db, kind: str, channel: int) -> Session | None:
    """Returns the session that is open there, or else the last that was."""
    return next(iter(_select(db, "channel = ? AND kind = ? ORDER BY open DESC, id DESC LIMIT 1", channel, kind)), None)


def open_in(db: Db, channel: int) -> list[Session]:
    return _select(db, "channel = ? AND open", channel)


def open_on(db: Db, guild: int | None) -> list[Session]:
    return _select(db, "guild = ? AND open", guild)


def over_in(db: Db, kind: str, guild: int | None, channels: set[int]) -> list[Session]:
    where = "channel IN (SELECT value FROM json_each(?)) AND kind = ? AND NOT open AND guild IS ?"
    return _select(db, where, _encode(channels).decode(), kind, guild)


def vacate(db: Db, kind: str, channel: int) -> None:
    """Frees a channel from a session that is damaged beyond reading."""
    db.execute(
        "UPDATE sittings SET channel = NULL, wake_at = NULL WHERE channel = ? AND kind = ? AND open", [channel, kind]
    )


def naming(db: Db, user: int, *, open_only: bool) -> list[Session]:
    return _select(db, "id IN (SELECT sitting FROM sitting_people WHERE user = ?) AND open >= ?", user, open_only)


def ticking(db: Db) -> list[Session]:
    return _select(db, "wake_at IS NOT NULL")


def due(db: Db, now: datetime) -> list[tuple[int, int | None]]:
    """Returns the id and server of each session that is due."""
    rows = db.execute("SELECT id, guild FROM sittings WHERE wake_at <= ? ORDER BY wake_at", [now.timestamp()])
    return rows.fetchall()


def stop_waking(db: Db, session: int) -> None:
    db.execute("UPDATE sittings SET wake_at = NULL WHERE id = ?", [session])


def note(db: Db, session: int, at: datetime, words: Words) -> None:
    db.execute("INSERT INTO sitting_journal VALUES (NULL, ?, ?, ?)", [session, at.timestamp(), _encode(words)])


def journal(db: Db, session: int, since: datetime) -> list[tuple[datetime, Words]]:
    rows = db.execute(
        "SELECT at, words FROM sitting_journal WHERE sitting = ? AND at >= ? ORDER BY id", [session, since.timestamp()]
    )
    found: list[tuple[datetime, Words]] = []
    for row in rows:
        found.append(_line.salvage(*row) or (found[-1][0] if found else since, [_line.message]))
    return found


def reword(db: Db, session: int, old: object, new: object) -> None:
    """Replaces one word throughout a journal."""
    db.execute(
        "UPDATE sitting_journal SET words = CAST(replace(words, ?, ?) AS BLOB) WHERE sitting = ?",
        [_encode(old), _encode(new), session],
    )


def people_in(db: Db, session: int) -> list[int]:
    return [user for (user,) in db.execute("SELECT user FROM sitting_people WHERE sitting = ?", [session])]
