"""The stock classes, as the shipyard sees them: outside its limits, but not its prices."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.model.ship_classes import ShipClass
from engine.shipyard.catalogue import STEALTH, Catalogue
from engine.shipyard.design import MOST_SYSTEMS, Design, tidied
from engine.shipyard.survey import survey


def mixed_warning(designs: Iterable[ShipClass]) -> str | None:
    if len({design.custom for design in designs}) < 2:
        return None
    return (
        "Stock and custom ships meet here. Stock warships carry far more than the shipyard allows for their size, "
        "so a custom ship of the same hull size is the weaker (A22)."
    )


def as_design(name: str, ship: ShipClass, catalogue: Catalogue) -> Design:
    """Returns the nearest design to a class. That of a stock warship breaks the limits (A22)."""
    sensors = ["radar"] if ship.radar else []
    if ship.energy_sensors and ship.hull_size > 1:
        sensors.append("sensor")
    defences = tuple(STEALTH if defence.upper() == "MS" else defence for defence in ship.defences)
    # A launcher with no rounds is no system that the yard sells.
    systems = [each for each in (*ship.weapons, *defences) if not each.endswith("0") or each[-2].isdigit()]
    systems = [*systems, *sensors, *("bay",) * ship.bays][:MOST_SYSTEMS]
    design = Design(name=name, hull_size=ship.hull_size, drive=ship.drive, equipment=tuple(systems))
    return tidied(replace(design, starship=False) if ship.kind in ("fighter", "station") else design, catalogue)


def stock_price(ship: ShipClass, catalogue: Catalogue) -> int:
    """Returns the price at a class I yard, with a surcharge for hull points above the formula."""
    design = as_design("stock", ship, catalogue)
    found = survey(replace(design, engines=0) if ship.kind == "station" else design, catalogue)
    return found.price + max(0, ship.hull - found.ship.hull) * catalogue.building.warship_point
