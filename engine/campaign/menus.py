"""The orders that are open to a side now, each as the text that gives it, for those who would rather pick than type."""

from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign import dockyard, forecasts, stances, voyages
from engine.campaign.forces import Designs, class_names, model_named
from engine.campaign.orders import ORDERS, steps
from engine.campaign.state import CampaignView, Fleet, FleetOrder
from engine.common.refusal import Refusal
from engine.common.text import Labelled, count
from engine.reports.design_sheet import rating
from engine.travel.stars import light_years, ways_from
from engine.vessels.crews import Characters
from engine.vessels.vessel import stranded

APPROACHES = {
    0: "At rest, and free to run",
    4: "The usual speed of an attack",
    10: "Quickly in range, and hard to stop",
}


class MenuChoice(NamedTuple):
    label: str
    about: str
    sheet: str


def yard_load(view: CampaignView, system: str) -> str:
    world, hulls, yard = view.world, dockyard.hulls_building(view, system), dockyard.yard_at(view, system)
    load = f"{len(hulls)} of its {world.settings.slips} slips"
    if yard and world.settings.slips is None:
        load = f"{sum(hulls)} of its {yard.capacity} hull sizes"
    return f"Class {world.stars.systems[system].yard}, with {load} in use"


def fleet_options(view: CampaignView, fleet: Fleet, characters: Characters) -> Iterator[MenuChoice]:
    """The likeliest orders come first."""

    def option(verb: str, details: str = "", order: FleetOrder | None = None) -> MenuChoice:
        echo = steps(view, replace(fleet, orders=[order]), characters)[0] if order else ""
        label, sheet = f"{ORDERS[verb].label} {details}", f"{fleet.name}: {verb} {details}"
        return MenuChoice(label.strip(), echo.text if isinstance(echo, Labelled) else echo, sheet.strip())

    yield option("hold")
    hurt, short = dockyard.needs(fleet, "repair"), dockyard.needs(fleet, "resupply")
    if hurt and short:
        yield MenuChoice("Repair and resupply", "", f"{fleet.name}: repair, resupply")
    if hurt:
        yield option("repair", order=FleetOrder("repair"))
    if short:
        yield option("resupply", order=FleetOrder("resupply"))
    for other in view.own.fleets:
        if other is not fleet and fleet.system and other.system == fleet.system:
            yield option("join", other.name)
    if not (fleet.lost or stranded(fleet.ships)):
        for order in _journeys(view, fleet):
            label, about, sheet = option(order.verb, order.to, order)
            if holder := view.world.holders.get(order.to):
                label += f" ({holder})"
            yield MenuChoice(label, " · ".join([about, *_risks_and_gains(view, fleet, order.to)]), sheet)


def _risks_and_gains(view: CampaignView, fleet: Fleet, system: str) -> Iterator[str]:
    if chance := forecasts.chance_at(view, fleet, system):
        yield f"{chance}% to win"
    for seen in view.own.sightings:
        if seen.system == system:
            yield f"{count(len(seen.classes), 'ship')} in round {seen.round}"
    place = view.world.stars.systems[system]
    if view.world.holders.get(system) != view.own.name:
        yield f"pays {place.income:,}" + (f", yard {place.yard}" if place.yard else "")


def _journeys(view: CampaignView, fleet: Fleet) -> Iterator[FleetOrder]:
    systems, deep = view.world.stars.systems, fleet.deep
    if deep and not fleet.voyage:
        safe = view.ways_back(fleet.at)
        for name in sorted(systems, key=lambda to: (to not in safe, light_years(deep, systems[to].at))):
            yield FleetOrder("jump", name)
        return
    origin, routes = fleet.voyage.to if fleet.voyage else fleet.at, view.routes()
    yield from (FleetOrder("chart", to) for to in view.probed(origin))
    for to, way in ways_from(routes, origin).items():
        if way:
            yield FleetOrder("jump", to)
        if len(way) == 1:
            with suppress(Refusal):
                yield FleetOrder("risk", to, voyages.safest_risk_hours(view, origin, to))


def stance_options(view: CampaignView, fleet: Fleet) -> Iterator[MenuChoice]:
    """Yields the standing orders for battle that would change something."""

    def option(verb: str, about: str, details: str = "") -> MenuChoice:
        return MenuChoice(f"{ORDERS[verb].label} {details}".strip(), about, f"{fleet.name}: {verb} {details}".strip())

    for verb, stance in (("attack", "attack"), ("defend", "hold"), ("withdraw", "withdraw")):
        if stance != fleet.stance or (verb == "attack" and (fleet.stood_off or fleet.target)):
            yield option(verb, f"It {stances.STANCE_WORDS[stances.stance_named(stance)]}")
    there = next((order.to for order in reversed(fleet.orders) if order.moves), fleet.origin)
    if isinstance(there, str) and there and view.world.can_take(view.own.name, there):
        planets = view.world.stars.systems[there].planets
        for planet in planets if len(planets) > 1 else ():
            yield option("attack", f"Of the planets at {there}, it goes for this one", planet)
    if fleet.ground == "planet":
        yield option("defend", "It meets attackers away from the planet and its stations", "in deep space")
    else:
        yield option("defend", "It waits for attackers beside the stations", "at the planet")
    for speed, about in APPROACHES.items():
        if speed != fleet.approach:
            yield option("approach", about, str(speed))
    if fleet.fights_all:
        yield option("settle", "The computer fights them at once")
    else:
        yield option("fight", "Even a hopeless one gets a thread")


def split_options(fleet: Fleet) -> list[MenuChoice]:
    """Several may be chosen at once, so `split_sheet` makes one sheet of their values."""
    if not fleet.system or len(fleet.ships) < 2:
        return []
    return [MenuChoice(vessel.name, vessel.model.name, f"{fleet.name}:{vessel.name}") for vessel in fleet.ships]


def split_sheet(chosen: list[str]) -> str:
    pairs = [value.partition(":") for value in chosen]
    return f"{pairs[0][0]}: split {', '.join(ship for _, _, ship in pairs)}"


def build_options(view: CampaignView, system: str, designs: Designs) -> Iterator[MenuChoice]:
    """Builds that may be cancelled come first. Then come armed starships, other classes, and what is too dear."""
    world, offers = view.world, []
    for build in view.own.builds:
        if build.system == system and build.ordered == world.round:
            name = build.vessel.name
            yield MenuChoice(
                f"{ORDERS['cancel'].label} {name}", f"Refunds {build.price:,} Cr", f"{system}: cancel {name}"
            )
    for name in class_names(world, designs, world.settings.stock_builds):
        with suppress(Refusal):
            model = model_named(world, name, designs)
            price, ship = dockyard.build_price(view, model, system), model.design
            dear, rounds = price > view.own.credits, count(dockyard.build_rounds(world, model), "round")
            label = f"{'Too dear' if dear else ORDERS['build'].label}: {name}, {price:,} Cr"
            drive = "" if model.starship else ", cannot jump"
            about = f"{rounds}{drive} · hull {ship.hull}, ADF {rating(ship.adf)}"
            offer = MenuChoice(label, f"{about} · {' '.join(ship.weapons) or 'unarmed'}", f"{system}: build 1 {name}")
            offers.append(((dear, not ship.weapons, not model.starship), offer))
    yield from (offer for _, offer in sorted(offers, key=itemgetter(0)))
