"""A party's ships and its log, in words."""

from collections import Counter

from engine.common.text import count
from engine.model.tables import standard_tables
from engine.party.fuel import tank
from engine.party.state import PartyShip
from engine.reports.phrases import FAULT_WORDS
from engine.shipyard.catalogue import Catalogue
from engine.vessels.vessel import Vessel
from engine.vessels.yard import rounds_short


def system_name(code: str) -> str:
    return code if code in ("ADF", "MR") else standard_tables().name(code)


def fuel_words(ship: PartyShip, catalogue: Catalogue) -> str:
    fuel = tank(ship, catalogue.travel)
    if not fuel.full:
        return ""
    jumps = f" ({count(fuel.left // fuel.jump, 'jump')})" if ship.model.starship else ""
    return f"fuel {fuel.left:,}/{fuel.full:,}{jumps}"


def _damage(vessel: Vessel) -> list[str]:
    ship, design = vessel.ship(), vessel.model.design
    figures = (("hull", ship.hull, design.hull), ("ADF", ship.adf, design.adf), ("MR", ship.mr, design.mr))
    parts = [f"{name} {left:g}/{full:g}" for name, left, full in figures if left < full]
    for code, mounts in Counter(vessel.condition.out).items():
        parts.append(FAULT_WORDS.get(code) or f"{system_name(code)}{f' ×{mounts}' if mounts > 1 else ''} out")
    return parts


def damage_words(vessel: Vessel) -> str:
    """Returns nothing for a ship that is sound."""
    return ", ".join(_damage(vessel))


def condition_parts(ship: PartyShip, catalogue: Catalogue) -> list[str]:
    """Of the magazines, it names only those that are short."""
    if ship.lost:
        return ["lost"]
    left = ship.condition.rounds
    ammunition = (f"{code} {left[code]}/{left[code] + short}" for code, short in rounds_short(ship).items())
    parts = [*(_damage(ship) or ["sound"]), *ammunition, fuel_words(ship, catalogue)]
    return list(filter(None, [*parts, ship.left_at and f"left at {ship.left_at}"]))


def condition_words(ship: PartyShip, catalogue: Catalogue) -> str:
    return ", ".join(condition_parts(ship, catalogue))
