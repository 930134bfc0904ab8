"""The computer's strategy for a war of destruction on a map in days: as the raider, and as the defender.

It sees only its side's view, and writes the orders that a person would. `lot` is a secret number that varies its
opening from one war to the next."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.campaign.fleets import boxes, deployment, militias, reserves, retreats, supply
from engine.campaign.fleets.forces import model_named, points, unused_name
from engine.campaign.fleets.sight import enemies_known, enemy_systems
from engine.campaign.fleets.threats import Threat, Trip, days_from, points_of, threats, trips
from engine.campaign.model.format import MOST_FLEETS
from engine.campaign.model.special_rules import Tally
from engine.campaign.model.state import CampaignView, Fleet, Voyage, World
from engine.computer.levels import NOVICE
from engine.vessels.vessel import stranded
from engine.vessels.yard import rounds_short

RAID_ODDS = 1.3  # the points that a raider wants for each of the enemy's
STAND_ODDS = (0, 0, 0.7, 0.85)  # that will do to defend a keep, by how many are left
FIGHT_ODDS = 1.15  # that a defender wants for any other battle
AMPLE_ODDS = 1.6
MIGHT_COME = 0.6  # the share that counts of a fleet that could reach a target in time
PATIENCE = 0.75  # the share of the war for which a raider will wait to unite its fleets
OPENINGS = 3  # the best few, among which the lot chooses


def suits(world: World) -> bool:
    return world.in_days and not world.settings.fog and any(aim.destroy for aim in world.victory)


def steps(lot: int) -> list[Callable[[CampaignView, str], Iterator[str]]]:
    """Each step is given a fresh view, with the orders of the one before carried out."""
    return [partial(_regroup, lot=lot), partial(_orders, lot=lot)]


def _orders(view: CampaignView, level: str, lot: int) -> Iterator[str]:
    if not view.world.round:
        return
    yield from _raid(view, level, lot) if _aims(view, view.own.name) else _defend(view, level)


def _regroup(view: CampaignView, level: str, lot: int) -> Iterator[str]:
    """Places its free ships, leaves cripples behind, and gathers the regular fleets that share a system."""
    if not view.world.round:
        yield from _deploy(view, lot)
        return
    leaders: dict[str, Fleet] = {}
    for fleet in sorted(view.own.fleets, key=lambda fleet: -len(fleet.ships)):
        left = stranded(fleet.ships)
        if not reserves.are_together(view, fleet, fleet) or len(left) == len(fleet.ships):
            continue
        if left and len(view.own.fleets) < MOST_FLEETS - len(leaders):
            yield f"{fleet.name}: split {', '.join(vessel.name for vessel in left)}"
        if fleet.system and not _is_militia(fleet) and (leader := leaders.setdefault(fleet.system, fleet)) is not fleet:
            yield f"{fleet.name}: join {leader.name}"


def _aims(view: CampaignView, side: str) -> list[Tally]:
    return [tally for aim in view.world.victory if view.world.is_aim_of(side, aim) for tally in aim.destroy]


def _movable(view: CampaignView) -> list[Fleet]:
    return [fleet for fleet in view.own.fleets if not (fleet.reserve or stranded(fleet.ships))]


# The raider.


def _prizes(view: CampaignView) -> Counter[str]:
    """Returns the worth of what is left to destroy at each system. A tally that needs all of a kind weighs most."""
    world, destroyed = view.world, retreats.destroyed_by(view, view.own.name)
    targets = [(seen.system, name) for seen in enemies_known(view) if seen.garrison for name in seen.classes]
    kinds = {name: model_named(world, name, {}).design.kind for name in {name for _, name in targets}}
    worth = Counter[str]()
    for tally in _aims(view, view.own.name):
        places = [system for system, name in targets if tally.covers(name, kinds[name])]
        needed = max(0, tally.count - retreats.tallied(destroyed, tally))
        for system in places:
            worth[system] += round(100 * (needed / len(places)) ** 2 * (1 + (needed == len(places))))
    return +worth


def _opposition(view: CampaignView, system: str, due: int, share: float = MIGHT_COME) -> float:
    """Returns the points that will be at a system by a round, and a share of those that could be."""
    away = days_from(view, system)
    total = float(sum(seen.points for seen in enemies_known(view) if seen.garrison and seen.system == system))
    for threat in threats(view):
        if threat.system == system and threat.due <= due + 1:
            total += threat.points
        elif threat.due + away.get(threat.system, due) <= due + 1:
            total += share * threat.points
    return total


class Raid(NamedTuple):
    score: float
    odds: float
    stops: list[str]


def _raids(view: CampaignView, origin: str, start: int, force: int, taken: set[str]) -> list[Raid]:
    """Returns a raid on each prize, which counts what lies on the way. The best come first."""
    prizes, found = _prizes(view), []
    for to, way in view.ways(origin).items():
        if way and to in prizes and to not in taken:
            days = [view.length_of(origin, way[: place + 1]) for place in range(len(way))]
            worst = max(_opposition(view, stop, start + day) for stop, day in zip(way, days, strict=True))
            worth = sum(prizes[stop] for stop in way if stop not in taken)
            found.append(Raid(worth / days[-1] ** 1.5, force / max(1, worst), way))
    return sorted(found, reverse=True)


def _raid(view: CampaignView, level: str, lot: int) -> Iterator[str]:
    odds = 0 if level == NOVICE else RAID_ODDS
    if deployment.is_open(view) and level != NOVICE:
        yield from _choose_retreat(view)
    yield from _send_wave(view, lot)
    fleets = sorted(_movable(view), key=lambda fleet: -points(view.world, fleet.ships))
    taken = {fleet.voyage.to for fleet in fleets if fleet.voyage}
    rally = None  # where the strongest fleet is going
    for fleet in fleets:
        waits = level != NOVICE and _is_worth_uniting(view, fleets)
        to = (
            fleet.voyage.to
            if fleet.voyage
            else _next_stop(view, fleet, odds, taken, rally or (fleet.at if waits else None))
        )
        if fleet.voyage and waits and _should_turn_back(view, fleet, fleet.voyage):
            to = fleet.at
            yield f"{fleet.name}: turn back"
        elif not fleet.voyage:
            rearms = "resupply, " if to != fleet.at and _should_rearm(view, fleet) else ""
            yield f"{fleet.name}: {f'{rearms}jump {to}' if to != fleet.at else 'hold'}, attack"
        rally = rally or to


def _is_worth_uniting(view: CampaignView, fleets: list[Fleet]) -> bool:
    """It is while there is time, and the other fleets would add much to the strongest."""
    in_time = view.world.round < PATIENCE * view.world.settings.rounds
    return in_time and points_of(view, fleets[1:]) > points_of(view, fleets[:1]) / 4


def _should_turn_back(view: CampaignView, fleet: Fleet, voyage: Voyage) -> bool:
    if view.world.stars.systems[fleet.at].start_circle or fleet.at in enemy_systems(view):
        return False
    force = points(view.world, fleet.ships)
    return (
        _opposition(view, voyage.to, voyage.due, 0) > force > _opposition(view, fleet.at, view.world.round + voyage.box)
    )


def _choose_retreat(view: CampaignView) -> Iterator[str]:
    """A condition that is tested period by period can end the war on one bad tenday, so it takes another."""
    conditions = view.world.special(view.own.name).retreats
    steady = [number for number, condition in enumerate(conditions, 1) if not condition.every]
    if steady and view.own.retreat not in steady:
        yield f"condition {steady[-view.own.retreat % len(steady)]}"


def _send_wave(view: CampaignView, lot: int) -> Iterator[str]:
    """All its reserves enter together, in two even wings, by the circles that promise most."""
    world = view.world
    ready = [fleet for fleet in view.own.fleets if fleet.reserve and reserves.refit_due(fleet) <= world.round]
    ready = [fleet for fleet in ready if not stranded(fleet.ships)]
    if not ready:
        return
    if reserves.is_rolled_for(view):
        yield from (f"{fleet.name}: enter" for fleet in ready)
        return
    force = points_of(view, ready) // 2
    best = {circle: _raids(view, circle, world.round, force, set()) for circle in world.start_circles(view.own.name)}
    promise = {
        circle: max((raid.score * min(raid.odds, RAID_ODDS) ** 3 for raid in raids), default=0)
        for circle, raids in best.items()
    }
    circles = sorted(promise, key=lambda circle: -promise[circle])[:OPENINGS]
    if len(circles) > 2:
        del circles[lot % len(circles)]
    wings: list[list[Fleet]] = [[] for _ in circles]
    for fleet in sorted(ready, key=lambda fleet: -reserves.counted(fleet.ships)):
        min(wings, key=lambda wing: sum(reserves.counted(each.ships) for each in wing)).append(fleet)
    yield from _even_out(view, wings, circles)


def _even_out(view: CampaignView, wings: list[list[Fleet]], circles: list[str]) -> Iterator[str]:
    """Joins each wing into one fleet. If the half rule binds, the larger passes on or leaves behind its excess."""
    ships = [[vessel for fleet in wing for vessel in fleet.ships] for wing in wings]
    new_name = unused_name(f"{wings[0][0].name[:20]} Wing", (fleet.name for fleet in view.own.fleets), 0)
    names = [wing[0].name if wing else new_name for wing in wings]
    for wing in wings:
        yield from (f"{fleet.name}: join {wing[0].name}" for fleet in wing[1:])
    sizes = [reserves.counted(each) for each in ships]
    if view.world.special(view.own.name).divided_entry and len(wings) == 2 and sum(sizes) > 1:
        large, small = sorted((0, 1), key=lambda place: -sizes[place])
        spare = [each.name for each in ships[large] if each.model.starship and not each.model.design.bays]
        passed, odd = divmod(sizes[large] - sizes[small], 2)
        if passed:
            yield f"{names[large]}: split {', '.join(spare[:passed])} as {names[small]}"
            sizes[small] += passed
        if odd and len(spare) > passed:
            yield f"{names[large]}: split {spare[passed]}"
    for name, circle, size in zip(names, circles, sizes, strict=True):
        if size:
            yield f"{name}: enter {circle}, attack"


def _next_stop(view: CampaignView, fleet: Fleet, odds: float, taken: set[str], rally: str | None) -> str:
    """It finishes the system that it is in. With no safe raid it makes for the rally, or else tries the best odds."""
    world, force = view.world, points(view.world, fleet.ships)
    if fleet.at in _prizes(view) and force >= odds / RAID_ODDS * _opposition(view, fleet.at, world.round - 1):
        return fleet.at
    raids = _raids(view, fleet.at, world.round, force, taken)
    chosen = next((raid for raid in raids if raid.odds >= odds), None)
    if not chosen and rally:
        return next(iter(view.ways(fleet.at).get(rally, ())), fleet.at)
    raids = raids or _raids(view, fleet.at, world.round, force, set())
    if not (chosen := chosen or max(raids, key=lambda raid: raid.odds**2 * raid.score, default=None)):
        return fleet.at
    taken.add(chosen.stops[-1])
    return chosen.stops[0]


def _should_rearm(view: CampaignView, fleet: Fleet) -> bool:
    short = sum(bool(rounds_short(vessel)) for vessel in fleet.ships)
    return short > len(fleet.ships) / 4 and supply.in_supply(view, fleet.at, enemy_systems(view))


# The defender.


def _keeps(view: CampaignView) -> list[str]:
    """Returns the systems with something that the enemy cannot win without destroying."""
    world, found = view.world, []
    for side in world.playing:
        for tally in _aims(view, side) if world.relations.hostile(view.own.name, side) else ():
            places = [
                fleet.at
                for fleet in view.own.fleets
                for vessel in fleet.ships
                if fleet.system and tally.covers(vessel.model.name, vessel.model.design.kind)
            ]
            if len(places) <= tally.count - retreats.tallied(retreats.destroyed_by(view, side), tally):
                found += places
    return list(dict.fromkeys(found))


def _deploy(view: CampaignView, lot: int) -> Iterator[str]:
    """Its free ships guard a keep that is near a start circle."""
    circles = [name for name, system in view.world.stars.systems.items() if system.start_circle]
    routes = view.world.stars.routes

    def exposure(keep: str) -> int:
        away = days_from(view, keep)
        return min((days + away.get(to, 0) for circle in circles for to, days in routes[circle].items()), default=0)

    if keeps := sorted(_keeps(view), key=exposure)[:OPENINGS]:
        for fleet in filter(deployment.is_free, view.own.fleets):
            yield f"{fleet.name}: deploy {keeps[lot % len(keeps)]}"


class Post(NamedTuple):
    due: int  # the round by which it must be manned
    system: str
    enemy: int  # points
    odds: float  # that make it worth holding


class Unit(NamedTuple):
    """This is a fleet that the defender can send somewhere."""

    fleet: Fleet
    points: int
    safe: dict[str, Trip]
    hurried: dict[str, Trip]

    def trip_to(self, post: Post) -> Trip | None:
        found = (ways.get(post.system) for ways in (self.safe, self.hurried))
        return next((trip for trip in found if trip and trip.due <= post.due), None)


def _unit(view: CampaignView, fleet: Fleet, level: str) -> Unit:
    """A militia never hurries, since its astrogators are poor. It does not leave a keep either."""
    safe = trips(view, fleet)
    if _is_militia(fleet) and (home := fleet.ships[0].home) in _keeps(view):
        safe = {to: trip for to, trip in safe.items() if to == home}
    can_hurry = level != NOVICE and not _is_militia(fleet) and boxes.fastest_rate(boxes.less_slow_ships(fleet)) > 1
    return Unit(fleet, points(view.world, fleet.ships), safe, trips(view, fleet, 2) if can_hurry else {})


def _posts(view: CampaignView, danger: list[Threat]) -> list[Post]:
    """Returns where the enemy is or is going, and the keeps that it could reach from there, soonest first."""
    keeps, posts = _keeps(view), []
    stand = STAND_ODDS[min(len(keeps), len(STAND_ODDS) - 1)]
    for threat in danger:
        enemy = sum(other.points for other in danger if other.system == threat.system and other.due <= threat.due + 1)
        posts.append(Post(threat.due, threat.system, enemy, stand if threat.system in keeps else FIGHT_ODDS))
    for keep in keeps:
        away = days_from(view, keep)
        arrivals = sorted((each.due + away[each.system], each.points) for each in danger if each.system in away)
        if arrivals and not any(post.system == keep for post in posts):
            first = arrivals[0][0]
            posts.append(Post(first, keep, sum(enemy for due, enemy in arrivals if due <= first + 1), stand))
    return sorted(posts)


def _defend(view: CampaignView, level: str) -> Iterator[str]:
    """It mans each post that it can hold in time. The other regulars gather, and withdraw from a hopeless fight."""
    world, danger = view.world, threats(view)
    yield from (f"{fleet.name}: enter, withdraw" for fleet in view.own.fleets if fleet.reserve)
    free, rally = [_unit(view, fleet, level) for fleet in _movable(view)], None
    for post in _posts(view, danger):
        able = [(trip, unit) for unit in free if (trip := unit.trip_to(post))]
        fixed = [fleet for fleet in view.own.fleets if fleet.system == post.system and stranded(fleet.ships)]
        # The attacker picks the planet, so only the weakest station can be counted on.
        force = min((points(world, fleet.ships) for fleet in fixed), default=0)
        if force + sum(unit.points for _, unit in able) < post.odds * post.enemy * (0.5 if level == NOVICE else 1):
            continue
        for trip, unit in sorted(able, key=lambda each: (each[0].rate, each[0].due)):
            if force < (AMPLE_ODDS if trip.rate == 1 else FIGHT_ODDS) * post.enemy:
                force += unit.points
                free.remove(unit)
                rally = rally or (None if _is_militia(unit.fleet) else post.system)
                yield _go(unit.fleet, trip, "defend" if fixed else "attack")
    rally = rally or _gathering_place(view, [unit for unit in free if not _is_militia(unit.fleet)], danger)
    for unit in free if danger else ():
        is_bound = _is_militia(unit.fleet) and militias.homes(view, unit.fleet)
        trip = unit.safe.get(unit.fleet.ships[0].home if is_bound else rally or "")
        # With no post to man, it finishes the route that it is on rather than go to and fro.
        if trip and trip.turns_back and not is_bound and (voyage := unit.fleet.voyage):
            trip = trip if any(threat.system == voyage.to for threat in danger) else unit.safe[voyage.to]
        if trip:
            yield _go(unit.fleet, trip, "defend" if is_bound else "withdraw")


def _go(fleet: Fleet, trip: Trip, stance: str) -> str:
    """It gives one jump at a time, and the fleet avoids battle until the last."""
    start, *way = trip.stops
    if fleet.voyage:
        step, is_last = "turn back" if trip.turns_back else f"jump {start}", not way
    else:
        step, is_last = f"{'hurry' if trip.rate > 1 else 'jump'} {way[0]}" if way else "hold", len(way) <= 1
    return f"{fleet.name}: {step}, {stance if is_last else 'withdraw'}"


def _is_militia(fleet: Fleet) -> bool:
    return any(vessel.home for vessel in fleet.ships)


def _gathering_place(view: CampaignView, units: list[Unit], danger: list[Threat]) -> str | None:
    """Returns the keep that they can all reach soonest, of those that the enemy is not already making for."""
    keeps = _keeps(view)
    safe = [keep for keep in keeps if not any(threat.system == keep for threat in danger)] or keeps

    def wait(keep: str) -> int:
        return sum(unit.safe[keep].due * unit.points for unit in units if keep in unit.safe)

    return min(safe, key=wait, default=None)
