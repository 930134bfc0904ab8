"""Orders in plain words, and as a sheet that can be edited and sent back."""

from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from engine.common.text import grouped
from engine.model import orders as order
from engine.model.orders import Order, conditions_text
from engine.model.view import View
from engine.orders.entries import entry_of


def _prefix(given: Order, one: str, several: str) -> str:
    prefix = ""
    if given.minutes:
        first, last = given.minutes
        prefix = f"{one}{first} " if first == last else f"{several}{first}-{last} "
    return prefix + (f"if {conditions_text(given.trigger)} then " if given.trigger else "")


def _lines(view: View, orders: Iterable[Order], *, typed: bool) -> list[str]:
    """Plot steps share a line, as do the orders under one minute or trigger."""

    def line_of(given: Order) -> object:
        joined = given.minutes or given.trigger or order.in_plot(given)
        if typed and given.after is None and entry_of(given).ends_line:
            joined = False
        return (given.minutes, given.trigger) if joined else id(given)

    lines = []
    for _, group in groupby(orders, line_of):
        line = list(group)
        prefix = _prefix(line[0], "m", "m") if typed else _prefix(line[0], "minute ", "minutes ")
        lines.append(prefix + ", ".join(given.text if typed else entry_of(given).echo(view, given) for given in line))
    return lines


def to_come(view: View, tag: str) -> list[Order]:
    """Returns a ship's orders, less the minutes and the legs that it has already flown."""
    flown = view.ships[tag].flown if tag in view.ships else 0
    orders = []
    for given in view.own.orders.get(tag, ()):
        under_way = flown or (view.minute > 1 and not given.minutes)
        if under_way and given.after is not None and not isinstance(given, order.Steady):
            if given.after <= flown:
                continue
            if isinstance(given, order.Forward) and (left := given.after - flown) < given.distance:
                given = replace(given, distance=left, text=f"fwd {left:g}")
        if not given.minutes:
            orders.append(given)
        elif given.minutes[1] >= view.minute:
            orders.append(replace(given, minutes=(max(given.minutes[0], view.minute), given.minutes[1])))
    return orders


def standing_orders(view: View, tag: str) -> list[str]:
    return _lines(view, to_come(view, tag), typed=False)


def sheet_text(view: View, tags: Iterable[str]) -> str:
    return "\n".join(grouped({tag: typed_orders(view, tag) for tag in tags}))


def typed_orders(view: View, tag: str) -> str:
    """Writes one craft's orders as they would be typed after its tag."""
    orders = [entry_of(given).resent(given) for given in to_come(view, tag)]
    return "; ".join(_lines(view, orders, typed=True))


def echo(view: View, fresh: dict[str, list[Order]]) -> list[str]:
    """Says what a sheet was understood to say; ships with the same orders share a line."""
    lines = {}
    for tag, orders in fresh.items():
        # Wherever it stands, `clear` takes only the orders of earlier sheets.
        in_turn = sorted(orders, key=lambda given: not isinstance(given, order.Clear))
        lines[tag] = "; ".join(_lines(view, in_turn, typed=False)) + "."
        plotted = any(
            isinstance(each, order.PlotStep) and not isinstance(each, order.Drop) for each in to_come(view, tag)
        )
        if plotted and any(isinstance(each, order.Goal) and not each.trigger for each in orders):
            lines[tag] += " Its plot is flown first, this turn; “clear plot” drops it."
        if brief := next(filter(_is_brief, orders), None):
            lines[tag] += f" “{brief.text}” is for that minute only. For longer, give a span such as m5-10."
    return grouped(lines) or ["Nothing new, so the standing orders hold."]


def _is_brief(given: Order) -> bool:
    """A goal or a switch for one minute may have been meant from that minute on."""
    return given.minutes is not None and given.minutes[0] == given.minutes[1] < 10 and entry_of(given).lasts
