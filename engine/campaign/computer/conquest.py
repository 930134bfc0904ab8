"""The computer's strategy for a war over systems.

It sees only its side's view, and writes the orders that a person would."""

from collections.abc import Container, Iterator
from contextlib import suppress
from math import inf

from engine.campaign.fleets import dockyard, voyages
from engine.campaign.fleets.forces import armed, astrogator, is_convoy, is_freighter, strength
from engine.campaign.model.format import MOST_FLEETS, MOST_SHIPS
from engine.campaign.model.state import CampaignView, Fleet, FleetOrder, FleetSighting
from engine.common.refusal import Refusal
from engine.computer.levels import NOVICE
from engine.rulesets.registry import rules_for
from engine.scenarios.points import ship_price
from engine.travel.jumps import chance_of
from engine.travel.stars import light_years, ways_from
from engine.vessels.vessel import Model, Vessel, stranded
from engine.vessels.yard import broken_systems, supply_price, yard_days

RESERVE = 200_000  # kept back for fuel and repairs
ODDS = 1.1  # the strength that it wants for each point of the enemy's
SAFE_ENOUGH = 0.9  # for a risk jump
FAIR = 0.4  # for a new route, which serves again once it is charted
PATIENCE = 6  # rounds that it will wait for a probe
MEMORY, NEAR = 2, 2  # the rounds and the jumps within which a sighting is a threat
RAIDERS = 3
RAIDER = 45  # the greatest strength that counts as one
VARIETY = 0.05  # what a class loses in value for each one that the side has
DELAY = 0.97  # what a ship keeps of its value for each round that it takes to build
PAYBACK = 2  # the times that a freighter must earn its price before the war ends
GUARD = 250  # about the strength of a fortress and the ships that guard it


def organise(view: CampaignView, level: str) -> Iterator[str]:
    """Gathers idle ships into one fleet at each system, leaves cripples behind, and sends out raiders."""
    leaders: dict[str, Fleet] = {}
    for fleet in view.own.fleets:
        if not fleet.system or fleet.orders or is_convoy(fleet):
            continue
        left = stranded(fleet.ships)
        lame = [vessel for vessel in left if vessel.model.starship]
        # Slow ships, such as minelayers, stay with a station.
        free = [vessel for vessel in fleet.ships if vessel not in left and vessel.model.design.adf >= 2]
        if left and not lame and free and len(view.own.fleets) < MOST_FLEETS // 2:
            yield f"{fleet.name}: split {', '.join(vessel.name for vessel in free)}"
        elif not left and (leader := leaders.setdefault(fleet.system, fleet)) is not fleet:
            yield f"{fleet.name}: join {leader.name}"


def detach(view: CampaignView, level: str) -> Iterator[str]:
    """While systems lie open, the weakest ship of a large fleet goes to take them."""
    mobile = [fleet for fleet in view.own.fleets if not (stranded(fleet.ships) or is_convoy(fleet))]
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


def stand(view: CampaignView, level: str) -> Iterator[str]:
    """A raider withdraws from a battle, unless it can see that it would win. So does a fleet that is worn out."""
    for fleet in view.own.fleets if level != NOVICE else ():
        if not stranded(fleet.ships):
            force, threat = strength(fleet.ships), _threat(view, fleet.system or "")
            is_bold = force >= ODDS * threat if threat else force > RAIDER
            stance = "attack" if is_bold and not is_convoy(fleet) else "withdraw"
            if stance != fleet.stance:
                yield f"{fleet.name}: {stance}"


def build(view: CampaignView, level: str) -> Iterator[str]:
    """Orders a freighter while one would pay for itself, or else the best warship for its price.

    A class counts for less the more of it the side has. For a better ship, an admiral will save for a round."""
    world, own = view.world, view.own
    models = [vessel.model for vessel in (*own.vessels(), *(each.vessel for each in own.builds))]
    if len(models) >= MOST_SHIPS:
        return
    purse, rules, choices = own.credits - RESERVE, rules_for(world.settings.rules), []
    in_reach = purse + (0 if level == NOVICE else world.income(own.name))
    for model, yard, price in dockyard.offers(view):
        service = world.settings.rounds - world.round - dockyard.build_rounds(world, model)
        if not model.starship or service <= 0 or price > in_reach:
            continue
        if is_freighter(model) and not model.design.weapons:
            if _freight(view, sum(map(is_freighter, models))) * service > PAYBACK * price:
                choices.append((inf, -price, model.name, yard))
        elif model.design.weapons and model.design.adf >= 2 and not (is_freighter(model) or model.design.bays):
            value = ship_price(Vessel("", model).ship(), rules) / max(price, 1) / (1 + VARIETY * models.count(model))
            choices.append((value * DELAY ** dockyard.build_rounds(world, model), -price, model.name, yard))
    if choices and -max(choices)[1] <= purse:
        _, _, name, yard = max(choices)
        yield f"build {name} at {yard}"


# Each step sees what the last has done, so a side builds up to three ships at a time.
STEPS = (organise, detach, move, stand, build, build, build)


def _freight(view: CampaignView, freighters: int) -> int:
    """Returns what one more freighter would earn in a round."""
    world = view.world
    incomes = sorted((world.stars.systems[name].income for name in world.held(view.own.name)), reverse=True)
    return incomes[freighters] * world.settings.trade // 100 if freighters < len(incomes) else 0


def _market(view: CampaignView, fleet: Fleet) -> str | None:
    """Returns the best system in reach that no other freighter serves, if it is better than this one."""
    world = view.world
    others = (other for other in view.own.fleets if other is not fleet and is_convoy(other))
    served = {other.origin for other in others if other.origin != fleet.at or other.name < fleet.name}
    ways = ways_from(view.routes(), fleet.at)
    markets = [name for name in world.held(view.own.name) if name in ways and name not in served]
    best = max(markets, key=lambda name: world.stars.systems[name].income / (1 + len(ways[name])), default=fleet.at)
    return next(iter(ways[best]), None)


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
    wary, yards, threat = level != NOVICE, world.yards(view.own.name), _threat(view, fleet.at)
    ways = ways_from(view.routes(), fleet.at)
    if wary and not threat:
        ways = {name: way for name, way in ways.items() if all(force >= ODDS * _expected(view, stop) for stop in way)}

    def toward(places: Container[str | None]) -> str | None:
        return next((way[0] if way else None for name, way in ways.items() if name in places), None)

    if threat:
        return toward(set(world.held(view.own.name)) - {fleet.at}) if wary and force < threat else None
    if is_convoy(fleet) and world.settings.trade:
        return _market(view, fleet)
    if not force or (
        force < 0.7 * sum(_strength_when_new(vessel.model) for vessel in fleet.ships) and fleet.at not in yards
    ):
        return toward(yards)
    # An admiral keeps the battle line together and against the enemy, and leaves open systems to raiders.
    line = wary and force > RAIDER
    if line and (post := _post_to_defend(view, fleet)):
        return toward([post])
    if line and rally_point in ways and len(ways[rally_point or ""]) <= 1:
        return toward([rally_point])
    posts = [name for name in ways if _is_post(view, name)]
    prizes = {
        name: _value(view, name) / len(way) ** 1.5
        for name, way in ways.items()
        if way and world.can_take(view.own.name, name) and name not in claimed
        if not (line and posts) or _is_for_the_line(view, name, posts)
    }
    gambles = {
        name: _value(view, name) * chance
        for name, chance in _new_routes(view, fleet, idle=not prizes).items()
        if name not in claimed and (not wary or force >= ODDS * _expected(view, name))
    }
    if not (prizes or gambles):
        return toward([_front(view, posts)] if line and posts else [rally_point] if rally_point else yards)
    claimed.add(target := max(prizes | gambles, key=lambda name: max(prizes.get(name, 0), gambles.get(name, 0))))
    return target if gambles.get(target, 0) > prizes.get(target, 0) else toward([target])


def _new_routes(view: CampaignView, fleet: Fleet, *, idle: bool) -> dict[str, float]:
    """Returns the new routes to a prize that are worth a try from here, with their chances.

    A probed one needs a fair chance. An idle fleet takes any chance of a system that no route reaches.

    A main fleet is too much to stake on a short cut."""
    world, reached = view.world, ways_from(view.routes(), fleet.at)
    fair = FAIR if strength(fleet.ships) < GUARD / 2 else SAFE_ENOUGH
    cut_off = [name for name in world.stars.systems if idle and name not in reached]
    chances = {
        name: _chance(view, fleet, FleetOrder("chart", name))
        for name in (*view.probed(fleet.at), *cut_off)
        if world.can_take(view.own.name, name)
    }
    return {name: chance for name, chance in chances.items() if chance >= fair or (chance and name in cut_off)}


def _chance(view: CampaignView, fleet: Fleet, order: FleetOrder) -> float:
    _, jump = voyages.next_jump(view, fleet.at, order)
    return chance_of([jump], astrogator(view, fleet, {}), view.world.catalogue.travel)


def _is_post(view: CampaignView, system: str) -> bool:
    """A post is a system of its own that an aim names."""
    world = view.world
    return world.holders.get(system) == view.own.name and any(system in goal.hold for goal in world.victory)


def _is_for_the_line(view: CampaignView, system: str, posts: list[str]) -> bool:
    """The battle line goes far only for an aim. Otherwise it clears the enemy from the doors of its posts."""
    world = view.world
    is_at_the_door = system in world.holders and any(system in view.routes()[post] for post in posts)
    return is_at_the_door or any(system in goal.hold for goal in world.victory)


def _front(view: CampaignView, posts: list[str]) -> str:
    """Returns the post that is nearest to an aim in enemy hands."""
    world, routes = view.world, view.routes()

    def jumps_to_an_aim(post: str) -> int:
        ways = ways_from(routes, post)
        aims = (name for name in ways if _is_aim(view, name) and world.can_take(view.own.name, name))
        return min((len(ways[name]) for name in aims), default=0)

    return min(posts, key=jumps_to_an_aim)


def _post_to_defend(view: CampaignView, fleet: Fleet) -> str | None:
    """Returns a prize of its own, here or one jump away, whose guard is outmatched by an enemy lately seen near it."""
    world, routes = view.world, view.routes()
    for post in (fleet.at, *routes[fleet.at]):
        if _is_post(view, post):
            ways = ways_from(routes, post)
            lately = (seen for seen in _enemies_seen(view) if world.round - seen.round <= MEMORY)
            danger = max((seen.strength for seen in lately if len(ways.get(seen.system, ways)) <= NEAR), default=0)
            guard = strength(vessel for vessel in view.own.present(post) if vessel not in fleet.ships)
            if guard < danger:
                return post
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
