"""Fleets off the map: how they enter it, by a start circle or by the roll of a die, and how they leave to refit."""

from collections import Counter
from collections.abc import Iterable
from math import ceil

from engine.campaign.fleets.forces import unused_name
from engine.campaign.model.state import CampaignView, Fleet, FleetOrder, Obstacle
from engine.common.dice import Dice
from engine.model.condition import ShipCondition
from engine.vessels.vessel import Vessel, bays_of, stranded


def is_rolled_for(view: CampaignView) -> bool:
    """A side with no start circle cannot choose where its reserves enter."""
    return not view.world.start_circles(view.own.name)


def are_together(view: CampaignView, fleet: Fleet, other: Fleet) -> bool:
    """Reserves that enter by a die cannot regroup, or they would get a roll for each part."""
    if fleet.reserve and other.reserve:
        return not is_rolled_for(view)
    return bool(fleet.system) and fleet.system == other.system


def way_in(view: CampaignView, to: str) -> str:
    """Returns the side's start circle that is nearest to a system."""
    lengths = {
        circle: view.length_of(circle, way)
        for circle in view.world.start_circles(view.own.name)
        if (way := view.ways(circle).get(to))
    }
    if not lengths or view.world.stars.systems[to].start_circle:
        raise Obstacle("no-route", origin="a start circle", to=to)
    return min(lengths, key=lengths.__getitem__)


def refit_due(fleet: Fleet) -> int:
    return max(vessel.refit_due for vessel in fleet.ships)


def counted(ships: Iterable[Vessel]) -> int:
    """Fighters do not count toward a wave."""
    return sum(vessel.model.design.kind != "fighter" for vessel in ships)


def entering(view: CampaignView) -> list[Fleet]:
    """Returns the reserves that will come on in this round."""
    waiting = (fleet for fleet in view.own.fleets if fleet.reserve and refit_due(fleet) <= view.world.round)
    return [fleet for fleet in waiting if fleet.orders and fleet.orders[0].leads_on]


def wave(view: CampaignView) -> Counter[str]:
    """Returns how many ships will enter by each start circle in this round."""
    ships = Counter[str]()
    for fleet in entering(view):
        ships[way_in(view, fleet.orders[0].to)] += counted(fleet.ships)
    return ships


def wave_fault(view: CampaignView) -> Obstacle | None:
    """Returns the rule of entry that this round's orders break. The half rule does not bind a single ship (W8)."""
    if is_rolled_for(view) or not view.world.round:
        return None
    special, ships = view.world.special(view.own.name), wave(view)
    total, waiting = ships.total(), counted(ship for fleet in view.own.fleets if fleet.reserve for ship in fleet.ships)
    if view.world.round == 1 and total < min(special.first_wave, waiting - waiting % 2):
        return Obstacle("wave-too-small", least=special.first_wave, total=total)
    for circle, most in ships.most_common(1):
        if special.divided_entry and total > 1 and most > total / 2:
            return Obstacle("wave-too-narrow", circle=circle, most=most, total=total)
    return None


def admit(view: CampaignView, dice: Dice) -> None:
    """Puts on the map the reserves that have been sent for, which then move at once."""
    world = view.world
    _keep_the_rules_of_entry(view)
    for fleet in entering(view):
        if is_rolled_for(view):
            faces = world.special(view.own.name).enters_at
            roll = dice.roll(f"{world.round}/{view.own.name}/entry", len(faces))
            fleet.at = faces[roll - 1]
            view.make_known("reserve-entered", fleet=fleet.name, system=fleet.at, roll=roll)
        else:
            fleet.at = way_in(view, fleet.orders[0].to)
        fleet.reserve = False
        if fleet.orders[0].verb == "enter":
            del fleet.orders[0]


def _keep_the_rules_of_entry(view: CampaignView) -> None:
    """Ready is refused while a rule is broken, but a deadline can still find it so."""
    if not is_rolled_for(view):
        for fleet in entering(view):
            _require_a_way(view, fleet)
    if not (fault := wave_fault(view)):
        return
    if view.world.round == 1 and view.world.special(view.own.name).first_wave:
        _send_even_wave(view)
        view.tell("wave-chosen", note=fault.figure)
        return
    while fault := wave_fault(view):
        circle = wave(view).most_common(1)[0][0]
        crowded = [fleet for fleet in entering(view) if way_in(view, fleet.orders[0].to) == circle]
        _stop(view, min(crowded, key=lambda fleet: counted(fleet.ships)), fault)


def _require_a_way(view: CampaignView, fleet: Fleet) -> None:
    try:
        way_in(view, fleet.orders[0].to)
        if left := stranded(fleet.ships):
            raise Obstacle("no-star-drive", ship_names=[vessel.name for vessel in left])
    except Obstacle as obstacle:
        _stop(view, fleet, obstacle)


def _stop(view: CampaignView, fleet: Fleet, why: Obstacle) -> None:
    fleet.orders = []
    view.tell("fleet-order-failed", fleet=fleet.name, verb="enter", note=why.figure)


def _send_even_wave(view: CampaignView) -> None:
    """Deals the least that must enter between the first two start circles, with fighters to fill their bays."""
    own, routes = view.own, view.routes()
    waiting = [vessel for fleet in own.fleets if fleet.reserve for vessel in fleet.ships]
    fighters = [vessel for vessel in waiting if vessel.is_fighter]
    starships = [vessel for vessel in waiting if vessel.model.starship]
    circles = [circle for circle in view.world.start_circles(own.name) if routes[circle]][:2]
    each = min(len(starships) // 2, ceil(view.world.special(own.name).first_wave / 2))
    for fleet in entering(view):
        fleet.orders = []
    for place, circle in enumerate(circles if each else ()):
        ships = starships[place::2][:each]
        bays = sum(map(bays_of, ships))
        ships, fighters = ships + fighters[:bays], fighters[bays:]
        own.remove_ships({vessel.name for vessel in ships})
        name = unused_name("Wave", (fleet.name for fleet in own.fleets))
        own.fleets.append(Fleet(name, ships, circle, [FleetOrder("jump", next(iter(routes[circle])))], reserve=True))


def leave_map(view: CampaignView, fleet: Fleet) -> None:
    """A fleet that reaches its start circle is made as good as new, and may come back by any."""
    due = view.world.round + view.world.special(view.own.name).refit_days
    fleet.reserve = True
    for vessel in fleet.ships:
        vessel.condition, vessel.beyond_crew, vessel.reloads, vessel.refit_due = ShipCondition(), (), 0, due
    view.make_known("fleet-refitting", fleet=fleet.name, system=fleet.at, arrival=view.world.arrival(due))
