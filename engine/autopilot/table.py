"""The pilot on the miniatures table: a speed, legs and turns."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from engine.autopilot.heading import Course, Judge, faces_freely, speeds
from engine.autopilot.waypoints import facing_toward, spare_points, waypoint_for
from engine.model.orders import Goal, Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.combat.stress import UNLIMITED
from engine.rules.effort import cheapest
from engine.rules.kinematics.motion import thrust_for
from engine.rules.kinematics.table import collision, inches_flown
from engine.rules.movement.collisions import known_obstacles, sets_up_a_ram
from engine.rules.movement.table import evades
from engine.space.geometry import Point, turn_between

LEG = 2
SWERVES = (20, -20, 50, -50, 100, -100, 170)
OVERSTRESS = 1e4
STALLED = 5


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not isinstance(craft, Ship) or not (waypoint := waypoint_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    judge = Judge(view, craft, waypoint, spare)
    aim, allowed = judge.aim(), speeds(view, craft, spare)
    ways = [pursue(view, craft, aim, speed, spare, judge.facing) for speed in _worth_trying(judge, aim, allowed)]
    best = cheapest(ways, judge.floor, judge.cost)
    flown = fly(view, craft, best)
    if flown == best and not (doomed(view, craft, best) or (view.planets and judge.stalls(best))):
        return best.plot(craft)

    def cost(course: Course) -> float:
        risk = OVERSTRESS if course.strain(craft) > 2 * spare else 0
        return judge.cost(course) + risk + (STALLED if judge.stalls(course) else 0)

    safe = filter(None, (fly(view, craft, way) for way in (*ways, *_swerves(view, craft, judge, aim, best.speed))))
    ranked = sorted(safe, key=cost) or [best]
    # Looking for doom means looking at every other ship, so it stops at the first course that is free of it.
    return next((course for course in ranked if not doomed(view, craft, course)), ranked[0]).plot(craft)


def pursue(
    view: View,
    ship: Ship,
    aim: Point | None,
    speed: int,
    spare: int,
    last_facing: Callable[[Point, int], int],
    run: int = LEG,
) -> Course:
    """Turns for the aim after `run` inches, and at the end toward `last_facing` if a turn is left."""
    geometry, at, facing, start = view.geometry, ship.at, ship.facing, None
    spare -= thrust_for(speed - ship.speed, geometry.scale)
    if not speed:
        return Course(0, (), at, facing_toward(facing, last_facing(at, facing), spare if ship.mr else UNLIMITED))
    if aim is not None and faces_freely(view, ship):
        start = facing = geometry.bearing(at, aim)
    turns: list[tuple[float, int]] = []
    mr, flown, distance = min(ship.mr, spare), 0, inches_flown(speed, evades(view, ship))
    while aim is not None and len(turns) < mr and flown + run + LEG <= distance:
        onward = geometry.ahead(at, facing, run)
        if abs(swing := _swing(facing, geometry.bearing(onward, aim))) < 2:
            break
        at, facing, flown, run = onward, (facing + swing) % 360, flown + run, LEG
        turns.append((flown, swing))
    at = geometry.ahead(at, facing, distance - flown)
    if len(turns) < mr and distance - flown >= LEG and (swing := _swing(facing, last_facing(at, facing))):
        turns.append((distance, swing))
        facing = (facing + swing) % 360
    return Course(speed, tuple(turns), at, facing, False, start)


def fly(view: View, ship: Ship, course: Course) -> Course | None:
    """The course as gravity leaves it, or None if it hits a planet or a ship."""
    movement = view.rules.movement
    flown = movement.step(view, movement.state(view, ship), course.plot(ship))
    if flown.end.crashed or collision(view.geometry, ship, flown.path, _in_the_way(view)):
        return None
    if not flown.bent:
        return course
    if len(course.turns) < ship.mr and not course.steady:
        return fly(view, ship, replace(course, steady=True))
    return replace(course, at=flown.end.at, facing=flown.end.facing)


def _in_the_way(view: View) -> list[Ship]:
    """While orders are still being given, friends have yet to choose their moves."""
    return known_obstacles(view) if view.awaited else view.obstacles


def doomed(view: View, ship: Ship, course: Course) -> bool:
    """Whether a course ends where a collision, or a crash, must follow."""
    if sets_up_a_ram(view, ship, course.at, course.facing, course.speed, _in_the_way(view)):
        return True
    geometry, least = view.geometry, course.speed - int(ship.adf) * view.geometry.scale
    if least <= 0:
        return False
    run = [course.at, geometry.ahead(course.at, course.facing, min(least, LEG + 0.5) if ship.mr else least * 3)]
    return any(geometry.passes(run, planet.at, geometry.close + 0.1) for planet in view.planets)


def _swing(facing: int, wanted: int) -> int:
    return max(-60, min(60, turn_between(facing, wanted)))


def _worth_trying(judge: Judge, aim: Point | None, allowed: range) -> list[int]:
    """Every other inch will do, but for the speeds that end on the waypoint or keep pace with it."""
    exact = {judge.craft.speed, round(abs(judge.waypoint.drift or 0))}
    if aim is not None:
        exact.add(judge.geometry.range(judge.craft.at, aim))
    return [
        speed
        for speed in allowed
        if speed in exact or speed < 2 or (allowed[-1] - speed) % 2 == 0 or speed == allowed[0]
    ]


def _swerves(view: View, ship: Ship, judge: Judge, aim: Point | None, speed: int) -> Iterator[Course]:
    geometry, allowed = view.geometry, speeds(view, ship, int(ship.adf) + 1)
    ahead = ship.facing if aim is None else geometry.angle(ship.at, aim)
    for swerve in SWERVES:
        wide = geometry.ahead(ship.at, ahead + swerve, 100)
        for tried in {speed, allowed[0], min(allowed, key=lambda other: abs(other - 2 * LEG))}:
            yield pursue(view, ship, wide, tried, 100, judge.facing)
            yield pursue(view, ship, wide, tried, 100, lambda at, _: geometry.bearing(at, wide))  # noqa: B023
