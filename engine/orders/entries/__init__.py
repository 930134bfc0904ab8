"""One entry for each order, in a file for each family. `base.Entry` lists what an entry can say."""

from typing import Any

from engine.model.orders import Order
from engine.orders.entries import business, defence, goals, gunnery, plots
from engine.orders.entries.base import Entry, entries_in

ENTRIES: dict[type[Order], Entry[Any]] = {
    entry.record: entry for family in (plots, goals, gunnery, defence, business) for entry in entries_in(family)
}


def entry_of(order: Order) -> Entry[Any]:
    return ENTRIES[type(order)]
