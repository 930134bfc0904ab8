"""One jump: its time, its fuel and the chance that it goes right."""

from collections.abc import Iterable
from math import ceil, prod
from typing import Literal, NamedTuple

from msgspec import Struct

from engine.characters.skill_checks import Check, CheckTask, subskill_check
from engine.common.refusal import Refusal
from engine.shipyard.catalogue import Travel

G = 9.80665  # metres a second, each second
VOID_SPEED = 299_792_458 / 100
HEX = 10_000_000  # metres
TURN = 600  # seconds

GENTLEST = 0.1
ENDURED = 25  # g
MOST_ADF = 5
CROSSING = (3, 15)  # seconds in the void


def g_for(hexes: float, turns: float) -> float:
    """Returns the steady acceleration that covers this distance from rest."""
    return 2 * hexes * HEX / (turns * TURN) ** 2 / G


ADF_IN_G = g_for(1, 1)
HARDEST = MOST_ADF * ADF_IN_G


def hours_to_void(g: float) -> float:
    """A ship takes as long to slow down again."""
    return VOID_SPEED / (g * G) / 3600


def turns_to_void(adf: float) -> int:
    return ceil(VOID_SPEED / (adf * ADF_IN_G * G) / TURN)


# A route is probed once a probe has answered, and new until then (B12).
Way = Literal["charted", "probed", "new"]


class Astrogator(Struct, frozen=True):
    level: int
    logic: int | None = None


class Jump(Struct, frozen=True):
    light_years: int
    way: Way = "charted"
    hurry: int | None = None  # hours of plotting for each light-year, in a risk jump
    surveyed: bool = True
    difficulty: int = 0
    g: float = 1

    def __post_init__(self) -> None:
        if not GENTLEST <= self.g <= HARDEST + 0.05:
            raise Refusal(f"The acceleration must be from {GENTLEST} g to {HARDEST:.1f} g, which is ADF {MOST_ADF}.")
        if self.hurry is not None and self.way != "charted":
            raise Refusal("Only a charted route can be risked. A new one needs its full plotting time.")

    def plotting(self, travel: Travel) -> int:
        """Returns the hours of plotting. Every jump is plotted, even on a known route."""
        return self.light_years * (self.hurry or travel.plot_hours)

    def hours(self, travel: Travel) -> float:
        """The ship plots, speeds up, and slows down again."""
        return self.plotting(travel) + 2 * hours_to_void(self.g)

    def check(self, astrogator: Astrogator, travel: Travel) -> Check:
        difficulty = self.difficulty + (0 if self.surveyed else travel.unsurveyed_difficulty)
        if self.way != "charted":
            name = "new route"
            task = CheckTask(difficulty, light_years=self.light_years, first_try=self.way == "new")
        elif self.hurry is not None:
            name, task = "risk jump", CheckTask(difficulty, hours=self.hurry)
        else:
            name, task = "plotting", CheckTask(difficulty)
        return subskill_check(name, astrogator.level, astrogator.logic, task)

    def fatal_faces(self, travel: Travel) -> int:
        """If the jump fails, a d10 of this or less loses the ships for good (B12)."""
        return travel.first_try_loss if self.way == "new" else 0

    def chance_of_loss(self, astrogator: Astrogator, travel: Travel) -> float:
        return (1 - chance_of([self], astrogator, travel)) * self.fatal_faces(travel) / 10


def chance_of(jumps: Iterable[Jump], astrogator: Astrogator, travel: Travel) -> float:
    """Returns the chance, from 0 to 1, that all the jumps go right."""
    return prod((jump.check(astrogator, travel).chance or 0) / 100 for jump in jumps)


class Fuel(NamedTuple):
    amount: int
    unit: str
    price: int


def fuel_for(drive: str, engines: int, travel: Travel) -> Fuel:
    """Returns the fuel for one jump, whatever its length (B15, B16)."""
    if drive == "atomic":
        return Fuel(engines, "pellet", engines * travel.pellet_price)
    return Fuel(engines * travel.ion_units, "unit", engines * travel.ion_units * travel.ion_unit_price)
