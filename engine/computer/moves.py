"""The whole-turn moves that a ship could make, where each ends, and how to write it on a sheet."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from engine.autopilot import classic, newtonian, table
from engine.autopilot.heading import Course, faces_freely, speeds
from engine.computer.duel import Duel
from engine.model.orders import Burn, Face, Order, Speed, Steady, Trim, Turn
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED
from engine.rules.kinematics.motion import Motion, thrust_for
from engine.space.geometry import Point, add, turn_between
from engine.space.hexes import STEPS

SIFTED = 12  # moves glanced at for each that is tried out
BEARINGS = (10, 25, 50, 85, 125, 170)
RUNS = (2, 5, 8, 12, 16, 22)


class Manoeuvre(NamedTuple):
    at: Point
    facing: int
    strain: int
    keeps_mask: bool
    plot: Callable[[], list[Order] | None]  # None if it proves unsafe


Options = Callable[[View, Ship, Ship, int], Iterator[Manoeuvre]]  # against a foe, and about how many


class Outcome(NamedTuple):
    ship: Ship  # a copy, at the end of the move
    path: list[Point]


def outcomes(view: View, ship: Ship, plot: Sequence[Order]) -> list[Outcome]:
    """The equally likely ends of a move. There are two where a navigation hit throws the ship to either side."""
    movement = view.rules.movement
    start = movement.state(view, ship)
    starts = [replace(start, swerve=side) for side in (60, -60)] if start.veers else [start]
    moves = (movement.predict(view, each, plot) for each in starts)
    return [Outcome(moved_copy(ship, move.end), _firing_points(view, move.path)) for move in moves]


def moved_copy(ship: Ship, end: Motion) -> Ship:
    """A scratch ship that starts its next turn where a move ended."""
    return replace(
        ship,
        at=end.at,
        facing=end.facing,
        speed=end.speed,
        velocity=end.velocity,
        swung=end.swung,
        orbit=end.orbit,
        dodged=False,
    )


def _firing_points(view: View, path: list[Point]) -> list[Point]:
    """On the table, a point every inch and a half stands for the whole track."""
    return path if view.geometry.grid else [*view.geometry.along(path)[::3], path[-1]]


def is_lost(ship: Ship) -> bool:
    return "navigation" in ship.faults and ship.mr > 0


def shortlist(duel: Duel, options: Options, ship: Ship, foe: Ship, count: int) -> list[Manoeuvre]:
    """The best-looking moves at each range from the foe, since which range is best shows only later."""
    geometry = duel.view.geometry
    by_range: dict[int, list[tuple[float, int, Manoeuvre]]] = defaultdict(list)
    steady = []
    for place, option in enumerate(options(duel.view, ship, foe, count * SIFTED)):
        if option.keeps_mask:
            steady.append(option)
            continue
        hexes = geometry.base_hexes(geometry.range(option.at, foe.at))
        given = sum(duel.mine[0].volley(option.at, option.facing, foe.at))
        taken = duel.theirs[0].volley(foe.at, foe.facing, option.at).forward
        rank = taken / 2 - given + duel.strain_cost(option.strain) - option.strain / 100
        by_range[min(hexes, 6 + hexes // 4)].append((rank, place, option))
    ranked = chain.from_iterable(zip_longest(*(sorted(by_range[hexes]) for hexes in sorted(by_range))))
    return steady + [option for *_, option in islice(filter(None, ranked), count)]


def hex_options(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    geometry, allowed = view.geometry, speeds(view, ship, int(ship.adf) + 1)
    for speed in allowed:
        if speed and is_lost(ship):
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
    swung = -(-abs(turn_between(ship.facing, way.facing)) // 60)
    return thrust_for(way.speed - ship.speed, view.geometry.scale) + (len(way.turns) or swung)


def thrust_options(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    for thrust in newtonian.thrusts(view, ship):
        if view.planets and newtonian.peril(view, ship, thrust) >= newtonian.CRASH / 2:
            continue
        # The foe as it is now, for this move's fire; and where it is drifting to, for the answer.
        bows = [view.geometry.bearing(thrust.at, at) for at in (foe.at, add(foe.at, foe.velocity))]
        for facing in STEPS:
            sides = abs(turn_between(thrust.facing, facing)) // 60
            if is_lost(ship) and (facing, thrust.facing) != (ship.facing, ship.facing):
                continue
            if sides <= ship.mr and (
                facing in bows or (not sides and (ship.mr < 3 or ship.hull * 2 < ship.design.hull or is_lost(ship)))
            ):
                strain = abs(thrust.points) + min(ship.mr, thrust.strain - abs(thrust.points) + sides)
                yield Manoeuvre(
                    thrust.at, facing, strain, not thrust.points, partial(newtonian.plot_of, ship, thrust, facing)
                )


def table_options(view: View, ship: Ship, foe: Ship, most: int) -> Iterator[Manoeuvre]:
    """Off to either side of the foe, at once or after a run; always turning on it at the end."""
    geometry, allowed = view.geometry, speeds(view, ship, int(ship.adf) + 1)
    line = geometry.angle(ship.at, foe.at)

    def safely(way: Course) -> list[Order] | None:
        flown = table.fly(view, ship, way)
        return flown.plot(ship) if flown and not table.doomed(view, ship, flown) else None

    def on_foe(at: Point, facing: int) -> int:
        return geometry.bearing(at, foe.at)

    wide = [geometry.ahead(ship.at, line + side * off, 60) for off in BEARINGS for side in (1, -1)]
    routes = [(aim, table.LEG) for aim in (None, *wide)] + [(foe.at, run) for run in RUNS]
    ways = {table.pursue(view, ship, None, ship.speed, UNLIMITED, lambda at, facing: facing): None}
    for speed in () if is_lost(ship) else allowed[:: max(2, len(routes) * len(allowed) * 3 // most)]:
        ways |= {table.pursue(view, ship, aim, speed, UNLIMITED, on_foe, run): None for aim, run in routes}
    for way in ways:
        strain = _strain(view, ship, way)
        yield Manoeuvre(way.at, way.facing, strain, not strain, partial(safely, way))


ON_HEXES, BY_THRUST, ON_THE_TABLE = hex_options, thrust_options, table_options


def written(view: View, plot: Sequence[Order]) -> str:
    """A pilot's plot in the words of a sheet."""
    words, flown = [], 0.0
    for step in plot:
        match step:
            case Speed(speed=speed):
                words.append(f"speed {speed}")
            case Turn(degrees=degrees, after=after):
                words += [f"fwd {(after or 0) - flown:g}", view.geometry.typed_turn(degrees)]
                flown = after or 0
            case Face(facing=facing):
                words.append(f"face {view.geometry.typed_heading(facing)}")
            case Burn(points=points):
                words.append(f"burn {points}")
            case Trim() | Steady():
                words.append(type(step).__name__.lower())
    return ", ".join(words) or "coast"
