"""A GM's changes to one ship, read as they were typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.reading import fold, pick, plain
from engine.refusal import Refusal, quote
from engine.scenarios.units import Units
from engine.ships import Ship
from engine.space.geometry import FARTHEST, FASTEST
from engine.tables import FAULTS
from engine.turns import set_speed
from engine.view import View
from engine.wear import Wear, apply_wear

_NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]{1,9})?"


@dataclass(frozen=True)
class Edit:
    """Whatever is None stays as it is."""

    hull: int | None = None
    adf: int | None = None
    mr: int | None = None
    at: str | None = None
    facing: str | None = None
    speed: int | None = None
    velocity: str | None = None
    ammo: str | None = None
    disable: str | None = None
    repair: str | None = None


def read_place(typed: str) -> tuple[float, float]:
    match = re.fullmatch(rf"\(?({_NUMBER}) *[, ] *({_NUMBER})\)?", plain(typed).strip())
    if not match or max(abs(float(match[1])), abs(float(match[2]))) > FARTHEST:
        raise Refusal(f"I cannot read the place {quote(typed)}. Write it like 12,7, within {FARTHEST:,} of 0,0.")
    return float(match[1]), float(match[2])


def read_counts(typed: str, example: str) -> dict[str, int]:
    """Pairs such as `N 5, NE 2` or `T2 ICM=4`."""
    pair = re.compile(r"([A-Za-z]+) *[=:]? *([0-9]{1,4})(?![0-9])[ ,;+]*")
    text = plain(typed).strip()
    pairs = [(name.upper(), int(number)) for name, number in pair.findall(text)]
    if not pairs or pair.sub("", text) or len(dict(pairs)) < len(pairs):
        raise Refusal(f"I cannot read {quote(typed)}. Write it like {example}, naming each once.")
    return dict(pairs)


def steer(view: View, ship: Ship, edit: Edit) -> Iterator[str]:
    """Changes place, facing and motion, and says what it set."""
    rules, geometry, units = view.rules, view.geometry, Units(view.rules, view.rules)
    if edit.speed is not None and edit.velocity:
        raise Refusal("Give a speed or a velocity, not both.")
    if edit.at:
        ship.at, ship.track = units.place(read_place(edit.at)), []
        yield f"place {geometry.place(ship.at)}"
    if edit.facing:
        typed = plain(edit.facing).strip().removesuffix("°")
        ship.facing = units.facing(int(typed) if re.fullmatch("[0-9]{1,3}", typed) else typed)
        yield f"facing {geometry.heading(ship.facing)}"
    if edit.velocity:
        parts = read_counts(edit.velocity, "N 5, NE 2")
        if sum(parts.values()) > FASTEST:
            raise Refusal(f"Nothing flies faster than {FASTEST:,}.")
        rules.movement.set_drift(ship, units.velocity(parts))
    elif edit.speed is not None:
        set_speed(rules, ship, edit.speed)
    if edit.velocity or edit.speed is not None:
        yield rules.movement.motion_words(ship)
    if edit.at or edit.velocity or edit.speed is not None:
        ship.orbit = ship.docked_at = None


def refit(view: View, ship: Ship, edit: Edit) -> Iterator[str]:
    """Changes damage and ammunition, and says what it set."""
    for figure, name in (("hull", "hull"), ("adf", "ADF"), ("mr", "MR")):
        if (value := getattr(edit, figure)) is not None:
            yield f"{name} from {getattr(ship, figure)} to {value}"
    for system in _systems(view, ship, edit.repair):
        ship.faults = [fault for fault in ship.faults if fault != system]
        for mount in ship.systems(system):
            mount.out = False
        ship.ruined = [job for job in ship.ruined if fold(job) != fold(system)]
        yield f"{view.tables.name(system)} repaired"
    rounds = read_counts(edit.ammo, "T 2, ICM 4") if edit.ammo else {}
    out = _systems(view, ship, edit.disable)
    apply_wear(ship, Wear(edit.hull, edit.adf, edit.mr, rounds, tuple(out)))
    yield from (f"{code} loaded with {number}" for code, number in rounds.items())
    yield from (f"{view.tables.name(system)} damage" for system in out)


def _systems(view: View, ship: Ship, typed: str | None) -> list[str]:
    codes = [*dict.fromkeys(mount.code for mount in ship.weapons), *ship.defences, *FAULTS]
    known = {code: code for code in codes} | {view.tables.name(code): code for code in codes}
    items = (item for item in re.split("[,;]", plain(typed or "")) if item.strip())
    return [pick(item, known, f"system on {ship.tag} called") for item in items]
