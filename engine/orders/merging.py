"""Takes a captain's sheet: who each order is for, whether it can be obeyed, and what it replaces."""

from collections import Counter
from collections.abc import Collection, Hashable
from copy import copy

from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.model import orders as order
from engine.model.orders import Order
from engine.model.ships import Craft, Seeker, Ship
from engine.model.view import View
from engine.orders.describe import echo, to_come
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.parsing import SheetSection, read_sheet
from engine.rules.combat.mines import aboard

MOST_ORDERS = 120  # for one ship
# What each `clear` takes, besides whatever has a trigger.
CLEARS: dict[str, tuple[type[Order], ...]] = {
    "plot": (order.PlotStep, order.SetUp),
    "goal": (order.Goal,),
    "repairs": (order.Repair,),
    "fire": (order.Gunnery, order.LaunchSeeker),
    "defence": (order.Icm, order.Cover, order.Evade, order.Raise, order.Mask, order.ShootSeekers),
}
# One of these contradicts another of its kind.
SINGLE = (
    order.Goal,
    order.Place,
    order.Limits,
    order.Icm,
    order.Raise,
    order.ShootSeekers,
    order.Repair,
    order.Stress,
    order.Window,
    order.Reactor,
    order.Initiative,
)
USES_STORES = (order.Drop, order.Sow, order.LaunchSeeker)

Orders = dict[str, list[Order]]


def take_sheet(view: View, text: str, ships: Collection[str] | None) -> tuple[Orders, list[str]]:
    """The side's orders with the sheet merged in, and the echo of what was understood."""
    sections = read_sheet(view, text)
    fleet: dict[str, Craft] = {
        craft.tag: craft
        for craft in (*view.ships.values(), *view.seekers.values(), *view.own.dormant.values())
        if craft.side == view.side and _is_under(craft, ships)
    }
    fresh, passed_over = _address(view, sections, fleet)
    if any(isinstance(given, order.Initiative) for new in fresh.values() for given in new):
        # The choice is the side's, whichever ship carries it.
        standing = {tag: _without_slots(kept, [order.Initiative(True)]) for tag, kept in view.own.orders.items()}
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


def with_orders(view: View, orders: Orders) -> View:
    changed = copy(view)
    changed.own = replace(view.own, orders=orders)
    return changed


def _is_under(craft: Craft, ships: Collection[str] | None) -> bool:
    if isinstance(craft, Ship):
        return craft.fate in ("present", "due") and (ships is None or craft.tag in ships)
    return ships is None or (isinstance(craft, Seeker) and craft.launcher in ships)


def _address(view: View, sections: list[SheetSection], fleet: dict[str, Craft]) -> tuple[Orders, list[str]]:
    """Each ship's new orders. `all` passes over the ships that cannot obey, and gives way to a named ship's own."""
    ships = [craft for craft in fleet.values() if isinstance(craft, Ship)]
    named: Orders = {}
    general: Orders = {}
    passed_over = []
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
                passed_over.append(f"Not all take {quote(given.text)}: {unable[0]}{more}.")
            for tag in (tag for tag, why in reasons.items() if not why and tag not in again):
                orders = (general if for_all else named).setdefault(tag, [])
                orders.append(given)
                if len(orders) > MOST_ORDERS:
                    raise Refusal(f"A ship takes at most {MOST_ORDERS} orders and plot steps, and {tag} has more.")
    fresh = {}
    for tag in named | general:
        own = named.get(tag, [])
        kept = _without_slots(general.get(tag, []), own)
        fresh[tag] = [shared for shared in kept if not any(_overrides(given, shared) for given in own)] + own
    return fresh, passed_over


def _is_goal(given: Order) -> bool:
    return isinstance(given, order.Goal) and not given.trigger


def _overrides(given: Order, shared: Order) -> bool:
    """Whether a ship's own order contradicts one for `all` that would otherwise win."""
    if isinstance(given, order.Fire):
        return isinstance(shared, order.Fire) and bool(given.hold or shared.targets) and _sweeps_away(given, shared)
    if isinstance(given, order.Icm):
        return _sweeps_away(given, shared)
    return _is_goal(given) and _slot(shared) == "plot"


def _named(view: View, section: SheetSection, fleet: dict[str, Craft], ships: list[Ship]) -> list[Craft]:
    if not section.tags and len(ships) != 1:
        example = f"{ships[0].tag if ships else 'all'}: {section.orders[0].text}"
        raise Refusal(f"Say which ship {quote(section.orders[0].text)} is for, as in {quote(example)}, or use all.")
    crafts: dict[str, Craft] = {}
    for tag in section.tags or [ships[0].tag]:
        if tag not in fleet:
            ship = view.ships.get(tag)
            gone = ship is not None and ship.side == view.side and ship.fate not in ("present", "due")
            yours = f"Yours: {', '.join(list(fleet)[:20])}." if fleet else "You have no ships."
            raise Refusal(f"{tag} is {'no longer in the battle' if gone else 'not under your command'}. {yours}")
        craft = crafts[tag] = fleet[tag]
        if isinstance(craft, Ship) and craft.flight and not any(isinstance(each, order.Sow) for each in section.orders):
            # A flight has one plot and one target (D13).
            crafts |= {ship.tag: ship for ship in ships if ship.flight == craft.flight}
    return list(crafts.values())


def _slot(given: Order) -> Hashable:
    """Orders that share a slot replace each other."""
    if given.trigger:
        return "trigger"
    if isinstance(given, order.PlotStep) or given.after is not None:
        return "drop" if isinstance(given, order.Drop) else "plot"
    detail: Hashable = None
    match given:
        case (
            order.Fire(weapon=detail) | order.Icm(against=detail) | order.Sow(weapon=detail) | order.Clear(what=detail)
        ):
            pass
        case order.Limits():
            detail = given.text.split()[0].lower()
        case order.Evade(when=when):
            detail = bool(when)
    return given.kind, bool(given.minutes), detail


def _without_slots(old: list[Order], new: list[Order]) -> list[Order]:
    slots = set(map(_slot, new))
    return [given for given in old if _slot(given) not in slots]


def _merge(old: list[Order], new: list[Order]) -> list[Order]:
    for given in new:
        old = [earlier for earlier in old if not _sweeps_away(given, earlier)]
    merged = _without_slots(old, new) + [given for given in new if not isinstance(given, order.Clear)]
    return sorted(merged, key=_precedence)


def _sweeps_away(given: Order, earlier: Order) -> bool:
    """What a new order replaces beyond its own slot."""
    if isinstance(given, order.Clear):
        if given.what is None or earlier.trigger:
            return given.what in (None, "triggers")
        return isinstance(earlier, CLEARS.get(given.what, ()))
    if given.trigger or earlier.trigger:
        return False
    if _slot(given) == "plot":
        return isinstance(earlier, order.Drop)
    if isinstance(given, order.Fire) and isinstance(earlier, order.Fire):
        return given.weapon is None and not given.minutes and earlier.after is None
    return isinstance(given, order.Icm) and isinstance(earlier, order.Icm) and not (given.against or given.minutes)


def _precedence(given: Order) -> tuple[int, bool]:
    """Triggers win in the order given; then what is timed; and the particular wins over the general."""
    if given.trigger:
        return 0, False
    if isinstance(given, order.PlotStep) or given.after is not None:
        return 1, False
    general = (isinstance(given, order.Fire) and not given.weapon) or (
        isinstance(given, order.Icm) and not given.against
    )
    return 2 if given.minutes else 3, general


def _schedule(view: View, craft: Craft, new: list[Order]) -> list[Order]:
    """Stamps the plot's steps. `fire` is one of them only where ships fire along their paths."""
    plot: list[Order] = []
    others: list[Order] = []
    for place, given in enumerate(new):
        if given.minutes and given.minutes[0] < view.minute:
            given = replace(given, minutes=(view.minute, given.minutes[1]))
        if given.after is not None and (given.trigger or not view.rules.path_fire):
            if any(isinstance(later, order.Forward) for later in new[place:]) and not given.minutes:
                raise Refusal(f"{quote(given.text)} comes in mid-move, which needs path-fire. Put it after the plot.")
            given = replace(given, after=None)
        (plot if isinstance(given, order.PlotStep) or given.after is not None else others).append(given)
    return (view.rules.movement.schedule(view, craft, plot) if plot else []) + others


def _check_totals(view: View, craft: Craft, orders: list[Order]) -> None:
    if len(orders) > MOST_ORDERS:
        raise Refusal(f"A ship takes at most {MOST_ORDERS} orders and plot steps. Send {craft.tag}: clear first.")
    firsts: dict[Hashable, Order] = {}
    for given in orders:
        if isinstance(given, (*SINGLE, order.Fire)) and not given.trigger:
            first = firsts.setdefault((_slot(given), given.minutes, given.after), given)
            # A second fire order is the first one's alternative, unless the first holds fire.
            if first != given and (first.hold if isinstance(first, order.Fire) else True):
                who = f"{craft.tag}'s flight" if isinstance(craft, Ship) and craft.flight else craft.tag
                raise Refusal(f"{who} cannot both {quote(first.text)} and {quote(given.text)}. Keep one.")
    if isinstance(craft, Ship) and any(isinstance(given, USES_STORES) for given in orders):
        _check_stores(view, craft, orders)
        _check_racks(craft, orders)


def _check_stores(view: View, craft: Ship, orders: list[Order]) -> None:
    for code in ("M", "S"):
        wanted, left = sum(_rounds_used(view, given, code) for given in orders), aboard(view, craft, code)
        if wanted > left:
            raise Refusal(
                f"{craft.tag} has {left} of its {view.tables.name(code)}s left, and those orders use {wanted}."
            )


def _check_racks(ship: Ship, orders: list[Order]) -> None:
    spans = [given.minutes for given in orders if isinstance(given, order.LaunchSeeker) and given.minutes]
    launches = Counter(minute for first, last in spans for minute in range(first, last + 1))
    for minute, count in launches.items():
        if count > (racks := len(ship.systems("S"))):
            raise Refusal(
                f"{ship.tag} launches {racks} a minute, and minute {minute} asks for {count}. Spread them out."
            )


def _rounds_used(view: View, given: Order, code: str) -> int:
    launches = isinstance(given, order.LaunchSeeker) and code == "S"
    if given.trigger or not (launches or (isinstance(given, order.Drop | order.Sow) and given.weapon == code)):
        return 0
    if given.minutes and given.after is None:
        return max(0, given.minutes[1] - max(given.minutes[0], view.minute) + 1)
    return 1
