"""Checks that a campaign from a file holds together. Play never makes one that does not, but a file can."""

from collections.abc import Iterable, Iterator

import msgspec

from engine.campaign.fleets.voyages import RISK_HOURS
from engine.campaign.model.format import MOST_FLEETS, MOST_ROUNDS, MOST_SHIPS, MOST_SIDES
from engine.campaign.model.state import Campaign, Fleet, Side, Voyage, World
from engine.campaign.orders.entries import MOST_QUEUED
from engine.campaign.play.history import MOST_FRAMES
from engine.campaign.setup.library import checked, checked_chapter, checked_special
from engine.common.integrity import leaves, unknown
from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, tidy_name
from engine.model.notes import Note
from engine.model.tables import standard_tables
from engine.model.upgrades import DAMAGE
from engine.reports.notes import words_of
from engine.scenarios.sides import relation_faults
from engine.travel.stars import LONGEST_JUMP, MOST_SYSTEMS, MapFile, Routes, chart

LONGEST_TITLE, LONGEST_BRIEFING, LONGEST_SECRET, LONGEST_TEXT = 120, 1200, 64, 8000
MOST_CLASSES, MOST_GOALS, MOST_CHAPTERS = 50, 200, 20
LARGEST_NUMBER = 10**16


def first_fault(campaign: Campaign) -> str | None:
    """Returns what is wrong with the campaign, by name. It must hold the news and ledgers of all its rounds."""
    try:
        return next(_faults(campaign), None)
    except Refusal as refusal:
        return str(refusal).rstrip(".")
    except RecursionError:
        return "one of its notes is nested too deeply"


def _faults(campaign: Campaign) -> Iterator[str]:
    """Each check may rely on those before it, since only the first fault is asked for."""
    world = campaign.world
    yield from _oversized(campaign)
    if not (campaign.secret.isalnum() and len(campaign.secret) <= LONGEST_SECRET):
        yield "its dice secret is impossible"
    yield from _world_faults(world)
    yield from _special_faults(world)
    if list(campaign.sides) != world.sides or any(name != side.name for name, side in campaign.sides.items()):
        yield "the sides of its fleets are not the campaign's"
    for side in campaign.sides.values():
        yield from (f"{side.name} has {fault}" for fault in _side_faults(world, side))
    for place, chapter in enumerate(world.chapters):
        if checked_chapter(campaign, chapter, place) != chapter:
            yield f"the names in chapter {place + 1} are not given in full"
    yield from _front_faults(campaign)
    yield from _frame_faults(campaign)
    yield from _note_faults(campaign)


def _note_faults(campaign: Campaign) -> Iterator[str]:
    """A note's figures may be anything, so each note is put into words once."""
    world = campaign.world
    notes: list[Note] = [*campaign.changes, *(item.note for item in world.news)]
    for side in campaign.sides.values():
        notes += [item.note for item in side.news] + [entry.note for entry in side.ledger]
    if world.outcome:
        notes.append(world.outcome.why)
    for note in notes:
        try:
            if len(words := words_of(note)) > LONGEST_TEXT:
                yield f"the text {quote(words)} is too long"
        except DAMAGE:
            yield f"a note of the kind {quote(note.code)} has the wrong figures"


def _oversized(campaign: Campaign) -> Iterator[str]:
    for value in leaves(msgspec.to_builtins(campaign)):
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            yield f"the text {quote(value)} is too long"
        elif isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
            yield "one of its figures is too large"


def _name_faults(what: str, names: Iterable[str], most: int) -> Iterator[str]:
    folded = [fold(tidy_name(name, what)) for name in names]
    if len(folded) > most:
        yield f"more than {most} {what} names"
    elif len(set(folded)) < len(folded):
        yield f"a {what} name that is used twice"


def _world_faults(world: World) -> Iterator[str]:
    systems = world.stars.systems
    if not 0 < len(world.title) <= LONGEST_TITLE or len(world.briefing) > LONGEST_BRIEFING:
        yield "its title or its briefing is empty or too long"
    yield from _name_faults("side", world.sides, MOST_SIDES)
    yield from _name_faults("system", systems, MOST_SYSTEMS)
    yield from _name_faults("class", world.classes, MOST_CLASSES)
    for name, design in world.classes.items():
        design.check(name, standard_tables())
    if len(world.victory) > MOST_GOALS or len(world.chapters) > MOST_CHAPTERS:
        yield "it has too many aims or chapters"
    if checked(world.settings) != world.settings:
        yield "its rules are not named in full"
    if chart(MapFile(systems=tuple(systems.values()))).systems != systems or set(world.stars.routes) != set(systems):
        yield "its systems and its routes differ in their names"
    yield from _route_faults(world, world.stars.routes)
    held = [system for goal in world.victory for system in goal.hold]
    yield from unknown("system", [*world.holders, *world.fronts, *held], systems)
    named = [
        *world.out,
        *world.excused,
        *world.last_asked,
        *world.holders.values(),
        *world.points,
    ]
    named += [side for sides in world.fronts.values() for side in sides]
    named += world.outcome.allies if world.outcome else ()
    winner = world.outcome.winner if world.outcome else None
    yield from unknown("side", [*named, winner, *(goal.side for goal in world.victory)], world.sides)
    if len(world.sides if world.outcome else world.playing) < 2:
        yield "it has fewer than two sides in play"
    yield from relation_faults(world.relations, world.sides)
    if not bool(world.chapters) <= world.round <= (len(world.chapters) or MOST_ROUNDS) or world.day < 0:
        yield f"round {world.round} on day {world.day} is impossible"
    if not all(0 <= asked <= world.round for asked in world.last_asked.values()):
        yield "a side gave orders in an impossible round"
    if world.chapters and set(world.points) != set(world.sides):
        yield "a side of its series has no score"
    yield from _dated([item.round for item in world.news], world)


def _special_faults(world: World) -> Iterator[str]:
    systems = world.stars.systems
    circles = (system.start_circle for system in systems.values())
    yield from unknown("side", [*world.special_rules, *circles, *(seen.side for seen in world.in_sight)], world.sides)
    if any(checked_special(world, special) != special for special in world.special_rules.values()):
        yield "the names in a side's special rules are not given in full"
    for seen in world.in_sight:
        yield from unknown("system", [seen.system], systems)
        yield from _voyage_faults(world, seen.voyage)


def _dated(rounds: list[int], world: World) -> Iterator[str]:
    if rounds != sorted(rounds) or not all(0 <= number <= world.round for number in rounds):
        yield "news or a ledger that is out of order"


def _route_faults(world: World, routes: Routes) -> Iterator[str]:
    yield from unknown("system", [*routes, *(to for ends in routes.values() for to in ends)], world.stars.systems)
    if any(not 1 <= length <= LONGEST_JUMP for ends in routes.values() for length in ends.values()):
        yield "a route of an impossible length"


def _side_faults(world: World, side: Side) -> Iterator[str]:
    systems = world.stars.systems
    ships = [*side.vessels(), *(build.vessel for build in side.builds)]
    yield from _name_faults("ship", (vessel.name for vessel in ships), MOST_SHIPS)
    # A series names its one fleet after its side, which may make the name longer than a typed one.
    fleets = (fleet.name.removesuffix(" fleet") if world.chapters else fleet.name for fleet in side.fleets)
    # A ship that is launched, or added by the GM, may need a fleet of its own beyond the limit.
    yield from _name_faults("fleet", fleets, MOST_FLEETS + MOST_SHIPS)
    yield from unknown("system", (loss.system for loss in side.losses), systems)
    yield from unknown("system", (vessel.home or None for vessel in ships), systems)
    if not 0 <= side.retreat <= len(world.special(side.name).retreats):
        yield "an impossible retreat condition"
    if any(fleet.reserve for fleet in side.fleets) and not (
        world.start_circles(side.name) or world.special(side.name).enters_at
    ):
        yield "a reserve with no way onto the map"
    if not 1 <= side.astrogator <= 6:
        yield f"astrogators of level {side.astrogator}"
    if (booked := sum(entry.credits for entry in side.ledger)) != side.credits:
        yield f"{side.credits:,} Cr, but a ledger that adds up to {booked:,}"
    yield from _dated([entry.round for entry in side.ledger], world)
    yield from _dated([item.round for item in side.news], world)
    yield from _route_faults(world, side.routes)
    places = [build.system for build in side.builds] + [seen.system for seen in side.sightings]
    yield from unknown("system", [*places, *(end for each in side.probes for end in (each.origin, each.to))], systems)
    yield from unknown("side", (seen.side for seen in side.sightings), world.sides)
    if len(side.probes) > MOST_SYSTEMS**2 or len(side.sightings) > MOST_SYSTEMS * MOST_SIDES:
        yield "too many probes or sightings"
    if any(len(seen.classes) > MOST_SHIPS or seen.strength < 0 for seen in side.sightings):
        yield "an impossible sighting"
    for vessel in ships:
        tidy_name(vessel.model.name, "class")
        vessel.model.design.check(vessel.model.name, standard_tables())
        vessel.ship()
        if min(vessel.xp, vessel.model.price, vessel.model.engines) < 0:
            yield f"a ship with a negative figure, {vessel.name}"
        if vessel.officers:
            yield f"characters aboard {vessel.name}, which no export holds"
    for fleet in side.fleets:
        yield from (f"{fault}, in {fleet.name}" for fault in _fleet_faults(world, fleet))


def _fleet_faults(world: World, fleet: Fleet) -> Iterator[str]:
    voyage = fleet.voyage
    bound_for = [order.to for order in fleet.orders if order.to or order.moves or order.verb == "probe"]
    yield from unknown("system", [fleet.at, *bound_for], world.stars.systems)
    if not fleet.ships:
        yield "no ship"
    if len(fleet.orders) > MOST_QUEUED or any(order.hours not in (None, *RISK_HOURS) for order in fleet.orders):
        yield "impossible orders"
    if fleet.lost and not voyage:
        yield "a misjump with no voyage"
    if any(not (1 <= order.rate <= 3 and order.rounds >= 1) for order in fleet.orders):
        yield "impossible orders"
    if fleet.reserve and (voyage or fleet.deep):
        yield "a reserve that is on the map"
    yield from _voyage_faults(world, voyage)
    if any(abs(part) > LONGEST_JUMP for part in (*(fleet.deep or ()), *(voyage.start if voyage else ()))):
        yield "an impossible place"


def _voyage_faults(world: World, voyage: Voyage | None) -> Iterator[str]:
    if voyage:
        yield from unknown("system", [voyage.to], world.stars.systems)
        length = voyage.jump.light_years
        on_route = length >= 1 and 0 <= voyage.box <= length and 1 <= voyage.rate <= 3
        if not (on_route and voyage.jump.hurry in (None, *RISK_HOURS)):
            yield "an impossible voyage"


def _frame_faults(campaign: Campaign) -> Iterator[str]:
    world = campaign.world
    if len(campaign.frames) > MOST_FRAMES or len(campaign.scenarios) > MOST_CHAPTERS:
        yield "it has too many scenarios or frames of its replay"
    for frame in campaign.frames:
        yield from unknown("system", [*frame.holders, *frame.battles], world.stars.systems)
        yield from unknown("side", [*frame.holders.values(), *(force.side for force in frame.forces)], world.sides)
        places = (part for force in frame.forces for part in force.at)
        if len(frame.forces) > MOST_SIDES * MOST_SHIPS or any(abs(part) > LONGEST_JUMP for part in places):
            yield "its replay has an impossible frame"


def _front_faults(campaign: Campaign) -> Iterator[str]:
    if set(campaign.lineups) != set(campaign.world.fronts):
        yield "its battles and their lists of ships differ"
    if campaign.awarded or campaign.overpaid or campaign.unpaid:
        yield "it names characters, which no export does"
    for system, lineup in campaign.lineups.items():
        if {side for side, _ in lineup.values()} != set(campaign.world.fronts[system]):
            yield f"the sides at {system} are not those of its ships"
        # A side that concedes and so ends the campaign takes its ships off the list in mid-battle.
        afloat = {(name, vessel.name) for name, side in campaign.sides.items() for vessel in side.vessels()}
        if not campaign.world.outcome and not afloat.issuperset(lineup.values()):
            yield f"the battle at {system} has a ship that is in no fleet"
