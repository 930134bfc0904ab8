"""Whose characters have been aboard which ships, so that their names can be taken out of a battle that others keep."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlite_utils import Migrations

from engine import referee
from engine.model.battle import Battle
from engine.model.events import AnyEvent
from games.records.battles import Amended, Entry, StopRecord
from games.records.words import Words
from games.store import Db, battles, erasing, sessions
from games.store.damage import UNREADABLE, Reader

NOBODY = "a former crew member"

migrations = Migrations("crew_members")


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE crew_members (
            user INTEGER NOT NULL,
            battle INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            ship TEXT NOT NULL,
            name TEXT NOT NULL,
            PRIMARY KEY (user, battle, ship, name)
        )"""
    )
    db.execute("CREATE INDEX crew_members_battle ON crew_members (battle)")
    if db.table("sittings").exists():
        _find_announced(db)
        _find_officers(db)


def _find_announced(db: Db) -> None:
    """Version 0.1.0 recorded who put a character aboard only in the battle's journal."""
    posted = re.compile(r" made (.+) the (?:pilot|astrogator|engineer|\w+ gunner(?: \d+)?) of ([^\s,.]+)")
    query = "SELECT sitting, CAST(words AS BLOB) FROM sitting_journal WHERE instr(words, ' made ')"
    for battle, words in db.execute(query).fetchall():
        with suppress(*UNREADABLE):
            match msgspec.json.decode(words):
                case [{"user": int(user)}, str(line)] if found := posted.match(line):
                    note(db, user, battle, found[2], found[1])


def _find_officers(db: Db) -> None:
    """A campaign's officers were not announced, so they are matched by name with its players' characters."""
    rows = db.execute(
        """SELECT battle, user, CAST(sheet AS BLOB), CAST(state AS BLOB) FROM sittings
        JOIN battle_snapshots ON battle = sittings.id AND stop = 0
        JOIN sitting_people ON sitting = CASE
            WHEN json_valid(CAST(record AS TEXT)) THEN json_extract(CAST(record AS TEXT), '$.parent') END
        JOIN characters USING (user)"""
    )
    for battle, user, sheet, state in rows:
        with suppress(*UNREADABLE):
            name = msgspec.json.decode(sheet)["name"]
            for tag, ship in msgspec.json.decode(state)["ships"].items():
                if name in ship.get("crew", {}).get("names", {}).values():
                    note(db, user, battle, tag, name)


def note(db: Db, user: int, battle: int, ship: str, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO crew_members VALUES (?, ?, ?, ?)", [user, battle, ship, name])


def of(db: Db, user: int, battle: int) -> set[tuple[str, str]]:
    """Returns the ship and the name of each character that the user has put aboard in a battle."""
    return set(db.execute("SELECT ship, name FROM crew_members WHERE user = ? AND battle = ?", [user, battle]))


def held(db: Db, user: int) -> list[str]:
    [(count,)] = db.execute("SELECT count(DISTINCT battle) FROM crew_members WHERE user = ?", [user]).fetchall()
    return [f"Your characters' names in the crews of battles ({count})"] if count else []


class CrewMember(NamedTuple):
    ship: str
    name: str


def forget(db: Db, user: int) -> None:
    """The figures that the characters gave their ships stay, so that each battle still plays and verifies."""
    aboard: dict[int, list[CrewMember]] = {}
    query = "SELECT battle, ship, name FROM crew_members WHERE user = ? ORDER BY length(name) DESC"
    for battle, ship, name in db.execute(query, [user]).fetchall():
        aboard.setdefault(battle, []).append(CrewMember(ship, name))
    for battle, members in aboard.items():
        for place in _PLACES:
            _rewrite(db, place, battle, members)
        if session := sessions.get(db, battle):
            erasing.revise_posts(db, partial(_in_post, members, session.channel))
            # A turn that is being played from the old snapshot must not be stored.
            sessions.save(db, session)
    db.execute("DELETE FROM crew_members WHERE user = ?", [user])


class NameColumn(NamedTuple):
    """A column that can hold a name, with the type of what it holds and the way to take a name out of that."""

    table: str
    column: str
    kind: Any
    unname: Callable[[CrewMember, Any], Any]
    key: str = "battle"
    pack: Callable[[bytes], bytes] = battles.pack


def _rewrite(db: Db, place: NameColumn, battle: int, members: list[CrewMember]) -> None:
    table, column, kind, unname, key, pack = place

    def without_names(stored: bytes) -> bytes:
        raw = battles.unpack(stored)
        named = [member for member in members if msgspec.json.encode(member.name)[1:-1] in raw]
        if not named:
            return stored
        value = msgspec.json.decode(raw, type=kind)
        for member in named:
            value = unname(member, value)
        return pack(msgspec.json.encode(value))

    reader = Reader(table, column, without_names)
    for (row,) in db.execute(f"SELECT rowid FROM {table} WHERE {key} = ?", [battle]).fetchall():
        [stored] = db.execute(f"SELECT CAST({column} AS BLOB) FROM {table} WHERE rowid = ?", [row]).fetchone()
        # Nothing can read a damaged row, but it may still hold the name, so it is emptied.
        if (changed := reader.salvage(stored) or b"") != stored:
            db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [changed, row])


def _in_battle(member: CrewMember, battle: Battle) -> Battle:
    referee.rename_crew(battle, member.ship, member.name, NOBODY)
    return battle


def _in_events(member: CrewMember, events: list[AnyEvent]) -> list[AnyEvent]:
    referee.rename_crew_in(events, member.ship, member.name, NOBODY)
    return events


def _in_stop(member: CrewMember, stop: StopRecord) -> StopRecord:
    if stop.upgrade:
        _in_battle(member, stop.upgrade.battle)
    return replace(stop, events=_in_events(member, stop.events))


def _in_entry(member: CrewMember, entry: Entry) -> Entry:
    if not isinstance(entry, Amended):
        return entry
    # However its note is worded, an entry is about the ships that it changed.
    note = _in_line(member, entry.note, about_its_ship=member.ship in entry.battle.ships)
    return replace(entry, note=note, battle=_in_battle(member, entry.battle))


def _in_words(member: CrewMember, words: Words) -> Words:
    return [_in_line(member, word) if isinstance(word, str) else word for word in words]


def _in_post(members: list[CrewMember], channel: int | None, target: int, post: erasing.Payload) -> erasing.Payload:
    if target == channel and "words" in post:
        for member in members:
            post = post | {"words": _in_words(member, post["words"])}
    return post


def _in_line(member: CrewMember, line: str, about_its_ship: bool = False) -> str:
    """A line about another ship may be about someone else's character of the same name."""
    ship, name = (re.compile(rf"(?<!\w){re.escape(text)}(?!\w)") for text in member)
    return name.sub(NOBODY, line) if about_its_ship or ship.search(line) else line


_PLACES = (
    NameColumn("battle_snapshots", "state", Battle, _in_battle),
    NameColumn("battle_stops", "record", StopRecord, _in_stop),
    NameColumn("battle_stops", "secret_events", list[AnyEvent], _in_events),
    NameColumn("battle_log", "entry", Entry, _in_entry),
    NameColumn("sitting_journal", "words", Words, _in_words, key="sitting", pack=bytes),
)
