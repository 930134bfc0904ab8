"""Every fleet order has one entry in `ORDERS`: its words, its syntax, its check, its echo and its label on a menu."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, cast

from engine.campaign.fleets import boxes, deployment, dockyard, militias, reserves, retreats, stances, voyages
from engine.campaign.fleets.forces import (
    Designs,
    class_names,
    fleet_named,
    model_named,
    new_fleet,
    ships_named,
    unused_name,
)
from engine.campaign.model.format import MOST_ROUNDS, Stance
from engine.campaign.model.state import CampaignView, Fleet, FleetOrder, Origin, Verb
from engine.campaign.orders import echoes
from engine.campaign.orders.grammar import EXAMPLES, Parts, number_in, read_details
from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.common.user_input import fold, in_range, pick
from engine.reports.campaign_notes import class_counts, retreat_words
from engine.vessels.crews import Characters
from engine.vessels.vessel import Model, vessel_named

MOST_QUEUED = 8
MOST_NAMED = 12  # ships in an echo


class Subject(NamedTuple):
    """A side gives orders to a fleet, or to the yard at a system."""

    name: str
    is_yard: bool = False


@dataclass
class Draft:
    """A sheet is carried out on a copy of its side's record, which is kept only if every order passes."""

    view: CampaignView
    designs: Designs
    echo: list[str] = field(default_factory=list)
    ordered: list[Fleet] = field(default_factory=list)
    next_subject: Subject | None = None  # the one that the captain will probably turn to
    others: Container[str] = ()  # the ships that other captains of the side command

    def commands(self, fleet: Fleet) -> bool:
        return any(vessel.name not in self.others for vessel in fleet.ships)

    def has_ordered(self, fleet: Fleet) -> bool:
        return any(fleet is each for each in self.ordered)


class TypedOrder(NamedTuple):
    kind: "OrderKind"
    heading: str | None
    details: str

    def parts(self) -> Parts:
        return read_details(self.kind.syntax, self.details, self.kind.advice)


class OrderKind(NamedTuple):
    """`give` checks an order and puts it in the draft.

    An order that waits for the round has an `echo`. The others take effect at once, and `give` says what they did."""

    verb: str
    syntax: str  # of what follows the verb, in the terminals of `grammar.py`
    give: Callable[[Draft, TypedOrder], None]
    label: str
    echo: Callable[[echoes.Step], str] | None = None
    synonyms: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()  # longer ways to say the verb
    advice: str = EXAMPLES  # for details that do not fit the syntax


def _fleets(draft: Draft, heading: str | None) -> list[Fleet]:
    fleets = list(filter(draft.commands, draft.view.own.fleets))
    if not fleets:
        raise Refusal("You have no fleet.")
    if heading is None and len(fleets) > 1:
        raise Refusal(f"Start with the fleet's name and a colon: {listing(fleet.name for fleet in fleets)}.")
    if heading is None or fold(heading) == "all":
        return fleets
    named = [fleet_named(draft.view.own, typed) for typed in heading.split(",")]
    if foreign := next((fleet for fleet in named if not draft.commands(fleet)), None):
        raise Refusal(f"{foreign.name} is another captain's. /campaign assign changes that.")
    return list({fleet.name: fleet for fleet in named}.values())


def _queue(check: Callable[[CampaignView, Fleet, TypedOrder], FleetOrder], draft: Draft, typed: TypedOrder) -> None:
    """A fleet's first order on a sheet takes the place of all that it had."""
    for fleet in _fleets(draft, typed.heading):
        if not draft.has_ordered(fleet):
            draft.ordered.append(fleet)
            fleet.orders = []
        if len(fleet.orders) >= MOST_QUEUED:
            raise Refusal(f"A fleet holds at most {MOST_QUEUED} orders.")
        fleet.orders.append(check(draft.view, fleet, typed))


def _check_in_place(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    verb = cast(Verb, typed.kind.verb)
    if fold(typed.parts()["SYSTEM"]) not in ("", "here", "position"):
        raise Refusal(f"Nothing follows {verb}. To do it elsewhere, jump first: jump Prenglar, {verb}.")
    return FleetOrder(verb)


def _check_hold(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    """Between the stars on a map in days, to hold is to coast."""
    if view.world.in_days and fleet.voyage and not fleet.orders and typed.kind.verb == "hold":
        return _check_coast(view, fleet, typed)
    if rounds := typed.parts()["ROUNDS"]:
        return FleetOrder("hold", rounds=in_range(number_in(rounds), 1, MOST_ROUNDS, "A wait"))
    return _check_in_place(view, fleet, typed)


def _require_under_way(view: CampaignView, fleet: Fleet) -> None:
    if not view.world.in_days:
        raise Refusal("On this map a jump cannot be stopped once it has begun.")
    if not fleet.voyage or any(order.verb != "coast" for order in fleet.orders):
        raise Refusal(f"{fleet.name} must be between the stars, and this must come before its other orders.")


def _check_coast(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    _require_under_way(view, fleet)
    if rounds := typed.parts()["ROUNDS"]:
        return FleetOrder("coast", rounds=in_range(number_in(rounds), 1, MOST_ROUNDS, "A wait"))
    _check_in_place(view, fleet, typed)
    return FleetOrder("coast", rounds=MOST_ROUNDS)


def _check_turn(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    _require_under_way(view, fleet)
    if fleet.at not in view.routes()[fleet.voyage.to if fleet.voyage else fleet.at]:
        raise Refusal(f"No route leads back to {fleet.at}.")
    return FleetOrder("turn", fleet.at)


def _check_entry(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    """To enter by a start circle is to jump along its route."""
    if not fleet.reserve or fleet.orders:
        raise Refusal(f"{fleet.name} is not in reserve, or has other orders first.")
    if reserves.is_rolled_for(view):
        if typed.details:
            raise Refusal("A die decides where it enters. To send it on from there, write: enter, jump Prenglar.")
        return FleetOrder("enter")
    if not typed.details:
        raise Refusal(f"Name a system, or a start circle: {listing(view.world.start_circles(view.own.name))}.")
    to = view.world.stars.named(typed.parts()["SYSTEM"])
    if view.world.stars.systems[to].start_circle:
        to = next(iter(view.routes()[to]), to)
    return _checked_way(view, fleet, FleetOrder("jump", to))


def _check_exploring(view: CampaignView) -> None:
    if view.world.in_days:
        raise Refusal("On a map in days, fleets keep to the charted routes.")


def _check_journey(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    if typed.kind.verb == "chart":
        _check_exploring(view)
    return _checked_way(view, fleet, FleetOrder(cast(Verb, typed.kind.verb), _destination(view, fleet, typed)))


def _check_risk(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    to, typed_hours, typed_rate = _destination(view, fleet, typed), typed.parts()["HOURS"], typed.parts()["BOXES"]
    if typed_hours if view.world.in_days else typed_rate:
        pace = "at 2 boxes" if view.world.in_days else "at 3 hours"
        raise Refusal(f"On this map a risk jump is written: risk {to} {pace}.")
    if view.world.in_days:
        rate = in_range(number_in(typed_rate), 2, 3, "The boxes a day") if typed_rate else 2
        if FleetOrder("repair") not in fleet.orders:
            boxes.require_rate(fleet, rate)
        return _checked_way(view, fleet, voyages.risk_at(to, rate))
    hours = number_in(typed_hours) if typed_hours else voyages.safest_risk_hours(view, _origin(fleet), to)
    if hours not in voyages.RISK_HOURS:
        raise Refusal("A risk jump takes 2 to 9 hours of plotting for each light-year.")
    return _checked_way(view, fleet, FleetOrder("risk", to, hours))


def _check_probe(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> FleetOrder:
    _check_exploring(view)
    order = FleetOrder("probe", _destination(view, fleet, typed))
    if not isinstance(_origin(fleet), str):
        raise Refusal("A probe is sent from a system.")
    return _checked_way(view, fleet, order)


def _destination(view: CampaignView, fleet: Fleet, typed: TypedOrder) -> str:
    if fleet.lost:
        raise Refusal(f"{fleet.name} is lost. It looks for its location each round, and can jump once it knows.")
    return view.world.stars.named(typed.parts()["SYSTEM"])


def _checked_way(view: CampaignView, fleet: Fleet, order: FleetOrder) -> FleetOrder:
    """A fleet that repairs first may have its drives back by the time that it leaves."""
    if order.moves and FleetOrder("repair") not in fleet.orders:
        voyages.require_mobile(fleet)
    origin = _origin(fleet)
    if not voyages.has_no_way_yet(view, origin, order, fleet):
        for stop in voyages.every_jump(view, origin, order):
            militias.require_leave(view, fleet, stop)
    return order


def _origin(fleet: Fleet) -> Origin:
    """Returns where the fleet will be when the orders that it has are done."""
    return next((order.to for order in reversed(fleet.orders) if order.leads_on), fleet.origin)


def _build(draft: Draft, typed: TypedOrder) -> None:
    view, stock = draft.view, draft.view.world.settings.stock_builds
    # A class's own name may hold a word such as `at`.
    known = class_names(view.world, draft.designs, stock)
    whole = next((name for name in known if typed.details in (name, f"1 {name}")), None)
    parts = Parts(str, CLASS=whole) if whole else typed.parts()
    if parts["SYSTEM"] and parts["YARD"]:
        raise Refusal(typed.kind.advice)
    number = number_in(parts["COUNT"]) if parts["COUNT"] else 1
    if number == 0 or (number > 1 and parts["NAME"]):
        raise Refusal("Build at least one, and give a name to only one at a time.")
    model = model_named(view.world, parts["CLASS"], draft.designs, stock)
    for _ in range(number):
        yard = _yard(view, model, parts["SYSTEM"] or parts["YARD"], typed.heading)
        build = dockyard.start_build(view, model, yard, parts["NAME"] or None)
        draft.echo.append(f"{echoes.build_line(build)}. Paid {build.price:,} Cr, leaving {view.own.credits:,}.")
        draft.next_subject = Subject(yard, is_yard=True)


def _yard(view: CampaignView, model: Model, typed: str, heading: str | None) -> str:
    """Returns the yard that is named, after `at` or before the colon, or else the best that has room."""
    world = view.world
    if typed:
        return world.stars.named(typed)
    if heading and not _names_fleets(view, heading):
        return world.stars.named(heading)
    yards = world.yards(view.own.name)
    if not yards:
        raise Refusal("You hold no system with a shipyard.")
    return min(yards, key=lambda name: (not dockyard.has_room(view, model, name), world.stars.systems[name].yard))


def _names_fleets(view: CampaignView, heading: str) -> bool:
    """A system's name wins over a fleet's that only starts with it."""
    first = fold(heading.split(",")[0])
    if any(fold(name).startswith(first) for name in view.world.yards(view.own.name)):
        return False
    return first == "all" or any(fold(fleet.name).startswith(first) for fleet in view.own.fleets)


def _cancel(draft: Draft, typed: TypedOrder) -> None:
    builds = {build.vessel.name: build for build in draft.view.own.builds}
    build = pick(typed.parts()["NAME"], builds, "ship being built called")
    dockyard.cancel(draft.view, build)
    draft.echo.append(f"{build.vessel.name} is cancelled, and {build.price:,} Cr are refunded.")
    draft.next_subject = Subject(build.system, is_yard=True)


def _join(draft: Draft, typed: TypedOrder) -> None:
    for fleet in _fleets(draft, typed.heading):
        other = fleet_named(draft.view.own, typed.parts()["NAME"])
        _transfer(draft, fleet, [vessel.name for vessel in fleet.ships], other)


def _split(draft: Draft, typed: TypedOrder) -> None:
    own = draft.view.own
    for fleet in _fleets(draft, typed.heading):
        parts = typed.parts()
        names = [vessel.name for each in parts["SHIPS"].split(",") for vessel in ships_named(fleet, each)]
        taken = [each.name for each in own.fleets]
        name = parts["NAME"] or (unused_name("Detachment", taken) if fold(names[0]) in map(fold, taken) else names[0])
        other = next((each for each in own.fleets if fold(each.name) == fold(name)), None)
        if not other:
            other = new_fleet(own, name, fleet.at)
            other.reserve, other.stance, other.stood_off = fleet.reserve, fleet.stance, fleet.stood_off
        _transfer(draft, fleet, names, other)


def _transfer(draft: Draft, fleet: Fleet, names: list[str], other: Fleet) -> None:
    are_free = all(vessel.free for vessel in fleet.ships if vessel.name in names)
    if other is fleet or not (are_free or reserves.are_together(draft.view, fleet, other)):
        raise Refusal("Ships can pass only between two fleets that are in the same system.")
    other.ships += [vessel for vessel in fleet.ships if vessel.name in names]
    fleet.ships = [vessel for vessel in fleet.ships if vessel.name not in names]
    draft.view.own.drop_empty_fleets()
    draft.echo.append(f"The fleet {other.name} now holds {_holding(other)}.")
    draft.next_subject = Subject(other.name)


def _hurry(draft: Draft, typed: TypedOrder) -> None:
    """It is a risk jump, for which the ships that are too slow are first split off, to follow at a safe speed."""
    own = draft.view.own
    for fleet in _fleets(draft, typed.heading):
        if draft.view.world.in_days and (slow := boxes.slow_ships(fleet)) and not draft.has_ordered(fleet):
            rear = new_fleet(own, unused_name(slow[0].name, (each.name for each in own.fleets), 0), fleet.at)
            rear.stance = "withdraw"
            _transfer(draft, fleet, [vessel.name for vessel in slow], rear)
            _journey(draft, TypedOrder(ORDERS["jump"], rear.name, typed.details))
            draft.next_subject = None
        ORDERS["risk"].give(draft, TypedOrder(ORDERS["risk"], fleet.name, typed.details))


def _holding(fleet: Fleet) -> str:
    if len(fleet.ships) > MOST_NAMED:
        return class_counts([vessel.model.name for vessel in fleet.ships])
    return listing((vessel.name for vessel in fleet.ships), MOST_NAMED)


def _rename(draft: Draft, typed: TypedOrder) -> None:
    own = draft.view.own
    for fleet in _fleets(draft, typed.heading):
        # The name is checked as a new fleet's, and the fleet then takes that one's place at the end of the list.
        own.fleets = [each for each in own.fleets if each is not fleet]
        old, fleet.name = fleet.name, new_fleet(own, typed.parts()["NAME"], fleet.at).name
        own.fleets[-1] = fleet
        draft.echo.append(f"{old} is now called {fleet.name}.")
        draft.next_subject = Subject(fleet.name)


def _deploy(draft: Draft, typed: TypedOrder) -> None:
    for fleet in _fleets(draft, typed.heading):
        deployment.deploy(draft.view, fleet, draft.view.world.stars.named(typed.parts()["SYSTEM"]))
        draft.echo.append(f"{fleet.name} starts the war at {fleet.at}.")
        draft.next_subject = Subject(fleet.name)


def _condition(draft: Draft, typed: TypedOrder) -> None:
    deployment.choose_retreat(draft.view, number_in(typed.parts()["NUMBER"]))
    if condition := retreats.condition_of(draft.view):
        draft.echo.append(f"You will retreat on {retreat_words(**condition.figure)}. Only your side knows.")
    draft.next_subject = next((Subject(fleet.name) for fleet in draft.view.own.fleets if draft.commands(fleet)), None)


def _drones(draft: Draft, typed: TypedOrder) -> None:
    names = re.split(r",| and ", typed.parts()["SHIPS"])
    chosen = {vessel.name: vessel for vessel in (vessel_named(draft.view.own.vessels(), name) for name in names)}
    deployment.choose_drones(draft.view, list(chosen.values()))
    draft.echo.append(f"Your shatter drones: {listing(chosen)}.")


def _stance(stance: Stance | None, draft: Draft, typed: TypedOrder) -> None:
    """A stance stands until it is changed. If it names a system, the fleet jumps there too."""
    place = typed.parts()["SYSTEM"]
    stance, place = (stance, place) if stance else (stances.stance_named(place), "")
    for fleet in _fleets(draft, typed.heading):
        system = stances.take_stance(draft.view.world, fleet, stance, place)
        _echo_stance(draft, fleet)
        if system and system != (_origin(fleet) if draft.has_ordered(fleet) else fleet.origin):
            _journey(draft, TypedOrder(ORDERS["jump"], fleet.name, system))
        elif system and not draft.has_ordered(fleet):
            fleet.orders = []


def _approach(draft: Draft, typed: TypedOrder) -> None:
    for fleet in _fleets(draft, typed.heading):
        stances.set_approach(fleet, typed.details)
        _echo_stance(draft, fleet)


def _fight(fights_all: bool, draft: Draft, typed: TypedOrder) -> None:
    if fold(typed.details) not in map(fold, ("", "all", "battles", "all battles", "every battle", "it out")):
        raise Refusal(f"Nothing follows {typed.kind.verb}. To go for a system, write: attack Zebulon.")
    for fleet in _fleets(draft, typed.heading):
        fleet.fights_all = fights_all
        _echo_stance(draft, fleet)


def _echo_stance(draft: Draft, fleet: Fleet) -> None:
    draft.echo.append(f"{fleet.name} {stances.stance_words(fleet)}.")
    if fleet.stance == "withdraw" and militias.must_stand(draft.view, fleet):
        draft.echo.append(f"While it is at {fleet.at} it must fight all the same, since a militia defends its home.")
    draft.next_subject = draft.next_subject or Subject(fleet.name)


_journey, _in_place = partial(_queue, _check_journey), partial(_queue, _check_in_place)

ORDERS = {
    kind.verb: kind
    for kind in (
        OrderKind("jump", "SYSTEM*", _journey, "Jump to", partial(echoes.journey, "jump"), synonyms=("go", "move")),
        OrderKind(
            "risk",
            "(SYSTEM+ (HOURS | BOXES)?)?",
            partial(_queue, _check_risk),
            "Risk a jump to",
            partial(echoes.journey, "risk a jump at {pace}"),
            phrases=("risk jump", "risk a jump"),
        ),
        OrderKind(
            "chart",
            "SYSTEM*",
            _journey,
            "Chart a route to",
            partial(echoes.journey, "chart a route"),
            phrases=("chart route", "chart a route", "chart new route", "chart a new route"),
        ),
        OrderKind("probe", "SYSTEM*", partial(_queue, _check_probe), "Send a probe to", echoes.probe),
        OrderKind("enter", "_BY? SYSTEM*", partial(_queue, _check_entry), "Enter the war", echoes.enter),
        OrderKind("coast", "ROUNDS | SYSTEM*", partial(_queue, _check_coast), "Coast", echoes.coast),
        OrderKind(
            "turn",
            "",
            partial(_queue, _check_turn),
            "Turn back",
            echoes.turn,
            phrases=("turn back", "turn around", "turn round"),
            advice="Nothing follows turn back. To go on from there, write: turn back, jump Prenglar.",
        ),
        OrderKind(
            "hold",
            "ROUNDS | SYSTEM*",
            partial(_queue, _check_hold),
            "Hold",
            echoes.hold,
            synonyms=("stay", "wait", "clear"),
        ),
        OrderKind("repair", "SYSTEM*", _in_place, "Repair", echoes.repair),
        OrderKind("resupply", "SYSTEM*", _in_place, "Resupply", echoes.resupply, synonyms=("rearm",)),
        OrderKind(
            "build",
            "(COUNT | _ARTICLE)? CLASS+ ((_AT SYSTEM+ (_NAMED NAME+)? | _NAMED NAME+) (_AT YARD+)?)?",
            _build,
            "Build",
            advice="Name a class, as in: build frigate at Prenglar named Pelor.",
        ),
        OrderKind(
            "cancel",
            "NAME+",
            _cancel,
            "Cancel",
            advice="Name the ship that is being built. To stop a fleet, tell it to hold.",
        ),
        OrderKind("join", "_WITH? NAME*", _join, "Join"),
        OrderKind(
            "split",
            "_OFF? SHIPS+ (_INTO NAME+)?",
            _split,
            "Split off ships as a new fleet",
            synonyms=("detach",),
            advice="Name the ships, as in: split Pelor, Dagger as Scouts.",
        ),
        OrderKind("rename", "_AS? NAME*", _rename, "Rename"),
        OrderKind("attack", "SYSTEM*", partial(_stance, "attack"), "Attack"),
        OrderKind("defend", "SYSTEM*", partial(_stance, "hold"), "Defend", synonyms=("guard",)),
        OrderKind("withdraw", "SYSTEM*", partial(_stance, "withdraw"), "Withdraw"),
        OrderKind("stance", "SYSTEM+", partial(_stance, None), "Stance", advice="Name attack, hold or withdraw."),
        OrderKind("approach", "SYSTEM*", _approach, "Approach at speed", synonyms=("speed",)),
        OrderKind("fight", "SYSTEM*", partial(_fight, True), "Fight every battle"),
        OrderKind("settle", "SYSTEM*", partial(_fight, False), "Settle hopeless battles"),
        OrderKind("hurry", "SYSTEM*", _hurry, "Hurry to"),
        OrderKind("deploy", "_BY? SYSTEM*", _deploy, "Deploy at"),
        OrderKind("condition", "NUMBER", _condition, "Retreat on", advice="Give its number, as in: condition 3."),
        OrderKind("drones", "SHIPS+", _drones, "Shatter drones", advice="Name them, as in: drones Pelor, Zz'Nakk."),
    )
}
VERBS = ORDERS | {word: kind for kind in ORDERS.values() for word in kind.synonyms}
PHRASES = [phrase for kind in ORDERS.values() for phrase in kind.phrases]


def queued(view: CampaignView, fleet: Fleet, characters: Characters) -> Iterator[echoes.Step]:
    """Yields each order that the fleet has, with the place where it will start."""
    origin = fleet.origin
    for order in fleet.orders:
        yield echoes.Step(view, fleet, origin, order, characters)
        origin = order.to if order.leads_on else origin


def echo_of(step: echoes.Step) -> str:
    order, echo = step.order, ORDERS[step.order.verb].echo
    assert echo, "Only orders that have an echo are queued."
    try:
        return echo(step)
    except Refusal as refusal:
        return f"{order.verb} {order.to}, which will fail. {refusal}"


def steps(view: CampaignView, fleet: Fleet, characters: Characters) -> list[str]:
    """Returns the echo of each order that the fleet has."""
    return [echo_of(step) for step in queued(view, fleet, characters)]
