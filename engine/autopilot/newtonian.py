"""The pilot under the Newtonian rules: a rotation, one burn and another rotation."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.autopilot.inertia import BOWS, facing_for, swerve, wanted_velocity
from engine.autopilot.waypoints import Waypoint, plane, point, spare_points, to_watch, waypoint_for
from engine.model.orders import Burn, Face, Goal, Order, Trim
from engine.model.ships import Craft
from engine.model.view import View
from engine.rules.effort import cheapest
from engine.space.geometry import Point, add, sub, turn_between
from engine.space.hexes import step

CRASH = 1e6
OVERSTRESS = 1e3
TRIM = -1
LAST_HEXES, LAST_SPEED = 5, 3  # the reach of the table of exact approaches


class Thrust(NamedTuple):
    facing: int
    points: int  # or TRIM
    at: Point
    velocity: Point
    strain: int  # ADF and MR points


def thrusts(craft: Craft, adf: int) -> Iterator[Thrust]:
    """Every way to fly this turn, up to the last rotation (B2, B3)."""
    drifted = add(craft.at, craft.velocity)
    yield Thrust(craft.facing, 0, drifted, craft.velocity, 0)
    for facing in BOWS if adf else ():
        sides = abs(turn_between(craft.facing, facing)) // 60
        if sides <= craft.mr:
            yield Thrust(facing, TRIM, drifted, add(craft.velocity, step(facing)), sides + 1)
            for n in range(1, adf + 1):
                yield Thrust(
                    facing, n, add(drifted, step(facing, n)), add(craft.velocity, step(facing, 2 * n)), sides + n
                )


def plot_of(craft: Craft, thrust: Thrust, facing: int) -> list[Order]:
    plot: list[Order] = [Face(thrust.facing, after=0)] if thrust.facing != craft.facing else []
    if thrust.points:
        plot.append(Trim() if thrust.points == TRIM else Burn(thrust.points))
    return [*plot, Face(facing)] if facing != thrust.facing else plot


def peril(view: View, craft: Craft, thrust: Thrust) -> float:
    """What a crash, now or soon, counts against a thrust."""
    geometry = view.geometry
    if any(geometry.reaches(craft.at, thrust.at, planet.at, geometry.close) for planet in view.planets):
        return CRASH
    if not swerve(view, thrust.at, plane(geometry, thrust.velocity), max(0.1, craft.adf * 2)):
        return 0
    ahead = add(thrust.at, thrust.velocity)
    bows = [facing for facing in BOWS if abs(turn_between(thrust.facing, facing)) <= 60 * craft.mr]
    ends = [ahead, *(add(ahead, step(facing, int(craft.adf))) for facing in bows)]
    doomed = all(
        any(geometry.reaches(thrust.at, end, planet.at, geometry.close) for planet in view.planets) for end in ends
    )
    return CRASH / 2 if doomed else 3


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (mark := waypoint_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    braking = 2 * min(craft.adf, max(1, spare - 1))

    def cost(thrust: Thrust, danger: float = 0) -> float:
        error = _error(view, craft, mark, thrust, braking)
        return error + danger + OVERSTRESS * (thrust.strain > spare) + thrust.strain / 100

    ways = thrusts(craft, craft.thrust_left(view.turn))
    best = cheapest(ways, cost, lambda way: cost(way, peril(view, craft, way))) if view.planets else min(ways, key=cost)
    sides = min(craft.mr, max(0, spare - best.strain))
    swing = turn_between(best.facing, _last_facing(view, craft, mark, best, braking))
    return plot_of(craft, best, (best.facing + max(-60 * sides, min(60 * sides, swing))) % 360)


def _error(view: View, craft: Craft, mark: Waypoint, thrust: Thrust, braking: float) -> float:
    geometry = view.geometry
    if mark.drift is None:
        return abs(thrust.points)
    if mark.exact and (approach := _approach(view, craft, mark, thrust)):
        return approach[0] - 100
    if mark.captured and mark.far and mark.at and geometry.distance(thrust.at, mark.at) <= mark.far:
        return -100
    wanted = wanted_velocity(view, thrust.at, mark, braking, _delay(craft))
    error = abs(wanted - plane(geometry, thrust.velocity))
    if mark.at is None:
        return error
    return error + min(4, abs(mark.gap(geometry.distance(thrust.at, mark.at)))) * 0.5


def _delay(craft: Craft) -> float:
    """A ship with MR 1 spends a turn coming about."""
    return (0.5 if craft.mr > 1 else 1.3) / min(1, craft.adf or 1)


def _last_facing(view: View, craft: Craft, mark: Waypoint, thrust: Thrust, braking: float) -> int:
    """Toward the enemy, unless the next burn could then not be reached."""
    geometry, velocity = view.geometry, plane(view.geometry, thrust.velocity)
    watch = to_watch(view, craft, mark)
    facing = thrust.facing if watch in (None, thrust.at) else geometry.bearing(thrust.at, watch or thrust.at)
    if craft.mr >= 3 or not craft.adf:
        return facing
    if mark.exact and (approach := _approach(view, craft, mark, thrust)):
        return approach[1] if approach[0] else facing
    change = swerve(view, thrust.at, velocity, braking)
    if not change and mark.drift is not None:
        ahead = point(geometry, plane(geometry, thrust.at) + velocity - mark.drift)
        change = wanted_velocity(view, ahead, mark, braking, _delay(craft)) - velocity
    if change and abs(change) > 0.6 and abs(turn_between(facing, facing_for(change))) > 60 * craft.mr:
        return facing_for(change)
    return facing


def _approach(view: View, craft: Craft, mark: Waypoint, thrust: Thrust) -> tuple[int, int] | None:
    """The turns still needed to come to rest on the mark, and the facing to end this one with."""
    assert mark.at is not None and mark.drift is not None
    offset, velocity = sub(thrust.at, mark.at), sub(thrust.velocity, point(view.geometry, mark.drift))
    if _length(offset) > LAST_HEXES or _length(velocity) > LAST_SPEED or craft.adf < 1:
        return None
    mr = min(3, craft.mr)
    table = _approaches(min(2, int(craft.adf)), mr)
    facings = ((thrust.facing + 60 * side) % 360 for side in sorted(range(-mr, mr + 1), key=abs))
    found = ((table.get((_turned(offset, -facing), _turned(velocity, -facing))), facing) for facing in facings)
    return min(((turns, facing) for turns, facing in found if turns is not None), key=lambda way: way[0], default=None)


@cache
def _approaches(adf: int, mr: int) -> dict[tuple[Point, Point], int]:
    """The fewest turns to rest at the origin from each nearby place and velocity, for a ship that faces north."""
    burns = [(step(0, n), step(0, 2 * n)) for n in range(adf + 1)] + [((0, 0), step(0))]
    swings = {60 * side % 360 for side in range(-mr, mr + 1)}
    front: set[tuple[Point, Point]] = {((0, 0), (0, 0))}
    turns = dict.fromkeys(front, 0)
    depth = 0
    while front:
        depth += 1
        moved = {(_turned(at, swing), _turned(velocity, swing)) for at, velocity in front for swing in swings}
        before = {(sub(sub(at, shift), sub(v, gain)), sub(v, gain)) for at, v in moved for shift, gain in burns}
        near = [(at, v) for at, v in before if _length(at) <= LAST_HEXES and _length(v) <= LAST_SPEED]
        front = {(_turned(at, swing), _turned(v, swing)) for at, v in near for swing in swings} - turns.keys()
        turns.update(dict.fromkeys(front, depth))
    return turns


def _length(vector: Point) -> float:
    return max(abs(vector[0]), abs(vector[1]), abs(vector[0] + vector[1]))


@cache
def _turned(vector: Point, degrees: int) -> Point:
    q, r = vector
    for _ in range(degrees // 60 % 6):
        q, r = -r, q + r
    return q, r
