"""Fleets between the stars: setting out, arriving, going astray and finding the way back."""

from itertools import pairwise

from msgspec.structs import replace

from engine.campaign.fleets import boxes, militias, reserves
from engine.campaign.fleets.forces import astrogator, lose, unused_name
from engine.campaign.fleets.sight import enemy_systems
from engine.campaign.model.state import OFF_MAP, CampaignView, Fleet, FleetOrder, Obstacle, Origin, Probe, Voyage, World
from engine.characters.skill_checks import subskill_check
from engine.common.dice import Dice
from engine.common.refusal import Refusal
from engine.model.notes import CampaignCode, Note
from engine.travel.jumps import Jump, Way
from engine.travel.stars import light_years, stray_place
from engine.vessels.crews import Characters
from engine.vessels.vessel import jump_fuel_price, stranded

RISK_HOURS = range(9, 1, -1)


def rounds_of(world: World, jump: Jump, rate: int = 1) -> int:
    if world.in_days:
        return boxes.days_left(jump.light_years, 0, rate)
    travel = world.catalogue.travel
    return world.rounds_for(jump.hours(travel) / travel.day_hours)


def starting_point(view: CampaignView, origin: str, to: str) -> str:
    """A fleet that is off the map comes on by the start circle that suits its order."""
    if origin != OFF_MAP and not view.world.stars.systems[origin].start_circle:
        return origin
    return reserves.way_in(view, to)


def next_jump(view: CampaignView, origin: Origin, order: FleetOrder) -> tuple[str, Jump]:
    """Returns the first jump that an order calls for, from a system or from deep space, and where it leads."""
    stars, g = view.world.stars, view.world.settings.g
    target = stars.systems[order.to]
    if not isinstance(origin, str):
        way: Way = "probed" if order.to in view.ways_back(origin.left) else "new"
        return order.to, Jump(light_years(origin.at, target.at), way, order.hours, target.surveyed, g=g)
    routes, origin = view.routes(), starting_point(view, origin, order.to)
    if origin == order.to:
        raise Obstacle("already-there", origin=origin)
    if order.verb in ("chart", "probe"):
        if order.to in routes[origin]:
            raise Obstacle("already-charted", origin=origin, to=order.to)
        way = "probed" if order.to in view.probed(origin) else "new"
        return order.to, Jump(stars.light_years(origin, order.to), way, None, target.surveyed, g=g)
    stops = view.ways(origin).get(order.to)
    if not stops:
        raise Obstacle("no-route", origin=origin, to=order.to)
    if order.verb == "risk" and len(stops) > 1:
        raise Obstacle("too-far-to-risk", origin=origin, to=order.to, first=stops[0])
    if order.verb == "risk" and any(stars.systems[end].start_circle for end in (origin, order.to)):
        raise Obstacle("too-slow", boxes=1)
    return stops[0], Jump(routes[origin][stops[0]], "charted", order.hours, stars.systems[stops[0]].surveyed, g=g)


def every_jump(view: CampaignView, origin: Origin, order: FleetOrder) -> dict[str, Jump]:
    """Returns all the jumps of an order, by where each leads."""
    to, first = next_jump(view, origin, order)
    if not isinstance(origin, str) or to == order.to:
        return {to: first}
    routes, systems = view.routes(), view.world.stars.systems
    origin = starting_point(view, origin, order.to)
    legs = pairwise([origin, *view.ways(origin)[order.to]])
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


def risk_at(to: str, rate: int) -> FleetOrder:
    return FleetOrder("risk", to, boxes.RISK_HOURS_AT[rate], rate=rate)


def has_no_way_yet(view: CampaignView, origin: Origin, order: FleetOrder, fleet: Fleet) -> bool:
    """An order has no jumps to show if a die will decide where it starts, or if it only keeps a fleet on its way."""
    carries_on = view.world.in_days and order.verb == "jump" and fleet.voyage and origin == order.to
    return bool(carries_on) or (origin == OFF_MAP and reserves.is_rolled_for(view))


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
    militias.require_leave(view, fleet, to)
    boxes.require_rate(fleet, rate := fleet.orders[0].rate)
    if view.world.settings.money:
        view.add_to_ledger(-fuel_price(view.world, fleet), Note("fuel-bought", {"fleet": fleet.name, "to": to}))
    start = fleet.deep or view.world.stars.systems[fleet.at].at
    fleet.voyage = Voyage(start, to, jump, view.world.round + rounds_of(view.world, jump, rate) - 1, rate=rate)
    report_setting_out(view, fleet, "fleet-set-out")
    if to == fleet.orders[0].to:
        del fleet.orders[0]


def report_setting_out(view: CampaignView, fleet: Fleet, code: CampaignCode) -> None:
    if fleet.voyage and not view.world.settings.fog:
        arrival = view.world.arrival(fleet.voyage.due)
        view.world.tell(
            code, side=view.own.name, fleet=fleet.name, size=len(fleet.ships), to=fleet.voyage.to, arrival=arrival
        )


def progress(world: World, voyage: Voyage) -> float:
    """Returns the share of its way that a fleet has covered, as the last round left it."""
    if world.in_days:
        return voyage.box / voyage.jump.light_years
    return 1 - (voyage.due - world.round + 1) / rounds_of(world, voyage.jump)


def refuge(view: CampaignView, system: str) -> str | None:
    """Returns the nearest system that the side holds. On a map in days, it is the safest next one."""
    world, own = view.world, view.own
    if not world.in_days:
        return next(
            (name for name in view.ways(system) if name != system and world.holders.get(name) == own.name), None
        )
    enemies, lengths = enemy_systems(view), view.routes()[system]
    friendly = {*world.start_circles(own.name), *(fleet.system for fleet in own.fleets)}
    return min(lengths, key=lambda to: (to in enemies, to not in friendly, lengths[to]), default=None)


def fall_back(view: CampaignView, fleet: Fleet) -> None:
    """A fleet is told to make for its refuge. On a map in days it is in the first box at once, less what cannot go."""
    to, left = refuge(view, fleet.at), stranded(fleet.ships)
    in_days = view.world.in_days and len(left) < len(fleet.ships)
    if not to or (left and not in_days):
        fleet.orders = []
        view.tell("fleet-cornered", fleet=fleet.name)
    elif not in_days:
        fleet.orders = [FleetOrder("jump", to)]
        view.tell("fleet-retreating", fleet=fleet.name, to=to)
    else:
        if left:
            name = unused_name(left[0].name, (each.name for each in view.own.fleets), 0)
            view.own.fleets.append(replace(fleet, name=name, ships=left, orders=[]))
            fleet.ships = [vessel for vessel in fleet.ships if vessel not in left]
        length = view.routes()[fleet.at][to]
        box = min(1, length - 1)
        start = view.world.stars.systems[fleet.at].at
        fleet.voyage, fleet.orders = Voyage(start, to, Jump(length), view.world.round + length - box, box), []
        view.tell("fleet-broke-off", fleet=fleet.name, to=to)


def cross_boxes(view: CampaignView, fleet: Fleet, dice: Dice, characters: Characters, *, coasting: bool) -> None:
    """Ends the day on a map in days. One roll in the jump box covers a risk jump and its braking (W4)."""
    if not (before := fleet.voyage):
        return
    voyage = fleet.voyage = boxes.advanced(view.world, before, coasting=coasting)
    if voyage.jump.hurry and boxes.has_jumped(voyage) and not boxes.has_jumped(before):
        check = voyage.jump.check(astrogator(view, fleet, characters), view.world.catalogue.travel)
        roll = dice.roll(f"{view.world.round}/{view.own.name}/{fleet.name}", 100)
        rolled = {"chance": check.chance, "roll": roll}
        if not check.passes(roll):
            view.make_known("fleet-lost-in-jump", fleet=fleet.name, to=voyage.to, check=rolled, size=len(fleet.ships))
            lose(view, fleet.ships, "jump")
            return
        view.tell("risk-survived", fleet=fleet.name, to=voyage.to, check=rolled)
    if voyage.box == voyage.jump.light_years:
        _arrive(view, fleet, voyage, None)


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
    who, key = astrogator(view, fleet, characters), f"{view.world.round}/{view.own.name}/{fleet.name}"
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
        _arrive(view, fleet, voyage, rolled)
    elif dice.roll(f"{key}/fate", 10) <= voyage.jump.fatal_faces(view.world.catalogue.travel):
        names = [vessel.name for vessel in fleet.ships]
        view.tell("fleet-vanished", fleet=fleet.name, to=voyage.to, check=rolled, ship_names=names)
        lose(view, fleet.ships, "jump")
    else:
        fleet.lost, fleet.orders = True, []
        view.tell("fleet-misjumped", fleet=fleet.name, to=voyage.to, check=rolled)


def _arrive(view: CampaignView, fleet: Fleet, voyage: Voyage, rolled: object) -> None:
    leaves_map = view.world.stars.systems[voyage.to].start_circle
    if view.world.settings.fog:
        view.tell("fleet-arrived", fleet=fleet.name, to=voyage.to, check=rolled)
    elif not leaves_map:
        view.make_known("fleet-reached", fleet=fleet.name, to=voyage.to)
    if voyage.jump.way != "charted" and not fleet.deep:
        view.own.routes.setdefault(fleet.at, {})[voyage.to] = voyage.jump.light_years
        view.tell("route-charted", origin=fleet.at, to=voyage.to)
    fleet.at, fleet.voyage, fleet.deep = voyage.to, None, None
    if leaves_map:
        reserves.leave_map(view, fleet)


def _locate(view: CampaignView, fleet: Fleet, voyage: Voyage, dice: Dice, key: str) -> None:
    place = stray_place(view.world.stars, voyage.start, voyage.to, dice, key)
    fleet.deep, fleet.voyage, fleet.lost = place, None, False
