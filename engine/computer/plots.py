"""A chosen course, checked against the real map and written as a person would plot it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.autopilot.tactics import Tactics
from engine.common.refusal import Refusal
from engine.computer.courses import Courses
from engine.model.orders import Burn, Face, Order, Speed, Turn
from engine.model.ships import Ship
from engine.model.view import View
from engine.orders.merging import take_sheet
from engine.rules.kinematics.vector import minutes_to_turn
from engine.rules.timing import MINUTES
from engine.space.geometry import turn_between


def orders_for(view: View, tactics: Tactics, ship: Ship, ways: Courses, row: int, foe: Ship) -> list[str] | None:
    """It gives None for a course that a planet or a ship is in the way of."""
    if goal := ways.goal(row):
        return [goal.written()]
    plot = [_turned(step, ship.facing) for step in ways.plots[row]]
    if swing := int(ways.swing[row]):
        speed = plot[0].speed if plot and isinstance(plot[0], Speed) else 0
        plot.append(Turn(swing, after=speed) if speed else Face(int(ways.facings[row, -1]) % 360))
    if tactics.moves == "burns by the minute":
        orders = list(_by_the_minute(view, ship, plot, foe))
    elif view.minute and not ways.drift[row]:
        # A goal keeps the bow of a stopped ship on its foe from minute to minute.
        orders = ["stop" if ship.speed else f"face {foe.tag}"]
    else:
        orders = [_written(view, ship, plot)]
    if (view.planets or view.obstacles) and not _is_clear(view, ship, plot, orders):
        return None
    return [*orders, "mask"] if ways.masked[row] and not ship.masked else orders


def _turned(step: Order, facing: int) -> Order:
    return replace(step, facing=(step.facing + facing) % 360) if isinstance(step, Face) else step


def _is_clear(view: View, ship: Ship, plot: list[Order], orders: list[str]) -> bool:
    movement = view.rules.movement
    move = movement.predict(view, movement.state(view, ship), plot, max(1, view.minute))
    if move.end.crashed or move.bent:
        return False
    try:
        if view.obstacles:
            take_sheet(view, f"{ship.tag}: {'; '.join(orders)}", None)
    except Refusal:
        return False
    return True


def _written(view: View, ship: Ship, plot: Sequence[Order]) -> str:
    words: list[str] = []
    flown, facing = 0.0, ship.facing
    for step in plot:
        match step:
            case Speed(speed=speed):
                words.append(f"speed {speed}")
            case Turn(degrees=degrees, after=after):
                words += [f"fwd {(after or 0) - flown:g}", view.geometry.typed_turn(degrees)]
                flown = after or 0
            case Face() if step.facing != facing:
                facing = step.facing
                words.append(f"face {view.geometry.typed_heading(facing)}")
            case Burn(points=points):
                words.append(f"burn {points}")
    return ", ".join(words) or "coast"


def _by_the_minute(view: View, ship: Ship, plot: Sequence[Order], foe: Ship) -> Iterator[str]:
    """The burn, with the bow on the foe's likely place before and after it."""
    if not plot:
        yield f"face {foe.tag}" if ship.mr else "coast"
        return
    face, burn = plot
    assert isinstance(face, Face) and face.minutes and burn.minutes
    geometry, movement = view.geometry, view.rules.movement
    own, its = movement.state(view, ship), movement.state(view, foe)
    facing, free, (first, last) = ship.facing, view.minute, burn.minutes
    for minute in range(view.minute, MINUTES + 1):
        own, its = movement.step(view, own, plot, minute).end, movement.step(view, its, (), minute).end
        if minute < free:
            continue
        wanted = geometry.bearing(own.at, its.at) if own.at != its.at and ship.mr else facing
        # A turn toward the foe must leave time to come round for the burn.
        ready = minute + _minutes(ship, facing, wanted) + _minutes(ship, wanted, face.facing) - 1 <= first
        if minute <= first and not ready:
            wanted = face.facing if minute + _minutes(ship, facing, face.facing) > first else facing
        done = minute + _minutes(ship, facing, wanted) - 1
        if wanted != facing and done <= MINUTES:
            yield f"{_span(minute, done)} face {geometry.typed_heading(wanted)}"
            facing, free = wanted, done + 1
        if minute <= first <= done and facing == face.facing:
            yield f"{_span(first, last)} burn"
            free = last + 1


def _minutes(ship: Ship, facing: int, wanted: int) -> int:
    return minutes_to_turn(ship.mr, turn_between(facing, wanted))


def _span(first: int, last: int) -> str:
    return f"m{first}" if first == last else f"m{first}-{last}"
