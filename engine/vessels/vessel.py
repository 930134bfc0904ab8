"""A ship between battles: its class, its damage and who crews it."""

from collections.abc import Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from engine.common.user_input import pick
from engine.model.condition import ShipCondition, apply_condition, condition_of
from engine.model.ship_classes import ShipClass
from engine.model.ships import Ship, commission
from engine.shipyard.catalogue import Catalogue, Travel
from engine.shipyard.design import Design
from engine.shipyard.stock import appraise, stock_price
from engine.travel.jumps import fuel_for


class Model(Struct, frozen=True):
    """A model is a class, with what its owner needs to know beyond its figures in battle."""

    name: str
    design: ShipClass
    price: int  # at a class I yard
    starship: bool
    engines: int


class Vessel(Struct, omit_defaults=True):
    name: str
    model: Model
    condition: ShipCondition = field(name="wear", default=ShipCondition())
    xp: int = 0
    officers: dict[str, int] = {}  # the id of the character at each station
    orbits: str = ""  # a station's planet, if not its system's first
    battles: int = 0
    kills: int = 0
    # The rest matter only in a campaign whose file calls for them.
    home: str = ""  # the system that a militia ship defends
    free: bool = False  # its side has yet to deploy it
    beyond_crew: tuple[str, ...] = ()  # the repairs that now need a yard
    reloads: int = 0  # that a fighter has had from its base since it was last in supply
    refit_due: int = 0  # the round in which it may come back by a start circle

    @property
    def is_fighter(self) -> bool:
        return self.model.design.kind == "fighter"

    @property
    def is_station(self) -> bool:
        return self.model.design.kind == "station"

    @property
    def name_and_class(self) -> str:
        named_for_class = self.name.casefold().startswith(self.model.name.casefold())
        return self.name if named_for_class else f"{self.name}, {self.model.name}"

    def ship(self) -> Ship:
        """Returns the ship as it would enter a battle."""
        ship = commission("", self.name, "", self.model.name, self.model.design)
        apply_condition(ship, self.condition)
        return ship


def stock_model(name: str, design: ShipClass, catalogue: Catalogue, price: int | None = None) -> Model:
    starship = design.kind in ("scout", "ship") and catalogue.drives[design.drive].jumps
    price = stock_price(design, catalogue) if price is None else price
    return Model(name, design, price, starship, catalogue.hull(design.hull_size).engines)


def design_model(name: str, design: Design, catalogue: Catalogue) -> Model:
    """Refuses a design that breaks the yard's rules."""
    found = appraise(replace(design, yard="I"), catalogue)
    if found.design.as_written:
        return stock_model(name, found.ship, catalogue, found.price)
    found.require_sound()
    return Model(name, found.ship, found.price, found.starship, found.ship.engines)


def vessel_named(vessels: Iterable[Vessel], typed: str) -> Vessel:
    return pick(typed, {vessel.name: vessel for vessel in vessels}, "ship called")


def bays_of(vessel: Vessel) -> int:
    return 0 if vessel.is_fighter else vessel.model.design.bays


def stranded(ships: list[Vessel]) -> list[Vessel]:
    """Returns the ships that could not go along on a jump: those with no star drive that works, and no bay to
    ride in."""
    able = [vessel for vessel in ships if vessel.model.starship and vessel.ship().adf > 0]
    bays, left = sum(map(bays_of, able)), []
    for vessel in ships:
        if vessel not in able:
            if vessel.is_fighter and bays:
                bays -= 1
            else:
                left.append(vessel)
    return left


def lasting_condition(ship: Ship) -> ShipCondition:
    """Returns only what differs from new. Fires are put out once the shooting stops."""
    condition, design = condition_of(ship), ship.design
    spent = {system.code for system in (*ship.weapons, *ship.defences.values()) if system.rounds != system.full}
    return ShipCondition(
        hull=ship.hull if ship.hull < design.hull else None,
        adf=ship.adf if ship.adf < design.adf else None,
        mr=ship.mr if ship.mr < design.mr else None,
        rounds={code: left for code, left in condition.rounds.items() if code in spent},
        out=tuple(system for system in condition.out if system != "fire"),
    )


def jump_fuel_price(ships: Iterable[Vessel], travel: Travel) -> int:
    models = [vessel.model for vessel in ships if vessel.model.starship]
    return sum(fuel_for(model.design.drive, model.engines, travel).price for model in models)
