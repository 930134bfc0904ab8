"""The pilot under the Newtonian rules: a rotation, one burn and another rotation."""

from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from engine.autopilot.inertia import BOWS, facing_for, swerve, wanted_velocity
from engine.autopilot.waypoints import Waypoint, facing_toward, plane, point, spare_points, to_watch, waypoint_for
from engine.model.orders import Burn, Face, Goal, Order, Trim
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.effort import cheapest
from engine.rules.kinematics.gravity import first_crash
from engine.rules.kinematics.motion import Motion, motion_of, turned
from engine.rules.kinematics.newtonian import burned
from engine.space.geometry import Point, sub, turn_between

CRASH = 1e6
OVERSTRESS = 1e3
BOW_AWAY = 200
TRIM = -1
LAST_HEXES, LAST_SPEED = 5, 3  # the reach of the table of exact approaches


class Thrust(Struct, frozen=True, gc=False):
    facing: int
    points: int  # or TRIM
    at: Point
    velocity: Point
    strain: int  # ADF and MR points


def thrusts(view: View, craft: Craft) -> Iterator[Thrust]:
    """Every way to fly this turn, up to the last rotation (B2, B3)."""
    start = motion_of(craft, view.turn)
    yield _thrust(start, 0)
    for facing in BOWS if start.thrust_left else ():
        degrees = turn_between(craft.facing, facing)
        if abs(degrees) <= 60 * craft.mr:
            aimed = turned(start, degrees, abs(degrees) // 60)
            for points in (TRIM, *range(1, start.thrust_left + 1)):
                yield _thrust(aimed, points)


def _thrust(aimed: Motion, points: int) -> Thrust:
    end = burned(aimed, 0, 1) if points == TRIM else burned(aimed, points)
    return Thrust(end.facing, points, end.at, end.velocity, end.strain)


def plot_of(craft: Craft, thrust: Thrust, facing: int) -> list[Order]:
    plot: list[Order] = [Face(thrust.facing, after=0)] if thrust.facing != craft.facing else []
    if thrust.points:
        plot.append(Trim() if thrust.points == TRIM else Burn(thrust.points))
    return [*plot, Face(facing)] if facing != thrust.facing else plot


def peril(view: View, craft: Craft, thrust: Thrust) -> float:
    """What a crash, now or soon, counts against a thrust."""
    geometry = view.geometry
    if first_crash(geometry, view.planets, (craft.at, thrust.at)):
        return CRASH
    if not swerve(view, thrust.at, plane(geometry, thrust.velocity), max(0.1, craft.adf * 2)):
        return 0
    bows = [facing for facing in BOWS if abs(turn_between(thrust.facing, facing)) <= 60 * craft.mr]
    burns = [(thrust.facing, 0), *((facing, int(craft.adf)) for facing in bows)]
    ends = (burned(Motion(thrust.at, facing, thrust.velocity), points).at for facing, points in burns)
    doomed = all(first_crash(geometry, view.planets, (thrust.at, end)) for end in ends)
    return CRASH / 2 if doomed else 3


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (waypoint := waypoint_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    braking = 2 * min(craft.adf, max(1, spare - 1))
    delay = _delay(craft)

    def cost(thrust: Thrust, danger: float = 0) -> float:
        error = _error(view, craft, waypoint, thrust, braking, delay)
        if _in_firefight(view, waypoint, thrust):
            error += _off_target(view, craft, waypoint, thrust)
        return error + danger + (OVERSTRESS if thrust.strain > spare else 0) + thrust.strain / 100

    ways = thrusts(view, craft)
    best = cheapest(ways, cost, lambda way: cost(way, peril(view, craft, way))) if view.planets else min(ways, key=cost)
    sides = min(craft.mr, max(0, spare - best.strain))
    return plot_of(craft, best, facing_toward(best.facing, _last_facing(view, craft, waypoint, best, braking), sides))


def _error(view: View, craft: Craft, waypoint: Waypoint, thrust: Thrust, braking: float, delay: float) -> float:
    geometry = view.geometry
    if waypoint.drift is None:
        return abs(thrust.points)
    if waypoint.exact and (approach := _approach(view, craft, waypoint, thrust)):
        return approach[0] - 100
    in_well = (
        waypoint.captured
        and waypoint.far
        and waypoint.at
        and not waypoint.gap(geometry.distance(thrust.at, waypoint.at))
    )
    if in_well and isinstance(craft, Ship) and view.rules.movement.can_orbit(view, craft, thrust.velocity):
        return -100
    wanted = wanted_velocity(view, thrust.at, waypoint, braking, delay)
    error = abs(wanted - plane(geometry, thrust.velocity))
    if waypoint.at is None:
        return error
    return error + min(4, abs(waypoint.gap(geometry.distance(thrust.at, waypoint.at)))) * 0.5


def _in_firefight(view: View, waypoint: Waypoint, thrust: Thrust) -> bool:
    return waypoint.at is not None and 0 < view.geometry.distance(thrust.at, waypoint.at) <= waypoint.guns


def _off_target(view: View, craft: Craft, waypoint: Waypoint, thrust: Thrust) -> float:
    """What it counts against a thrust that the bow could not then come back to the target."""
    assert waypoint.at is not None
    swing = turn_between(thrust.facing, view.geometry.bearing(thrust.at, waypoint.at))
    return BOW_AWAY if abs(swing) > 60 * craft.mr else 0


def _delay(craft: Craft) -> float:
    """A ship with MR 1 spends a turn coming about."""
    return (0.5 if craft.mr > 1 else 1.3) / min(1, craft.adf or 1)


def _last_facing(view: View, craft: Craft, waypoint: Waypoint, thrust: Thrust, braking: float) -> int:
    """A ship ends facing the enemy, unless the next burn could then not be reached."""
    geometry, velocity = view.geometry, plane(view.geometry, thrust.velocity)
    watch = to_watch(view, craft, waypoint)
    facing = thrust.facing if watch is None or watch == thrust.at else geometry.bearing(thrust.at, watch)
    if craft.mr >= 3 or not craft.adf or (_in_firefight(view, waypoint, thrust) and not peril(view, craft, thrust)):
        return facing
    if waypoint.exact and (approach := _approach(view, craft, waypoint, thrust)):
        return approach[1] if approach[0] else facing
    change = swerve(view, thrust.at, velocity, braking)
    if not change and waypoint.drift is not None:
        ahead = point(geometry, plane(geometry, thrust.at) + velocity - waypoint.drift)
        change = wanted_velocity(view, ahead, waypoint, braking, _delay(craft)) - velocity
    if change and abs(change) > 0.6 and abs(turn_between(facing, facing_for(change))) > 60 * craft.mr:
        return facing_for(change)
    return facing


def _approach(view: View, craft: Craft, waypoint: Waypoint, thrust: Thrust) -> tuple[int, int] | None:
    """The turns still needed to come to rest on the waypoint, and the facing to end this one with."""
    assert waypoint.at is not None and waypoint.drift is not None
    offset, velocity = sub(thrust.at, waypoint.at), sub(thrust.velocity, point(view.geometry, waypoint.drift))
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
    from_rest = [_thrust(Motion((0, 0)), points) for points in (*range(adf + 1), TRIM)]
    burns = [(thrust.at, thrust.velocity) for thrust in from_rest]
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
