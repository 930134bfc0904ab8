"""Orders in plain words, and as a sheet that can be edited and sent back."""

from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from engine.common.text import grouped
from engine.model import orders as order
from engine.model.orders import Order, conditions_text
from engine.model.view import View

# Orders whose words need nothing but their own fields.
PHRASES: dict[type[Order], str] = {
    order.Speed: "speed {0.speed}",
    order.Forward: "forward {0.distance:g}",
    order.Trim: "trim 1",
    order.Skim: "skim the planet",
    order.Steady: "spend 1 MR against gravity",
    order.HoldRange: "hold range {0.range:g} from {0.target}",
    order.Match: "match course and speed with {0.target}",
    order.FaceShip: "keep the bow on {0.target}",
    order.Dock: "dock at {0.target}",
    order.Follow: "follow {0.target}",
    order.Screen: "stay between {0.target} and {0.threat}",
    order.Stop: "brake to a stop",
    order.Orbit: "go into orbit",
    order.Flee: "flee",
    order.Cover: "cover {0.target} with ICMs",
    order.Mask: "release a masking screen when next holding course",
    order.LaunchSeeker: "launch a seeker at {0.target}",
    order.LaunchFighters: "launch fighters",
    order.Wake: "wake and hunt the nearest ship of any side",
    order.Stress: "let a goal risk at most {0.limit}% break-up a turn",
    order.Search: "search by eye each turn",
}
SEEKER_PRIORITY = {"first": "shoot seekers before ships", "last": "shoot seekers if no ship is in reach"}
CLEARED = {None: "all orders", "fire": "fire orders", "defence": "defence orders"}


def describe(view: View, given: Order) -> str:
    return _prefix(given, "minute ", "minutes ") + _words(view, given)


def _prefix(given: Order, one: str, several: str) -> str:
    prefix = ""
    if given.minutes:
        first, last = given.minutes
        prefix = f"{one}{first} " if first == last else f"{several}{first}-{last} "
    return prefix + (f"if {conditions_text(given.trigger)} then " if given.trigger else "")


def _words(view: View, given: Order) -> str:
    if type(given) in PHRASES:
        return PHRASES[type(given)].format(given)
    if isinstance(given, order.Gunnery):
        return _gunnery(view, given)
    return _movement(view, given) or _policy(view, given)


def _movement(view: View, given: Order) -> str | None:
    geometry, words = view.geometry, None
    match given:
        case order.Turn(degrees):
            words = f"turn {'right' if degrees > 0 else 'left'} {abs(degrees)}°"
        case order.Face(facing):
            words = f"face {geometry.heading(facing)}"
        case order.Burn(points):
            words = f"burn {points}"
        case order.Drop(weapon):
            words = f"drop a {view.tables.name(weapon)}"
        case order.Sow(weapon, at):
            words = f"hide a {view.tables.name(weapon)} at {geometry.place(at)}"
        case order.Place(at, facing, speed):
            words = f"start at {geometry.place(at)}" + ("" if facing is None else f" facing {geometry.heading(facing)}")
            words += "" if speed is None else f" at speed {speed}"
        case order.Intercept(target, distance):
            words = f"intercept {target}" + ("" if distance is None else f" at range {distance:g}")
        case order.Goto(at):
            words = f"go to {geometry.place(at)} and stop"
        case order.Coast():
            words = "coast"
    return words


def _policy(view: View, given: Order) -> str:
    name, words = view.tables.name, given.text
    match given:
        case order.Icm(count, against, keep):
            words = (
                f"answer each {name(against) if against else 'missile'} with {count or 'no'} ICM{'s' * (count != 1)}"
            )
            words += f", keeping {keep}" if keep else ""
        case order.Evade(when) if not when:
            words = "evade on this move"
        case order.Raise(screen):
            words = f"keep the {name(screen)} up" if screen else "lower the screen"
        case order.ShootSeekers(priority):
            words = SEEKER_PRIORITY.get(priority, "never shoot at seekers")
        case order.Repair(jobs):
            words = "repair " + ", ".join(name(job) + (f" at {points}%" if points else "") for job, points in jobs)
        case order.Window(on) | order.Reactor(on):
            words = f"{'radar window' if isinstance(given, order.Window) else 'reactor'} {'on' if on else 'off'}"
        case order.Initiative(first):
            words = f"move {'first' if first else 'last'} on winning the initiative"
        case order.Clear(what):
            words = f"clear {CLEARED.get(what, f'the {what}')}"
    return words


def _gunnery(view: View, given: order.Gunnery) -> str:
    words = "fire"
    if isinstance(given, order.Fire):
        weapon = view.tables.name(given.weapon) if given.weapon else None
        if given.hold:
            return f"hold the {weapon}" if weapon else "hold fire"
        words = f"fire {f'the {weapon} ' if weapon else ''}at {', or else '.join(given.targets) or 'the best target'}"
    words += f" only when {conditions_text(given.when)}" if given.when else ""
    words += f" in salvos of {given.salvo}" if given.salvo else ""
    words += f" aiming for the {view.tables.name(given.aim)}" if given.aim else ""
    return words + (f" keeping {given.keep} back" if given.keep is not None else "")


def _lines(view: View, orders: Iterable[Order], *, typed: bool) -> list[str]:
    """Plot steps share a line, as do the orders under one minute or trigger."""

    def line_of(given: Order) -> object:
        joined = given.minutes or given.trigger or given.after is not None or isinstance(given, order.PlotStep)
        if typed and given.after is None and isinstance(given, order.Gunnery | order.Repair):
            joined = False  # side by side, these would read back as one order
        return (given.minutes, given.trigger) if joined else id(given)

    lines = []
    for _, group in groupby(orders, line_of):
        line = list(group)
        prefix = _prefix(line[0], "m", "m") if typed else _prefix(line[0], "minute ", "minutes ")
        lines.append(prefix + ", ".join(given.text if typed else _words(view, given) for given in line))
    return lines


def to_come(view: View, tag: str) -> list[Order]:
    """A ship's orders, less the minutes and the legs that it has already flown."""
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
    lines = {tag: "; ".join(_lines(view, list(map(_standing_part, to_come(view, tag))), typed=True)) for tag in tags}
    return "\n".join(grouped(lines))


def _standing_part(given: Order) -> Order:
    """A sheet that is edited and sent again must not make its captain Ready until contact a second time."""
    return replace(given, text="coast") if isinstance(given, order.Coast) and given.until_contact else given


def echo(view: View, fresh: dict[str, list[Order]]) -> list[str]:
    """What a sheet was understood to say; ships with the same orders share a line."""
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
    """A goal or a switch for one minute, which its captain may have meant from that minute on."""
    lasting = isinstance(given, order.Goal | order.Raise | order.Window | order.Reactor)
    return lasting and given.minutes is not None and given.minutes[0] == given.minutes[1] < 10
