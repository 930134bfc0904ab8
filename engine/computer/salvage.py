"""A computer captain's sheet that the referee refuses costs it only the orders at fault."""

from engine.common.refusal import Refusal
from engine.computer import admiral
from engine.computer.captain import Plan
from engine.model.view import View
from engine.orders.merging import take_sheet, with_orders


def suggestion(view: View) -> Plan:
    """The admiral's likeliest plan, as one sheet that the referee will take."""
    plan = admiral.plan(view)
    return plan._replace(sheet="\n".join(acceptable_sheets(view, plan.sheet)))


def acceptable_sheets(view: View, sheet: str) -> list[str]:
    """Gives all that can be obeyed of a sheet, as sheets to be sent in turn. Each line is `TAGS: order; order`."""
    if _after(view, sheet):
        return [sheet]
    sheets = []
    for line in sheet.splitlines():
        tags, _, orders = line.partition(": ")
        for ships in [tags] if _after(view, line) else tags.split(", "):
            kept = _acceptable_line(view, ships, orders.split("; "))
            if kept and (changed := _after(view, kept)):
                sheets.append(kept)
                view = changed
    return sheets


def _acceptable_line(view: View, ships: str, orders: list[str]) -> str:
    def line(chosen: list[str]) -> str:
        return f"{ships}: {'; '.join(chosen)}"

    if _after(view, line(orders)):
        return line(orders)
    kept: list[str] = []
    for order in orders:
        if _after(view, line([*kept, order])):
            kept.append(order)
    return line(kept) if kept else ""


def _after(view: View, sheet: str) -> View | None:
    """The view with a sheet merged in, or None if it is refused."""
    try:
        return with_orders(view, take_sheet(view, sheet, None)[0])
    except Refusal:
        return None
