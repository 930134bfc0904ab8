"""The pilot on the miniatures table: a speed, legs and turns."""

from engine.helm.heading import Course, Judge, speeds
from engine.helm.marks import mark_for, spare_points
from engine.orders.types import Goal, Order
from engine.ships import Craft
from engine.space.geometry import Point, turn_between
from engine.view import View

LEG = 2


def steer(view: View, craft: Craft, goal: Goal) -> list[Order]:
    if not (mark := mark_for(view, craft, goal)):
        return []
    spare = spare_points(view, craft)
    judge = Judge(view, craft, mark, spare)
    aim = judge.aim()
    courses = (_pursue(view, craft, judge, aim, speed, spare) for speed in speeds(view, craft, spare))
    return min(courses, key=judge.cost).plot(craft)


def _pursue(view: View, craft: Craft, judge: Judge, aim: Point | None, speed: int, spare: int) -> Course:
    geometry, at, facing = view.geometry, craft.at, craft.facing
    mr = min(craft.mr, spare - (abs(speed - craft.speed) + 1) // 2)
    if not speed:
        return Course(0, (), at, judge.facing(at, facing) if mr > 0 else facing)
    turns: list[tuple[float, int]] = []
    flown = 0
    while aim is not None and len(turns) < mr and flown + LEG <= speed:
        onward = geometry.ahead(at, facing, LEG)
        if not (swing := max(-60, min(60, turn_between(facing, geometry.bearing(onward, aim))))):
            break
        at, facing, flown = onward, (facing + swing) % 360, flown + LEG
        turns.append((flown, swing))
    at = geometry.ahead(at, facing, speed - flown)
    if (
        len(turns) < mr
        and speed - flown >= LEG
        and (swing := max(-60, min(60, turn_between(facing, judge.facing(at, facing)))))
    ):
        turns.append((speed, swing))
        facing = (facing + swing) % 360
    return Course(speed, tuple(turns), at, facing)
