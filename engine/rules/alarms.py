"""The states of a battle that are worth an early stop when they first arise. All are judged from the public's view."""

from collections import Counter
from collections.abc import Iterator
from math import hypot

from engine.model.notes import Note
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.timing import MINUTES
from engine.space.geometry import sub
from engine.space.places import Places

SOUND = 0.75  # of a ship's full hull
LEAST_SHARE = 0.2  # of its side's hull, for a hit on one ship to matter to the whole side
SEEKER_WARNING = 3  # minutes
NEAR_MISS = 2  # base hexes, which a seeker can make up by steering


def key_of(alarm: Note) -> str:
    """The battle stores this for each alarm that the captains know of."""
    return " ".join([alarm.code, *map(str, alarm.figures.values())])


def main_ships(view: View) -> list[Ship]:
    """The ships that each make up a good part of their side."""
    ships = [ship for ship in view.ships.values() if ship.fate == "present" and ship.fighting]
    totals: Counter[str] = Counter()
    for ship in ships:
        totals[ship.side] += ship.design.hull
    return [ship for ship in ships if ship.design.hull >= LEAST_SHARE * totals[ship.side]]


def is_sound(ship: Ship) -> bool:
    return ship.hull >= SOUND * ship.design.hull


def alarms(view: View) -> Iterator[Note]:
    """The gravest comes first."""
    ships = main_ships(view)
    yield from (Note("hull-failing", {"ship": ship.tag}) for ship in ships if not is_sound(ship))
    for ship in ships:
        if ship.design.adf and not ship.adf:
            yield Note("drive-lost", {"ship": ship.tag})
        if ship.design.mr and not ship.mr:
            yield Note("steering-lost", {"ship": ship.tag})
    targets = [ship for ship in view.ships.values() if ship.targetable]
    for seeker in view.seekers.values():
        if any(view.relations.is_enemy(seeker.side, ship) and _is_closing(view, seeker, ship) for ship in targets):
            yield Note("seeker-closing", {"seeker": seeker.tag})
    if _in_torpedo_range(view, targets):
        yield Note("torpedo-range")


def _approach(view: View, craft: Craft, other: Craft, minutes: int) -> tuple[float, float]:
    """The gap between two craft now, and the least that it becomes if both coast for so many minutes."""
    xy = view.geometry.xy
    x, y = xy(sub(other.at, craft.at))
    dx, dy = (part / MINUTES for part in xy(sub(view.drift(other), view.drift(craft))))
    nearest = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy), 0), minutes) if dx or dy else 0
    return hypot(x, y), hypot(x + dx * nearest, y + dy * nearest)


def _is_closing(view: View, seeker: Craft, ship: Ship) -> bool:
    """A seeker's target is secret, so any enemy that it is about to reach counts."""
    gap, least = _approach(view, seeker, ship, SEEKER_WARNING)
    return least < gap and least <= NEAR_MISS * view.geometry.scale


def _in_torpedo_range(view: View, ships: list[Ship]) -> bool:
    """Assault rockets count too. Both are declared at the start of a minute, so this is the last chance to order."""
    geometry, places = view.geometry, Places(view.geometry, ships)
    for ship in (ship for ship in ships if ship.fighting):
        loaded = (view.tables.weapons[gun.code] for gun in ship.weapons if gun.rounds and not gun.out)
        reach = max((weapon.range for weapon in loaded if weapon.moving_player_only), default=0) * geometry.scale
        near = places.around([ship.at], reach) if reach else ()
        if any(
            view.relations.is_enemy(ship.side, other) and geometry.range(ship.at, other.at) <= reach for other in near
        ):
            return True
    return False
