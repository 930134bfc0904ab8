"""Why an order cannot be given: to anyone under these rules, or to one ship in particular."""

from engine.model.orders import Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import entry_of


def why_not_allowed(view: View, order: Order) -> str | None:
    entry = entry_of(order)
    return (
        _why_not_timed(view, order)
        or entry.why_not_allowed(view, order)
        or _why_not_tested(view, order)
        or entry.why_not_target(view, order)
    )


def _why_not_timed(view: View, order: Order) -> str | None:
    entry, timing = entry_of(order), view.rules.timing
    if why := timing.why_not_timed(order):
        return why
    if order.minutes and order.minutes[1] < view.minute:
        return f"that minute has been played; the next is m{view.minute}"
    if (order.trigger or order.minutes) and not entry.can_wait:
        return "it cannot wait for a minute or a condition"
    if order.minutes and entry.takes_whole_turn:
        return "that takes a whole turn, so leave the minute out"
    if order.minutes and entry.before_minute_one and not timing.may_change_screens(order.minutes[0] - 1):
        return "under these rules it is done before minute 1 (G6), so leave the minute out"
    return entry.why_not_timed(view, order)


def _why_not_tested(view: View, order: Order) -> str | None:
    for condition in order.conditions():
        of_own_attack = condition.subject == entry_of(order).measures and not (
            condition.of or condition in order.trigger
        )
        if condition.subject in ("odds", "risk") and not of_own_attack:
            return "odds belongs to a shot (torpedo when odds >= 50) and risk to evasion (evade if risk >= 30)"
        if not view.ruler and condition.subject in ("range", "odds"):
            return "with guessed ranges nobody may measure before firing"
    return None


def why_cannot_obey(view: View, craft: Craft, order: Order) -> str | None:
    """Says why this ship or seeker cannot obey an order that others could."""
    entry = entry_of(order)
    if isinstance(craft, Ship):
        return entry.why_ship_cannot(view, craft, order)
    return view.rules.seekers.why_cannot_obey(view, craft, order)
