"""Fleets between the stars: setting out, arriving, going astray and finding the way back."""

from itertools import pairwise

from msgspec.structs import replace

from engine.campaign.crews import astrogator
from engine.campaign.state import CampaignView, Fleet, FleetOrder, Obstacle, Origin, Probe, Voyage, World
from engine.characters.skill_checks import subskill_check
from engine.common.dice import Dice
from engine.common.refusal import Refusal
from engine.model.notes import Note
from engine.travel.jumps import Jump, Way
from engine.travel.stars import light_years, stray_place, ways_from
from engine.vessels.crews import Characters
from engine.vessels.vessel import jump_fuel_price, stranded

RISK_HOURS = range(9, 1, -1)


def rounds_of(world: World, jump: Jump) -> int:
    travel = world.catalogue.travel
    return world.rounds_for(jump.hours(travel) / travel.day_hours)


def next_jump(view: CampaignView, origin: Origin, order: FleetOrder) -> tuple[str, Jump]:
    """Returns the first jump that an order calls for, from a system or from deep space, and where it leads."""
    stars, g = view.world.stars, view.world.settings.g
    target = stars.systems[order.to]
    if not isinstance(origin, str):
        way: Way = "probed" if order.to in view.ways_back(origin.left) else "new"
        return order.to, Jump(light_years(origin.at, target.at), way, order.hours, target.surveyed, g=g)
    routes = view.routes()
    if origin == order.to:
        raise Obstacle("already-there", origin=origin)
    if order.verb in ("chart", "probe"):
        if order.to in routes[origin]:
            raise Obstacle("already-charted", origin=origin, to=order.to)
        way = "probed" if order.to in view.probed(origin) else "new"
        return order.to, Jump(stars.light_years(origin, order.to), way, None, target.surveyed, g=g)
    stops = ways_from(routes, origin).get(order.to)
    if not stops:
        raise Obstacle("no-route", origin=origin, to=order.to)
    if order.verb == "risk" and len(stops) > 1:
        raise Obstacle("too-far-to-risk", origin=origin, to=order.to, first=stops[0])
    return stops[0], Jump(routes[origin][stops[0]], "charted", order.hours, stars.systems[stops[0]].surveyed, g=g)


def every_jump(view: CampaignView, origin: Origin, order: FleetOrder) -> dict[str, Jump]:
    """Returns all the jumps of an order, by where each leads."""
    to, first = next_jump(view, origin, order)
    if not isinstance(origin, str) or to == order.to:
        return {to: first}
    routes, systems = view.routes(), view.world.stars.systems
    legs = pairwise([origin, *ways_from(routes, origin)[order.to]])
    return {end: replace(first, light_years=routes[start][end], surveyed=systems[end].surveyed) for start, end in legs}


def safest_risk_hours(view: CampaignView, origin: Origin, to: str) -> int:
    """Returns the most hours of plotting for each light-year that still bring the fleet in as soon as can be."""
    if not isinstance(origin, str):
        raise Refusal("A fleet in deep space must plot its way in full. Use jump.")
    rounds = {
        hours: rounds_of(view.world, next_jump(view, origin, FleetOrder("risk", to, hours))[1]) for hours in RISK_HOURS
    }
    best = min(rounds, key=rounds.__getitem__)
    if rounds[best] == rounds_of(view.world, next_jump(view, origin, FleetOrder("jump", to))[1]):
        raise Refusal(f"A risk would bring it to {to} no sooner. Use jump.")
    return best


def require_mobile(fleet: Fleet) -> None:
    if left := stranded(fleet.ships):
        raise Obstacle("no-star-drive", ship_names=[vessel.name for vessel in left])


def fuel_price(world: World, fleet: Fleet) -> int:
    return jump_fuel_price(fleet.ships, world.catalogue.travel)


def needs_confirming(world: World, order: FleetOrder, jump: Jump) -> bool:
    return order.moves and not order.confirmed and jump.fatal_faces(world.catalogue.travel) > 0


def depart(view: CampaignView, fleet: Fleet) -> None:
    """Fuel may be bought on credit, so that poverty strands no one."""
    require_mobile(fleet)
    to, jump = next_jump(view, fleet.origin, fleet.orders[0])
    if needs_confirming(view.world, fleet.orders[0], jump):
        raise Obstacle("not-confirmed", to=to)
    view.add_to_ledger(-fuel_price(view.world, fleet), Note("fuel-bought", {"fleet": fleet.name, "to": to}))
    start = fleet.deep or view.world.stars.systems[fleet.at].at
    fleet.voyage = Voyage(start, to, jump, view.world.round + rounds_of(view.world, jump) - 1)
    if to == fleet.orders[0].to:
        del fleet.orders[0]


def probe_rounds(world: World, light_years: int) -> int:
    """Its signal comes back at the speed of light (B12)."""
    days = world.settings.probe_days
    return world.rounds_for(light_years * (world.catalogue.travel.year_days if days is None else days))


def send_probe(view: CampaignView, origin: str, order: FleetOrder) -> None:
    _, jump = next_jump(view, origin, order)
    price = view.world.catalogue.travel.probe_price
    if any((probe.origin, probe.to) == (origin, order.to) for probe in view.own.probes):
        raise Obstacle("already-probed", origin=origin, to=order.to)
    if price > view.own.credits:
        raise Obstacle("probe-too-dear", price=price, credits=view.own.credits)
    due = view.world.round + probe_rounds(view.world, jump.light_years) - 1
    view.add_to_ledger(-price, Note("probe-bought", {"to": order.to}))
    view.own.probes.append(Probe(origin, order.to, due))
    view.tell("probe-sent", origin=origin, to=order.to, due=due)


def travel_on(view: CampaignView, fleet: Fleet, dice: Dice, characters: Characters) -> None:
    """Ends the round for a fleet that is under way or lost."""
    voyage = fleet.voyage
    if not voyage or voyage.due > view.world.round:
        return
    who, key = astrogator(view.own, fleet, characters), f"{view.world.round}/{view.own.name}/{fleet.name}"
    check = (
        subskill_check("find location", who.level, who.logic)
        if fleet.lost
        else voyage.jump.check(who, view.world.catalogue.travel)
    )
    roll = dice.roll(key, 100)
    # A roll that could not fail is not kept: nobody is shown it.
    rolled = None if check.chance == 100 else {"chance": check.chance, "roll": roll}
    if fleet.lost and check.passes(roll):
        _locate(view, fleet, voyage, dice, key)
        view.tell("fleet-located", fleet=fleet.name, check=rolled)
    elif fleet.lost:
        view.tell("fleet-still-lost", fleet=fleet.name, check=rolled)
    elif check.passes(roll):
        view.tell("fleet-arrived", fleet=fleet.name, to=voyage.to, check=rolled)
        _arrive(view, fleet, voyage)
    elif dice.roll(f"{key}/fate", 10) <= voyage.jump.fatal_faces(view.world.catalogue.travel):
        names = [vessel.name for vessel in fleet.ships]
        view.tell("fleet-vanished", fleet=fleet.name, to=voyage.to, check=rolled, ship_names=names)
        view.own.remove_ships(set(names))
    else:
        fleet.lost, fleet.orders = True, []
        view.tell("fleet-misjumped", fleet=fleet.name, to=voyage.to, check=rolled)


def _arrive(view: CampaignView, fleet: Fleet, voyage: Voyage) -> None:
    if voyage.jump.way != "charted" and not fleet.deep:
        view.own.routes.setdefault(fleet.at, {})[voyage.to] = voyage.jump.light_years
        view.tell("route-charted", origin=fleet.at, to=voyage.to)
    fleet.at, fleet.voyage, fleet.deep = voyage.to, None, None


def _locate(view: CampaignView, fleet: Fleet, voyage: Voyage, dice: Dice, key: str) -> None:
    place = stray_place(view.world.stars, voyage.start, voyage.to, dice, key)
    fleet.deep, fleet.voyage, fleet.lost = place, None, False
