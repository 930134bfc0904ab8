"""The menus that say when: when to open fire, and what to do if the battle turns."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.advice.menus import Menu, Pick, filled, general_fire, weapons_of
from engine.model.orders import Fire, Goal, Mask, Order, conditions_text
from engine.model.ships import Craft
from engine.model.view import View
from engine.orders.entries import entry_of
from engine.rules.standing_orders import orders_of
from engine.rules.timing import MINUTES

ODDS = (40, 50, 60)


def _as_written(text: str, view: View, craft: Craft) -> list[str]:
    return [text]


def _fire_when(text: str, view: View, craft: Craft) -> list[str]:
    """A ship that was told to hold its fire for good would otherwise go on holding it."""
    held = any(fire.hold and not (fire.weapon or fire.minutes or fire.trigger) for fire in orders_of(view, craft, Fire))
    return [text, general_fire(view, craft)] if held else [text]


def _no_limits(view: View, craft: Craft) -> list[str]:
    return [general_fire(view, craft), "clear fire"]


def timed_fire(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    yield Pick("now", "Fire at the first chance", "Drops every limit on fire, and keeps the target", _no_limits)
    for minute in range(view.minute + 1, MINUTES + 1) if view.minute else ():
        hold = partial(_fire_when, f"m{view.minute}-{minute - 1} hold fire")
        yield Pick(f"m{minute}", f"Open fire in minute {minute}", "Hold fire until then, this turn", hold)
    if not view.ruler:
        return
    codes = {code for craft in crafts for code in weapons_of(view, craft, "rocket")}
    for reach in sorted({view.tables.weapons[code].range * view.geometry.scale for code in codes}):
        text = f"when range <= {reach:g}"
        yield Pick(
            text, f"Fire only within {view.ruler.length(reach)}", "Every weapon waits", partial(_fire_when, text)
        )
    for odds in ODDS:
        text = f"when odds >= {odds}"
        yield Pick(text, f"Fire only at {odds}% or better", "Every weapon waits", partial(_fire_when, text))


def _typed(order: Order) -> str:
    return f"if {conditions_text(order.trigger)} then {entry_of(order).resent(order).text}"


def _trigger(text: str, kind: type[Order], view: View, craft: Craft) -> list[str]:
    """A sheet's triggers replace all the earlier ones, so those that the new one does not outdate are sent again."""
    new = filled([text], view, craft)
    kept = [order for order in orders_of(view, craft, Order) if order.trigger and not order.minutes]
    return new and [*new, *(_typed(order) for order in kept if not isinstance(order, kind))]


# Each has its label, its hint, its order, and the kind of earlier trigger that it replaces.
TRIGGERS: tuple[tuple[str, str, str, type[Order]], ...] = (
    ("Flee under 50% hull", "Run, and disengage once clear", "if hull < 50% then flee", Goal),
    ("Flee under 25% hull", "Run, and disengage once clear", "if hull < 25% then flee", Goal),
    ("Stand off under 50% hull", "Keep at long beam range", "if hull < 50% then hold range {stand_off} from {}", Goal),
    ("Face the target if the drive dies", "Keep the forward guns on it", "if adf < 1 then face {}", Goal),
    ("Close for the kill", "Once the target is under 50% hull", "if {} hull < 50% then intercept {} at 1", Goal),
    ("Mask under 50% hull", "Halves laser damage, on a steady course", "if hull < 50% then mask", Mask),
)


def triggers(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    for label, hint, text, kind in TRIGGERS:
        yield Pick(text, label, hint, partial(_trigger, text, kind))
    yield Pick("none", "No triggers", "Drops them all", partial(_as_written, "clear triggers"))


MENUS: dict[str, Menu] = {"timing": timed_fire, "triggers": triggers}
