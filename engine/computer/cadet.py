"""The cadet: closes on the nearest enemy, opens fire late, and forgets its torpedoes and ICMs."""

from engine.computer.stakes import can_steer
from engine.model.view import View

OPENS_FIRE = 7  # base hexes
LAPSES = {"T": "hold T", "ICM": "icm 0"}


def sheet(view: View, lot: int = 0) -> str:
    if view.asking != "orders":
        return ""
    lines = close_in(view).splitlines()
    if view.ruler and any(ship.weapons for ship in view.friends):
        lines.append(f"all: when range <= {OPENS_FIRE * view.geometry.scale}")
    for code, lapse in LAPSES.items():
        if tags := [ship.tag for ship in view.friends if ship.systems(code)]:
            lines.append(f"{', '.join(tags)}: {lapse}")
    return "\n".join(lines)


def close_in(view: View, lot: int = 0) -> str:
    """Every armed ship goes for the nearest enemy, and all else is left to the default orders."""
    if view.asking != "orders":
        return ""
    geometry, lines = view.geometry, []
    flights: set[str | None] = set()
    known = {foe.tag: foe.at for foe in view.enemies} or {seen.tag: seen.at for seen in view.enemies_last_seen}
    for ship in view.friends:
        if ship.design.bays and any(other.docked_at == ship.tag for other in view.friends):
            lines.append(f"{ship.tag}: launch fighters")
        if not (can_steer(ship) and ship.design.weapons) or ship.flight in flights:
            continue
        flights |= {ship.flight} - {None}  # a flight takes its orders as one (D13)
        if known:
            lines.append(f"{ship.tag}: intercept {min(known, key=lambda tag: geometry.distance(ship.at, known[tag]))}")
    return "\n".join(lines)
