"""The figures that a battle is fought with. Each battle keeps its own copy."""

from functools import cache
from itertools import pairwise
from typing import Annotated, Final, Literal, NamedTuple

from msgspec import Meta, Struct, convert
from msgspec.structs import replace

import data
from engine.common.user_input import read_toml
from engine.model.upgrades import FORMAT, UPGRADES, Plain

Percent = Annotated[int, Meta(ge=0, le=100)]
Count = Annotated[int, Meta(ge=0, le=1000)]
Amount = Annotated[int, Meta(ge=1, le=10**9)]
Row = Annotated[tuple[Percent, ...], Meta(min_length=6, max_length=6)]
WeaponCode = Annotated[str, Meta(pattern=r"^[A-Z]{1,3}\Z")]
WeaponWord = Annotated[str, Meta(max_length=40, pattern=r"^[a-z]+( [a-z]+)?\Z")]
EvadedAs = Literal["torpedo", "seeker", "missile"]
Effect = Literal[
    "double hull",
    "hull",
    "lose 1 ADF",
    "lose half ADF",
    "lose all ADF",
    "lose 1 MR",
    "lose all MR",
    "system",
    "disastrous fire",
]

# Orders lay and launch these two by their own words, so their codes are fixed.
MINE: Final = "M"
SEEKER: Final = "S"
_FIXED_KINDS: dict[str, tuple[str, ...]] = {MINE: ("mine",), SEEKER: ("seeker",)}
DEFENCES = {
    "RH": "reflective hull",
    "PS": "proton screen",
    "ES": "electron screen",
    "SS": "stasis screen",
    "MS": "masking screen",
    "ICM": "ICM launcher",
}
SCREENS = ("PS", "ES", "SS")
COLUMNS = {None: 0, "RH": 1, "PS": 2, "ES": 3, "SS": 4, "MS": 5}
# Damage that belongs to no weapon or defence, by the word that a captain uses for it.
FAULTS = {
    "fire": "electrical fire",
    "navigation": "navigation",
    "control": "combat control",
    "power": "power short circuit",
    "DCR": "damage control",
}


class Throw(NamedTuple):
    dice: Annotated[int, Meta(ge=1, le=20)]
    sides: Annotated[int, Meta(ge=1, le=100)]
    plus: Count

    @property
    def average(self) -> float:
        return self.dice * (self.sides + 1) / 2 + self.plus


class Figures(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class WeaponType(Figures, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=24)]
    kind: Literal["beam", "rocket", "mine", "seeker"]
    range: Percent
    damage: Throw
    to_hit: Row
    gunner: Row
    table_modifier: Annotated[int, Meta(ge=-100, le=100)] = 0
    forward: bool = False
    moving_player_only: bool = False
    arrays: bool = False
    halved_by: Literal["PS", "ES", "SS", "MS"] | None = None
    drawn_by: Literal["PS", "ES", "SS"] | None = None
    per_icm: Percent = 0
    seu: Annotated[int, Meta(ge=0, le=10**6)] = 0
    words: Annotated[tuple[WeaponWord, ...], Meta(max_length=10)] = ()
    piloted: bool = False
    strays: bool = False
    evaded_as: EvadedAs | None = None


class DamageRow(Figures, frozen=True):
    up_to: int
    effect: Effect
    systems: tuple[str, ...] = ()


class Combat(Figures, frozen=True):
    head_on: Percent
    diffusion: Percent
    always_hits: Percent
    always_misses: Percent
    evasion_per_mr: Percent
    damaged_control: Percent
    aimed_shot: Percent
    fire_damage: Throw
    fire_modifier: Percent
    repair_fails: Annotated[int, Meta(ge=2, le=100)]
    repair_ruins: Percent
    hull_repair: Throw
    mask_orbit_turns: Count
    array_size: Annotated[int, Meta(ge=2, le=20)]
    table_defensive_fire: tuple[str, ...]
    segments: Annotated[tuple[Annotated[str, Meta(pattern="^[01]{10}$")], ...], Meta(min_length=9, max_length=9)]
    shatter_damage: Throw = Throw(5, 10, 0)
    shatter_modifier: Annotated[int, Meta(ge=-100, le=100)] = -20

    def __post_init__(self) -> None:
        if any(row.count("1") != speed for speed, row in enumerate(self.segments, 1)):
            raise ValueError("each row of segments must add up to its speed")


class Seekers(Figures, frozen=True):
    launch_speed: Percent
    adf: Annotated[int, Meta(ge=1, le=10)]
    mr: Annotated[int, Meta(ge=1, le=10)]
    fuel: Percent
    destroyed_by: Percent
    small_target: Percent
    turns: Annotated[int, Meta(ge=1, le=30)]


class Defaults(Figures, frozen=True):
    fair_odds: Percent
    icms: dict[str, Percent]
    stress: Percent


class Sensors(Figures, frozen=True):
    radar: Count
    energy: Count
    search: Percent
    search_falloff: Percent


class EnginePower(Figures, frozen=True):
    A: Amount
    B: Amount
    C: Amount


class Power(Figures, frozen=True):
    engine_seu: EnginePower
    pile_seu_per_turn: Amount
    panel_m2_per_seu_hour: Amount
    parabattery_seu: Amount
    bank_hours: Amount
    second_pile: Annotated[tuple[WeaponCode, ...], Meta(max_length=25)] = ()


class Tables(Figures, frozen=True):
    weapons: Annotated[dict[WeaponCode, WeaponType], Meta(max_length=25)]
    damage: Annotated[tuple[DamageRow, ...], Meta(min_length=1, max_length=200)]
    combat: Combat
    seekers: Seekers
    defaults: Defaults
    sensors: Sensors
    power: Power
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = 1

    def __post_init__(self) -> None:
        if missing := {MINE, SEEKER} - set(self.weapons):
            raise ValueError(f"the weapons must include {min(missing)}")
        if taken := set(self.weapons) & {*DEFENCES, *FAULTS}:
            raise ValueError(f"{min(taken)} is the code of another system")
        if any(row.up_to >= after.up_to for row, after in pairwise(self.damage)):
            raise ValueError("the damage rows must rise by up_to")
        if unknown := {name for row in self.damage for name in row.systems} - {*self.weapons, *DEFENCES, *FAULTS}:
            raise ValueError(f"the damage table names an unknown system, {min(unknown)}")
        if unknown := {*self.defaults.icms, *self.combat.table_defensive_fire} - set(self.weapons):
            raise ValueError(f"icms and table_defensive_fire take the codes of weapons, not {min(unknown)}")
        for code, weapon in self.weapons.items():
            kinds = _FIXED_KINDS.get(code, ("beam", "rocket"))
            if weapon.kind not in kinds:
                raise ValueError(f"the kind of {code} must be {' or '.join(kinds)}")

    def name(self, system: str) -> str:
        """Puts a weapon, defence or fault in words. Anything else, such as `drive`, is its own name."""
        if system in self.weapons:
            return self.weapons[system].name
        return DEFENCES.get(system) or FAULTS.get(system, system)

    def has_rounds(self, system: str) -> bool:
        """Says whether a weapon or a defence uses ammunition."""
        return self.weapons[system].kind != "beam" if system in self.weapons else system in ("ICM", "MS")

    def damage_row(self, result: int) -> DamageRow:
        for row in self.damage:
            if result <= row.up_to:
                return row
        return self.damage[-1]


def read_tables(raw: bytes) -> Tables:
    """A weapon that the file does not list keeps its standard figures, so the file stays good when one is added."""
    tables = read_toml(raw, Tables, "tables file")
    if tables.format < FORMAT:
        plain = read_toml(raw, Plain, "tables file")
        for version in range(tables.format, FORMAT):
            UPGRADES[version].tables(plain)
        tables = convert(plain, Tables)
    return replace(tables, weapons=standard_tables().weapons | tables.weapons)


@cache
def standard_tables() -> Tables:
    return read_toml(data.read("tables.toml"), Tables, "tables file")
