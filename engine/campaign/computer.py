"""The computer's strategy. It sees only its side's view, and writes the orders that a person would."""

from collections.abc import Container, Iterator
from contextlib import suppress

from engine.campaign import dockyard, voyages
from engine.campaign.crews import astrogator
from engine.campaign.forces import armed, class_names, model_named, strength
from engine.campaign.format import MOST_FLEETS, MOST_SHIPS
from engine.campaign.state import CampaignView, Fleet, FleetOrder, FleetSighting
from engine.common.refusal import Refusal
from engine.travel.jumps import chance_of
from engine.travel.stars import light_years, ways_from
from engine.vessels.vessel import Model, Vessel, stranded
from engine.vessels.yard import broken_systems, supply_price, yard_days

NOVICE = "cadet"
RESERVE = 200_000  # kept back for fuel and repairs
ODDS = 1.2  # the strength that it wants for each point of the enemy's
SAFE_ENOUGH = 0.9  # for a risk jump
FAIR = 0.4  # for a new route, which serves again once it is charted
PATIENCE = 6  # rounds that it will wait for a probe
RAIDERS = 3
RAIDER = 45  # the greatest strength that counts as one
GUARD = 110  # about the strength of a fortress


def organise(view: CampaignView, level: str) -> Iterator[str]:
    """Gathers idle ships into one fleet at each system, leaves cripples behind, and sends out raiders."""
    leaders: dict[str, Fleet] = {}
    for fleet in view.own.fleets:
        if not fleet.system or fleet.orders:
            continue
        left = stranded(fleet.ships)
        lame = [vessel for vessel in left if vessel.model.starship]
        if left and not lame and len(left) < len(fleet.ships) and len(view.own.fleets) < MOST_FLEETS // 2:
            yield f"{fleet.name}: split {', '.join(vessel.name for vessel in left)}"
        elif not left and (leader := leaders.setdefault(fleet.system, fleet)) is not fleet:
            yield f"{fleet.name}: join {leader.name}"


def detach(view: CampaignView, level: str) -> Iterator[str]:
    """While systems lie open, the weakest ship of a large fleet goes to take them."""
    mobile = [fleet for fleet in view.own.fleets if not stranded(fleet.ships)]
    unclaimed = len(view.world.stars.systems) - len(view.world.holders)
    if level == NOVICE or unclaimed < 2 or len(mobile) > RAIDERS or len(view.own.fleets) >= MOST_FLEETS:
        return
    for fleet in mobile:
        able = [vessel for vessel in fleet.ships if vessel.model.starship and not vessel.model.design.bays]
        able = [vessel for vessel in able if armed([vessel])]
        if (
            fleet.system
            and not fleet.orders
            and len(able) >= 3
            and strength([weakest := min(able, key=lambda vessel: strength([vessel]))]) <= RAIDER / 2
        ):
            yield f"{fleet.name}: split {weakest.name}"
            return


def move(view: CampaignView, level: str) -> Iterator[str]:
    claimed = {fleet.voyage.to for fleet in view.own.fleets if fleet.voyage}
    rally_point = None  # where the strongest fleet will be
    for fleet in sorted(view.own.fleets, key=lambda fleet: -strength(fleet.ships)):
        mobile = not (fleet.lost or stranded(fleet.ships))
        to = fleet.voyage.to if fleet.voyage else None
        if not to:
            work = None if fleet.deep else _upkeep(view, fleet)
            to = _destination(view, fleet, level, claimed, rally_point) if mobile and not work else None
            yield f"{fleet.name}: {work or (_quickest(view, fleet, to, level) if to else 'hold')}"
        if mobile and not rally_point:
            rally_point = to or fleet.at


def build(view: CampaignView, level: str) -> Iterator[str]:
    """Orders the strongest starship that it can pay for, and have in time."""
    world, offers = view.world, []
    if sum(1 for _ in view.own.vessels()) + len(view.own.builds) >= MOST_SHIPS:
        return
    for name in class_names(world, {}, world.settings.stock_builds):
        model = model_named(world, name, {})
        in_time = world.round + dockyard.build_rounds(world, model) < world.settings.rounds
        for yard in world.yards(view.own.name) if model.starship and model.design.adf >= 2 and in_time else ():
            with suppress(Refusal):
                if dockyard.build_price(view, model, yard) <= view.own.credits - RESERVE:
                    offers.append((_strength_when_new(model), name, yard))
    if offers and max(offers)[0]:
        _, name, yard = max(offers)
        yield f"build {name} at {yard}"


STEPS = (organise, detach, move, build)


def _strength_when_new(model: Model) -> int:
    return strength([Vessel("", model)])


def _upkeep(view: CampaignView, fleet: Fleet) -> str | None:
    """Returns the work that is worth a round where the fleet is."""
    world, own = view.world, view.own
    fresh = sum(_strength_when_new(vessel.model) for vessel in fleet.ships)
    broken = any(map(broken_systems, fleet.ships))
    work = []
    if yard := dockyard.yard_at(view, fleet.at):
        bill = sum(yard_days(vessel, yard) for vessel in fleet.ships) * world.catalogue.travel.yard_day_price
        if 0 < bill <= own.credits:
            work.append("repair")
    elif broken and (stranded(fleet.ships) or not _threat(view, fleet.at)):
        work.append("repair")
    supplies = sum(supply_price(world.catalogue, vessel) for vessel in fleet.ships)
    can_resupply = world.holders.get(fleet.at) == own.name and 0 < supplies <= own.credits
    if can_resupply and (work or strength(fleet.ships) < 0.9 * fresh):
        work.append("resupply")
    return ", ".join(work) or None


def _enemies_seen(view: CampaignView) -> list[FleetSighting]:
    return [seen for seen in view.own.sightings if view.world.relations.hostile(view.own.name, seen.side)]


def _threat(view: CampaignView, system: str) -> int:
    return sum(seen.strength for seen in _enemies_seen(view) if seen.system == system)


def _destination(
    view: CampaignView, fleet: Fleet, level: str, claimed: set[str], rally_point: str | None
) -> str | None:
    """Returns the next system for a fleet that is free to jump, or None to stay."""
    world, force = view.world, strength(fleet.ships)
    if deep := fleet.deep:
        return min(view.ways_back(fleet.at), key=lambda name: light_years(deep, world.stars.systems[name].at))
    ways = ways_from(view.routes(), fleet.at)

    def toward(places: Container[str | None]) -> str | None:
        return next((way[0] if way else None for name, way in ways.items() if name in places), None)

    wary, yards = level != NOVICE, world.yards(view.own.name)
    if threat := _threat(view, fleet.at):
        return toward(set(world.held(view.own.name)) - {fleet.at}) if wary and force < threat else None
    if not force or (
        force < 0.7 * sum(_strength_when_new(vessel.model) for vessel in fleet.ships) and fleet.at not in yards
    ):
        return toward(yards)
    # An admiral keeps the battle line together and against the enemy, and leaves open systems to raiders.
    line = wary and force > RAIDER
    if line and (assign_station := _post_to_defend(view, fleet)):
        return toward([assign_station])
    if line and rally_point in ways and len(ways[rally_point or ""]) <= 1:
        return toward([rally_point])
    prizes = {
        name: _value(view, name) * (0.1 if line and name not in world.holders else 1) / len(way) ** 1.5
        for name, way in ways.items()
        if way and world.can_take(view.own.name, name) and name not in claimed
        if not wary or all(force >= ODDS * _expected(view, stop) for stop in way)
    }
    gambles = {
        name: _value(view, name) * chance
        for name, chance in _new_routes(view, fleet, ways, idle=not prizes).items()
        if name not in claimed and (not wary or force >= ODDS * _expected(view, name))
    }
    if not (prizes or gambles):
        return toward([rally_point] if rally_point else yards)
    claimed.add(target := max(prizes | gambles, key=lambda name: max(prizes.get(name, 0), gambles.get(name, 0))))
    return target if gambles.get(target, 0) > prizes.get(target, 0) else toward([target])


def _new_routes(view: CampaignView, fleet: Fleet, reached: Container[str], *, idle: bool) -> dict[str, float]:
    """Returns the new routes to a prize that are worth a try from here, with their chances.

    A probed one needs a fair chance. An idle fleet takes any chance of a system that no route reaches."""
    world = view.world
    cut_off = [name for name in world.stars.systems if idle and name not in reached]
    chances = {
        name: _chance(view, fleet, FleetOrder("chart", name))
        for name in (*view.probed(fleet.at), *cut_off)
        if world.can_take(view.own.name, name)
    }
    return {name: chance for name, chance in chances.items() if chance >= FAIR or (chance and name in cut_off)}


def _chance(view: CampaignView, fleet: Fleet, order: FleetOrder) -> float:
    _, jump = voyages.next_jump(view, fleet.at, order)
    return chance_of([jump], astrogator(view, fleet, {}), view.world.catalogue.travel)


def _post_to_defend(view: CampaignView, fleet: Fleet) -> str | None:
    """Returns a prize of its own, here or one jump away, whose guard is outmatched by an enemy just seen next to it."""
    world, routes = view.world, view.routes()
    for assign_station in (fleet.at, *routes[fleet.at]):
        if world.holders.get(assign_station) == view.own.name and any(
            assign_station in goal.hold for goal in world.victory
        ):
            near = [seen for seen in _enemies_seen(view) if assign_station in routes[seen.system]]
            danger = sum(seen.strength for seen in near if seen.round == world.round - 1)
            if danger > strength(vessel for vessel in view.own.present(assign_station) if vessel not in fleet.ships):
                return assign_station
    return None


def _expected(view: CampaignView, system: str) -> int:
    """What the enemy must hold, and its best yards, are taken to have a guard until it has been seen."""
    world = view.world
    hostile = system in world.holders and world.can_take(view.own.name, system)
    guarded = _is_aim(view, system) or world.stars.systems[system].yard == "I"
    return _threat(view, system) or (GUARD if hostile and guarded else 0)


def _is_aim(view: CampaignView, system: str) -> bool:
    return any(system in goal.hold and view.world.is_aim_of(view.own.name, goal) for goal in view.world.victory)


def _value(view: CampaignView, system: str) -> float:
    world, place = view.world, view.world.stars.systems[system]
    aim = any(system in goal.hold for goal in world.victory)
    return (
        (place.income + 50_000) * (2 if system in world.holders else 1) * (4 if aim else 1) * (1.5 if place.yard else 1)
    )


def _quickest(view: CampaignView, fleet: Fleet, to: str, level: str) -> str:
    if not fleet.deep and to not in view.routes()[fleet.at]:
        return _exploration(view, fleet.at, to)
    if level == NOVICE or fleet.deep:
        return f"jump {to}"
    with suppress(Refusal):
        if _chance(view, fleet, FleetOrder("risk", to, voyages.safest_risk_hours(view, fleet.at, to))) >= SAFE_ENOUGH:
            return f"risk {to}"
    return f"jump {to}"


def _exploration(view: CampaignView, origin: str, to: str) -> str:
    """It sends a probe first, and waits for it, if the answer will come soon. It makes no try that can kill (B12)."""
    world = view.world
    deadly = to not in view.probed(origin) and world.catalogue.travel.first_try_loss
    at_once = "hold" if deadly else f"chart {to}"
    if due := next((probe.due for probe in view.own.probes if (probe.origin, probe.to) == (origin, to)), None):
        return "hold" if 0 <= due - world.round < PATIENCE else at_once
    soon = voyages.probe_rounds(world, world.stars.light_years(origin, to)) <= PATIENCE
    return f"probe {to}" if soon and view.own.credits >= world.catalogue.travel.probe_price else at_once
