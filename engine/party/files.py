"""A party's books as they leave in a file, and the checks that they pass on the way back in."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.common.integrity import unknown
from engine.common.refusal import Refusal
from engine.common.user_input import fold, tidy_name
from engine.model.tables import standard_tables
from engine.party.edits import ship_name
from engine.party.state import MOST_SHIPS, Berth, Party, PartyShip
from engine.vessels.crews import Characters
from engine.vessels.vessel import lasting_condition

MOST_BERTHS = 100
LARGEST_TALLY = 10**12


def for_export(party: Party, crew: Characters) -> Party:
    """Characters belong to their players, so only their names go, each with a station and any wages owed."""
    posts = {who: (number, post) for number, ship in party.fleet.items() for post, who in ship.officers.items()}
    berths = {}
    for who, character in crew.items():
        number, post = posts.get(who, (None, ""))
        berths[character.name] = Berth(number, post, *(each.get(who, 0) for each in party.accounts))
    waiting = dict(list(party.berths.items())[: MOST_BERTHS - len(berths)])
    ships = {number: replace(ship, officers={}) for number, ship in party.ships.items()}
    return replace(party, ships=ships, owed={}, overpaid={}, advanced={}, berths=waiting | berths)


def checked(party: Party) -> Party:
    """Returns books that were read from a file, which may hold anything at all."""
    try:
        fault = next(_faults(party), None)
        ships = {number: _checked_ship(party, number, ship) for number, ship in party.ships.items()}
        party = replace(party, name=tidy_name(party.name, "party"), ships=ships)
    except Refusal as refusal:
        raise Refusal(f"The export is damaged. {refusal}") from None
    if fault:
        raise Refusal(f"The export is damaged: it has {fault}. Use /party export again.")
    return party


def _faults(party: Party) -> Iterator[str]:
    systems = party.stars().systems
    yield from unknown("system", [party.at, *(ship.left_at for ship in party.ships.values())], systems)
    if any(party.accounts) or any(ship.officers for ship in party.ships.values()):
        yield "characters' ids, which no export holds"
    if len(party.fleet) > MOST_SHIPS or len(party.berths) > MOST_BERTHS:
        yield f"more than {MOST_SHIPS} ships or {MOST_BERTHS} characters"
    for number, ship in party.ships.items():
        model = ship.model
        figures = (number, ship.xp, ship.battles, ship.kills, model.price)
        if not all(0 <= figure <= LARGEST_TALLY for figure in figures) or not 0 <= model.engines <= 8:
            yield "a ship with a figure out of range"
    for name, berth in party.berths.items():
        if not fold(name) or len(name) > 40:
            yield "a character with no proper name"
        elif berth.ship is not None:
            yield from unknown("ship", [str(berth.ship)], map(str, party.ships))


def _checked_ship(party: Party, number: int, ship: PartyShip) -> PartyShip:
    model = replace(ship.model, name=tidy_name(ship.model.name, "class"))
    model.design.check(model.name, standard_tables())
    ship = replace(ship, name=ship_name(party, ship.name, number), model=model)
    return replace(ship, condition=lasting_condition(ship.ship()))
