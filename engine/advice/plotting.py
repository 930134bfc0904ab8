"""Plotting a move a step at a time. Each key gives the sheet for the plot so far and that step."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.advice.sheets import OrderChecker
from engine.common.refusal import Refusal
from engine.model.orders import Burn, Drop, Face, Forward, Order, Speed, Trim, Turn, in_plot
from engine.model.ships import Craft
from engine.model.view import View
from engine.orders.describe import sheet_text, to_come
from engine.orders.merging import with_orders
from engine.reports.status import course
from engine.rules.kinematics.motion import rotation
from engine.rules.kinematics.vector import minutes_to_turn
from engine.rules.timing import MINUTES
from engine.space.geometry import DIRECTIONS, turn_between

Plot = list[Order]
Row = dict[str, Callable[[Plot], Plot]]


class Key(NamedTuple):
    label: str
    sheet: Callable[[], str]


Pad = list[list[Key]]


def pad(view: View, craft: Craft) -> Pad:
    """Rows of keys, for whichever steps these rules have."""
    rows = next(keys for word, keys in _KEYS.items() if view.rules.takes(word))(view, craft)
    extras = {"Drop mine": "mine", "Drop seeker": "drop seeker"}
    extras |= {"Hold course": "steady", "Skim": "skim"} if view.planets else {}
    checker = OrderChecker(view)
    steps: list[Row] = [
        *rows,
        {
            label: partial(_add, checker.read(text) or [])
            for label, text in extras.items()
            if checker.can_obey(craft, text)
        },
    ]
    steps.append({"Undo": lambda plot: plot[:-1], "Clear": lambda plot: []})
    return [[Key(label, partial(_sheet, view, craft, change)) for label, change in row.items()] for row in steps if row]


def can_plot(checker: OrderChecker, craft: Craft) -> bool:
    return any(checker.can_obey(craft, text) for text in ("face N", "mine"))


def allowance(view: View, tag: str) -> str:
    craft = view.craft(tag)
    if craft is None:
        return ""
    turns = f"MR {craft.mr - craft.turns_used}" if view.rules.takes(Speed) else f"MR {craft.mr}"
    return f"Now {course(view, craft)}. It can use ADF {craft.thrust_left(view.plotting_turn)} and {turns}."


def _sheet(view: View, craft: Craft, change: Callable[[Plot], Plot]) -> str:
    plot = change([step for step in to_come(view, craft.tag) if in_plot(step)])
    return f"{sheet_text(with_orders(view, {craft.tag: plot}), [craft.tag])}\n{craft.tag}: clear plot".strip()


def _add(steps: Plot, plot: Plot) -> Plot:
    return plot + steps


def _forward(distance: float) -> Forward:
    return Forward(distance, text=f"fwd {distance:g}")


def _legs(view: View, craft: Craft) -> list[Row]:
    leg = view.geometry.scale
    speeds: Row = {"Slower": partial(_change_speed, craft, -leg), "Faster": partial(_change_speed, craft, leg)}
    runs: Row = {f"Ahead {distance}": partial(_run, distance) for distance in (1, 3)}
    geometry = view.geometry
    turns: Row = {geometry.turn_label(degrees): partial(_turn, view, craft, degrees) for degrees in geometry.turn_steps}
    return [speeds | runs, turns]


def _speed(craft: Craft, plot: Plot) -> int:
    return next((step.speed for step in plot if isinstance(step, Speed)), craft.speed)


def _change_speed(craft: Craft, change: int, plot: Plot) -> Plot:
    if not _speed(craft, plot) and change < 0:
        raise Refusal(f"{craft.tag} is already plotted to stop.")
    speed = max(0, _speed(craft, plot) + change)
    return [Speed(speed, text=f"speed {speed}"), *(step for step in plot if not isinstance(step, Speed))]


def _run(distance: float, plot: Plot) -> Plot:
    if plot and isinstance(last := plot[-1], Forward):
        return [*plot[:-1], _forward(last.distance + distance)]
    return [*plot, _forward(distance)]


def _turn(view: View, craft: Craft, degrees: int, plot: Plot) -> Plot:
    """Small turns add up. A ship under way is first sent as far ahead as a turn needs."""
    if abs(degrees) < 60 and plot and isinstance(last := plot[-1], Turn) and abs(last.degrees + degrees) <= 60:
        plot, degrees = plot[:-1], last.degrees + degrees
    elif _speed(craft, plot):
        since = 0.0
        for step in plot:
            since = 0 if isinstance(step, Turn) else since + (step.distance if isinstance(step, Forward) else 0)
        plot = _run(view.geometry.scale - since, plot) if since < view.geometry.scale else plot
    text = view.geometry.typed_turn(degrees)
    return [*plot, Turn(degrees, text=text)] if degrees else plot


def _one_burn(view: View, craft: Craft) -> list[Row]:
    return _compass(view, craft, {"Burn": _burn_harder}, {"Trim": partial(_add, [Trim(text="trim")])})


def _timed_burns(view: View, craft: Craft) -> list[Row]:
    return _compass(view, craft, {"Burn": partial(_add, [Burn(text="burn")])}, {"Wait": partial(_wait, view, craft)})


# A pad is that of the first of these words that the rules take.
_KEYS: dict[type[Order], Callable[[View, Craft], list[Row]]] = {Speed: _legs, Trim: _one_burn, Burn: _timed_burns}


def _compass(view: View, craft: Craft, upper: Row, lower: Row) -> list[Row]:
    def faces(*names: str) -> Row:
        return {name: partial(_face, view, craft, DIRECTIONS[name]) for name in names}

    return [faces("NW", "N", "NE") | upper, faces("SW", "S", "SE") | lower]


def _burn_harder(plot: Plot) -> Plot:
    if plot and isinstance(last := plot[-1], Burn):
        return [*plot[:-1], Burn(last.points + 1, text=f"burn {last.points + 1}")]
    return [*plot, Burn(text="burn")]


def _facing(craft: Craft, plot: Plot) -> int:
    return (craft.facing + rotation(craft.facing, plot)) % 360


def _face(view: View, craft: Craft, facing: int, plot: Plot) -> Plot:
    """A second facing in a row takes the first one's place, and its minute."""
    text, minutes = f"face {view.geometry.heading(facing)}", None
    if plot and isinstance(plot[-1], Face):
        plot, minutes = plot[:-1], plot[-1].minutes
    if minutes:
        first, degrees = max(minutes[0], view.minute), turn_between(_facing(craft, plot), facing)
        minutes = first, min(MINUTES, first + minutes_to_turn(craft.mr, degrees) - 1)
    return [*plot, Face(facing, text=text, minutes=minutes)]


def _wait(view: View, craft: Craft, plot: Plot) -> Plot:
    """Holding its facing for a minute puts off whatever comes next."""
    timed = [step for step in plot if step.minutes and not isinstance(step, Drop)]
    ends = [step.minutes[1] + 1 if isinstance(step, Burn) else step.minutes[1] for step in timed if step.minutes]
    free = max(ends, default=view.minute)
    if free >= 10:
        raise Refusal("The turn ends with minute 10, so there is no more time to wait.")
    facing = _facing(craft, plot)
    if plot and isinstance(plot[-1], Face) and _facing(craft, plot[:-1]) == facing:
        plot = plot[:-1]
    return [*plot, Face(facing, text=f"face {view.geometry.heading(facing)}", minutes=(free + 1, free + 1))]
