"""Battles: a snapshot and a record for each stop, and the log of orders."""

import zlib
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

import msgspec
from sqlite_utils import Migrations

from engine.model.battle import Battle, load
from engine.model.events import AnyEvent, Event
from games.records.battles import BattlePlan, Entry, Heading, RecordedStop, StopEvents, StopLink, StopRecord
from games.store import Db
from games.store.damage import DamagedRow, Reader

migrations = Migrations("battles")

# What one battle may store: its events, rolls and orders as they are exported, and its snapshots compressed.
ROOM = 50 * 2**20
# Smaller values are stored as they are, which keeps a small battle's commands quick.
COMPRESS_ABOVE = 32 * 2**10

_encode = msgspec.json.Encoder().encode

T = TypeVar("T")

_SAVE_DAMAGED = "This battle's save is damaged. /gm rewind goes back to the last good one, or /gm end calls it off."
_RECORD_DAMAGED = (
    "The record of this battle's stop {stop} is damaged, so no log, replay or export can cover it. "
    "The position is safe: /battle status shows it."
)


def unpack(stored: bytes) -> bytes:
    """Compressed data starts with an x, which no JSON does."""
    return zlib.decompress(stored) if stored[:1] == b"x" else stored


def _reader(table: str, column: str, kind: type[T], message: str = "") -> Reader[T]:
    decode = msgspec.json.Decoder(kind).decode
    return Reader(table, column, lambda stored: decode(unpack(stored)), message)


def _decode_heading(number: int, turn: int, moment: str, at: float, undone: int) -> Heading:
    fields = {"number": number, "turn": turn, "moment": moment, "at": datetime.fromtimestamp(at, UTC)}
    return msgspec.convert(fields | {"undone": bool(undone)}, Heading)


_state = Reader("battle_snapshots", "state", lambda stored: load(unpack(stored)), _SAVE_DAMAGED)
_heading = Reader("battle_stops", "stop, turn, moment, at, undone", _decode_heading, _RECORD_DAMAGED)
_stop = _reader("battle_stops", "record", StopRecord, _RECORD_DAMAGED)
_news = _reader("battle_stops", "record", StopEvents, _RECORD_DAMAGED)
_link = _reader("battle_stops", "record", StopLink)
_events = _reader("battle_stops", "secret_events", list[AnyEvent])
_entry: Reader[Entry] = _reader(
    "battle_log",
    "entry",
    Entry,  # type: ignore[arg-type]
    "An order or edit logged at this battle's stop {stop} is damaged, so it cannot be exported. Play can go on.",
)
_plan = _reader(
    "battle_plans",
    "plan",
    BattlePlan,
    "This lobby's scenario is damaged, so its fleets cannot be changed. Start it as it is, or use /battle new again.",
)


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


@migrations()
def limit_room(db: Db) -> None:
    # Battles that are stored already get no row, and so no limit.
    db.execute(
        """CREATE TABLE battle_room (
            battle INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE, bytes_left INTEGER NOT NULL
        )"""
    )


def give_room(db: Db, battle: int) -> None:
    db.execute("INSERT INTO battle_room VALUES (?, ?)", [battle, ROOM])


def is_full(db: Db, battle: int) -> bool:
    return db.execute("SELECT 1 FROM battle_room WHERE battle = ? AND bytes_left <= 0", [battle]).fetchone() is not None


def _use_room(db: Db, battle: int, size: int) -> None:
    # SQLite would take a damaged figure for 0, which ends the battle.
    query = "UPDATE battle_room SET bytes_left = bytes_left - ? WHERE battle = ? AND typeof(bytes_left) = 'integer'"
    db.execute(query, [size, battle])


def pack(raw: bytes) -> bytes:
    return zlib.compress(raw, 1) if len(raw) > COMPRESS_ABOVE else raw


def plan(db: Db, battle: int) -> BattlePlan | None:
    row = db.execute("SELECT plan FROM battle_plans WHERE battle = ?", [battle]).fetchone()
    return _plan.read(*row) if row else None


def put_plan(db: Db, battle: int, plan: BattlePlan) -> None:
    db.execute("INSERT OR REPLACE INTO battle_plans VALUES (?, ?)", [battle, _encode(plan)])


def snapshot(db: Db, battle: int, stop: int) -> Battle:
    return _state.read(_packed_snapshot(db, battle, stop))


def _packed_snapshot(db: Db, battle: int, stop: int) -> bytes | None:
    query = "SELECT CAST(state AS BLOB) FROM battle_snapshots WHERE battle = ? AND stop = ?"
    row = db.execute(query, [battle, stop]).fetchone()
    return bytes(row[0]) if row else None


def snapshots(db: Db, battle: int) -> set[int]:
    """Returns the stops that have a snapshot. An imported battle's earlier stops do not."""
    return {stop for (stop,) in db.execute("SELECT stop FROM battle_snapshots WHERE battle = ?", [battle])}


def put_snapshot(db: Db, battle: int, stop: int, state: bytes) -> None:
    stored = pack(state)
    query = "UPDATE battle_snapshots SET state = ? WHERE battle = ? AND stop = ?"
    if not db.execute(query, [stored, battle, stop]).rowcount:
        db.execute("INSERT INTO battle_snapshots VALUES (?, ?, ?)", [battle, stop, stored])
        _use_room(db, battle, len(stored))


class StopRow(NamedTuple):
    heading: Heading
    secret_events: bytes
    record: bytes


def _stop_row(heading: Heading, stop: StopRecord) -> tuple[StopRow, int]:
    """Returns the row, and its record's size before it was packed."""
    record, secret = _encode(stop), _encode([event for event in stop.events if event.audience is not None])
    return StopRow(heading, pack(secret), pack(record)), len(record)


def _insert_stop(db: Db, battle: int, row: StopRow) -> None:
    heading = row.heading
    db.execute(
        "INSERT INTO battle_stops VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [battle, heading.number, heading.turn, heading.moment, heading.at.timestamp(), heading.undone, *row[1:]],
    )


def add_stop(db: Db, battle: int, heading: Heading, stop: StopRecord) -> None:
    row, size = _stop_row(heading, stop)
    _insert_stop(db, battle, row)
    _use_room(db, battle, size)


def stop(db: Db, battle: int, number: int) -> StopRecord:
    """Returns what led to a stop.

    Nothing leads to the lobby. A damaged one comes back bare, for a rewind to replace."""
    return _stop.salvage(_record(db, battle, number)) or StopRecord(_stop_before(db, battle, number))


def _stop_before(db: Db, battle: int, number: int) -> int:
    return max((each.number for each in headings(db, battle) if each.number < number and not each.undone), default=0)


def news(db: Db, battle: int, number: int) -> StopEvents:
    return _news.read(_record(db, battle, number), stop=number)


def previous(db: Db, battle: int, number: int) -> int:
    return (_link.salvage(_record(db, battle, number)) or StopLink()).previous


def _record(db: Db, battle: int, number: int) -> bytes:
    query = "SELECT CAST(record AS BLOB) FROM battle_stops WHERE battle = ? AND stop = ?"
    row = db.execute(query, [battle, number]).fetchone()
    return bytes(row[0]) if row else b"{}"


def secret_events(db: Db, battle: int, number: int) -> list[Event]:
    query = "SELECT secret_events FROM battle_stops WHERE battle = ? AND stop = ?"
    row = db.execute(query, [battle, number]).fetchone()
    events = _events.salvage(*row) if row else []
    if events is None:
        events = [event for event in stop(db, battle, number).events if event.audience is not None]
    return list(events)


def headings(db: Db, battle: int) -> list[Heading]:
    """A damaged one takes the turn and time of the one before it."""
    found = [Heading(0, 1, "", datetime.fromtimestamp(0, UTC))]
    for row in db.execute(f"SELECT {_heading.columns} FROM battle_stops WHERE battle = ? ORDER BY stop", [battle]):
        found.append(_heading.salvage(*row) or Heading(row[0], found[-1].turn, f"Damaged stop {row[0]}", found[-1].at))
    return found[1:]


def undo_from(db: Db, battle: int, stop: int) -> None:
    db.execute("UPDATE battle_stops SET undone = 1 WHERE battle = ? AND stop >= ? AND NOT undone", [battle, stop])


def log(db: Db, battle: int, stop: int, entry: Entry) -> None:
    raw = _encode(entry)
    db.execute("INSERT INTO battle_log VALUES (NULL, ?, ?, ?)", [battle, stop, pack(raw)])
    _use_room(db, battle, len(raw))


class Packed(NamedTuple):
    """A whole battle as it is stored. It is small and quick to copy, so a worker process can do the unpacking."""

    opening: bytes
    latest: bytes
    stops: list[StopRow]
    log: list[tuple[int, bytes]]  # each entry with its stop

    @classmethod
    def of(cls, opening: bytes, latest: bytes, chapters: list[RecordedStop]) -> "Packed":
        stops = [_stop_row(chapter.heading, chapter.stop)[0] for chapter in chapters]
        log = [(chapter.heading.number, pack(_encode(entry))) for chapter in chapters for entry in chapter.entries]
        return cls(pack(opening), pack(latest), stops, log)

    def positions(self) -> tuple[Battle, Battle]:
        """Returns the first position and the last."""
        opening = _state.salvage(self.opening)
        if not opening:
            raise DamagedRow("This battle's opening position is damaged, so it cannot be exported. Play can go on.")
        return opening, _state.read(self.latest)

    def chapters(self) -> list[RecordedStop]:
        entries: dict[int, list[Entry]] = {}
        for number, entry in self.log:
            entries.setdefault(number, []).append(_entry.read(entry, stop=number))
        return [
            RecordedStop(heading, _stop.read(record, stop=heading.number), entries.get(heading.number, []))
            for heading, _, record in self.stops
        ]


def packed(db: Db, battle: int, latest: int) -> Packed:
    query = "SELECT CAST(secret_events AS BLOB), CAST(record AS BLOB) FROM battle_stops WHERE battle = ? ORDER BY stop"
    rows = db.execute(query, [battle]).fetchall()
    stops = [StopRow(heading, *row) for heading, row in zip(headings(db, battle), rows, strict=True)]
    log = db.execute("SELECT stop, CAST(entry AS BLOB) FROM battle_log WHERE battle = ? ORDER BY id", [battle])
    opening, now = (_packed_snapshot(db, battle, number) or b"" for number in (0, latest))
    return Packed(opening, now, stops, log.fetchall())


def add_packed(db: Db, battle: int, whole: Packed) -> None:
    """Gives a new battle, which has only its opening snapshot, the rest of an imported one."""
    for row in whole.stops:
        _insert_stop(db, battle, row)
    db.conn.executemany("INSERT INTO battle_log VALUES (NULL, ?, ?, ?)", [(battle, *entry) for entry in whole.log])
    db.execute("INSERT INTO battle_snapshots VALUES (?, ?, ?)", [battle, len(whole.stops), whole.latest])
