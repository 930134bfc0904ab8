"""The cadet: every armed ship closes on the nearest enemy, and fires by the default standing orders."""

from engine.computer.stakes import can_steer
from engine.model.view import View


def sheet(view: View, lot: int = 0) -> str:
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
