"""The computer's strategy. It sees only its side's view, and writes the orders that a person would."""

from collections.abc import Iterator
from contextlib import suppress

from engine.campaign import dockyard, voyages
from engine.campaign.crews import astrogator
from engine.campaign.forces import armed, class_names, model_named, stranded, strength
from engine.campaign.format import MOST_FLEETS, MOST_SHIPS
from engine.campaign.state import Fleet, Model, Order, Vessel, View
from engine.refusal import Refusal
from engine.travel.stars import light_years, ways_from

NOVICE = "cadet"
RESERVE = 200_000  # kept back for fuel and repairs
ODDS = 1.2  # the strength that it wants for each point of the enemy's
SAFE_ENOUGH = 90
RAIDERS = 2
GUARD = 130  # the strength of a fortress and its fighters


def organise(view: View, level: str) -> Iterator[str]:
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


def detach(view: View, level: str) -> Iterator[str]:
    """While systems lie open, the weakest ship of a large fleet goes to take them."""
    mobile = [fleet for fleet in view.own.fleets if not stranded(fleet.ships)]
    unclaimed = len(view.world.stars.systems) - len(view.world.holders)
    if level == NOVICE or unclaimed < 2 or len(mobile) > RAIDERS or len(view.own.fleets) >= MOST_FLEETS:
        return
    for fleet in mobile:
        able = [vessel for vessel in fleet.ships if vessel.model.starship and not vessel.model.design.bays]
        able = [vessel for vessel in able if armed([vessel])]
        if fleet.system and not fleet.orders and len(able) >= 4:
            yield f"{fleet.name}: split {min(able, key=lambda vessel: strength([vessel])).name}"
            return


def move(view: View, level: str) -> Iterator[str]:
    claimed = {fleet.voyage.to for fleet in view.own.fleets if fleet.voyage}
    for fleet in sorted(view.own.fleets, key=lambda fleet: -strength(fleet.ships)):
        if fleet.voyage:
            continue
        if fleet.deep:
            if not stranded(fleet.ships):
                deep, systems = fleet.deep, view.world.stars.systems
                yield f"{fleet.name}: jump {min(systems, key=lambda name: light_years(deep, systems[name].at))}"
        elif order := _upkeep(view, fleet) or _advance(view, fleet, level, claimed):
            yield f"{fleet.name}: {order}"
        elif fleet.orders:
            yield f"{fleet.name}: hold"


def build(view: View, level: str) -> Iterator[str]:
    """The strongest starship that it can pay for, and have in time."""
    world, offers = view.world, []
    if sum(1 for _ in view.own.vessels()) + len(view.own.builds) >= MOST_SHIPS:
        return
    for name in class_names(world, {}, world.settings.stock_builds):
        model = model_named(world, name, {})
        in_time = world.round + dockyard.build_rounds(world, model) < world.settings.rounds
        for yard in world.yards(view.own.name) if model.starship and model.design.adf >= 2 and in_time else ():
            with suppress(Refusal):
                if dockyard.build_price(view, model, yard) <= view.own.credits - RESERVE:
                    offers.append((_worth(model), name, yard))
    if offers and max(offers)[0]:
        yield "build {1} at {2}".format(*max(offers))


STEPS = (organise, detach, move, build)


def _worth(model: Model) -> int:
    return strength([Vessel("", model)])


def _upkeep(view: View, fleet: Fleet) -> str | None:
    """It refits where it is if it can, and makes for a yard if it is badly hurt."""
    world, own = view.world, view.own
    fresh = sum(_worth(vessel.model) for vessel in fleet.ships)
    broken = any(map(dockyard.broken_systems, fleet.ships))
    work = []
    if yard := dockyard.yard_at(view, fleet.at):
        bill = sum(dockyard.yard_days(vessel, yard) for vessel in fleet.ships) * world.catalogue.travel.yard_day_price
        work += ["repair"] * (0 < bill <= own.credits)
    elif broken and (stranded(fleet.ships) or not _threat(view, fleet.at)):
        work.append("repair")
    supplies = sum(dockyard.supply_price(world, vessel) for vessel in fleet.ships)
    if world.holders.get(fleet.at) == own.name and 0 < supplies <= own.credits:
        work += ["resupply"] * (bool(work) or strength(fleet.ships) < 0.9 * fresh)
    if work:
        return ", ".join(work)
    if strength(fleet.ships) < 0.7 * fresh and not stranded(fleet.ships) and not yard:
        return _retreat(view, fleet, world.yards(own.name))
    return None


def _retreat(view: View, fleet: Fleet, havens: list[str]) -> str | None:
    ways = ways_from(view.routes(), fleet.at)
    return next((f"jump {name}" for name, way in ways.items() if way and name in havens), None)


def _threat(view: View, system: str) -> int:
    return sum(seen.strength for seen in view.own.sightings if seen.system == system)


def _advance(view: View, fleet: Fleet, level: str, claimed: set[str]) -> str | None:
    """Makes for the system that is worth most for the jumps that it takes, past no enemy that it cannot beat."""
    if stranded(fleet.ships) or not armed(fleet.ships):
        return None
    world, force = view.world, strength(fleet.ships)
    wary = level != NOVICE
    if _threat(view, fleet.at):
        return _retreat(view, fleet, world.held(view.own.name)) if force < _threat(view, fleet.at) and wary else None
    if wary and (post := _post_to_defend(view, fleet)):
        return None if post == fleet.at else _quickest(view, fleet, post)
    prizes = {}
    for name, way in ways_from(view.routes(), fleet.at).items():
        wanted = way and world.holders.get(name) != view.own.name and name not in claimed
        if wanted and (not wary or all(force >= ODDS * _expected(view, stop) for stop in way)):
            prizes[name] = (_value(view, name) / len(way) ** 1.5, way[0])
    if not prizes:
        return _rally(view, fleet)
    target = max(prizes, key=prizes.__getitem__)
    claimed.add(target)
    return _quickest(view, fleet, prizes[target][1]) if wary else f"jump {prizes[target][1]}"


def _post_to_defend(view: View, fleet: Fleet) -> str | None:
    """A prize of its own, here or one jump away, whose guard is outmatched by an enemy just seen next to it."""
    world, routes = view.world, view.routes()
    for post in (fleet.at, *routes[fleet.at]):
        if world.holders.get(post) == view.own.name and any(post in goal.hold for goal in world.victory):
            near = [seen for seen in view.own.sightings if post in routes[seen.system]]
            danger = sum(seen.strength for seen in near if seen.round == world.round - 1)
            if danger > strength(vessel for vessel in view.own.present(post) if vessel not in fleet.ships):
                return post
    return None


def _expected(view: View, system: str) -> int:
    """What the enemy must hold, and its best yards, are taken to have a guard until it has been seen."""
    world = view.world
    hostile = world.holders.get(system) not in (None, view.own.name)
    guarded = _is_aim(view, system) or world.stars.systems[system].yard == "I"
    return _threat(view, system) or GUARD * (hostile and guarded)


def _is_aim(view: View, system: str) -> bool:
    return any(system in goal.hold and goal.side in (None, view.own.name) for goal in view.world.victory)


def _value(view: View, system: str) -> float:
    world, place = view.world, view.world.stars.systems[system]
    aim = any(system in goal.hold for goal in world.victory)
    return (
        (place.income + 50_000) * (2 if system in world.holders else 1) * (4 if aim else 1) * (1.5 if place.yard else 1)
    )


def _rally(view: View, fleet: Fleet) -> str | None:
    """With nothing that it can take, it joins the strongest fleet."""
    mobile = [other for other in view.own.fleets if not stranded(other.ships) and not other.lost and not other.deep]
    main = max(mobile, key=lambda other: strength(other.ships))
    way = ways_from(view.routes(), fleet.at).get(main.voyage.to if main.voyage else main.at)
    return f"jump {way[0]}" if way and not _threat(view, way[0]) else None


def _quickest(view: View, fleet: Fleet, to: str) -> str:
    with suppress(Refusal):
        _, jump = voyages.next_jump(view, fleet.at, Order("risk", to, voyages.safest_hurry(view, fleet.at, to)))
        if (jump.check(astrogator(view.own, fleet, {}), view.world.catalogue.travel).chance or 0) >= SAFE_ENOUGH:
            return f"risk {to}"
    return f"jump {to}"
