"""Each finished battle's result, kept apart from its snapshots so that a server's record is quick to read.

Store modules are migrated in the order of their names, so the sessions and snapshots exist already.
"""

import zlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from sqlite_utils import Migrations

from engine.model.battle import Result
from games.records.sessions import Session
from games.store import Db, sessions
from games.store.battles import unpack
from games.store.damage import Reader

migrations = Migrations("standings")

_decode = msgspec.json.Decoder(Result).decode
_result = Reader("battle_results", "at, result", lambda at, result: (datetime.fromtimestamp(at, UTC), _decode(result)))


class Finished(NamedTuple):
    session: Session
    at: datetime
    result: Result


class ThreadPlace(NamedTuple):
    parent: int | None  # None once the thread is deleted
    private: bool = False


class _Ending(msgspec.Struct):
    result: Result


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE battle_results (
            battle INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE, at REAL NOT NULL, result BLOB NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE thread_places (  -- Discord does not tell a bot of archived threads unless it asks for each
            thread INTEGER PRIMARY KEY, guild INTEGER NOT NULL, parent INTEGER, private INTEGER NOT NULL
        )"""
    )
    last_stops = db.execute(
        """SELECT id, at, CAST(state AS BLOB) FROM sittings
        JOIN battle_stops ON battle_stops.battle = id
            AND battle_stops.stop = (SELECT max(stop) FROM battle_stops WHERE battle = sittings.id)
        JOIN battle_snapshots ON battle_snapshots.battle = id AND battle_snapshots.stop = battle_stops.stop
        WHERE NOT open"""
    )
    for battle, at, state in last_stops:
        with suppress(msgspec.DecodeError, zlib.error, UnicodeError, TypeError):
            result = msgspec.json.decode(unpack(state), type=_Ending).result
            db.execute("INSERT INTO battle_results VALUES (?, ?, ?)", [battle, at, msgspec.json.encode(result)])


def put(db: Db, battle: int, at: datetime, result: Result | None) -> None:
    """With no result, as after a rewind, the battle leaves the record."""
    db.execute("DELETE FROM battle_results WHERE battle = ?", [battle])
    if result:
        db.execute("INSERT INTO battle_results VALUES (?, ?, ?)", [battle, at.timestamp(), msgspec.json.encode(result)])


def channels(db: Db, guild: int) -> set[int]:
    """Returns the server's channels and threads where a battle was finished."""
    query = "SELECT DISTINCT channel FROM battle_results JOIN sittings ON id = battle WHERE guild = ? AND channel"
    return {channel for (channel,) in db.execute(query, [guild])}


def finished(db: Db, guild: int | None, places: set[int]) -> list[Finished]:
    """Returns the battles in these channels, latest first. Those that are damaged are left out."""
    over = {session.id: session for session in sessions.over_in(db, "battle", guild, places)}
    query = "SELECT battle, at, result FROM battle_results JOIN sittings ON id = battle WHERE guild IS ?"
    rows = db.execute(f"{query} ORDER BY at DESC, battle DESC", [guild])
    read = ((over[battle], _result.salvage(at, result)) for battle, at, result in rows if battle in over)
    return [Finished(session, *ending) for session, ending in read if ending]


def thread_places(db: Db, guild: int) -> dict[int, ThreadPlace]:
    rows = db.execute("SELECT thread, parent, private FROM thread_places WHERE guild = ?", [guild])
    return {thread: ThreadPlace(parent, bool(private)) for thread, parent, private in rows}


def put_thread_place(db: Db, guild: int, thread: int, place: ThreadPlace) -> None:
    db.execute("INSERT OR REPLACE INTO thread_places VALUES (?, ?, ?, ?)", [thread, guild, *place])
