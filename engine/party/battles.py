"""A party's battles: the scenario of an encounter, and what comes home from one."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.common.user_input import fold, tidy_name
from engine.model.battle import Battle
from engine.model.ship_classes import ShipClass
from engine.model.ships import Ship
from engine.party.bookkeeping import Bookkeeping
from engine.party.crewing import award_xp
from engine.party.fuel import tank
from engine.party.state import Party
from engine.party.wording import damage_words
from engine.scenarios.fleets import Match, fleet_in_words
from engine.scenarios.format import Scenario
from engine.scenarios.layout import Layout, main_planet
from engine.scenarios.match_words import match_words
from engine.scenarios.matches import match_scenario, retold
from engine.vessels.experience import XpRates, kills_of, xp_earned
from engine.vessels.vessel import lasting_condition

_STANDING_WORDS = {"won": "and won", "lost": "and was beaten", "drawn": "to a draw"}


def encounter(party: Party, match: Match, designs: Mapping[str, ShipClass], enemy: str, rules: str | None) -> Scenario:
    """The match's first fleet is the party's. Its planet is one of the system that the party is in."""
    sides = [party.name, tidy_name(enemy, "side")]
    neutral = [match_words().station_side] if "station" in match.terrain else []
    if len(set(map(fold, sides + neutral))) < len(sides + neutral):
        raise Refusal(f"The sides would be {listing(sides + neutral)}, and each needs a name of its own. Change one.")
    scenario = match_scenario(match, designs, rules, sides=sides)
    if not (usual := main_planet(scenario)) or party.deep:
        return scenario
    local = party.stars().systems[party.at].planets[0]
    renamed = replace(
        scenario,
        planets=tuple(replace(each, name=local) if each is usual else each for each in scenario.planets),
        ships=tuple(replace(each, orbit=local) if each.orbit else each for each in scenario.ships),
    )
    return retold(scenario, Layout(), renamed, Layout())


def bring_home(books: Bookkeeping, battle: Battle, lineup: Mapping[str, int]) -> None:
    """`lineup` gives the party's ship behind each tag. The whole crew gets the XP of the ship that earned most."""
    best = 0
    for tag, number in lineup.items():
        fought, ship = battle.ships.get(tag), books.party.ships.get(number)
        if not (fought and ship) or fought.fate == "due":
            continue
        ship.battles, ship.kills = ship.battles + 1, ship.kills + kills_of(battle, fought)
        if fought.lost:
            ship.lost = True
            state = "It was destroyed." if fought.fate == "destroyed" else "It surrendered, and is lost."
        else:
            xp = xp_earned(battle, fought, XpRates())
            ship.condition, ship.patched, ship.xp, best = lasting_condition(fought), False, ship.xp + xp, max(best, xp)
            if fought.ledger:
                ship.fuel_used = max(0, tank(ship, books.catalogue.travel).full - fought.ledger.fuel)
            state = f"It has {damage}." if (damage := damage_words(ship)) else "It is undamaged."
        books.log(f"{ship.name} {_story(battle, fought)}. {state}", ships=[number])
    if best and books.crew:
        award_xp(books, best)


def _story(battle: Battle, ship: Ship) -> str:
    result, others = battle.result, battle.ships.values()
    foes = [other for other in others if battle.relations.hostile(ship.side, other.side) and other.fate != "due"]
    sides = listing(dict.fromkeys(other.side for other in foes)) or "nobody"
    standing = result.for_side(ship.side) if result else None
    outcome = _STANDING_WORDS[standing] if standing else "until the battle was called off"
    kills = kills_of(battle, ship)
    force = f" ({fleet_in_words(other.class_name for other in foes)})" if foes else ""
    return f"fought {sides}{force} {outcome}" + (f", with {count(kills, 'kill')}" if kills else "")
