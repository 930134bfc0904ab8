"""A free set-up: seekers far out on the enemy's way in, mines behind them, and the fleet behind the mines."""

from collections.abc import Iterator
from itertools import count

from engine.computer.stakes import can_steer
from engine.model.battle import Zone
from engine.model.orders import Wake
from engine.model.view import View
from engine.rules.combat.mines import aboard
from engine.space.geometry import Point

# Hexes out from the zone's centre.
FLEET, MINES, SEEKERS = 4, 7, 15
ABREAST = 7


def deploy(view: View) -> dict[str, list[str]]:
    zone, geometry = view.zones[view.side or ""], view.geometry
    foes = [ship for ship in view.ships.values() if view.is_enemy(ship) and ship.fate == "present"]
    bearing = (
        geometry.angle(zone.centre, min(foes, key=lambda foe: geometry.distance(zone.centre, foe.at)).at) if foes else 0
    )
    facing = geometry.heading(geometry.nearest_facing(bearing)).rstrip("°")
    berths, mines, seekers = (_rank(view, zone, bearing, hexes) for hexes in (FLEET, MINES, SEEKERS))
    orders: dict[str, list[str]] = {}
    for ship in view.friends:
        own = orders[ship.tag] = []
        if can_steer(ship) and not (ship.docked_at or ship.flight) and foes and (at := next(berths, None)):
            own.append(f"place {geometry.place(at)} facing {facing} speed 0")
        for word, code, places in (("mine", "M", mines), ("seeker", "S", seekers)):
            rounds = 0 if code == "S" and not view.rules.takes(Wake) else aboard(view, ship, code)
            own += [f"{word} {geometry.place(at)}" for _, at in zip(range(rounds), places, strict=False)]
    return orders


def _rank(view: View, zone: Zone, bearing: float, hexes: int) -> Iterator[Point]:
    """Clear places in rows across the bearing, from the middle out and from this distance on."""
    geometry, scale = view.geometry, view.geometry.scale
    taken = [ship.at for ship in view.ships.values()]
    for row in count(min(hexes, int(zone.radius / scale * 0.7))):
        if row * scale > zone.radius:
            return
        middle = geometry.ahead(zone.centre, bearing, row * scale)
        for aside in sorted(range(-(ABREAST // 2), ABREAST // 2 + 1), key=abs):
            at = geometry.ahead(middle, bearing + 90, aside * scale)
            inside = geometry.distance(at, zone.centre) <= zone.radius - 0.1
            clear = all(geometry.distance(at, planet.at) > geometry.well for planet in view.planets)
            if inside and clear and all(geometry.distance(at, other) >= scale / 2 for other in taken):
                taken.append(at)
                yield at
