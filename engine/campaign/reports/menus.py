"""The orders that are open to a side now, each as the text that gives it, for those who would rather pick than type."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign.battles import forecasts
from engine.campaign.fleets import boxes, deployment, dockyard, militias, reserves, stances, supply, voyages
from engine.campaign.fleets.forces import Designs, class_names, is_freighter, is_garrison, model_named
from engine.campaign.fleets.threats import days_from
from engine.campaign.model.format import MOST_ROUNDS
from engine.campaign.model.state import CampaignView, Fleet, FleetOrder, Obstacle
from engine.campaign.orders.entries import ORDERS, steps
from engine.campaign.reports import summary
from engine.common.refusal import Refusal
from engine.common.text import Labelled, capitalised, count
from engine.reports.campaign_notes import plural, retreat_words
from engine.reports.design_sheet import rating
from engine.travel.stars import light_years, ways_from
from engine.vessels.crews import Characters
from engine.vessels.vessel import stranded

APPROACHES = {
    0: "At rest, and free to run",
    4: "Brisk: it catches a ship that turns to run",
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

    def option(order: FleetOrder) -> MenuChoice:
        echo, details = steps(view, replace(fleet, orders=[order]), characters)[0], order.to if order.moves else ""
        details += f" at {order.rate} boxes" if order.rate > 1 else ""
        label, sheet = f"{ORDERS[order.verb].label} {details}", f"{fleet.name}: {order.verb} {details}"
        return MenuChoice(label.strip(), echo.text if isinstance(echo, Labelled) else echo, sheet.strip())

    if not view.world.round:
        yield from _deployments(view, fleet)
        return
    if view.world.in_days and fleet.voyage:
        yield MenuChoice(f"Carry on to {fleet.voyage.to}", "And stop there", f"{fleet.name}: jump {fleet.voyage.to}")
        yield from map(option, (FleetOrder("coast", rounds=MOST_ROUNDS), FleetOrder("turn", fleet.at)))
    else:
        yield MenuChoice(ORDERS["hold"].label, "", f"{fleet.name}: hold")
    if fleet.reserve and reserves.is_rolled_for(view):
        yield option(FleetOrder("enter"))
    work = [
        order for order in (FleetOrder("repair"), FleetOrder("resupply")) if _is_worth_doing(view, fleet, order.verb)
    ]
    if len(work) > 1:
        yield MenuChoice("Repair and resupply", "", f"{fleet.name}: repair, resupply")
    yield from map(option, work)
    yield from _joins(view, fleet)
    for order in () if fleet.lost or stranded(fleet.ships) else _journeys(view, fleet):
        label, about, sheet = option(order)
        if order.rate > boxes.fastest_rate(fleet):
            slow = [vessel.name for vessel in boxes.slow_ships(fleet)]
            about, sheet = f"{about} · leaves {count(len(slow), 'slow ship')}", f"{fleet.name}: hurry {order.to}"
        about = " · ".join([about, *_risks_and_gains(view, fleet, order.to)])
        yield MenuChoice(label + _mark(view, order.to), about, sheet)


def _joins(view: CampaignView, fleet: Fleet) -> Iterator[MenuChoice]:
    """Where fighters need a base, any in their system will do, so joining a station would only tie a fleet down."""
    for other in view.own.fleets:
        is_base = view.world.settings.fighter_bases and other.has_station
        if other is not fleet and reserves.are_together(view, fleet, other) and not is_base:
            yield MenuChoice(f"{ORDERS['join'].label} {other.name}", "", f"{fleet.name}: join {other.name}")


def _mark(view: CampaignView, system: str) -> str:
    if view.world.stars.systems[system].start_circle:
        return " to refit"
    holder = view.world.holders.get(system)
    return f" ({holder})" if holder and view.world.settings.money else ""


def _is_worth_doing(view: CampaignView, fleet: Fleet, work: str) -> bool:
    try:
        if not view.world.settings.money:
            supply.require_means(view, fleet.voyage.to if fleet.voyage else fleet.at, work)
    except Obstacle:
        return False
    return dockyard.needs(fleet, work)


def _deployments(view: CampaignView, fleet: Fleet) -> Iterator[MenuChoice]:
    if not deployment.is_free(fleet):
        return
    for other in view.own.fleets:
        if other is not fleet and not is_garrison(other):
            where = "Off the map" if other.reserve else f"At {other.at}"
            yield MenuChoice(f"{ORDERS['join'].label} {other.name}", where, f"{fleet.name}: join {other.name}")
    for name, system in view.world.stars.systems.items():
        if not system.start_circle:
            about = capitalised(" · ".join(summary.outlook_at(view, name)))
            yield MenuChoice(f"{ORDERS['deploy'].label} {name}", about, f"{fleet.name}: deploy {name}")


def retreat_options(view: CampaignView) -> list[MenuChoice]:
    conditions = view.world.special(view.own.name).retreats if deployment.is_open(view) else ()
    return [
        MenuChoice(capitalised(retreat_words(**condition.figure)), "", f"condition {number}")
        for number, condition in enumerate(conditions, 1)
    ]


def drone_options(view: CampaignView) -> list[MenuChoice]:
    """Several are chosen at once, and their values are the ships' names."""
    hulls = deployment.drone_hulls(view) if deployment.is_open(view) else []
    fleets = {vessel.name: fleet.name for fleet in view.own.fleets for vessel in fleet.ships}
    return [MenuChoice(vessel.name, fleets[vessel.name], vessel.name) for vessel in hulls]


def _risks_and_gains(view: CampaignView, fleet: Fleet, system: str) -> Iterator[str]:
    if not view.world.settings.fog:
        yield from summary.outlook_at(view, system)
        return
    if chance := forecasts.chance_at(view, fleet, system):
        yield f"{chance}% to win"
    for seen in view.own.sightings:
        if seen.system == system:
            yield f"{count(len(seen.classes), 'ship')} in round {seen.round}"
    place = view.world.stars.systems[system]
    if view.world.settings.money and view.world.holders.get(system) != view.own.name:
        yield f"pays {place.income:,}" + (f", yard {place.yard}" if place.yard else "")


def _journeys(view: CampaignView, fleet: Fleet) -> Iterator[FleetOrder]:
    systems, deep = view.world.stars.systems, fleet.deep
    if view.world.in_days or fleet.reserve:
        yield from _journeys_in_days(view, fleet)
        return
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


def _journeys_in_days(view: CampaignView, fleet: Fleet) -> Iterator[FleetOrder]:
    """The nearest come first. A risk is offered if it saves a day."""
    systems, origin = view.world.stars.systems, fleet.voyage.to if fleet.voyage else fleet.at
    if fleet.reserve or systems[origin].start_circle:
        aways = [days_from(view, circle) for circle in view.world.start_circles(view.own.name)]
        places = [name for name in systems if not systems[name].start_circle]
        places.sort(key=lambda name: min((away.get(name, MOST_ROUNDS) for away in aways), default=0))
        yield from (FleetOrder("jump", name) for name in places)
        return
    for to, way in view.ways(origin).items():
        with suppress(Obstacle):
            militias.require_leave(view, fleet, to)
            if way:
                yield FleetOrder("jump", to)
            if len(way) == 1 and not systems[to].start_circle:
                length = view.length_of(origin, way)
                for rate in range(2, (2 if boxes.slow_ships(fleet) else boxes.fastest_rate(fleet)) + 1):
                    if boxes.days_left(length, 0, rate) < boxes.days_left(length, 0, rate - 1):
                        yield voyages.risk_at(to, rate)


def stance_options(view: CampaignView, fleet: Fleet) -> Iterator[MenuChoice]:
    """Yields the standing orders for battle that would change something."""

    def option(verb: str, about: str, details: str = "") -> MenuChoice:
        return MenuChoice(f"{ORDERS[verb].label} {details}".strip(), about, f"{fleet.name}: {verb} {details}".strip())

    if fleet.has_station:
        yield option("settle" if fleet.fights_all else "fight", "A station has no other choice to make")
        return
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


def split_options(view: CampaignView, fleet: Fleet, most: int) -> list[MenuChoice]:
    """Several may be chosen at once, so `split_sheet` makes one sheet of their values.

    While there are more than `most`, the class with the most ships is offered as one."""
    ships = [vessel for vessel in fleet.ships if vessel.free or reserves.are_together(view, fleet, fleet)]
    if len(fleet.ships) < 2:
        return []
    groups: list[MenuChoice] = []
    while len(ships) + len(groups) > most and ships:
        [(name, number)] = Counter(vessel.model.name for vessel in ships).most_common(1)
        groups.append(MenuChoice(f"{number} {plural(name)}", "", f"{fleet.name}:{number} {name}"))
        ships = [vessel for vessel in ships if vessel.model.name != name]
    return [*(MenuChoice(each.name, each.model.name, f"{fleet.name}:{each.name}") for each in ships), *groups]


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
            if is_freighter(model) and world.settings.trade:
                drive += f", adds {world.settings.trade}% to a system's income"
            about = f"{rounds}{drive} · hull {ship.hull}, ADF {rating(ship.adf)}"
            offer = MenuChoice(label, f"{about} · {' '.join(ship.weapons) or 'unarmed'}", f"{system}: build 1 {name}")
            offers.append(((dear, not ship.weapons, not model.starship), offer))
    yield from (offer for _, offer in sorted(offers, key=itemgetter(0)))
