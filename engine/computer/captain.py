"""The captain: gives each ship a task and a doctrine, and leaves the flying to the helm."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.computer import strategy
from engine.computer.deployment import deploy
from engine.computer.doctrine import Doctrine
from engine.computer.firepower import Firepower
from engine.computer.stakes import Stakes
from engine.computer.strategy import CLOSE_RANGE, Task
from engine.model.orders import Search
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules import effort
from engine.rules.timing import MINUTES

SPARE_TARGETS = 2


class Plan(NamedTuple):
    sheet: str
    reasons: dict[str, str]  # by tag


class Staff:
    """What is known of a position before any move is weighed."""

    def __init__(self, view: View) -> None:
        self.view, self.firepower = view, Firepower(view)
        self.stakes, self.doctrine = Stakes(view, self.firepower), Doctrine(view, self.firepower)
        # On the table a flight takes its orders as one (D13).
        self.ships = list({ship.flight or ship.tag: ship for ship in reversed(view.friends)}.values())[::-1]
        self.tasks = strategy.assign(view, self.firepower, self.stakes, self.ships)


def sheet(view: View, lot: int = 0) -> str:
    return plan(view).sheet


def plan(view: View, look_ahead: Callable[[Staff], dict[str, Task]] | None = None) -> Plan:
    """`look_ahead` gives better tasks for the ships that it has weighed moves for."""
    if view.asking == "set-up" and view.side in view.zones:
        orders = deploy(view)
        reason = "wait behind the mines, with any seekers further out on the enemy's way in"
        return Plan(_written(orders), {tag: reason for tag in orders if orders[tag]})
    # Other questions are left to the standing orders.
    if view.asking != "orders" or not view.friends:
        return Plan("", {})
    staff = Staff(view)
    tasks = staff.tasks | (look_ahead(staff) if look_ahead else {})
    orders = {ship.tag: _orders(staff, ship, tasks[ship.tag]) for ship in staff.ships}
    orders |= {tag: ["wake"] for tag in staff.doctrine.seekers_to_wake()}
    reasons = {tag: task.reason for tag, task in tasks.items() if task.reason}
    return Plan(f"all: clear\n{_written(orders)}".strip(), reasons)


def _orders(staff: Staff, ship: Ship, task: Task) -> list[str]:
    view, foe = staff.view, next(iter(task.targets), None)
    orders = list(task.orders)
    if ship.design.shatter and foe:
        orders = _as_drone(ship, foe) or orders
    if foe and ship.weapons:
        orders += _fire(staff, ship, task)
    if ship.window:
        orders.append("window on")
    if not foe and view.rules.takes(Search):
        orders.append("search")
    return [*orders, *staff.doctrine.orders(ship, foe)]


def _as_drone(ship: Ship, foe: Ship) -> list[str]:
    """A drone spends itself on a ship that is larger than what is left of it."""
    return ["shatter", f"intercept {foe.tag} at 0"] if foe.hull > ship.hull and ship.adf else []


def _fire(staff: Staff, ship: Ship, task: Task) -> Iterator[str]:
    view, targets = staff.view, _targets(staff.view, ship, task)
    yield "fire at " + " else ".join(target.tag for target in targets)
    for code, _, _ in staff.firepower.loadout(ship):
        foe = task.exceptions.get(code, targets[0])
        if view.obstacles and view.tables.weapons[code].strays:
            continue  # An order that names it would fire through a friend (D8).
        if task.fires_early:
            yield _early_shot(view, code, [foe, *targets])
            if view.tables.weapons[code].kind != "beam":
                continue
        if staff.doctrine.should_aim(code, foe, view.geometry.base_hexes(view.geometry.range(ship.at, foe.at))):
            yield f"{code} at {foe.tag} aim hull"
        elif foe is not targets[0]:
            yield f"{code} at {foe.tag} else {targets[0].tag}"


def _early_shot(view: View, code: str, targets: list[Ship]) -> str:
    """A hit that lands first may silence the reply. A beam still has the turn's last minutes for longer shots."""
    order = f"{code} at " + " else ".join(dict.fromkeys(target.tag for target in targets))
    if view.tables.weapons[code].kind != "beam":
        return f"{order} when odds >= {view.tables.defaults.fair_odds}"
    return f"m1-{MINUTES - view.rules.rate.beams} {order} when range <= {CLOSE_RANGE * view.geometry.scale}"


def _targets(view: View, ship: Ship, task: Task) -> list[Ship]:
    """Ammunition waits for a named target, so the nearest others are named too."""
    if effort.targets(view.size) < len(view.enemies):
        return list(task.targets[:1])
    others = [foe for foe in view.enemies if all(foe is not target for target in task.targets)]
    others.sort(key=lambda foe: view.geometry.distance(ship.at, foe.at))
    return [*task.targets, *others][: 1 + SPARE_TARGETS]


def _written(orders: dict[str, list[str]]) -> str:
    """Ships with the same orders share a line."""
    lines: dict[str, list[str]] = {}
    for tag, own in orders.items():
        if own:
            lines.setdefault("; ".join(own), []).append(tag)
    return "\n".join(f"{', '.join(tags)}: {line}" for line, tags in lines.items())
