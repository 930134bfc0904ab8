"""The checks that several entries share. Numbers raise a refusal, and the rest return their reason or None."""

from collections.abc import Sequence
from typing import TypeVar

from engine.common.refusal import Refusal
from engine.model.orders import LaunchSeeker, Wake
from engine.model.ships import Ship
from engine.model.tables import FAULTS
from engine.model.view import View
from engine.rules.combat.mines import aboard
from engine.space.geometry import FARTHEST

Item = TypeVar("Item")

MOST_LISTED = 20  # weapons, targets or repair jobs in one order
ALWAYS_FITTED = ("hull", "drive", "steering", *FAULTS)


def whole(number: float, least: int, most: int) -> int:
    if number % 1 or not least <= number <= most:
        raise Refusal(f"it needs a whole number from {least} to {most}")
    return int(number)


def length(number: float) -> float:
    if not 0 <= number <= FARTHEST:
        raise Refusal(f"a distance is from 0 to {FARTHEST:,}")
    return number


def listed(items: Sequence[Item]) -> tuple[Item, ...]:
    if len(items) > MOST_LISTED:
        raise Refusal(f"an order lists at most {MOST_LISTED} weapons, targets or repairs")
    return tuple(items)


def why_not_ship(view: View, tag: str, *, enemy: bool = False, or_seeker: bool = False) -> str | None:
    ship, craft = view.ships.get(tag), view.craft(tag)
    if ship and not ship.present_or_due:
        return f"{tag} is no longer in the battle"
    if enemy and (ship or craft or view.own.sightings[tag]).side == view.side:
        return f"{tag} is on your own side"
    if craft and not ship and not or_seeker:
        return f"{tag} is a seeker, and that order needs a ship"
    return None


def why_not_friend(view: View, tag: str) -> str | None:
    ship = view.ships.get(tag)
    return why_not_ship(view, tag) or (None if ship and view.is_friend(ship) else f"{tag} is not on your side")


def unless_enemy(view: View, tag: str) -> str:
    """Words to follow a target's tag, so that nobody opens fire on a friend or a neutral by a slip."""
    ship = view.ships.get(tag)
    if not ship or view.is_enemy(ship):
        return ""
    if ship.surrendered:
        return " (surrendered)"
    return " (an ally)" if view.is_friend(ship) else " (neutral)"


def why_not_another(ship: Ship, target: str) -> str | None:
    return f"{ship.tag} cannot do that to itself" if target == ship.tag else None


def why_not_arrived(ship: Ship) -> str | None:
    return f"{ship.tag} has not arrived yet" if ship.fate == "due" else None


def why_not_free(ship: Ship) -> str | None:
    return f"{ship.tag} must hold its course and speed in this scenario" if ship.holds_course else None


def why_not_mobile(ship: Ship) -> str | None:
    is_station = ship.design.kind == "station"
    return why_not_free(ship) or (f"{ship.tag} is a station, and cannot move" if is_station else None)


def why_not_fitted(view: View, ship: Ship, *systems: str | None) -> str | None:
    for code in systems:
        if code and code not in ALWAYS_FITTED and not ship.systems(code):
            return f"{ship.tag} has no {view.tables.name(code)}"
    return None


def why_not_loaded(view: View, ship: Ship, code: str) -> str | None:
    if why := why_not_fitted(view, ship, code):
        return why
    return None if aboard(view, ship, code) else f"{ship.tag} has no {view.tables.name(code)} left to use"


def why_not_dropped_seekers(view: View) -> str | None:
    return None if view.rules.takes(Wake) else "these seekers are launched at a target, as in: launch seeker at S1"


def why_not_steered_seekers(view: View) -> str | None:
    if view.rules.takes(LaunchSeeker):
        return None
    return "these seekers cannot be aimed or shot; use drop seeker, and later wake"
