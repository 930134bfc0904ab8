"""Who fights where enemies share a system, and on what ground. Their stances decide it."""

from typing import NamedTuple

from engine.campaign.fleets.forces import strength
from engine.campaign.model.state import Campaign, Fleet, World
from engine.vessels.vessel import Vessel

Fleets = dict[str, list[Fleet]]  # by side


class Meeting(NamedTuple):
    system: str
    planet: str | None  # None in deep space
    defender: str | None  # who waits at rest, with any stations
    fleets: Fleets
    ships: dict[str, list[Vessel]]  # by side; a station elsewhere in the system is not among them


def fleets_at(campaign: Campaign, system: str) -> Fleets:
    """Returns the fleets that are in the system and are not getting out of it."""
    found = {
        side: [fleet for fleet in campaign.sides[side].fleets if fleet.system == system and not fleet.retreating]
        for side in campaign.world.on_the_map
    }
    return {side: fleets for side, fleets in found.items() if fleets}


def hunters(fleet: Fleet) -> list[Vessel]:
    """Returns the ships with which the fleet would start a battle. One that guards a station starts none."""
    if fleet.stance != "attack" or fleet.stood_off == fleet.at or fleet.has_station:
        return []
    return [vessel for vessel in fleet.ships if _can_hunt(vessel)]


def _can_hunt(vessel: Vessel) -> bool:
    ship = vessel.ship()
    return ship.adf > 0 and any(gun.rounds != 0 for gun in ship.weapons)


def attackers_of(world: World, there: Fleets, side: str) -> list[Fleet]:
    enemies = (fleet for other, fleets in there.items() if world.relations.hostile(side, other) for fleet in fleets)
    return [fleet for fleet in enemies if hunters(fleet)]


def planet_of(world: World, system: str, station: Vessel) -> str | None:
    """A station that the GM has moved orbits its new system's first planet."""
    planets = world.stars.systems[system].planets
    return station.orbits if station.orbits in planets else next(iter(planets), None)


def meeting_at(campaign: Campaign, system: str) -> Meeting | None:
    """A fleet fights if it attacks or is attacked. Neutrals are present too."""
    world, there = campaign.world, fleets_at(campaign, system)
    if not world.relations.at_war(there):
        return None
    attacked = [side for side in there if attackers_of(world, there, side)]
    if not attacked:
        return None
    involved = (*attacked, *world.relations.neutrals)
    fleets = {side: [fleet for fleet in own if side in involved or hunters(fleet)] for side, own in there.items()}
    fleets = {side: own for side, own in fleets.items() if own}
    defender = _defender(world, system, there, attacked)
    home = world.holders.get(system)
    if defender and _meets_in_deep_space(there[defender]):
        defender, in_deep_space = None, True
        fleets = {side: free for side, own in fleets.items() if (free := [each for each in own if not _stations(each)])}
    else:
        # A holder that falls on an intruder finds it far from any planet.
        in_deep_space = not defender and home in fleets
    planet = None if in_deep_space else _planet(world, system, there, defender)

    def is_there(vessel: Vessel) -> bool:
        return not vessel.is_station or (not in_deep_space and planet_of(world, system, vessel) == planet)

    ships = {side: [each for fleet in own for each in fleet.ships if is_there(each)] for side, own in fleets.items()}
    ships = {side: own for side, own in ships.items() if own}
    return Meeting(system, planet, defender, fleets, ships) if world.relations.at_war(ships) else None


def _stations(*fleets: Fleet) -> list[Vessel]:
    return [vessel for fleet in fleets for vessel in fleet.ships if vessel.is_station]


def _defender(world: World, system: str, there: Fleets, attacked: list[str]) -> str | None:
    """Of the sides under attack, it is one that has a station here or is on its own or an ally's ground."""
    holder = world.holders.get(system)
    at_home = [side for side in attacked if holder and world.relations.allied(holder, side)]
    with_stations = [side for side in attacked if _stations(*there[side])]
    return next(iter([side for side in at_home if side in with_stations] or with_stations or at_home), None)


def _meets_in_deep_space(fleets: list[Fleet]) -> bool:
    """The defender's strongest fleet that is free to move chooses the ground."""
    free = [fleet for fleet in fleets if not _stations(fleet)]
    return bool(free) and max(free, key=lambda fleet: strength(fleet.ships)).ground == "deep space"


def _planet(world: World, system: str, there: Fleets, defender: str | None) -> str | None:
    """The attack falls on the planet that the strongest attacker named, or else on the weakest of the stations."""
    planets = world.stars.systems[system].planets
    if not (defender and planets):
        return next(iter(planets), None)
    guards: dict[str | None, list[Vessel]] = {}
    for station in _stations(*there[defender]):
        guards.setdefault(planet_of(world, system, station), []).append(station)
    attackers = sorted(attackers_of(world, there, defender), key=lambda fleet: -strength(fleet.ships))
    named = (fleet.target for fleet in attackers if fleet.target in (guards or planets))
    return next(named, None) or min(guards, key=lambda planet: strength(guards[planet]), default=planets[0])
