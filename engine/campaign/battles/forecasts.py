"""Each side's chance in a battle, as far as it can see."""

from collections.abc import Iterable

from engine import referee
from engine.campaign.fleets.forces import class_names, model_named
from engine.campaign.model.state import CampaignView, Fleet
from engine.model.battle import Battle
from engine.model.ships import Ship
from engine.rulesets.registry import rules_for
from engine.scenarios.points import forecast, price
from engine.vessels.vessel import Vessel


def true_chances(battle: Battle) -> dict[str, int]:
    """Returns each side's chance in percent. Allies have the same, and neutrals none."""
    return _chances(battle, battle.ships.values())


def outweighs(battle: Battle, side: str, ratio: float) -> bool:
    """Returns whether the side and its allies have so many times the points of their armed enemies."""
    relations, rules, ships = battle.relations, referee.rules_of(battle), battle.ships.values()
    own = price((ship for ship in ships if relations.allied(side, ship.side)), rules, battle.tables)
    enemies = (ship for ship in ships if relations.hostile(side, ship.side) and ship.weapons)
    return own >= ratio * price(enemies, rules, battle.tables)


def seen_chance(battle: Battle, side: str) -> int | None:
    """Returns None if the side can see no enemy."""
    seen = referee.view(battle, side)
    if not any(map(seen.is_enemy, seen.ships.values())):
        return None
    return _chances(battle, seen.ships.values())[side]


def _chances(battle: Battle, ships: Iterable[Ship]) -> dict[str, int]:
    relations, ships = battle.relations, list(ships)
    teams = list(dict.fromkeys(relations.team(side) for side in battle.sides if side not in relations.neutrals))
    fleets = [[ship for ship in ships if ship.side in team] for team in teams]
    chances = forecast(fleets, referee.rules_of(battle), battle.tables)
    return {side: _percent(chance) for team, chance in zip(teams, chances, strict=True) for side in team}


def chance_at(view: CampaignView, fleet: Fleet, system: str) -> int | None:
    """Returns the fleet's chance against the enemies last seen at a system, taking those to be undamaged.

    There is none if no enemy was seen there, or if one was of a design that the side does not know."""
    world, own = view.world, view.own
    there = (seen for seen in own.sightings if seen.system == system and world.relations.hostile(own.name, seen.side))
    classes = [name for seen in there for name in seen.classes]
    if not classes or not set(classes) <= set(class_names(world, {}, stock=True)):
        return None
    enemies = [Vessel("", model_named(world, name, {})) for name in classes]
    fleets = [[vessel.ship() for vessel in ships] for ships in (fleet.ships, enemies)]
    return _percent(forecast(fleets, rules_for(world.settings.rules))[0])


def _percent(chance: float) -> int:
    """No battle is quite certain."""
    return min(99, max(1, round(100 * chance)))
