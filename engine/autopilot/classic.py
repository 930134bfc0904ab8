"""The pilot under the classic and segmented rules: a speed, and the hexes to turn in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from engine.autopilot.heading import Course, Judge, faces_freely, speeds, stopping_distance
from engine.autopilot.waypoints import spare_points, waypoint_for
from engine.model.orders import Goal, Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules import effort
from engine.rules.movement.classic import gravity
from engine.rules.movement.planets import well_of
from engine.space.geometry import Geometry, Planet, Point, add, turn_between
from engine.space.hexes import STEPS

DOOMED = 1e6
OVERSTRESS = 1e4
TURNING_HEXES = 3  # a search turns only this near either end of a move, or in its middle


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (mark := waypoint_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    judge = Judge(view, craft, mark, spare)
    aim = judge.aim()
    best = min((_pursue(view, craft, judge, aim, speed, spare) for speed in speeds(view, craft, spare)), key=judge.cost)
    if view.planets and (judge.stalls(best) or _near_planet(view, craft, best)):

        def cost(course: Course) -> float:
            risk = DOOMED * doomed(view, craft, course) + OVERSTRESS * (course.strain(craft) > spare)
            blocked = gravity(view.geometry, view.planets, add(course.at, STEPS[course.facing]), course.facing) is None
            return judge.cost(course) + risk + 2.5 * judge.stalls(course) * (1 + blocked)

        allowed = speeds(view, craft, int(craft.adf) + 1)
        tried = [speed for speed in allowed if abs(speed - best.speed) <= 1 or speed in (allowed[0], 1, 2)]
        ways = [way for speed in tried for way in courses(view, craft, speed)]
        best = effort.cheapest(ways or [best], judge.floor, cost)
    return best.plot(craft)


def courses(view: View, craft: Craft, speed: int) -> Iterator[Course]:
    """Each place and facing that a speed can end in without a crash, by its fewest turns."""
    if not speed:
        yield from (Course(0, (), craft.at, facing) for facing in (STEPS if craft.mr else [craft.facing]))
        return
    geometry, first = view.geometry, _flown(view, craft) + 1
    mr = effort.turns(view.size, speed, craft.mr - craft.turns_used)
    planets = [planet for planet in view.planets if geometry.range(planet.at, craft.at) <= speed + 1]
    swung = isinstance(craft, Ship) and craft.swung
    starts = STEPS if faces_freely(view, craft) else [None]
    front = [(Course(speed, (), craft.at, craft.facing if f is None else f, start=f), swung) for f in starts]
    yield from _search(geometry, planets, front, mr, first)


@lru_cache(maxsize=512)
def open_courses(geometry: Geometry, facing: int, speed: int, mr: int) -> list[Course]:
    """The courses from the origin, with no planet near."""
    return _search(geometry, (), [(Course(speed, (), (0, 0), facing), False)], mr, 1)


def _search(
    geometry: Geometry, planets: Sequence[Planet], front: list[tuple[Course, bool]], mr: int, first: int
) -> list[Course]:
    speed = front[0][0].speed
    middle = range(speed // 2 - 1, speed // 2 + 2)
    # Only a planet's own hex and those next to it can change a course.
    nearby = {add(planet.at, way) for planet in planets for way in ((0, 0), *STEPS.values())}
    for flown in range(first, speed + 1):
        may_turn = flown < first + TURNING_HEXES or flown > speed - TURNING_HEXES or flown in middle
        onward: dict[tuple[Point, int], tuple[Course, bool]] = {}
        for before, swung in front:
            for course, now_swung in _enter(geometry, planets, nearby, before, swung, flown, mr if may_turn else 0):
                rival = onward.get((course.at, course.facing))
                if rival is None or len(course.turns) < len(rival[0].turns):
                    onward[course.at, course.facing] = course, now_swung
        front = list(onward.values())
    return [course for course, _ in front]


def doomed(view: View, craft: Craft, course: Course) -> bool:
    """Whether the move after this one must crash."""
    run = stopping_distance(course.speed, craft.adf or 0.01)
    at = course.at
    for _ in range(min(int(run), 1 if craft.mr else 100)):
        at = add(at, STEPS[course.facing])
        if gravity(view.geometry, view.planets, at, course.facing) is None:
            return True
    return False


def _enter(
    geometry: Geometry, planets: Sequence[Planet], nearby: set[Point], course: Course, swung: bool, flown: int, mr: int
) -> Iterator[tuple[Course, bool]]:
    """The ways to take the next hex."""
    speed, turns, at, facing, _, start = course
    at = add(at, STEPS[facing])
    if at in nearby:
        if (swing := gravity(geometry, planets, at, facing)) is None:
            return
        if swing and not swung:
            facing, swung = (facing + swing) % 360, True
        swung = swung and well_of(geometry, planets, at) is not None
    elif planets:
        swung = False
    yield Course(speed, turns, at, facing, False, start), swung
    for degrees in (60, -60) if len(turns) < mr else ():
        yield Course(speed, (*turns, (flown, degrees)), at, (facing + degrees) % 360, False, start), swung


def _flown(view: View, craft: Craft) -> int:
    return craft.flown if isinstance(craft, Ship) and view.minute > 1 else 0


def _near_planet(view: View, craft: Craft, course: Course) -> bool:
    """Whether a course, and the run after it, could touch a well."""
    geometry, length = view.geometry, course.speed - _flown(view, craft)
    return doomed(view, craft, course) or any(
        geometry.range(craft.at, planet.at) + geometry.range(planet.at, course.at) <= length + 2
        for planet in view.planets
    )


def _pursue(view: View, craft: Craft, judge: Judge, aim: Point | None, speed: int, spare: int) -> Course:
    """Runs straight while that closes on the aim, and turns when it no longer does."""
    geometry, at, facing, start = view.geometry, craft.at, craft.facing, None
    spare -= abs(speed - craft.speed)
    if not speed:
        swing = turn_between(facing, judge.facing(at, facing)) if craft.mr else 0
        return Course(0, (), at, (facing + max(-60 * spare, min(60 * spare, swing))) % 360)
    if aim is not None and faces_freely(view, craft):
        start = facing = geometry.bearing(at, aim)
    mr = min(craft.mr - craft.turns_used, spare)
    turns: list[tuple[float, int]] = []
    for flown in range(_flown(view, craft) + 1, speed + 1):
        at = add(at, STEPS[facing])
        if len(turns) >= mr:
            continue
        if flown == speed:
            wanted = judge.facing(at, facing)
        elif aim is None or geometry.range(add(at, STEPS[facing]), aim) < geometry.range(at, aim):
            continue
        else:
            wanted = geometry.bearing(at, aim) if at != aim else facing
        if wanted != facing:
            turns.append((flown, 60 if turn_between(facing, wanted) > 0 else -60))
            facing = (facing + turns[-1][1]) % 360
    return Course(speed, tuple(turns), at, facing, False, start)
