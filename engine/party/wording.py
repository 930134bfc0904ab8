"""A party's ships and its log, in words."""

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


def damage_words(vessel: Vessel) -> str:
    """Returns nothing for a ship that is sound."""
    ship, design = vessel.ship(), vessel.model.design
    figures = (("hull", ship.hull, design.hull), ("ADF", ship.adf, design.adf), ("MR", ship.mr, design.mr))
    parts = [f"{name} {left:g}/{full:g}" for name, left, full in figures if left < full]
    parts += [FAULT_WORDS.get(code) or f"{system_name(code)} out" for code in vessel.condition.out]
    return ", ".join(parts)


def ammunition_words(vessel: Vessel) -> str:
    """Names only the magazines that are short."""
    left = vessel.condition.rounds
    return ", ".join(f"{code} {left[code]}/{left[code] + short}" for code, short in rounds_short(vessel).items())


def fuel_words(ship: PartyShip, catalogue: Catalogue) -> str:
    fuel = tank(ship, catalogue.travel)
    if not fuel.full:
        return ""
    jumps = f" ({count(fuel.left // fuel.jump, 'jump')})" if ship.model.starship else ""
    return f"fuel {fuel.left:,}/{fuel.full:,}{jumps}"


def condition_words(ship: PartyShip, catalogue: Catalogue) -> str:
    if ship.lost:
        return "lost"
    parts = [damage_words(ship) or "sound", ammunition_words(ship), fuel_words(ship, catalogue)]
    return ", ".join(filter(None, [*parts, ship.left_at and f"left at {ship.left_at}"]))
