"""The cadet: every armed ship closes on the nearest enemy, and fires by the default standing orders."""

from engine.view import View


def sheet(view: View) -> str:
    if view.asking != "orders":
        return ""
    geometry, lines = view.geometry, []
    for ship in view.friends:
        if ship.design.bays and any(other.docked_at == ship.tag for other in view.friends):
            lines.append(f"{ship.tag}: launch fighters")
        if ship.holds_course or ship.design.kind == "station" or not ship.design.weapons:
            continue
        known = [*view.enemies] or [seen for seen in view.own.sightings.values() if seen.tag not in view.ships]
        if known:
            nearest = min(known, key=lambda enemy: geometry.distance(ship.at, enemy.at))
            lines.append(f"{ship.tag}: intercept {nearest.tag}")
    return "\n".join(lines)
