"""Writes sheets on a captain's behalf. Menus and buttons change orders in no other way."""

from collections.abc import Iterable, Mapping, Sequence

from engine.common.text import grouped
from engine.model.orders import Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.describe import sheet_text
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.merging import take_sheet, with_orders
from engine.orders.names import ShipNames
from engine.orders.parsing import read_sheet


class OrderChecker:
    """Knows which ships could obey which orders, by the checks that a typed sheet goes through."""

    def __init__(self, view: View) -> None:
        self.view, self._names = view, ShipNames(view)
        self._read: dict[str, list[Order] | None] = {}

    def read(self, text: str) -> list[Order] | None:
        """Returns None for orders that nobody may give in this battle."""
        if text not in self._read:
            orders = [order for section in read_sheet(self.view, text, self._names) for order in section.orders]
            self._read[text] = None if any(why_not_allowed(self.view, order) for order in orders) else orders
        return self._read[text]

    def can_obey(self, craft: Craft, text: str) -> bool:
        known = self.read(text)
        return known is not None and not any(why_cannot_obey(self.view, craft, order) for order in known)


def leaders(view: View, tags: Iterable[str]) -> list[Craft]:
    """The craft that need orders of their own: a flight takes its first ship's (D13)."""
    found: dict[tuple[str, str], Craft] = {}
    for craft in filter(None, map(view.craft, tags)):
        key = ("flight", craft.flight) if isinstance(craft, Ship) and craft.flight else ("tag", craft.tag)
        found.setdefault(key, craft)
    return list(found.values())


def sheet_of(orders: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(grouped({tag: "; ".join(texts) for tag, texts in orders.items()}))


def in_place_of_all(tags: Sequence[str], text: str) -> str:
    """Leaves these ships with no orders but these. `clear` comes last, as ships move in the order named."""
    return f"{text.strip()}\n{', '.join(tags)}: clear".strip()


def share_of(view: View, sheet: str, tags: Sequence[str]) -> str:
    """All the orders that some ships would have, after a sheet that was written for their whole side."""
    return sheet_text(with_orders(view, take_sheet(view, sheet, None)[0]), tags)
