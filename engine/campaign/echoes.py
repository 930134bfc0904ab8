"""How an order is repeated to its captain, with its time, risk and price."""

from typing import NamedTuple

from engine.campaign import dockyard, voyages
from engine.campaign.crews import astrogator
from engine.campaign.state import Build, CampaignView, Fleet, FleetOrder, Origin
from engine.common.text import Labelled, count, listing
from engine.travel.jumps import chance_of
from engine.vessels.crews import Characters
from engine.vessels.yard import supply_price, yard_days


class Step(NamedTuple):
    """A fleet will start this queued order from `origin`."""

    view: CampaignView
    fleet: Fleet
    origin: Origin
    order: FleetOrder
    characters: Characters


def journey(action: str, step: Step) -> str:
    """The action may name the order's `{hours}`."""
    view, fleet, origin, order, characters = step
    world, jumps = view.world, voyages.every_jump(view, origin, order)
    stops, legs = list(jumps), list(jumps.values())
    who, travel = astrogator(view.own, fleet, characters), world.catalogue.travel
    chance = chance_of(legs, who, travel)
    rounds = count(sum(voyages.rounds_of(world, leg) for leg in legs), "round")
    via = f" by {listing(stops[:-1])}" if len(stops) > 1 else ""
    risk = f", {1 - chance:.0%} to misjump" if chance < 1 else ""
    if loss := legs[0].chance_of_loss(who, travel):
        risk += f", {loss:.0%} to be lost for good"
    if voyages.needs_confirming(world, order, legs[0]):
        risk += ", if you confirm it"
    fuel = len(legs) * voyages.fuel_price(world, fleet)
    return Labelled(f"{action.format(hours=order.hours)} to {order.to}{via}", f"{rounds}, fuel {fuel:,} Cr{risk}")


def probe(step: Step) -> str:
    world, to = step.view.world, step.order.to
    wait = voyages.probe_rounds(world, voyages.every_jump(step.view, step.origin, step.order)[to].light_years)
    late = ", after the campaign's last" if world.round + wait > world.settings.rounds else ""
    return f"send a probe to {to}, for {world.catalogue.travel.probe_price:,} Cr. It answers in {wait} rounds{late}"


def hold(step: Step) -> str:
    return "wait a round"


def repair(step: Step) -> str:
    if not dockyard.needs(step.fleet, "repair"):
        return "repair, if by then it needs to"
    yard = dockyard.yard_at(step.view, step.origin) if isinstance(step.origin, str) else None
    if not yard:
        return "repair its systems. Hulls are mended only at one of your yards"
    days = [yard_days(vessel, yard) for vessel in step.fleet.ships]
    price = sum(days) * step.view.world.catalogue.travel.yard_day_price
    return Labelled("repair", f"{count(max(days), 'day')} in the yard, {price:,} Cr")


def resupply(step: Step) -> str:
    if not dockyard.needs(step.fleet, "resupply"):
        return "resupply, if by then it needs to"
    world = step.view.world
    price = sum(supply_price(world.catalogue, vessel) for vessel in step.fleet.ships)
    held = isinstance(step.origin, str) and world.holders.get(step.origin) == step.view.own.name
    proviso = "" if held else ", but only if you hold the system by then"
    return Labelled("resupply", f"1 round, {price:,} Cr{proviso}")


def build_line(build: Build) -> str:
    return Labelled(build.vessel.name_and_class, f"building at {build.system}, ready in round {build.due}")
