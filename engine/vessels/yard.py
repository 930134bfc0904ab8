"""What a ship lacks, and the days and credits that it takes to put that right."""

from math import ceil

from msgspec.structs import replace

from engine.shipyard.catalogue import Catalogue, Yard
from engine.vessels.vessel import Vessel


def broken_systems(vessel: Vessel) -> list[str]:
    """The drive and the steering count once each, however much they have lost."""
    ship, design = vessel.ship(), vessel.model.design
    reduced = {"ADF": ship.adf < design.adf, "MR": ship.mr < design.mr}
    return [*(name for name, is_reduced in reduced.items() if is_reduced), *vessel.condition.out]


def hull_lost(vessel: Vessel) -> int:
    return vessel.model.design.hull - (vessel.condition.hull or vessel.model.design.hull)


def rounds_short(vessel: Vessel) -> dict[str, int]:
    ship, short = vessel.ship(), dict[str, int]()
    for system in (*ship.weapons, *ship.defences.values()):
        if missing := (system.full or 0) - (system.rounds or 0):
            short[system.code] = short.get(system.code, 0) + missing
    return short


def yard_days(vessel: Vessel, yard: Yard) -> int:
    """Repairs take a day for each system, and then the hull is mended at the yard's rate."""
    return len(broken_systems(vessel)) + ceil(hull_lost(vessel) / yard.repairs)


def mend(vessel: Vessel, days: int, hull_a_day: int) -> None:
    mended = broken_systems(vessel)[:days]
    condition, full = vessel.condition, vessel.model.design.hull
    hull = full - hull_lost(vessel) + (days - len(mended)) * hull_a_day
    vessel.condition = replace(
        condition,
        hull=hull if hull < full else None,
        adf=None if "ADF" in mended else condition.adf,
        mr=None if "MR" in mended else condition.mr,
        out=condition.out[sum(system not in ("ADF", "MR") for system in mended) :],
    )


def supply_price(catalogue: Catalogue, vessel: Vessel) -> int:
    rounds = {code: item.round.price for code, item in catalogue.items.items() if item.round}
    return sum(rounds[code] * missing for code, missing in rounds_short(vessel).items())


def rearm(vessel: Vessel) -> None:
    vessel.condition = replace(vessel.condition, rounds={})
