"""Which of a ship's orders are in force at this instant, judged from its owner's view."""

import operator
from collections.abc import Callable, Mapping
from typing import TypeVar

from engine.model.orders import Condition, Conditions, Goal, Order
from engine.model.ships import Craft, Ship
from engine.model.view import View

Kind = TypeVar("Kind", bound=Order)

_SIGNS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


def orders_of(view: View, craft: Craft, kind: type[Kind]) -> list[Kind]:
    """Lists a craft's orders of a kind, whatever their minute or trigger."""
    return [order for order in view.own.orders.get(craft.tag, ()) if isinstance(order, kind)]


def in_force(view: View, craft: Craft, kind: type[Kind]) -> list[Kind]:
    """Lists a craft's orders of a kind that apply now. The one that wins comes first."""
    found = []
    for order in view.own.orders.get(craft.tag, ()):
        if (
            isinstance(order, kind)
            and (not order.minutes or order.minutes[0] <= view.round + 1 <= order.minutes[1])
            and (not order.trigger or holds(view, craft, order.trigger))
        ):
            found.append(order)
    return found


def active_order(view: View, craft: Craft, kind: type[Kind]) -> Kind | None:
    """The one order of a kind that wins now."""
    found = in_force(view, craft, kind)
    return found[0] if found else None


def goal_of(view: View, craft: Craft) -> Goal | None:
    return active_order(view, craft, Goal)


def holds(view: View, craft: Craft, conditions: Conditions, shot: Mapping[str, float] | None = None) -> bool:
    """`shot` gives the range, odds or risk of the attack in question."""
    for condition in conditions:
        if shot and condition.of is None and condition.subject in shot:
            value: float | None = shot[condition.subject]
        else:
            value = _measure(view, craft, condition)
        if value is None or not _SIGNS[condition.sign](value, condition.value):
            return False
    return True


def _measure(view: View, craft: Craft, condition: Condition) -> float | None:
    """The value is None if the owner cannot see it."""
    about = view.craft(condition.of) if condition.of else craft
    if about is None:
        lost = view.ships.get(condition.of or "")
        return 0 if condition.awaits_loss and lost and lost.fate != "due" else None
    match condition.subject:
        case "range":
            return view.geometry.range(craft.at, about.at) if condition.of else view.range_to_enemy(craft.at)
        case "hull" if isinstance(about, Ship):
            return 100 * about.hull / about.design.hull if condition.percent else about.hull
        case "speed":
            return view.speed(about)
        case "turn":
            return view.turn
        case "adf":
            return about.adf
        case "mr":
            return about.mr
        case "ammo" if isinstance(about, Ship):
            rockets = [mount for mount in about.weapons if view.tables.weapons[mount.code].kind == "rocket"]
            mounts = about.systems(condition.weapon) if condition.weapon else rockets
            return sum(view.rounds(about, mount) or 0 for mount in mounts)
    return None
