"""A GM's changes to one ship, read as they were typed."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, pick, plain
from engine.model.battle import Battle
from engine.model.condition import ShipCondition, apply_condition, condition_of
from engine.model.ships import Ship
from engine.model.tables import FAULTS
from engine.model.view import View
from engine.reports.phrases import FAULT_WORDS
from engine.reports.status import course
from engine.rules.turn_start import set_speed
from engine.scenarios.units import Units
from engine.space.geometry import FARTHEST, FASTEST

RECOVERABLE = ("destroyed", "disengaged")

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
    if lost and ship.fate not in RECOVERABLE:
        raise Refusal(f"{ship.tag} is not in play. /gm spawn adds a ship.")
    if lost and (ship.side in battle.conceded or edit.hull is None):
        how = (
            "/gm rewind undoes its side's surrender"
            if ship.side in battle.conceded
            else "To bring it back, give its hull"
        )
        raise Refusal(f"{ship.tag} is out of play. {how}.")
    steered = list(steer(view, ship, edit))
    changes = ["back in play"] if lost else []
    changes += [*steered, *_refit(view, ship, edit)]
    if not changes:
        raise Refusal("Give something to change, such as hull, at or ammo.")
    if lost:
        ship.fate, ship.killed_by, ship.docked_at = "present", None, None
    for planet in view.planets:
        if (lost or edit.at) and view.geometry.distance(ship.at, planet.at) <= view.geometry.close:
            raise Refusal(f"That would put {ship.tag} inside {planet.name}. Give a place further out.")
    for aboard in battle.ships.values():
        if aboard.docked_at == ship.tag:
            aboard.at = ship.at
    return [*changes, f"it was {was}"] if steered else changes


def steer(view: View, ship: Ship, edit: ShipEdit) -> Iterator[str]:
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


def _refit(view: View, ship: Ship, edit: ShipEdit) -> Iterator[str]:
    """Changes damage and ammunition, and says what it set."""
    for figure, name in (("hull", "hull"), ("adf", "ADF"), ("mr", "MR")):
        if (value := getattr(edit, figure)) is not None:
            yield f"{name} from {getattr(ship, figure)} to {value}"
    before = condition_of(ship)
    everything = fold(edit.repair or "") in ("all", "everything")
    if everything and not before.out:
        raise Refusal(f"{ship.tag} has no system out. Its hull, ADF, MR and ammunition have options of their own.")
    for system in dict.fromkeys(before.out) if everything else _systems(view, ship, edit.repair):
        ship.faults = [fault for fault in ship.faults if fault != system]
        for mount in ship.systems(system):
            mount.out = False
        ship.ruined = [job for job in ship.ruined if fold(job) != fold(system)]
        yield f"{view.tables.name(system)} repaired"
    typed = read_counts(edit.ammo, "T 2, ICM 4") if edit.ammo else {}
    magazines = _by_name(view, before.rounds)
    rounds = {pick(name, magazines, f"magazine on {ship.tag} called"): number for name, number in typed.items()}
    if len(rounds) < len(typed):
        raise Refusal("Name each magazine once.")
    out = _systems(view, ship, edit.disable)
    apply_condition(ship, ShipCondition(edit.hull, edit.adf, edit.mr, rounds, tuple(out)))
    yield from (f"{view.tables.name(code)} from {before.rounds[code]} to {number}" for code, number in rounds.items())
    yield from (FAULT_WORDS.get(system, f"{view.tables.name(system)} out") for system in out)


def _by_name(view: View, codes: Collection[str]) -> dict[str, str]:
    return {code: code for code in codes} | {view.tables.name(code): code for code in codes}


def _systems(view: View, ship: Ship, typed: str | None) -> list[str]:
    known = _by_name(view, [*(mount.code for mount in ship.weapons), *ship.defences, *FAULTS])
    items = (item for item in re.split("[,;]", plain(typed or "")) if item.strip())
    return [pick(item, known, f"system on {ship.tag} called") for item in items]
