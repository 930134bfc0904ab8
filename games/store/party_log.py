"""A party's log, with what would undo each entry, and the battles that its ships are in."""

import msgspec
from msgspec import Struct
from sqlite_utils import Migrations

from engine.party.state import LogLine, PartyShip
from engine.party.undoing import OldValues
from games.store import Db
from games.store.damage import Reader

migrations = Migrations("party_log")

MOST_ENTRIES = 2000


class Undo(Struct, omit_defaults=True):
    old: OldValues
    xp: dict[int, int] = {}  # that went onto sheets, by character
    pay: dict[int, int] = {}
    overpaid: dict[int, int] = {}  # XP that was set against an earlier award in place of being paid
    advanced: dict[int, int] = {}  # the same, of wages


class LogEntry(Struct, frozen=True):
    id: int
    user: int | None
    battle: int | None  # whose result this is
    lines: list[LogLine]
    undo: Undo | None


class Enlisted(Struct, frozen=True):
    """A party's ship in a battle, under a tag."""

    party: int
    number: int
    class_name: str
    ship: PartyShip | None  # as it was put in; None if that record is damaged


_lines = Reader("party_log", "lines", msgspec.json.Decoder(list[LogLine]).decode)
_undo = Reader("party_log", "undo", msgspec.json.Decoder(Undo | None).decode)
_ship = Reader("party_battles", "ship", msgspec.json.Decoder(PartyShip).decode)


@migrations()
def create(db: Db) -> None:
    party = "party INTEGER NOT NULL REFERENCES parties ON DELETE CASCADE"
    db.execute(
        f"""CREATE TABLE party_log (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {party}, user INTEGER,
            battle INTEGER REFERENCES sittings ON DELETE SET NULL, lines BLOB NOT NULL, undo BLOB NOT NULL)"""
    )
    db.execute("CREATE INDEX party_log_party ON party_log (party, id)")
    db.execute("CREATE INDEX party_log_user ON party_log (user)")
    db.execute("CREATE UNIQUE INDEX party_log_battle ON party_log (battle, party)")
    db.execute(
        f"""CREATE TABLE party_battles (
            battle INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE, tag TEXT NOT NULL, {party},
            number INTEGER NOT NULL, class_name TEXT NOT NULL, ship BLOB NOT NULL, PRIMARY KEY (battle, tag))"""
    )
    db.execute("CREATE INDEX party_battles_party ON party_battles (party)")


def add(
    db: Db, party: int, user: int | None, lines: list[LogLine], undo: Undo | None = None, battle: int | None = None
) -> None:
    encode = msgspec.json.encode
    db.execute("INSERT INTO party_log VALUES (NULL, ?, ?, ?, ?, ?)", [party, user, battle, encode(lines), encode(undo)])
    query = "SELECT id, battle FROM party_log WHERE party = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    for entry, fought in db.execute(query, [party, MOST_ENTRIES]).fetchall():
        remove(db, entry)
        # Its result can no longer be taken back, so it must never be counted again.
        release(db, fought, party)


def add_past(db: Db, party: int, past: list[list[LogLine]]) -> None:
    rows = [(party, msgspec.json.encode(lines), b"null") for lines in past]
    db.conn.executemany("INSERT INTO party_log (party, lines, undo) VALUES (?, ?, ?)", rows)


def remove(db: Db, entry: int) -> None:
    db.execute("DELETE FROM party_log WHERE id = ?", [entry])


def entries(db: Db, party: int, most: int = MOST_ENTRIES) -> list[LogEntry]:
    """The latest comes first. A damaged one has no lines, and cannot be undone."""
    query = """SELECT id, user, battle, CAST(lines AS BLOB), CAST(undo AS BLOB) FROM party_log
        WHERE party = ? ORDER BY id DESC LIMIT ?"""
    found = []
    for number, user, battle, stored, undo in db.execute(query, [party, most]):
        lines = _lines.salvage(stored) or []
        found.append(LogEntry(number, user, battle, lines, _undo.salvage(undo) if lines else None))
    return found


def is_counted(db: Db, party: int, battle: int) -> bool:
    return db.execute("SELECT 1 FROM party_log WHERE battle = ? AND party = ?", [battle, party]).fetchone() is not None


def enlisted(db: Db, battle: int) -> dict[str, Enlisted]:
    query = """SELECT tag, party, number, class_name, CAST(ship AS BLOB) FROM party_battles
        WHERE battle = ? AND typeof(number) = 'integer' ORDER BY rowid"""
    return {
        tag: Enlisted(party, number, class_name, _ship.salvage(ship))
        for tag, party, number, class_name, ship in db.execute(query, [battle])
    }


def put_enlisted(db: Db, battle: int, ships: dict[str, Enlisted]) -> None:
    db.execute("DELETE FROM party_battles WHERE battle = ?", [battle])
    rows = [
        (battle, tag, each.party, each.number, each.class_name, msgspec.json.encode(each.ship))
        for tag, each in ships.items()
    ]
    db.conn.executemany("INSERT INTO party_battles VALUES (?, ?, ?, ?, ?, ?)", rows)


def release(db: Db, battle: int | None, party: int) -> None:
    """Nothing more comes back to the party from this battle."""
    db.execute("DELETE FROM party_battles WHERE battle = ? AND party = ?", [battle, party])


def in_open_battles(db: Db, party: int) -> list[tuple[int, int]]:
    """Returns each ship's number, with a battle that it is in. Lobbies count."""
    query = "SELECT number, battle FROM party_battles JOIN sittings ON sittings.id = battle WHERE party = ? AND open"
    return list(db.execute(query, [party]))


def held(db: Db, user: int) -> list[str]:
    [(count,)] = db.execute("SELECT count(*) FROM party_log WHERE user = ?", [user]).fetchall()
    return [f"Which entries in parties' logs you made ({count})"] if count else []


def forget(db: Db, user: int) -> None:
    db.execute("UPDATE party_log SET user = NULL WHERE user = ?", [user])
