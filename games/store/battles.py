"""Battles: a snapshot and a record for each stop, and the log of orders."""

from datetime import UTC, datetime

import msgspec
from sqlite_utils import Migrations

from engine.events import AnyEvent, Event
from games.battles.record import Entry, Heading, Link, News, Plan, Stop
from games.store import Db

migrations = Migrations("battles")

_encode = msgspec.json.Encoder().encode
_entry, _stop = msgspec.json.Decoder(Entry), msgspec.json.Decoder(Stop)
_link, _news = msgspec.json.Decoder(Link), msgspec.json.Decoder(News)
_events = msgspec.json.Decoder(list[AnyEvent])


@migrations()
def create(db: Db) -> None:
    battle = "battle INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE, stop INTEGER NOT NULL"
    # The latest snapshot takes each order as it comes, so it is kept apart from the events, which are large.
    db.execute(f"CREATE TABLE battle_snapshots ({battle}, state BLOB NOT NULL, PRIMARY KEY (battle, stop))")
    db.execute(
        f"""CREATE TABLE battle_stops (
            {battle}, turn INTEGER NOT NULL, moment TEXT NOT NULL, at REAL NOT NULL, undone INTEGER NOT NULL,
            secret_events BLOB NOT NULL,  -- a copy, so that a captain's notes cost no reading of the rest
            record BLOB NOT NULL,
            PRIMARY KEY (battle, stop)
        )"""
    )
    db.execute(f"CREATE TABLE battle_log (id INTEGER PRIMARY KEY, {battle}, entry BLOB NOT NULL)")
    db.execute(
        """CREATE TABLE battle_exposures (  -- dice secrets that have been published
            battle INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE, secret TEXT NOT NULL,
            turn INTEGER NOT NULL, successor TEXT NOT NULL, PRIMARY KEY (battle, secret)
        )"""
    )
    db.execute("CREATE INDEX battle_log_battle ON battle_log (battle, id)")
    db.execute(
        """CREATE TABLE battle_plans (
            battle INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE, plan BLOB NOT NULL
        )"""
    )


def plan(db: Db, battle: int) -> Plan | None:
    row = db.execute("SELECT plan FROM battle_plans WHERE battle = ?", [battle]).fetchone()
    return msgspec.json.decode(row[0], type=Plan) if row else None


def put_plan(db: Db, battle: int, plan: Plan) -> None:
    db.execute("INSERT OR REPLACE INTO battle_plans VALUES (?, ?)", [battle, _encode(plan)])


def drop_plan(db: Db, battle: int) -> None:
    db.execute("DELETE FROM battle_plans WHERE battle = ?", [battle])


def snapshot(db: Db, battle: int, stop: int) -> bytes | None:
    query = "SELECT CAST(state AS BLOB) FROM battle_snapshots WHERE battle = ? AND stop = ?"
    row = db.execute(query, [battle, stop]).fetchone()
    return bytes(row[0]) if row else None


def snapshots(db: Db, battle: int) -> set[int]:
    """The stops that have one. An imported battle's earlier stops do not."""
    return {stop for (stop,) in db.execute("SELECT stop FROM battle_snapshots WHERE battle = ?", [battle])}


def put_snapshot(db: Db, battle: int, stop: int, state: bytes) -> None:
    db.execute(
        "INSERT INTO battle_snapshots VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state",
        [battle, stop, state],
    )


def add_stop(db: Db, battle: int, heading: Heading, stop: Stop) -> None:
    at = heading.at.timestamp()
    secret = _encode([event for event in stop.events if event.audience is not None])
    db.execute(
        "INSERT INTO battle_stops VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [battle, heading.number, heading.turn, heading.moment, at, heading.undone, secret, _encode(stop)],
    )


def stop(db: Db, battle: int, number: int) -> Stop:
    """What led to a stop. Nothing leads to the lobby."""
    return _stop.decode(_record(db, battle, number))


def news(db: Db, battle: int, number: int) -> News:
    return _news.decode(_record(db, battle, number))


def previous(db: Db, battle: int, number: int) -> int:
    return _link.decode(_record(db, battle, number)).previous


def _record(db: Db, battle: int, number: int) -> bytes:
    query = "SELECT CAST(record AS BLOB) FROM battle_stops WHERE battle = ? AND stop = ?"
    row = db.execute(query, [battle, number]).fetchone()
    return bytes(row[0]) if row else b"{}"


def secret_events(db: Db, battle: int, number: int) -> list[Event]:
    row = db.execute(
        "SELECT secret_events FROM battle_stops WHERE battle = ? AND stop = ?", [battle, number]
    ).fetchone()
    return _events.decode(row[0]) if row else []


def headings(db: Db, battle: int) -> list[Heading]:
    rows = db.execute(
        "SELECT stop, turn, moment, at, undone FROM battle_stops WHERE battle = ? ORDER BY stop", [battle]
    )
    return [
        Heading(number, turn, moment, datetime.fromtimestamp(at, UTC), bool(undone))
        for number, turn, moment, at, undone in rows
    ]


def undo_from(db: Db, battle: int, stop: int) -> None:
    db.execute("UPDATE battle_stops SET undone = 1 WHERE battle = ? AND stop >= ? AND NOT undone", [battle, stop])


def log(db: Db, battle: int, stop: int, entry: Entry) -> None:
    db.execute("INSERT INTO battle_log VALUES (NULL, ?, ?, ?)", [battle, stop, _encode(entry)])


def entries(db: Db, battle: int) -> dict[int, list[Entry]]:
    """What was entered while play waited, by stop."""
    found: dict[int, list[Entry]] = {}
    for number, entry in db.execute("SELECT stop, entry FROM battle_log WHERE battle = ? ORDER BY id", [battle]):
        found.setdefault(number, []).append(_entry.decode(entry))
    return found


def add_exposure(db: Db, battle: int, secret: str, turn: int, successor: str) -> None:
    db.execute("INSERT OR IGNORE INTO battle_exposures VALUES (?, ?, ?, ?)", [battle, secret, turn, successor])


def successor(db: Db, battle: int, secret: str, turn: int) -> str | None:
    """What takes over from a secret that was published before this turn."""
    query = "SELECT successor FROM battle_exposures WHERE battle = ? AND secret = ? AND turn < ?"
    row = db.execute(query, [battle, secret, turn]).fetchone()
    return str(row[0]) if row else None
