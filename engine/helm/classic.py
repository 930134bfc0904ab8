"""The pilot under the classic and segmented rules: a speed, and the hexes to turn in."""

from engine.helm.heading import Course, Judge, speeds
from engine.helm.marks import mark_for, spare_points
from engine.orders.types import Goal, Order
from engine.ships import Craft, Ship
from engine.space.geometry import Point, add, turn_between
from engine.space.hexes import STEPS
from engine.view import View


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (mark := mark_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    judge = Judge(view, craft, mark, spare)
    aim = judge.aim()
    courses = (_pursue(view, craft, judge, aim, speed, spare) for speed in speeds(view, craft, spare))
    return min(courses, key=judge.cost).plot(craft)


def _pursue(view: View, craft: Craft, judge: Judge, aim: Point | None, speed: int, spare: int) -> Course:
    """Runs straight while that closes on the aim, and turns when it no longer does."""
    geometry, at, facing = view.geometry, craft.at, craft.facing
    mr = min(craft.mr - craft.turns_used, spare - abs(speed - craft.speed))
    if not speed:
        return Course(0, (), at, judge.facing(at, facing) if craft.mr and mr > 0 else facing)
    turns: list[tuple[float, int]] = []
    for flown in range(craft.flown + 1 if isinstance(craft, Ship) and view.minute > 1 else 1, speed + 1):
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
    return Course(speed, tuple(turns), at, facing)
