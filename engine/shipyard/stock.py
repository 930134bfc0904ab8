"""The stock classes, as the shipyard sees them: outside its limits, but not its prices."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.model.ship_classes import ShipClass, split_system, standard_classes
from engine.shipyard.catalogue import STEALTH, Catalogue
from engine.shipyard.design import MOST_SYSTEMS, Design, tidied
from engine.shipyard.survey import BillLine, Survey, survey

LIKE_WEIGHT = 0.8  # of a ship's hull points


def mixed_warning(designs: Iterable[ShipClass]) -> str | None:
    if len({design.custom for design in designs}) < 2:
        return None
    return (
        "Stock and custom ships meet here. Stock warships carry far more than the shipyard allows for their size, "
        "so a custom ship of the same hull size is the weaker (A22)."
    )


def as_design(name: str, ship: ShipClass, catalogue: Catalogue) -> Design:
    """Returns the nearest design to a class. That of a stock warship breaks the limits (A22)."""
    sold = catalogue.items
    systems = []
    for listed in (*ship.weapons, *ship.defences):
        code, rounds = split_system(listed)
        # The yard sells no launcher without rounds, and no weapon that its figures lack.
        if code in sold and rounds != 0:
            systems.append(STEALTH if code == "MS" and rounds is None else listed)
    if ship.radar:
        systems.append("radar")
    if ship.energy_sensors and ship.hull_size > 1:
        systems.append("sensor")
    systems += ["bay"] * ship.bays
    design = Design(name=name, hull_size=ship.hull_size, drive=ship.drive, equipment=tuple(systems[:MOST_SYSTEMS]))
    return tidied(replace(design, starship=False) if ship.kind in ("fighter", "station") else design, catalogue)


def stock_price(ship: ShipClass, catalogue: Catalogue) -> int:
    """Returns the price at a class I yard, with a surcharge for hull points above the formula."""
    design = as_design("stock", ship, catalogue)
    found = survey(replace(design, engines=0) if ship.kind == "station" else design, catalogue)
    return found.price + max(0, ship.hull - found.ship.hull) * catalogue.building.warship_point


def appraise(design: Design, catalogue: Catalogue) -> Survey:
    """Surveys any saved design. A pasted class is held to no rule, and is priced as a stock class is."""
    if not (ship := design.as_written):
        return survey(design, catalogue)
    nearest = survey(as_design(design.name, ship, catalogue), catalogue)
    bill = [BillLine("as written", round(stock_price(ship, catalogue) * _agility_surcharge(ship)))]
    return replace(nearest, design=design, ship=ship, bill=bill, broken=[], warnings=[])


def _agility_surcharge(ship: ShipClass) -> float:
    """The yard has no price for ADF and MR, so a class pays in proportion as it outflies stock ships of its weight."""
    stock = [each for each in standard_classes().values() if each.kind != "station"]
    weight = min(ship.hull * LIKE_WEIGHT, max(each.hull for each in stock))
    return max(1, (ship.adf + ship.mr) / max(each.adf + each.mr for each in stock if each.hull >= weight))
