"""A party's ships in a battle. One is named like a class, and then comes in with its damage and its crew."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.common.user_input import fold
from engine.model.battle import Battle
from engine.model.ship_classes import ShipClass
from engine.model.ships import Ship
from engine.party.edits import WHOLE_PARTY
from engine.party.fuel import as_fuelled
from engine.party.state import Party, PartyShip
from engine.scenarios import setup
from engine.scenarios.additions import name_for, with_designs
from engine.scenarios.fleets import Fleet
from engine.scenarios.format import Scenario, ShipEntry
from games.battles import party_crews
from games.battles.stops import current
from games.records.battles import BattlePlan
from games.records.sessions import Asker, Session
from games.store import Db, Store, parties, party_log, sessions
from games.store.party_log import Enlisted


def own_parties(db: Db, asker: Asker) -> Iterator[tuple[int, Party]]:
    """Only a party's referee and members can put its ships at risk."""
    for group in parties.within_reach(db, asker.guild, asker.channel, asker.user):
        if parties.has_part(db, group, asker.user) and (party := parties.readable_books(db, group.id)):
            yield group.id, party


def classes(db: Db, asker: Asker) -> dict[str, ShipClass]:
    """Returns the ships that the asker may name."""
    return {ship.name: ship.model.design for _, party in own_parties(db, asker) for ship in party.fleet.values()}


def names(db: Db, asker: Asker) -> list[str]:
    own = classes(db, asker)
    return [WHOLE_PARTY, *own] if own else []


def expand_whole_party(db: Db, asker: Asker, fleet: Fleet) -> Fleet:
    """Puts the party's ships in place of the word for them all."""
    own = [party for _, party in own_parties(db, asker)] if WHOLE_PARTY in fleet else []
    if len(own) > 1:
        raise Refusal(f"You are in {listing(party.name for party in own)}. Name the ships, or use the party's channel.")
    whole = [ship.name for party in own for ship in party.present.values()]
    if own and not whole:
        raise Refusal(f"{own[0].name} has no ship with it. /party status shows where they are.")
    return [name for each in fleet for name in (whole if each == WHOLE_PARTY and own else [each])]


def fighting(db: Db, party: int) -> dict[int, Session]:
    """Returns the battle under way that each ship is in, by the ship's number."""
    battles = ((number, sessions.get(db, battle)) for number, battle in party_log.in_open_battles(db, party))
    return {number: session for number, session in battles if session and session.status == "running"}


class Enlisting(NamedTuple):
    scenario: Scenario
    changed: list[str]  # the tags that `party_crews.board` must crew once the scenario is set up
    new: list[str]


def enlist(db: Db, session: Session, plan: BattlePlan, asker: Asker | None) -> Enlisting:
    """Ties in the ships that the asker has just named, and catches up with those whose party has changed them."""
    scenario, before = plan.scenario, party_log.enlisted(db, session.id)
    # Fleets that are bought with points have no place for a party's ship.
    classes_now = {} if plan.budget else {entry.tag: entry.class_name for entry in scenario.ships}
    ships = {tag: each for tag, each in before.items() if classes_now.get(tag) == each.class_name}
    # A ship that has taken the place of a party's must not pass for it.
    entries = (
        replace(each, name=None) if each.tag in before.keys() - ships.keys() else each for each in scenario.ships
    )
    scenario = replace(scenario, ships=tuple(entries))
    new = _newly_named(db, asker, scenario, ships) if asker and not plan.budget else {}
    ships, changed = ships | new, []
    for tag, each in ships.items():
        ship = _available(db, each)
        if ship != each.ship:
            scenario, class_name = _put_in_scenario(scenario, tag, ship)
            ships[tag] = replace(each, class_name=class_name, ship=ship)
            changed.append(tag)
    if ships != before:
        party_log.put_enlisted(db, session.id, ships)
    return Enlisting(scenario, changed, list(new))


def _newly_named(db: Db, asker: Asker, scenario: Scenario, known: dict[str, Enlisted]) -> dict[str, Enlisted]:
    found: dict[str, Enlisted] = {}
    for party_id, party in own_parties(db, asker):
        for number, ship in party.fleet.items():
            named = [entry.tag for entry in scenario.ships if entry.class_name == ship.name and entry.tag not in known]
            if not named or scenario.classes.get(ship.name) != ship.model.design:
                continue
            if len(named) > 1 or any((each.party, each.number) == (party_id, number) for each in known.values()):
                raise Refusal(f"There is only one {ship.name}. Name it once.")
            found[named[0]] = Enlisted(party_id, number, ship.name, None)
    return found


def _available(db: Db, enlisted: Enlisted) -> PartyShip:
    party = parties.books(db, enlisted.party)
    ship, advice = party.fleet.get(enlisted.number), "Take it out of this battle"
    if not ship:
        raise Refusal(f"{enlisted.ship.name if enlisted.ship else 'A ship'} is no longer the party's. {advice}.")
    if ship.left_at:
        raise Refusal(f"{ship.name} was left at {ship.left_at}. {advice}, or fetch it with /party edit.")
    if other := fighting(db, enlisted.party).get(enlisted.number):
        raise Refusal(f"{ship.name} is still fighting in {other.title}. Finish that battle first: /games lists it.")
    return ship


def _put_in_scenario(scenario: Scenario, tag: str, ship: PartyShip) -> tuple[Scenario, str]:
    """Another ship that happens to have its name goes by its tag."""
    used = {entry.class_name for entry in scenario.ships if entry.tag != tag}
    old = next(entry.class_name for entry in scenario.ships if entry.tag == tag)
    kept = {name: design for name, design in scenario.classes.items() if name != old or name in used}
    scenario, [class_name] = with_designs(
        replace(scenario, classes=kept), [ship.model.name], {ship.model.name: as_fuelled(ship)}
    )
    others = (replace(each, name=None) if fold(each.name or "") == fold(ship.name) else each for each in scenario.ships)
    entries = (
        replace(entry, name=ship.name, class_name=class_name, damage=ship.condition) if entry.tag == tag else entry
        for entry in others
    )
    return replace(scenario, ships=tuple(entries)), class_name


def arriving(db: Db, session: Session, asker: Asker, typed: str) -> Enlisted | None:
    """Returns the asker's party's ship of that name, if there is one, for a battle that is under way."""
    for party_id, party in own_parties(db, asker):
        for number, ship in party.fleet.items():
            if fold(ship.name) != fold(typed):
                continue
            if session.parent:
                raise Refusal(f"{ship.name} belongs to {party.name}, so it cannot fight in a campaign's battle.")
            if (number, session.id) in party_log.in_open_battles(db, party_id):
                raise Refusal(f"{ship.name} is in this battle already. /gm edit with hull brings back one that is out.")
            found = Enlisted(party_id, number, ship.model.name, None)
            return replace(found, ship=_available(db, found))
    return None


def spawn(db: Db, session: Session, battle: Battle, entry: ShipEntry, enlisted: Enlisted) -> Ship:
    """Brings a ship that is `arriving` to the entry's place, with its damage and its crew."""
    vessel = enlisted.ship
    assert vessel
    known = {ship.class_name: ship.design for ship in battle.ships.values()}
    class_name = name_for(vessel.model.name, as_fuelled(vessel), known)
    entry = replace(entry, name=vessel.name, class_name=class_name, damage=vessel.condition)
    ship = setup.spawn(battle, entry, {class_name: as_fuelled(vessel)})
    ships = party_log.enlisted(db, session.id) | {ship.tag: replace(enlisted, class_name=class_name)}
    party_log.put_enlisted(db, session.id, ships)
    party_crews.board(db, session, battle, [ship.tag])
    return ship


def release_absent(db: Db, session: Session, battle: Battle) -> None:
    """A rewind to before a ship arrived frees it, and its tag may then go to any other ship."""
    ships = party_log.enlisted(db, session.id)
    party_log.put_enlisted(db, session.id, {tag: each for tag, each in ships.items() if tag in battle.ships})


def has_party_ship(store: Store, session: Session, side: str) -> bool:
    """Returns whether a side has a party's ship."""
    with store.read() as db:
        tags = party_log.enlisted(db, session.id).keys()
        return bool(tags) and any(ship.side == side and tag in tags for tag, ship in current(db, session).ships.items())


def lobby_lines(db: Db, session: Session, in_sight: Iterable[str]) -> list[str]:
    """Returns what a lobby says of each party in it."""
    ships, shown, found = party_log.enlisted(db, session.id), set(in_sight), []
    for number in dict.fromkeys(each.party for each in ships.values()):
        group, party = parties.get(db, number), parties.readable_books(db, number)
        own = [each.ship.name for tag, each in ships.items() if each.party == number and each.ship and tag in shown]
        if group and party:
            found.append(f"{party.name} brings {listing(own) or 'its own ships'}. Damage and losses will last.")
            found += ["Its captain's Ready stands for the crew."] if group.captain_readies else []
    return found
