"""Power is free, except under `ion-power`, where a ledger counts fuel and SEU (B15, B17-B19)."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from engine.model.orders import Order, Reactor
from engine.model.ship_classes import Plant, ShipClass
from engine.model.ships import Ledger, Ship
from engine.model.tables import Power, Tables

if TYPE_CHECKING:
    from engine.rules.play import Play

TURNS_AN_HOUR = 6
JUMP_FUEL = 1017  # units for each engine
# The largest hull of each band, with the parabatteries on its smallest and largest hulls.
BANDS = ((4, 5, 20), (14, 25, 40), (20, 45, 100))


class PowerSupply:
    """No ship keeps a ledger, as in the base game."""

    orders: ClassVar[tuple[type[Order], ...]] = ()

    def fit(self, ship: Ship, tables: Tables) -> None:
        """A ship needs nothing added."""

    def panels_lost(self, panels: int, damage: int) -> int:
        """How many square metres of solar panel a hit destroys."""
        return panels


class IonPower(PowerSupply):
    orders = (Reactor,)

    def fit(self, ship: Ship, tables: Tables) -> None:
        ship.ledger = open_ledger(ship.design, tables.power)


class ToughPanels(IonPower):
    def panels_lost(self, panels: int, damage: int) -> int:
        return min(damage, panels)


def engine_size(hull_size: int) -> Literal["A", "B", "C"]:
    return "A" if hull_size <= BANDS[0][0] else "B" if hull_size <= BANDS[1][0] else "C"


def default_parabatteries(hull_size: int) -> int:
    smallest = 1
    for largest, fewest, most in BANDS:
        if hull_size <= largest:
            return fewest + (most - fewest) * (hull_size - smallest) // (largest - smallest)
        smallest = largest + 1
    return BANDS[-1][-1]


def standard_plant(design: ShipClass) -> Plant:
    """One pile, the usual bank, and fuel for a jump."""
    return Plant(JUMP_FUEL * max(1, design.engines), default_parabatteries(design.hull_size), piles=1)


def lacks_a_pile(tables: Tables, design: ShipClass, weapon: str) -> bool:
    """Heavy beams need a second pile, whatever the ledger holds (B17)."""
    return weapon in tables.power.second_pile and (design.plant or standard_plant(design)).piles < 2


def can_raise(ship: Ship, screen: str) -> bool:
    """No screen rises on an empty bank (B17)."""
    return ship.can_use(screen) and not (ship.ledger and ship.ledger.seu <= 0)


def open_ledger(design: ShipClass, figures: Power) -> Ledger | None:
    """Atomic and chemical drives power their own ships, so only ion ships keep one."""
    if design.drive != "ion":
        return None
    plant = design.plant or standard_plant(design)
    draw = getattr(figures.engine_seu, engine_size(design.hull_size)) * max(1, design.engines)
    return Ledger(plant.fuel, plant.parabatteries * figures.parabattery_seu, plant.panels, draw)


def balance_ledgers(play: Play) -> None:
    """Each turn's output is there to be spent; only a bankful carries over."""
    figures = play.tables.power
    for ship in play.present():
        if ledger := ship.ledger:
            plant = ship.design.plant or standard_plant(ship.design)
            bank = plant.parabatteries * figures.parabattery_seu
            output = plant.piles * figures.pile_seu_per_turn if ship.reactor else 0
            sunlight = ledger.panels / figures.panel_m2_per_seu_hour / TURNS_AN_HOUR
            life_support = bank / figures.bank_hours / TURNS_AN_HOUR
            had_power = ledger.seu > 0
            ledger.seu = max(0, min(ledger.seu, bank) + output + sunlight - life_support)
            if had_power and not ledger.seu:
                play.note(ship, "batteries-drained", secret=True)


def wreck_panels(play: Play, ship: Ship, points: int) -> None:
    if ledger := ship.ledger:
        lost = play.rules.power.panels_lost(ledger.panels, points)
        ledger.panels -= lost
        play.note(ship, "panels-lost", area=lost)
