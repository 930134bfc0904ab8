"""The figures of data/shipyard.toml, which a server may replace."""

from functools import cache
from itertools import pairwise
from math import pi
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

import data
from engine.common.refusal import Refusal, quote
from engine.common.user_input import read_toml
from engine.model.tables import DEFENCES, Count, Figures, Percent, standard_tables

Credits = Annotated[int, Meta(ge=0, le=10**9)]
Volume = Annotated[float, Meta(ge=0, le=10**7)]
Positive = Annotated[int, Meta(ge=1, le=10_000)]
Rating = Annotated[int, Meta(ge=0, le=10)]
Label = Annotated[str, Meta(max_length=30, pattern=r"^\w[^,;\n]*\Z")]
Drive = Literal["atomic", "ion", "chemical"]
YardClass = Literal["I", "II", "III"]

STEALTH = "stealth"
LARGEST_HULL = 20


class Hull(Figures, frozen=True):
    length: Positive
    diameter: Positive
    engines: Annotated[int, Meta(ge=1, le=8)]
    adf: Rating
    mr: Rating
    usable: Annotated[float, Meta(gt=0, le=1)]

    @property
    def volume(self) -> float:
        """Returns the usable volume of the hull (K11, A21)."""
        return pi * (self.diameter / 2) ** 2 * self.length * self.usable


class LifeSupport(NamedTuple):
    people: Positive
    volume: Volume
    price: Credits


class Building(Figures, frozen=True):
    hull_points: Annotated[int, Meta(ge=1, le=25)]
    dcr: Annotated[int, Meta(ge=0, le=200)]
    dcr_per_size: Annotated[int, Meta(ge=0, le=40)]
    mhs_per_size: Positive
    days_per_size: Count
    design_days_per_size: Count
    design_fee_per_size: Credits
    crew_per_size: Annotated[int, Meta(ge=1, le=100)]
    warship_point: Credits
    point_price: Credits
    computer_levels: Annotated[tuple[Positive, ...], Meta(max_length=10)]
    base_points: Count
    parabattery_price: Credits
    panel_price: Credits


class Yard(Figures, frozen=True):
    price: Credits
    largest: Positive
    repairs: Positive
    starships: bool = True
    capacity: Positive = 140  # hull sizes under construction at once
    warships: Count = 20  # the largest hull size


class DriveType(Figures, frozen=True):
    price: tuple[Credits, Credits, Credits]
    adf_divisor: Annotated[int, Meta(ge=1, le=10)]
    batteries: Percent = 0
    jumps: bool = True
    points: Count = 0


class Armour(Figures, frozen=True):
    mhs: Count
    price_per_size: Credits
    volume: Percent
    hull: Percent


class Round(Figures, frozen=True):
    name: Label
    price: Credits
    volume: Volume
    load: Annotated[int, Meta(ge=1, le=99)]  # when a design names no number


class Item(Figures, frozen=True):
    name: Label
    mhs: Count = 1
    price: Credits = 0
    price_per_size: Credits = 0
    volume: Volume = 0
    volume_per_size: Volume = 0
    points: Count = 0
    round: Round | None = None


class Astrogation(Figures, frozen=True):
    starship: Item
    system_ship: Item


class Travel(Figures, frozen=True):
    plot_hours: Annotated[int, Meta(ge=10, le=1000)]
    day_hours: Positive
    year_days: Positive
    pellet_price: Credits
    pellets_held: tuple[Positive, Positive, Positive]
    overhaul_after: tuple[Positive, Positive, Positive]
    overhaul_hours: Count
    ion_units: Positive
    ion_unit_price: Credits
    unsurveyed_difficulty: Rating
    probe_price: Credits
    yard_day_price: Credits
    first_try_loss: Annotated[int, Meta(ge=0, le=10)] = 7


class Catalogue(Figures, frozen=True, kw_only=True):
    format: Literal[1] = 1
    hulls: Annotated[tuple[Hull, ...], Meta(min_length=LARGEST_HULL, max_length=LARGEST_HULL)]
    life_support: Annotated[tuple[LifeSupport, ...], Meta(min_length=1, max_length=20)]
    building: Building
    yards: Annotated[dict[YardClass, Yard], Meta(min_length=3)]
    drives: Annotated[dict[Drive, DriveType], Meta(min_length=3)]
    armour: Annotated[dict[Literal["light", "heavy"], Armour], Meta(min_length=2)]
    weapons: dict[str, Item]
    defences: dict[str, Item]
    equipment: Annotated[dict[Annotated[str, Meta(pattern=r"^[a-z]{1,20}\Z")], Item], Meta(max_length=25)]
    astrogation: Astrogation
    travel: Travel

    def __post_init__(self) -> None:
        if set(self.defences) != {*DEFENCES, STEALTH}:
            raise ValueError(f"these must all be listed, and no others: {', '.join((*DEFENCES, STEALTH))}")
        if missing := {"radar", "sensor", "pile", "bay"} - set(self.equipment):
            raise ValueError(f"the equipment must include {min(missing)}")
        if STEALTH in self.equipment:
            raise ValueError("stealth is a defence")
        if any(unit.people >= larger.people for unit, larger in pairwise(self.life_support)):
            raise ValueError("the life support units must rise in size")

    @property
    def items(self) -> dict[str, Item]:
        return self.weapons | self.defences | self.equipment

    def hull(self, size: int) -> Hull:
        return self.hulls[size - 1]


def read_catalogue(raw: bytes) -> Catalogue:
    """A weapon that the file does not list keeps its standard figures, so the file stays good when one is added."""
    figures, tables = read_toml(raw, Catalogue, "figures file"), standard_tables()
    if unknown := set(figures.weapons) - set(tables.weapons):
        raise Refusal(f"The figures file lists {quote(min(unknown))}, which is not one of {', '.join(tables.weapons)}.")
    for code, item in figures.items.items():
        if (item.round is None) == tables.has_rounds(code):
            raise Refusal(f"The figures file has a mistake: {code} {'takes no' if item.round else 'needs a'} round.")
    return replace(figures, weapons=standard_catalogue().weapons | figures.weapons)


@cache
def standard_catalogue() -> Catalogue:
    return read_toml(data.read("shipyard.toml"), Catalogue, "figures file")
