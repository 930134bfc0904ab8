"""A design: the choices that its designer made, as they are typed, changed, stored and kept in a file."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from engine.common.refusal import Refusal, quote
from engine.common.user_input import pick, plain, read_toml, tidy_name
from engine.model.ship_classes import ShipClass
from engine.model.tables import Figures, standard_tables
from engine.shipyard.catalogue import LARGEST_HULL, Catalogue, Item

MOST_SYSTEMS = 40
MOST_ROUNDS = 99
LONGEST_SYSTEM = 60

Listed = Annotated[tuple[str, ...], Meta(max_length=MOST_SYSTEMS)]

CHOICES = {
    "drive": ("atomic", "ion", "chemical"),
    "first_loss": ("ADF", "MR"),
    "armour": ("none", "light", "heavy"),
    "yard": ("I", "II", "III"),
}
# The least and most of each number. The rules of construction are narrower, and are reported, not refused.
NUMBERS = {
    "hull_size": (1, LARGEST_HULL),
    "engines": (0, 99),
    "hatches": (1, 99),
    "crew": (1, 10_000),
    "parabatteries": (0, 1000),
    "panels": (0, 10**7),
    "fuel": (0, 10**7),
}

_PLANT = re.compile(r"[\d, ]*+(?:solar panels?|panels?|parabatter(?:y|ies)|fuel|hatches|crew)[\d, ]*+$", re.IGNORECASE)
_SYSTEM = re.compile(r"(?:([0-9]+) ?(?:[x*] ?)?)?([^0-9]+?)(?: ?\*| x)? ?\(?([0-9]+)?\)?", re.IGNORECASE)

_AND = re.compile(r"\band\b|&", re.IGNORECASE)


class Design(Figures, frozen=True, kw_only=True):
    """What is left as None follows from the hull and the drive."""

    format: Literal[1] = 1
    name: str
    hull_size: int
    drive: str = "atomic"
    engines: int | None = None
    first_loss: str = "ADF"
    starship: bool | None = None
    armour: str = "none"
    weapons: Listed = ()
    defences: Listed = ()
    equipment: Listed = ("radar",)
    crew: int | None = None
    hatches: int | None = None
    yard: str = "I"
    parabatteries: int | None = None
    panels: int = 0
    fuel: int | None = None
    as_written: ShipClass | None = None  # a pasted class, which stands in place of all the rest

    @property
    def systems(self) -> tuple[str, ...]:
        return (*self.weapons, *self.defences, *self.equipment)


def pasted(name: str, ship: ShipClass) -> Design:
    return Design(name=name, hull_size=ship.hull_size, as_written=ship)


class Fitting(NamedTuple):
    code: str
    rounds: int | None = None

    def __str__(self) -> str:
        return f"{self.code}{self.rounds or ''}"


def fittings(listed: Iterable[str], catalogue: Catalogue) -> list[Fitting]:
    """`2 laser batteries` is two mounts, and `T4` or `4 torpedoes` is one launcher with four rounds."""
    items = catalogue.items
    found: list[Fitting] = []
    for typed in (part for each in listed for part in _AND.split(each) if part.strip()):
        code, count = _counted(typed, items)
        if ammunition := items[code].round:
            found.append(Fitting(code, count or ammunition.load))
        else:
            found += [Fitting(code)] * (count or 1)
        if len(found) > MOST_SYSTEMS:
            raise Refusal(f"A design holds at most {MOST_SYSTEMS} systems. Remove some.")
    return found


def _counted(typed: str, items: Mapping[str, Item]) -> tuple[str, int | None]:
    words = " ".join(plain(typed).split())
    if words not in items and _PLANT.match(words):
        raise Refusal(f"Set {quote(words)} with the Crew and power button, or with its own key in a design file.")
    match = _SYSTEM.fullmatch(words) if len(words) <= LONGEST_SYSTEM else None
    if not match or (match[1] and match[3]):
        raise Refusal(f"I cannot read {quote(typed)}. Give each system with one number at most, like: 2 LB, T4, RH.")
    number = match[1] or match[3]
    if number and not 1 <= int(number) <= MOST_ROUNDS:
        raise Refusal(f"The number in {quote(typed)} must be from 1 to {MOST_ROUNDS}.")
    code = match[2] if match[2] in items else pick(match[2], _names(items), "system called")
    return code, int(number) if number else None


def _names(items: Mapping[str, Item]) -> dict[str, str]:
    names = {item.name: code for code, item in items.items()}
    names |= {code: code for code in items}
    plurals = {re.sub("y$", "ie", name) + "s": code for name, code in names.items() if len(name) > 1}
    return names | {item.round.name: code for code, item in items.items() if item.round} | plurals


def split_list(typed: str) -> list[str]:
    return [part for part in re.split(r"[,;\n]", plain(typed)) if part.strip()]


def refit(design: Design, fitted: Iterable[Fitting], catalogue: Catalogue) -> Design:
    """Returns the design with just these systems, each in its own list and in the catalogue's order."""
    order = list(catalogue.items)
    ordered = sorted(fitted, key=lambda fitting: order.index(fitting.code))
    weapons, defences, equipment = (
        tuple(str(fitting) for fitting in ordered if fitting.code in listed)
        for listed in (catalogue.weapons, catalogue.defences, catalogue.equipment)
    )
    return replace(design, weapons=weapons, defences=defences, equipment=equipment)


def tidied(design: Design, catalogue: Catalogue) -> Design:
    """Returns the design in its one spelling, or a refusal if it cannot be understood."""
    if ship := design.as_written:
        ship.check(design.name, standard_tables())
        if design != pasted(design.name, ship):
            raise Refusal(
                "A pasted class takes only name, hull_size and as_written, and its two hull sizes must agree."
            )
        return pasted(tidy_name(design.name, "design"), replace(ship, custom=False))
    for key, (least, most) in NUMBERS.items():
        number = getattr(design, key)
        if number is not None and not least <= number <= most:
            raise Refusal(f"The {key.replace('_', ' ')} must be from {least} to {most:,}.")
    chosen = {
        key: pick(getattr(design, key), {choice: choice for choice in choices}, f"{key.replace('_', ' ')} called")
        for key, choices in CHOICES.items()
    }
    design = replace(design, name=tidy_name(design.name, "design"), **chosen)
    typed = [part for system in design.systems for part in split_list(system)]
    return refit(design, fittings(typed, catalogue), catalogue)


class DesignChange(Struct, frozen=True):
    fields: dict[str, str | int | None] = {}
    systems: str | None = None  # in place of all that is fitted
    remove: str = ""
    add: str = ""


def changed(design: Design, change: DesignChange, catalogue: Catalogue) -> Design:
    """More rounds go into a launcher that is already fitted."""
    if design.as_written:
        if change != DesignChange():
            raise Refusal(f"{design.name} is a pasted class. Change it with /shipyard paste, under the same name.")
        return design
    fitted = fittings(design.systems if change.systems is None else split_list(change.systems), catalogue)
    for unwanted in fittings(split_list(change.remove), catalogue):
        matching = [each for each in fitted if each.code == unwanted.code]
        if not matching:
            raise Refusal(f"{design.name} has no {catalogue.items[unwanted.code].name} to remove.")
        fitted.remove(unwanted if unwanted in matching else matching[-1])
    for wanted in fittings(split_list(change.add), catalogue):
        place = next((place for place, each in enumerate(fitted) if each.rounds and each.code == wanted.code), None)
        if place is None:
            fitted.append(wanted)
        elif (rounds := (fitted[place].rounds or 0) + (wanted.rounds or 0)) > MOST_ROUNDS:
            raise Refusal(f"A launcher holds at most {MOST_ROUNDS} rounds.")
        else:
            fitted[place] = Fitting(wanted.code, rounds)
    return tidied(replace(refit(design, fitted, catalogue), **change.fields), catalogue)


def read_design(raw: bytes, catalogue: Catalogue) -> Design:
    return tidied(read_toml(raw, Design, "design file"), catalogue)


def write_design(design: Design) -> bytes:
    """TOML has no null, so what follows from the hull and the drive is left out."""
    if design.as_written:
        return msgspec.toml.encode(design)
    given = {key: value for key, value in asdict(design).items() if value is not None}
    return msgspec.toml.encode(given)
