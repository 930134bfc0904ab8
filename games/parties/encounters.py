"""A party's battles. A result goes into its books as it is stored, and comes out again in a rewind."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.battle import Battle
from engine.party import undoing
from engine.party.battles import bring_home, encounter
from engine.party.state import LogLine, Party
from engine.scenarios.fleets import Match, read_terrain
from engine.scenarios.layout import Layout
from games.battles import opening, party_ships
from games.battles.lobby.drafts import typed_fleet
from games.battles.rewind import on_reopening
from games.battles.stops import on_battle_end
from games.parties.access import find, open_books, require_referee
from games.parties.changes import PartyChange, commit, summary, take_back
from games.records.battles import BattlePlan
from games.records.sessions import Asker, Session
from games.sessions.access import announce, post
from games.sessions.notices import Notice
from games.store import Db, Store, outbox, parties, party_log
from games.store.damage import DamagedRow
from games.store.parties import PartyGroup
from games.store.party_log import LogEntry

USUAL_ENEMY = "Pirates"


class PartyNews(outbox.Post, tag="party.news"):
    game: int
    party: int
    name: str
    lines: list[LogLine]
    remarks: list[str] = []


class Encounter(NamedTuple):
    """What the referee typed. Whatever is empty has its default."""

    enemy: str
    side: str = ""
    terrain: str = ""
    rules: str = ""


def open_lobby(store: Store, asker: Asker, wanted: Encounter) -> None:
    """Opens a refereed match in the asker's channel, between the party and a fleet."""
    with store.read() as db:
        group = find(db, asker)
        require_referee(group, asker)
        if group.id not in dict(party_ships.own_parties(db, asker)):
            raise Refusal("An encounter is opened by the party's own referee, in the party's channel or a thread.")
        books = open_books(db, group)
        party, ships = books.party, {ship.name: ship.model.design for ship in books.at_hand(None).values()}
        enemy, saved = typed_fleet(db, asker, wanted.enemy)
    match = Match([list(ships), enemy], read_terrain(wanted.terrain))
    scenario = encounter(party, match, saved | ships, wanted.side or USUAL_ENEMY, wanted.rules or None)
    opening.open_lobby(store, replace(asker, game=None), BattlePlan(scenario, layout=Layout()), refereed=True)


def _lineups(db: Db, session: Session) -> list[tuple[PartyGroup, dict[str, int]]]:
    """Returns each party in a battle, and its ship behind each tag."""
    lineups: dict[int, dict[str, int]] = {}
    for tag, each in party_log.enlisted(db, session.id).items():
        lineups.setdefault(each.party, {})[tag] = each.number
    return [(group, lineup) for party, lineup in lineups.items() if (group := parties.get(db, party))]


@on_battle_end
def write_back(db: Db, session: Session, battle: Battle, now: datetime) -> None:
    """It runs in the transaction that stores the result, so the two are saved together or not at all."""
    for group, lineup in _lineups(db, session):
        if party_log.is_counted(db, group.id, session.id):
            continue
        try:
            change = PartyChange(db, group, open_books(db, group))
        except DamagedRow as damage:
            announce(db, session, now, f"This result cannot go into the party's books. {damage}")
            continue
        bring_home(change.books, battle, lineup)
        commit(change, None, session.id)
        _tell(db, session, change)


@on_reopening
def take_result_back(db: Db, session: Session) -> None:
    """It refuses if the party has built on the result. Other changes since, such as a reward, stay."""
    for group, lineup in _lineups(db, session):
        party, entries = parties.books(db, group.id), party_log.entries(db, group.id)
        for number, other in party_ships.fighting(db, group.id).items():
            if number in lineup.values():
                raise Refusal(f"{party.ships[number].name} has gone on to fight in {other.title}, so this must stand.")
        place = next((place for place, entry in enumerate(entries) if entry.battle == session.id), None)
        if place is None or not entries[place].undo:
            _release_if_changed(db, session, group, party)
            continue
        _require_nothing_built_on(party, entries[:place], lineup)
        _tell(db, session, take_back(db, group, entries[place], None, "A rewind took this back"))


def _require_nothing_built_on(party: Party, later: list[LogEntry], lineup: dict[str, int]) -> None:
    """Undo goes back in order, so the refusal names the earliest change that is in the way."""
    changes = [(entry.lines, entry.undo.old) for entry in later if entry.undo]
    for undos, (lines, old) in reversed(list(enumerate(changes, 1))):
        if any(undoing.bears_on(old, number) for number in lineup.values()):
            raise Refusal(
                f"{party.name} has moved on since this battle: {summary(lines)} To rewind, its referee must first "
                f"use /party undo {'once' if undos == 1 else f'{undos} times'}."
            )


def recall(store: Store, asker: Asker) -> PartyChange:
    """Frees the party from battles that its referee may have no power to end. They go on with copies of its ships."""
    with store.write() as db:
        group = find(db, asker)
        require_referee(group, asker)
        change, fighting = PartyChange(db, group, open_books(db, group)), party_ships.fighting(db, group.id)
        if not fighting:
            raise Refusal("None of the party's ships is in a battle.")
        for session in {session.id: session for session in fighting.values()}.values():
            party_log.release(db, session.id, group.id)
            announce(db, session, asker.now, f"This battle no longer counts for {change.books.party.name}.")
        change.books.log("The referee recalled the ships from battle, as they were before it.", ships=fighting)
        commit(change, asker.user, can_undo=False)
    return change


def _release_if_changed(db: Db, session: Session, group: PartyGroup, party: Party) -> None:
    """The referee has undone the result. The battle can count again only if its ships are as they went in."""
    went_in = [each for each in party_log.enlisted(db, session.id).values() if each.party == group.id]
    if any(party.ships.get(each.number) != each.ship for each in went_in):
        party_log.release(db, session.id, group.id)
        post(db, session, Notice([f"This battle no longer counts for {party.name}, whose ships have changed."]))


def _tell(db: Db, session: Session, change: PartyChange) -> None:
    if lines := change.books.lines:
        post(db, session, PartyNews(session.id, change.group.id, change.books.party.name, lines, change.remarks))
