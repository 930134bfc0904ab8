"""The claims that a report makes from the position alone: each fleet's state, and what its captains must weigh."""

from collections.abc import Iterator

from engine.model.ships import Ship
from engine.model.view import View
from engine.reports import claims
from engine.reports.moments import GRAVE_FAULTS
from engine.reports.status import closest_enemies, nearest_enemy
from engine.rules.combat.stress import break_up_risk, risk_per_point

FEW_SHIPS = 4  # up to this many in action have a line each
MOST_WORST = 2


def fleets(view: View, *, brief: bool = False) -> Iterator[claims.ShipState | claims.FleetState]:
    """The brief form has one short line for each side."""
    present = [ship for ship in view.ships.values() if ship.fate == "present" and not ship.lost]
    for side in view.sides:
        own = [ship for ship in present if ship.side == side]
        lost = [ship for ship in view.ships.values() if ship.side == side and ship.lost]
        if own and len(present) <= FEW_SHIPS and not brief:
            yield from map(_state, own)
        elif own or lost:
            hull, full = sum(ship.hull for ship in own), sum(ship.design.hull for ship in (*own, *lost))
            worst = sorted(filter(_is_in_trouble, own), key=lambda ship: ship.hull / ship.design.hull)
            named = () if brief else tuple(map(_state, worst[:MOST_WORST]))
            yield claims.FleetState(side, len(own), len(lost), 100 * hull // full, named)


def _state(ship: Ship) -> claims.ShipState:
    return claims.ShipState(ship.tag, ship.hull, ship.design.hull)


def _is_in_trouble(ship: Ship) -> bool:
    return 3 * ship.hull <= 2 * ship.design.hull or any(fault in GRAVE_FAULTS for fault in ship.faults)


def outlook(view: View) -> Iterator[claims.SeekersLoose | claims.Fragile | claims.Gap]:
    """The most pressing comes first. Break-up is last, since Ready warns of it too."""
    if view.seekers:
        yield claims.SeekersLoose(tuple(view.seekers), _nearest_seeker(view))
    if view.ruler and (pair := closest_enemies(view)):
        a, b = pair
        gap = view.ruler.range(a.at, b.at)
        yield claims.Gap((a.tag, b.tag), gap, _trend(view, a, b), any(_torpedo_reaches(view, s, gap) for s in pair))
    if fragile := tuple(ship.tag for ship in view.ships.values() if _is_fragile(ship)):
        yield claims.Fragile(fragile)


def _nearest_seeker(view: View) -> tuple[str, str, int] | None:
    if not view.ruler:
        return None
    pairs = ((seeker, ship) for seeker in view.seekers.values() if (ship := nearest_enemy(view, seeker)))
    gaps = [(seeker.tag, ship.tag, view.ruler.range(seeker.at, ship.at)) for seeker, ship in pairs]
    return min(gaps, key=lambda gap: gap[2], default=None)


def _torpedo_reaches(view: View, ship: Ship, gap: int) -> bool:
    loaded = (view.tables.weapons[mount.code] for mount in ship.weapons if mount.rounds and not mount.out)
    return any(weapon.evaded_as == "torpedo" and gap <= weapon.range * view.geometry.scale for weapon in loaded)


def _is_fragile(ship: Ship) -> bool:
    points = int(ship.adf) + ship.mr
    flies = ship.fate == "present" and not (ship.docked_at or ship.surrendered)
    return flies and break_up_risk(ship, points * risk_per_point(ship)) > 0


def _trend(view: View, a: Ship, b: Ship) -> claims.Trend:
    geometry = view.geometry
    (x, y), (other_x, other_y) = geometry.xy(a.at), geometry.xy(b.at)
    (dx, dy), (other_dx, other_dy) = (geometry.xy(view.drift(ship)) for ship in (a, b))
    opening = round((other_x - x) * (other_dx - dx) + (other_y - y) * (other_dy - dy), 6)
    if not opening:
        return "steady"
    return "opening" if opening > 0 else "closing"
