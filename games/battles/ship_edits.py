"""Reads a GM's edit of one ship as it was typed, has the referee make it, and says what it set."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine import referee
from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, pick, plain
from engine.model.battle import Battle
from engine.model.condition import ShipChange, ShipCondition, condition_of
from engine.model.ships import Ship
from engine.model.tables import FAULTS
from engine.model.view import View
from engine.reports.phrases import FAULT_WORDS
from engine.reports.status import course
from engine.scenarios.units import Units
from engine.space.geometry import FARTHEST, FASTEST, Point

_NUMBER = r"(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)"
PLACE = re.compile(rf"\(? *{_NUMBER} *[, ] *{_NUMBER} *\)?")


@dataclass(frozen=True)
class ShipEdit:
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
    match = PLACE.fullmatch(plain(typed).strip())
    if not match or max(abs(float(match[1])), abs(float(match[2]))) > FARTHEST:
        raise Refusal(f"I cannot read the place {quote(typed)}. Write it like 12,7, within {FARTHEST:,} of 0,0.")
    return float(match[1]), float(match[2])


def read_counts(typed: str, example: str) -> dict[str, int]:
    """Pairs such as `N 5, NE 2` or `T2 ICM=4`."""
    pair = re.compile(r"([A-Za-z]+(?: [A-Za-z]+)*) *[=:]? *([0-9]{1,4})(?![0-9])[ ,;+]*")
    text = plain(typed).strip()
    pairs = [(name.upper(), int(number)) for name, number in pair.findall(text)]
    if not pairs or pair.sub("", text) or len(dict(pairs)) < len(pairs):
        raise Refusal(f"I cannot read {quote(typed)}. Write it like {example}, naming each once.")
    return dict(pairs)


def change(view: View, battle: Battle, ship: Ship, edit: ShipEdit) -> list[str]:
    """Makes an edit, and says what it set and what that was before, so that a slip can be put right."""
    lost, was = ship.fate != "present", course(view, ship)
    repaired, condition = _read_repairs(view, ship, edit), _read_condition(view, ship, edit)
    wanted = _read_steering(view, edit)._replace(repaired=repaired, condition=condition)
    if not lost and wanted == ShipChange():
        raise Refusal("Give something to change, such as hull, at or ammo.")
    refitted = list(_refit_words(view, condition_of(ship), wanted))
    referee.edit_ship(battle, ship.tag, wanted)
    steered = list(_steering_words(view, ship, wanted))
    changes = ["back in play"] if lost else []
    changes += steered + refitted
    return [*changes, f"it was {was}"] if steered else changes


def launch(view: View, battle: Battle, ship: Ship, edit: ShipEdit) -> list[str]:
    """Gives a ship that has just been added its facing and motion, and says what was set. It has its place already."""
    wanted = _read_steering(view, edit)
    referee.edit_ship(battle, ship.tag, wanted._replace(at=None))
    return list(_steering_words(view, ship, wanted))


def _read_steering(view: View, edit: ShipEdit) -> ShipChange:
    if edit.speed is not None and edit.velocity:
        raise Refusal("Give a speed or a velocity, not both.")
    units = Units(view.rules, view.rules)
    return ShipChange(
        at=units.place(read_place(edit.at)) if edit.at else None,
        facing=_read_facing(units, edit.facing) if edit.facing else None,
        speed=edit.speed,
        velocity=_read_velocity(units, edit.velocity) if edit.velocity else None,
    )


def _read_facing(units: Units, typed: str) -> int:
    typed = plain(typed).strip().removesuffix("°")
    return units.facing(int(typed) if re.fullmatch("[0-9]{1,3}", typed) else typed)


def _read_velocity(units: Units, typed: str) -> Point:
    parts = read_counts(typed, "N 5, NE 2")
    if sum(parts.values()) > FASTEST:
        raise Refusal(f"Nothing flies faster than {FASTEST:,}.")
    return units.velocity(parts)


def _read_repairs(view: View, ship: Ship, edit: ShipEdit) -> tuple[str, ...]:
    if fold(edit.repair or "") not in ("all", "everything"):
        return tuple(_systems(view, ship, edit.repair))
    if out := condition_of(ship).out:
        return tuple(dict.fromkeys(out))
    raise Refusal(f"{ship.tag} has no system out. Its hull, ADF, MR and ammunition have options of their own.")


def _read_condition(view: View, ship: Ship, edit: ShipEdit) -> ShipCondition:
    typed = read_counts(edit.ammo, "T 2, ICM 4") if edit.ammo else {}
    magazines = _by_name(view, condition_of(ship).rounds)
    rounds = {pick(name, magazines, f"magazine on {ship.tag} called"): number for name, number in typed.items()}
    if len(rounds) < len(typed):
        raise Refusal("Name each magazine once.")
    return ShipCondition(edit.hull, edit.adf, edit.mr, rounds, tuple(_systems(view, ship, edit.disable)))


def _steering_words(view: View, ship: Ship, made: ShipChange) -> Iterator[str]:
    if made.at is not None:
        yield f"place {view.geometry.place(ship.at)}"
    if made.facing is not None:
        yield f"facing {view.geometry.heading(ship.facing)}"
    if made.sets_motion:
        yield view.rules.movement.motion_words(ship)


def _refit_words(view: View, before: ShipCondition, wanted: ShipChange) -> Iterator[str]:
    after, name_of = wanted.condition, view.tables.name
    for figure, name in (("hull", "hull"), ("adf", "ADF"), ("mr", "MR")):
        if (value := getattr(after, figure)) is not None:
            yield f"{name} from {getattr(before, figure)} to {value}"
    yield from (f"{name_of(system)} repaired" for system in wanted.repaired)
    yield from (f"{name_of(code)} from {before.rounds[code]} to {number}" for code, number in after.rounds.items())
    yield from (FAULT_WORDS.get(system, f"{name_of(system)} out") for system in after.out)


def _by_name(view: View, codes: Collection[str]) -> dict[str, str]:
    return {code: code for code in codes} | {view.tables.name(code): code for code in codes}


def _systems(view: View, ship: Ship, typed: str | None) -> list[str]:
    known = _by_name(view, [*(mount.code for mount in ship.weapons), *ship.defences, *FAULTS])
    items = (item for item in re.split("[,;]", plain(typed or "")) if item.strip())
    return [pick(item, known, f"system on {ship.tag} called") for item in items]
