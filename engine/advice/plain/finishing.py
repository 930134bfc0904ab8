"""Settles one ship's orders against each other, once the whole sheet has been read."""

from itertools import pairwise
from typing import NamedTuple

from engine.advice.plain import helm
from engine.advice.plain.phrasing import IfIdle
from engine.advice.sheets import OrderChecker
from engine.model.orders import FaceShip, Fire, Forward, Goal, Order, PlotStep, Raise, Speed, steers
from engine.model.ships import Craft
from engine.model.view import View
from engine.orders.entries import entry_of


class Line(NamedTuple):
    text: str
    orders: list[Order]
    for_group: bool


def finished(checker: OrderChecker, craft: Craft, said: list[Line]) -> list[str]:
    """Returns a ship's orders, once the rest of the sheet has had its say on each."""
    own = [order for line in said if not line.for_group and type(line.text) is str for order in line.orders]
    lines = [line for line in said if not (line.for_group and _gives_way(line.orders[0], own))]
    fresh = [order for line in lines if not isinstance(line.text, IfIdle) for order in line.orders]
    standing = [] if any(order.kind == "clear" for order in fresh) else checker.view.own.orders.get(craft.tag, [])
    busy = any(steers(order) or (isinstance(order, Goal) and not order.trigger) for order in (*standing, *fresh))
    if any(isinstance(order, FaceShip) and not order.trigger for order in fresh):
        # Facing a ship takes no thrust, so it includes coasting.
        lines = [line for line in lines if line.text != "coast"]
    if any(isinstance(order, Raise) and order.screen and not order.trigger for order in fresh):
        lines = [line for line in lines if line.text != "lower screens"]
    # In `break off and flee if hull < 8`, the order is said twice and the condition is for both.
    twice = [line for line, after in pairwise(lines) if after.text.endswith(f" then {line.text}")]
    lines = [line for line in lines if line not in twice]
    kept: list[Line] = []
    for line in lines:
        repeats = not isinstance(line.orders[0], PlotStep) and line.orders[0].kind != "launch"
        if not (isinstance(line.text, IfIdle) and busy) and not (repeats and line.text in [k.text for k in kept]):
            kept.append(line)
            busy |= isinstance(line.text, IfIdle)
    return _plotted(checker.view, craft, _latest_turn_first(_with_limits_joined(kept)), checker)


def _latest_turn_first(lines: list[Line]) -> list[Line]:
    """The first trigger that holds wins, so `on turn 3` must come before `on turn 2`."""
    timed = [line for line in lines if line.text.startswith("if turn >")]
    latest = sorted(timed, key=lambda line: -line.orders[0].trigger[0].value)
    return [latest.pop(0) if line in timed else line for line in lines]


def _gives_way(shared: Order, own: list[Order]) -> bool:
    return any(
        entry_of(given).overrides(given, shared)
        or (
            given.kind == shared.kind
            and not given.trigger
            and entry_of(given).slot(given) == entry_of(shared).slot(shared)
        )
        for given in own
    )


def _with_limits_joined(lines: list[Line]) -> list[Line]:
    """Two orders for one weapon would be alternatives, so a later one with limits takes the place of a bare one."""

    def aim(line: Line) -> tuple[object, ...] | None:
        order = line.orders[0]
        if len(line.orders) > 1 or not isinstance(order, Fire) or order.hold or order.trigger or order.minutes:
            return None
        return order.weapon, order.targets

    limits: dict[object, list[str]] = {}
    for line in lines:
        if (key := aim(line)) and isinstance(order := line.orders[0], Fire):
            limits.setdefault(key, []).extend(f"{word} {value}" for word, value in order.limits().items())
    joined = []
    for line in lines:
        if (key := aim(line)) is None:
            joined.append(line)
        elif key in limits and isinstance(order := line.orders[0], Fire):
            bare = Fire(weapon=order.weapon, targets=order.targets, rest=order.rest).rewritten().text
            joined.append(line._replace(text=" ".join([bare, *limits.pop(key)])))
    return joined


def _plotted(view: View, craft: Craft, lines: list[Line], checker: OrderChecker) -> list[str]:
    """Returns the lines as text, with the legs, the speed and the rotation that their plot takes for granted."""
    orders = [order for line in lines for order in line.orders]
    texts = [str(line.text) for line in lines]
    if rotation := helm.second_rotation(view, craft, orders):
        return [*texts, rotation]
    places = [place for place, line in enumerate(lines) if isinstance(line.orders[0], PlotStep)]
    if not view.rules.takes(Speed) or any(len(lines[place].orders) > 1 for place in places):
        return texts
    plot = [lines[place].orders[0] for place in places]
    for step, mended in helm.with_legs(view, craft, plot).items():
        texts[places[step]] = ", ".join(mended)
    if not plot:
        return texts
    # Fire between two legs comes in mid-move, so the plot is kept on one line.
    if any(isinstance(line.orders[0], Fire) for line in lines[places[0] : places[-1]]):
        whole = slice(places[0], places[-1] + 1)
        texts[whole] = [_one_line(lines[whole], texts[whole])]
    if any(isinstance(step, Forward) for step in plot) and not any(isinstance(step, Speed) for step in plot):
        legs = sum(order.distance for text in texts for order in checker.read(text) or () if isinstance(order, Forward))
        is_whole_move = isinstance(plot[-1], Forward) or legs > craft.speed
        if is_whole_move and legs != craft.speed and not legs % 1 and view.minute <= 1:
            texts.insert(0, f"speed {legs:g}")
    return texts


def _one_line(lines: list[Line], texts: list[str]) -> str:
    """Orders with a trigger or a minute come after the plot, since their prefix would reach to the line's end."""
    steps, others = list[str](), list[str]()
    for line, text in zip(lines, texts, strict=True):
        (others if line.orders[0].trigger or line.orders[0].minutes else steps).append(text)
    return "; ".join([", ".join(steps), *others])
