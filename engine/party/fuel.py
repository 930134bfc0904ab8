"""The fuel that a party's ship carries from one jump or battle to the next."""

from typing import NamedTuple

from msgspec.structs import replace

from engine.model.ship_classes import ShipClass
from engine.party.state import PartyShip
from engine.rules.power import standard_plant
from engine.shipyard.catalogue import Travel
from engine.shipyard.survey import size_index
from engine.travel.jumps import fuel_for


class Tank(NamedTuple):
    unit: str
    price: int  # of one unit
    full: int
    left: int
    jump: int  # what one jump burns


def tank(ship: PartyShip, travel: Travel) -> Tank:
    """An atomic engine holds its own pellets, and an ion ship has the tank that it was designed with."""
    design, engines = ship.model.design, max(1, ship.model.engines)
    jump = fuel_for(design.drive, engines, travel)
    if design.drive == "ion":
        full = (design.plant or standard_plant(design)).fuel
    else:
        full = engines * travel.pellets_held[size_index(design.hull_size)] if ship.model.starship else 0
    return Tank(jump.unit, jump.price // jump.amount, full, max(0, full - ship.fuel_used), jump.amount)


def as_fuelled(ship: PartyShip) -> ShipClass:
    """Returns its class with only the fuel that is left, which counts in a battle under `ion-power`."""
    design = ship.model.design
    if design.drive != "ion" or not ship.fuel_used:
        return design
    plant = design.plant or standard_plant(design)
    return replace(design, plant=replace(plant, fuel=max(0, plant.fuel - ship.fuel_used)))
