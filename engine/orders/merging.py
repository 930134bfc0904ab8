"""Takes a captain's sheet: who each order is for, whether it can be obeyed, and what it replaces."""

from collections.abc import Collection, Hashable
from copy import copy

from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.model import orders as order
from engine.model.orders import Order, in_plot, steers
from engine.model.ships import Craft, Seeker, Ship
from engine.model.view import View
from engine.orders.describe import echo, to_come
from engine.orders.entries import entry_of
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.parsing import SheetSection, read_sheet
from engine.rules.combat.mines import aboard

MOST_ORDERS = 120  # for one ship

Orders = dict[str, list[Order]]


class PassedOver(str):
    """A line of the echo that says which ships an order for `all` did not reach."""


def take_sheet(view: View, text: str, ships: Collection[str] | None) -> tuple[Orders, list[str]]:
    """Returns the side's orders with the sheet merged in, and the echo of what was understood."""
    sections = read_sheet(view, text)
    fleet = fleet_of(view, ships)
    fresh, passed_over = _address(view, sections, fleet)
    if for_side := [given for new in fresh.values() for given in new if entry_of(given).for_side]:
        untimed = [replace(given, minutes=None, trigger=()) for given in for_side]
        standing = {tag: _without_slots(kept, untimed) for tag, kept in view.own.orders.items()}
        view = with_orders(view, standing)
    # Plots are checked against the other new orders: `evade` halves a move, for one.
    after = with_orders(view, {tag: kept for tag, kept in view.own.orders.items() if kept and tag not in fresh})
    for tag, new in fresh.items():
        # A new goal takes over from a plot that has been flown.
        old = to_come(view, tag) if any(map(_is_goal, new)) else view.own.orders.get(tag, [])
        merged = after.own.orders[tag] = _merge(old, new)
        fresh[tag] = _schedule(after, fleet[tag], new)
        if fresh[tag] != new:
            merged = after.own.orders[tag] = _merge(old, fresh[tag])
        _check_totals(after, fleet[tag], merged)
        if not merged:
            del after.own.orders[tag]
    return after.own.orders, [*echo(after, fresh), *passed_over]


def fleet_of(view: View, ships: Collection[str] | None) -> dict[str, Craft]:
    """Returns the ships and seekers that a captain can give orders to."""
    return {
        craft.tag: craft
        for craft in (*view.ships.values(), *view.seekers.values(), *view.own.dormant.values())
        if craft.side == view.side and _is_under(craft, ships)
    }


def with_orders(view: View, orders: Orders) -> View:
    changed = copy(view)
    changed.own = replace(view.own, orders=orders)
    return changed


def _is_under(craft: Craft, ships: Collection[str] | None) -> bool:
    if isinstance(craft, Ship):
        return craft.fighting and (ships is None or craft.tag in ships)
    return ships is None or (isinstance(craft, Seeker) and craft.launcher in ships)


def _address(view: View, sections: list[SheetSection], fleet: dict[str, Craft]) -> tuple[Orders, list[str]]:
    """Returns each ship's new orders. `all` skips ships that cannot obey, and gives way to a named ship's own."""
    ships = [craft for craft in fleet.values() if isinstance(craft, Ship)]
    named: Orders = {}
    general: Orders = {}
    passed_over: list[str] = []
    heard: dict[tuple[Order, ...], dict[str, list[str] | None]] = {}
    for section in sections:
        for_all = section.tags is None
        crafts = ships if for_all else _named(view, section, fleet, ships)
        # The same orders to two of a flight reach each of its fighters once.
        told = heard.setdefault(tuple(section.orders), {})
        again = {
            craft.tag for craft in crafts if not for_all and told.setdefault(craft.tag, section.tags) != section.tags
        }
        for given in section.orders:
            if why := why_not_allowed(view, given):
                raise Refusal(f"{quote(given.text)} will not do: {why}.")
            reasons = {craft.tag: why_cannot_obey(view, craft, given) for craft in crafts}
            unable = [why for why in reasons.values() if why]
            if not crafts or (unable and (not for_all or len(unable) == len(crafts))):
                raise Refusal(f"{quote(given.text)} will not do: {unable[0] if unable else 'you have no ships'}.")
            if unable:
                more = f", and {len(unable) - 1} more cannot either" if len(unable) > 1 else ""
                passed_over.append(PassedOver(f"Not all take {quote(given.text)}: {unable[0]}{more}."))
            for tag in (tag for tag, why in reasons.items() if not why and tag not in again):
                orders = (general if for_all else named).setdefault(tag, [])
                orders.append(given)
                if len(orders) > MOST_ORDERS:
                    raise Refusal(f"A ship takes at most {MOST_ORDERS} orders and plot steps, and {tag} has more.")
    fresh = {}
    for tag in named | general:
        own = named.get(tag, [])
        kept = _without_slots(general.get(tag, []), own)
        fresh[tag] = [
            shared for shared in kept if not any(entry_of(given).overrides(given, shared) for given in own)
        ] + own
    return fresh, passed_over


def _is_goal(given: Order) -> bool:
    return isinstance(given, order.Goal) and not given.trigger


def why_gone(ship: Ship) -> str:
    """Says why a side's own ship takes no more orders."""
    if ship.surrendered and ship.fate == "present":
        return f"{ship.tag} has surrendered and takes no orders"
    return f"{ship.tag} is no longer in the battle"


def _named(view: View, section: SheetSection, fleet: dict[str, Craft], ships: list[Ship]) -> list[Craft]:
    if not section.tags and len(ships) != 1:
        example = f"{ships[0].tag if ships else 'all'}: {section.orders[0].text}"
        raise Refusal(f"Say which ship {quote(section.orders[0].text)} is for, as in {quote(example)}, or use all.")
    crafts: dict[str, Craft] = {}
    for tag in section.tags or [ships[0].tag]:
        if tag not in fleet:
            ship = view.ships.get(tag)
            gone = why_gone(ship) if ship and ship.side == view.side and not ship.fighting else None
            yours = f"Yours: {', '.join(list(fleet)[:20])}." if fleet else "You have no ships."
            raise Refusal(f"{gone or f'{tag} is not under your command'}. {yours}")
        craft = crafts[tag] = fleet[tag]
        if isinstance(craft, Ship) and craft.flight and all(entry_of(each).for_flight for each in section.orders):
            # A flight has one plot and one target (D13).
            crafts |= {ship.tag: ship for ship in ships if ship.flight == craft.flight}
    return list(crafts.values())


def _slot(given: Order) -> Hashable:
    """Orders that share a slot replace each other."""
    if given.trigger:
        return "trigger"
    if in_plot(given):
        return "drop" if isinstance(given, order.Drop) else "plot"
    return given.kind, bool(given.minutes), entry_of(given).slot(given)


def _without_slots(old: list[Order], new: list[Order]) -> list[Order]:
    slots = set(map(_slot, new))
    return [given for given in old if _slot(given) not in slots]


def _merge(old: list[Order], new: list[Order]) -> list[Order]:
    for given in new:
        old = [earlier for earlier in old if not _sweeps_away(given, earlier)]
    merged = _without_slots(old, new) + [given for given in new if not isinstance(given, order.Clear)]
    return sorted(merged, key=_precedence)


def _sweeps_away(given: Order, earlier: Order) -> bool:
    """Says whether a new order takes away an earlier one that is in another slot."""
    if isinstance(given, order.Clear):
        if given.what is None or earlier.trigger:
            return given.what in (None, "triggers")
        return entry_of(earlier).cleared_by == given.what
    if isinstance(earlier, order.Drop):
        return steers(given)
    return given.after is None and entry_of(given).replaces(given, earlier)


def _precedence(given: Order) -> tuple[int, bool]:
    """Triggers win in the order given; then what is timed; and the particular wins over the general."""
    if given.trigger:
        return 0, False
    if in_plot(given):
        return 1, False
    return 2 if given.minutes else 3, entry_of(given).is_general(given)


def _schedule(view: View, craft: Craft, new: list[Order]) -> list[Order]:
    """Stamps the plot's steps. `fire` is one of them only where ships fire along their paths."""
    plot: list[Order] = []
    others: list[Order] = []
    for place, given in enumerate(new):
        if given.minutes and given.minutes[0] < view.minute:
            given = replace(given, minutes=(view.minute, given.minutes[1]))
        if given.after is not None and not view.rules.move_fire.can_come_mid_move(given):
            if any(isinstance(later, order.Forward) for later in new[place:]) and not given.minutes:
                raise Refusal(f"{quote(given.text)} comes in mid-move, which needs path-fire. Put it after the plot.")
            given = replace(given, after=None)
        (plot if in_plot(given) else others).append(given)
    return (view.rules.movement.schedule(view, craft, plot) if plot else []) + others


def _check_totals(view: View, craft: Craft, orders: list[Order]) -> None:
    if len(orders) > MOST_ORDERS:
        raise Refusal(f"A ship takes at most {MOST_ORDERS} orders and plot steps. Send {craft.tag}: clear first.")
    firsts: dict[Hashable, Order] = {}
    for given in orders:
        if not given.trigger and not isinstance(given, order.PlotStep):
            first = firsts.setdefault((_slot(given), given.minutes, given.after), given)
            if first != given and entry_of(first).contradicts_next(first):
                who = f"{craft.tag}'s flight" if isinstance(craft, Ship) and craft.flight else craft.tag
                raise Refusal(f"{who} cannot both {quote(first.text)} and {quote(given.text)}. Keep one.")
    if isinstance(craft, Ship):
        _check_stores(view, craft, orders)
        for entry in dict.fromkeys(map(entry_of, orders)):
            if why := entry.why_not_together(view, craft, [given for given in orders if type(given) is entry.record]):
                raise Refusal(why)


def _check_stores(view: View, ship: Ship, orders: list[Order]) -> None:
    used: dict[str, int] = {}
    for given in orders:
        if not given.trigger and (code := entry_of(given).round_used(given)):
            used[code] = used.get(code, 0) + _times_obeyed(view, given)
    for code, wanted in sorted(used.items()):
        if wanted > (left := aboard(view, ship, code)):
            raise Refusal(
                f"{ship.tag} has {left} of its {view.tables.name(code)}s left, and those orders use {wanted}."
            )


def _times_obeyed(view: View, given: Order) -> int:
    if given.minutes and given.after is None:
        return max(0, given.minutes[1] - max(given.minutes[0], view.minute) + 1)
    return 1
