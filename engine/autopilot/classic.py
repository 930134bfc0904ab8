"""The pilot under the classic and segmented rules: a speed, and the hexes to turn in."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.autopilot.heading import Course, Judge, faces_freely, speeds, stopping_distance
from engine.autopilot.waypoints import facing_toward, spare_points, waypoint_for
from engine.model.orders import Goal, Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules import effort
from engine.rules.kinematics.classic import ahead, enter_hex
from engine.rules.kinematics.motion import Motion, turned
from engine.space.geometry import Geometry, Planet, Point, turn_between
from engine.space.hexes import STEPS

DOOMED = 1e6
OVERSTRESS = 1e4
STALLED = 2.5
TURNING_HEXES = 3  # a search turns only this near either end of a move, or in its middle

# A course under way: its state, its turns so far, and its facing on leaving a dock or an orbit.
Way = tuple[Motion, tuple[tuple[float, int], ...], int | None]


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (waypoint := waypoint_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    judge = Judge(view, craft, waypoint, spare)
    aim = judge.aim()
    direct = [_pursue(view, craft, judge, aim, speed, spare) for speed in speeds(view, craft, spare)]
    best = effort.cheapest(direct, judge.floor, judge.cost)
    if view.planets and (judge.stalls(best) or _near_planet(view, craft, best)):

        def cost(course: Course) -> float:
            risk = (DOOMED if doomed(view, craft, course) else 0) + (OVERSTRESS if course.strain(craft) > spare else 0)
            if not judge.stalls(course):
                return judge.cost(course) + risk
            blocked = enter_hex(view.geometry, view.planets, Motion(course.at, course.facing)).crashed
            return judge.cost(course) + risk + (2 * STALLED if blocked else STALLED)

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
    geometry = view.geometry
    mr = effort.turns(view.size, speed, craft.mr - craft.turns_used)
    planets = [planet for planet in view.planets if geometry.range(planet.at, craft.at) <= speed + 1]
    swung = isinstance(craft, Ship) and craft.swung
    motion = Motion(craft.at, craft.facing, speed=speed, mr=mr, flown=_flown(view, craft), swung=swung)
    if faces_freely(view, craft):
        yield from _search(geometry, planets, [(replace(motion, facing=facing), (), facing) for facing in STEPS])
    else:
        yield from _search(geometry, planets, [(motion, (), None)])


def _search(geometry: Geometry, planets: Sequence[Planet], front: list[Way]) -> list[Course]:
    speed, first = front[0][0].speed, front[0][0].flown + 1
    middle = range(speed // 2 - 1, speed // 2 + 2)
    for flown in range(first, speed + 1):
        may_turn = flown < first + TURNING_HEXES or flown > speed - TURNING_HEXES or flown in middle
        onward: dict[tuple[Point, int], Way] = {}
        for before, turns, start in front:
            entered = enter_hex(geometry, planets, before)
            if entered.crashed:
                continue
            ways: list[Way] = [(entered, turns, start)]
            if may_turn and entered.has_mr:
                ways += [(turned(entered, degrees, 1), (*turns, (flown, degrees)), start) for degrees in (60, -60)]
            for way in ways:
                motion = way[0]
                rival = onward.get((motion.at, motion.facing))
                if rival is None or motion.turns_used < rival[0].turns_used:
                    onward[motion.at, motion.facing] = way
        front = list(onward.values())
    return [Course(speed, turns, motion.at, motion.facing, start=start) for motion, turns, start in front]


def doomed(view: View, craft: Craft, course: Course) -> bool:
    """Whether the move after this one must crash."""
    run = stopping_distance(course.speed, craft.adf or 0.01)
    motion = Motion(course.at, course.facing)
    for _ in range(min(int(run), 1 if craft.mr else 100)):
        if enter_hex(view.geometry, view.planets, motion).crashed:
            return True
        motion = ahead(motion)
    return False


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
        return Course(0, (), at, facing_toward(facing, judge.facing(at, facing), spare) if craft.mr else facing)
    if aim is not None and faces_freely(view, craft):
        start = facing = geometry.bearing(at, aim)
    mr = min(craft.mr - craft.turns_used, spare)
    turns: list[tuple[float, int]] = []
    motion = Motion(at, facing, flown=_flown(view, craft))
    while motion.flown < speed and len(turns) < mr:
        motion = ahead(motion, _closing_run(geometry, motion, aim, speed - motion.flown))
        at, facing = motion.at, motion.facing
        wanted = judge.facing(at, facing) if aim is None or motion.flown == speed else geometry.bearing(at, aim)
        if wanted != facing:
            degrees = 60 if turn_between(facing, wanted) > 0 else -60
            turns.append((motion.flown, degrees))
            motion = turned(motion, degrees, 1)
    if motion.flown < speed:
        motion = ahead(motion, speed - motion.flown)
    return Course(speed, tuple(turns), motion.at, motion.facing, start=start)


def _closing_run(geometry: Geometry, motion: Motion, aim: Point | None, most: int) -> int:
    """How far to run straight: at least one hex, and on until the next would be no nearer the aim."""
    if aim is None:
        return most
    (q, r), (dq, dr) = motion.at, STEPS[motion.facing]
    gap = geometry.range((q + dq, r + dr), aim)
    for hexes in range(2, most + 1):
        next_gap = geometry.range((q + dq * hexes, r + dr * hexes), aim)
        if 0 < gap <= next_gap:
            return hexes - 1
        gap = next_gap
    return most
