"""Without money, ships rearm by a supply line and are mended by their crews and by the yards' daily points."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from engine.campaign.fleets.sight import enemy_systems
from engine.campaign.model.state import Campaign, CampaignView, Fleet, Obstacle
from engine.common.dice import Dice
from engine.model.tables import standard_tables
from engine.travel.stars import ways_from
from engine.vessels.vessel import Vessel
from engine.vessels.yard import broken_systems, hull_lost, mend, rearm, rounds_short

RELOADS = 2  # that a carrier or a station has for each fighter, out of supply
HULL = "hull"


def in_supply(view: CampaignView, system: str, enemies: set[str]) -> bool:
    """A supply line runs to a start circle or to the side's class of base, through no system that holds an enemy."""
    world, own = view.world, view.own
    base = world.special(own.name).supplied_by
    sources = {fleet.system for fleet in own.fleets if any(vessel.model.name == base for vessel in fleet.ships)}
    sources.update(world.start_circles(own.name))
    clear = {name: {to: n for to, n in ends.items() if to not in enemies} for name, ends in view.routes().items()}
    return system not in enemies and not sources.isdisjoint(ways_from(clear, system))


def yard_points(view: CampaignView, system: str, enemies: set[str]) -> int:
    """Returns the hull points a day that the side gets there. A yard outlives its station (W6)."""
    points = view.world.stars.systems[system].repairs * view.world.special(view.own.name).yard_rate
    return 0 if system in enemies else int(points)


def require_means(view: CampaignView, system: str, work: str) -> None:
    """Refuses `repair` or `resupply` where, as far as the side knows, it cannot be done."""
    enemies = enemy_systems(view)
    if work == "resupply" and not in_supply(view, system, enemies):
        raise Obstacle("out-of-supply", system=system)
    if work == "repair" and not yard_points(view, system, enemies):
        raise Obstacle("no-working-yard", system=system)


def rest(campaign: Campaign, side: str, stayed: list[Fleet]) -> None:
    """These fleets have spent the whole day in their systems, so they rearm and use any yard, with no order."""
    view, world = campaign.view(side), campaign.world
    hostile = [each for name, each in campaign.sides.items() if world.relations.hostile(side, name)]
    enemies = {fleet.system for each in hostile for fleet in each.fleets if fleet.system}
    for system in dict.fromkeys(fleet.at for fleet in stayed):
        ships = [vessel for fleet in stayed if fleet.at == system for vessel in fleet.ships]
        worn = [vessel for vessel in ships if vessel.condition.rounds or vessel.reloads]
        if worn and in_supply(view, system, enemies):
            for vessel in worn:
                rearm(vessel)
                vessel.reloads = 0
        if points := yard_points(view, system, enemies):
            _use_yard(ships, points)
    for vessel in view.own.vessels():
        if vessel.is_fighter and vessel.reloads < RELOADS and rounds_short(vessel):
            rearm(vessel)
            vessel.reloads += 1


def _use_yard(ships: list[Vessel], points: int) -> None:
    """A ship has one system restored, or else shares the hull points. The least damaged is served first."""
    for vessel in sorted(ships, key=hull_lost):
        if broken_systems(vessel):
            mend(vessel, 1, 0)
        elif share := min(points, hull_lost(vessel)):
            mend(vessel, 1, share)
            points -= share
        vessel.beyond_crew = tuple((Counter(vessel.beyond_crew) & Counter(_jobs(vessel))).elements())


def _jobs(vessel: Vessel) -> list[str]:
    return [*broken_systems(vessel), *([HULL] if hull_lost(vessel) else [])]


def make_field_repairs(view: CampaignView, ships: Iterable[Vessel], dice: Dice) -> None:
    """After a battle a crew rolls its DCR for each job, until that is done or needs a yard."""
    for vessel in ships:
        key = f"{view.world.round}/{view.own.name}/{vessel.name}/repair"
        # The systems come first, so that a mended damage control can work on the hull.
        for place, job in enumerate((Counter(_jobs(vessel)) - Counter(vessel.beyond_crew)).elements()):
            done = _patch_hull(vessel, dice, key) if job == HULL else _restore(vessel, job, dice, f"{key}/{place}")
            if not done:
                vessel.beyond_crew += (job,)


def _chance(vessel: Vessel) -> int:
    return min(vessel.ship().dcr, standard_tables().combat.repair_fails - 1)


def _patch_hull(vessel: Vessel, dice: Dice, key: str) -> bool:
    """One failed roll ends it."""
    throw, tries = standard_tables().combat.hull_repair, count()
    while hull_lost(vessel):
        roll = f"{key}/hull/{next(tries)}"
        if dice.roll(roll, 100) > _chance(vessel):
            return False
        mended = sum(dice.roll(f"{roll}/{die}", throw.sides) for die in range(throw.dice)) + throw.plus
        left = hull_lost(vessel) - max(1, mended)
        vessel.condition = replace(vessel.condition, hull=vessel.model.design.hull - left if left > 0 else None)
    return True


def _restore(vessel: Vessel, system: str, dice: Dice, key: str) -> bool:
    """The crew tries until it succeeds or ruins the system, so one roll among the faces that do either settles it."""
    chance = _chance(vessel)
    ruins = 101 - standard_tables().combat.repair_ruins
    if dice.roll(key, chance + ruins) > chance:
        return False
    if system in ("ADF", "MR"):
        vessel.condition = replace(vessel.condition, **{system.lower(): None})
    else:
        out = list(vessel.condition.out)
        out.remove(system)
        vessel.condition = replace(vessel.condition, out=tuple(out))
    return True
