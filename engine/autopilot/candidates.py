"""The whole-turn moves that each pilot offers to a look-ahead, against a foe. `most` says about how many."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from engine.autopilot import classic, newtonian, table
from engine.autopilot.heading import Course, faces_freely, speeds
from engine.model.orders import Order, Speed
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED, risk_per_point
from engine.rules.kinematics.motion import motion_of, thrust_for, turn_strain
from engine.space.geometry import Point, add, turn_between
from engine.space.hexes import STEPS

BEARINGS = (10, 25, 50, 85, 125, 170)
RUNS = (2, 5, 8, 12, 16, 22)


class Manoeuvre(NamedTuple):
    at: Point
    facing: int
    strain: int
    keeps_mask: bool
    plot: Callable[[], list[Order] | None]  # None if it proves unsafe


def on_hexes(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    geometry, allowed = view.geometry, speeds(view, ship, int(ship.adf) + 1)
    veers = motion_of(ship, view.turn).veers
    for speed in allowed:
        if speed and veers:
            yield Manoeuvre(
                ship.at, ship.facing, abs(speed - ship.speed) + ship.mr, False, partial(list, [Speed(speed)])
            )
            continue
        near_planet = any(geometry.range(ship.at, planet.at) <= speed + 2 for planet in view.planets)
        if near_planet and speed not in (allowed[0], ship.speed, allowed[-1]):
            continue
        if near_planet or not speed or faces_freely(view, ship):
            origin: Point = (0, 0)
            ways = [
                way
                for way in classic.courses(view, replace(ship, mr=min(ship.mr, 2)), speed)
                if not classic.doomed(view, ship, way)
            ]
        else:
            origin, ways = ship.at, classic.open_courses(geometry, ship.facing, speed, min(ship.mr, 3))
        for way in ways[:: 1 + len(ways) * len(allowed) // most]:
            strain = _strain(view, ship, way)
            yield Manoeuvre(add(origin, way.at), way.facing, strain, not strain, partial(way.plot, ship))


def _strain(view: View, ship: Ship, way: Course) -> int:
    swung = ceil(abs(turn_between(ship.facing, way.facing)) / 60)
    return thrust_for(way.speed - ship.speed, view.geometry.scale) + (len(way.turns) or swung)


def by_thrust(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    veers = motion_of(ship, view.turn).veers
    for thrust in newtonian.thrusts(view, ship):
        if view.planets and newtonian.peril(view, ship, thrust) >= newtonian.CRASH / 2:
            continue
        # The bow may face the foe as it is now, for this move's fire, or where it is drifting to, for the answer.
        bows = [view.geometry.bearing(thrust.at, at) for at in (foe.at, add(foe.at, foe.velocity))]
        for facing in STEPS:
            sides = abs(turn_between(thrust.facing, facing)) // 60
            if veers and (facing, thrust.facing) != (ship.facing, ship.facing):
                continue
            if sides <= ship.mr and (facing in bows or (not sides and (ship.mr < 3 or risk_per_point(ship) or veers))):
                strain = abs(thrust.points) + turn_strain(ship, thrust.strain - abs(thrust.points) + sides)
                yield Manoeuvre(
                    thrust.at, facing, strain, not thrust.points, partial(newtonian.plot_of, ship, thrust, facing)
                )


def on_the_table(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    """A ship goes off to either side of the foe, at once or after a run, and always turns on it at the end."""
    geometry, allowed = view.geometry, speeds(view, ship, int(ship.adf) + 1)
    veers = motion_of(ship, view.turn).veers
    line = geometry.angle(ship.at, foe.at)

    def safely(way: Course) -> list[Order] | None:
        flown = table.fly(view, ship, way)
        return flown.plot(ship) if flown and not table.doomed(view, ship, flown) else None

    def on_foe(at: Point, facing: int) -> int:
        return geometry.bearing(at, foe.at)

    wide = [geometry.ahead(ship.at, line + side * off, 60) for off in BEARINGS for side in (1, -1)]
    routes = [(aim, table.LEG) for aim in (None, *wide)] + [(foe.at, run) for run in RUNS]
    ways = {table.pursue(view, ship, None, ship.speed, UNLIMITED, lambda at, facing: facing): None}
    for speed in () if veers else allowed[:: max(2, len(routes) * len(allowed) * 3 // most)]:
        ways |= {table.pursue(view, ship, aim, speed, UNLIMITED, on_foe, run): None for aim, run in routes}
    for way in ways:
        strain = _strain(view, ship, way)
        yield Manoeuvre(way.at, way.facing, strain, not strain, partial(safely, way))
