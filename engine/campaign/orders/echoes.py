"""How an order is repeated to its captain, with its time, risk and price."""

from collections import Counter
from typing import NamedTuple

from engine.campaign.fleets import dockyard, supply, voyages
from engine.campaign.fleets.forces import astrogator
from engine.campaign.model.state import Build, CampaignView, Fleet, FleetOrder, Origin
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
    """The action may name the order's `{pace}`."""
    view, fleet, origin, order, characters = step
    pace = f"{order.rate} boxes a day" if view.world.in_days else f"{order.hours} hours a light-year"
    action = action.format(pace=pace)
    if voyages.has_no_way_yet(view, origin, order, fleet):
        return f"carry on to {order.to}" if origin == order.to else f"{action} to {order.to}, from wherever it enters"
    world, jumps = view.world, voyages.every_jump(view, origin, order)
    stops, legs = list(jumps), list(jumps.values())
    who, travel = astrogator(view, fleet, characters), world.catalogue.travel
    chance = chance_of(legs, who, travel)
    rounds = count(sum(voyages.rounds_of(world, leg, order.rate) for leg in legs), world.round_word)
    via = f" by {listing(stops[:-1])}" if len(stops) > 1 else ""
    if isinstance(origin, str) and (circle := voyages.starting_point(view, origin, order.to)) != origin:
        via = f" from {circle}{via}"
    risk = f", {1 - chance:.0%} to {'be lost for good' if world.in_days else 'misjump'}" if chance < 1 else ""
    if loss := legs[0].chance_of_loss(who, travel):
        risk += f", {loss:.0%} to be lost for good"
    if voyages.needs_confirming(world, order, legs[0]):
        risk += ", if you confirm it"
    fuel = f", fuel {len(legs) * voyages.fuel_price(world, fleet):,} Cr" if world.settings.money else ""
    return Labelled(f"{action} to {order.to}{via}", f"{rounds}{fuel}{risk}")


def probe(step: Step) -> str:
    world, to = step.view.world, step.order.to
    wait = voyages.probe_rounds(world, voyages.every_jump(step.view, step.origin, step.order)[to].light_years)
    late = ", after the campaign's last" if world.round + wait > world.settings.rounds else ""
    return f"send a probe to {to}, for {world.catalogue.travel.probe_price:,} Cr. It answers in {wait} rounds{late}"


def hold(step: Step) -> str:
    word = step.view.world.round_word
    return f"wait {count(step.order.rounds, word) if step.order.rounds > 1 else f'a {word}'}"


def coast(step: Step) -> str:
    # An order with no end is counted down from the longest wait, and so outlasts any war of ordinary length.
    endless = step.order.rounds > step.view.world.settings.rounds - step.view.world.round
    return "coast until it has new orders" if endless else f"coast for {count(step.order.rounds, 'day')}"


def turn(step: Step) -> str:
    voyage = step.fleet.voyage
    return Labelled(f"turn back to {step.order.to}", count(max(1, voyage.box if voyage else 0), "day"))


def enter(step: Step) -> str:
    faces = Counter(step.view.world.special(step.view.own.name).enters_at)
    (likeliest, most), *_ = faces.most_common()
    return Labelled("enter where a die says", f"{most} in {faces.total()} at {likeliest}")


def _without_money(step: Step, work: str, words: str) -> str:
    """The work is free, and is done wherever it can be, so the order only keeps the fleet there."""
    if isinstance(step.origin, str) and step.origin:
        supply.require_means(step.view, step.origin, work)
    return words


def repair(step: Step) -> str:
    if not dockyard.needs(step.fleet, "repair"):
        return "repair, if by then it needs to"
    if not step.view.world.settings.money:
        return _without_money(step, "repair", "stay in the yard until it is mended")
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
    if not world.settings.money:
        return _without_money(step, "resupply", "stay a day to rearm")
    price = sum(supply_price(world.catalogue, vessel) for vessel in step.fleet.ships)
    held = dockyard.has_stores(step.view, step.fleet, step.origin if isinstance(step.origin, str) else None)
    proviso = "" if held else ", but only if you hold the system by then"
    return Labelled("resupply", f"1 round, {price:,} Cr{proviso}")


def build_line(build: Build) -> str:
    return Labelled(build.vessel.name_and_class, f"building at {build.system}, ready in round {build.due}")
