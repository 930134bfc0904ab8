"""Adds ships and terrain to a scenario, each in a free place, and leaves all else where it is."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from math import dist
from statistics import fmean

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.ship_classes import ShipClass, standard_classes
from engine.rulesets.limits import MOST_SHIPS
from engine.rulesets.registry import rules_for
from engine.scenarios.fleets import Feature, Fleet
from engine.scenarios.format import PlanetEntry, Scenario, ShipEntry
from engine.scenarios.layout import LANE, RANGE, SPEED, XY, Grid, class_of, main_planet, moved
from engine.scenarios.match_words import match_words
from engine.scenarios.units import heading

# M is left out because M1 reads as a minute.
TAG_LETTERS = "USPABCDFGHJKNRT"
# These lie between the lanes, and each has its opposite, so that neither side is favoured.
ASTEROIDS = ((LANE / 2, -3.5), (-LANE / 2, 3.5), (-3 * LANE / 2, -1.5), (3 * LANE / 2, 1.5))


def add_ships(scenario: Scenario, side: str, fleet: Fleet, designs: Mapping[str, ShipClass] | None = None) -> Scenario:
    """They join the side's first ship, and fly as it does. A side that is new comes in from a flank."""
    if len(scenario.ships) + len(fleet) > MOST_SHIPS:
        raise Refusal(f"A battle holds at most {MOST_SHIPS} ships.")
    scenario, fleet = with_designs(scenario, fleet, designs or {})
    mates = [entry for entry in scenario.ships if entry.side == side and not entry.aboard]
    leader = min(mates, key=lambda entry: bool(entry.turn or entry.after)) if mates else _on_a_flank(scenario, side)
    places = _free_places(scenario, leader)
    tags, names = _free_tags(scenario, side), _free_names(scenario, side)
    added = []
    for name in fleet:
        entry = ShipEntry(tag=next(tags), name=next(names, None), class_name=name, side=side, facing=leader.facing)
        entry = replace(entry, turn=leader.turn, after=leader.after, clock=leader.clock, of=leader.of)
        entry = replace(entry, range=leader.range, at=None if leader.at is None else next(places))
        if class_of(scenario, entry).kind != "station":
            entry = replace(entry, speed=leader.speed, velocity=leader.velocity)
        added.append(entry)
    return replace(scenario, ships=(*scenario.ships, *added))


def with_designs(scenario: Scenario, fleet: Fleet, designs: Mapping[str, ShipClass]) -> tuple[Scenario, Fleet]:
    """Copies in the designs that a fleet uses. Two captains may each have a design of one name."""
    classes, renamed = dict(scenario.classes), {}
    for name in dict.fromkeys(fleet):
        if name in designs and designs[name] != standard_classes().get(name):
            renamed[name] = name_for(name, designs[name], classes)
            classes[renamed[name]] = designs[name]
    return replace(scenario, classes=classes), [renamed.get(name, name) for name in fleet]


def name_for(name: str, design: ShipClass, classes: Mapping[str, ShipClass]) -> str:
    """Returns a design's name, with a number after it if a different class has that name already."""
    spellings = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in spellings if classes.get(each, design) == design)


def _on_a_flank(scenario: Scenario, side: str) -> ShipEntry:
    grid, bearing = Grid.of(scenario), 120 + 60 * len(scenario.sides)
    at = grid.at(moved(_middle(scenario), bearing, RANGE / 2))
    speed = SPEED * grid.geometry.scale
    return ShipEntry(tag="", class_name="", side=side, at=at, facing=(bearing + 180) % 360, speed=speed)


def may_hide_ships(scenario: Scenario) -> bool:
    return rules_for(scenario.rules, scenario.options).detection.hides_ships


def _middle(scenario: Scenario) -> XY:
    """What is put there is seen by all, so ships that may be hidden do not count."""
    grid, ships = Grid.of(scenario), () if may_hide_ships(scenario) else scenario.ships
    places = [grid.xy(entry.at) for entry in ships if entry.at is not None] or [(0, 0)]
    return fmean(x for x, _ in places), fmean(y for _, y in places)


def _things(scenario: Scenario) -> list[XY]:
    grid = Grid.of(scenario)
    places = [*(entry.at for entry in scenario.ships), *(planet.at for planet in scenario.planets)]
    return [grid.xy(at) for at in places if at is not None]


def _abreast(xy: XY, facing: int) -> Iterator[XY]:
    yield xy
    for lanes in count(1):
        yield moved(xy, facing + 90, lanes * LANE)
        yield moved(xy, facing - 90, lanes * LANE)


def _free_places(scenario: Scenario, leader: ShipEntry) -> Iterator[XY]:
    grid, things = Grid.of(scenario), _things(scenario)
    for xy in _abreast(grid.xy(leader.at or (0, 0)), heading(leader.facing or 0)):
        if all(dist(xy, thing) > 1.5 for thing in things):
            yield grid.at(xy)


def _free_tags(scenario: Scenario, side: str) -> Iterator[str]:
    letters = {entry.side: entry.tag.upper()[0] for entry in reversed(scenario.ships)}
    unused = [letter for letter in TAG_LETTERS if letter not in letters.values()]
    initial = side[0].upper()
    letter = letters.get(side, "M")
    if letter == "M":
        letter = initial if initial in unused else unused[0]
    taken = {fold(entry.tag) for entry in scenario.ships}
    return (f"{letter}{number}" for number in count(1) if fold(f"{letter}{number}") not in taken)


def _free_names(scenario: Scenario, side: str) -> Iterator[str]:
    lists, taken = match_words().names, {fold(entry.name or "") for entry in scenario.ships}
    taken |= set(map(fold, scenario.classes))
    return (name for name in dict.fromkeys([*lists.get(side, ()), *lists["other"]]) if fold(name) not in taken)


def add_terrain(scenario: Scenario, features: Collection[Feature], station_side: str | None = None) -> Scenario:
    """A station brings a planet to orbit. With no side to own it, it is neutral."""
    if not main_planet(scenario) and ("planet" in features or "station" in features):
        scenario = _add_body(scenario, match_words().planet, _middle(scenario), gravity=True)
    if "asteroids" in features and all(planet.gravity for planet in scenario.planets):
        planet = main_planet(scenario)
        x, y = Grid.of(scenario).xy(planet.at) if planet else _middle(scenario)
        for number, (east, south) in enumerate(ASTEROIDS, 1):
            scenario = _add_body(scenario, f"Rock {number}", (x + east, y + south), gravity=False)
    if "station" in features and not any(entry.orbit for entry in scenario.ships):
        scenario = _add_station(scenario, station_side)
    return scenario


def _add_body(scenario: Scenario, name: str, xy: XY, gravity: bool) -> Scenario:
    """It keeps clear of each ship's course, so that no captain crashes by giving no order."""
    grid, things = Grid.of(scenario), _things(scenario)
    for entry in scenario.ships:
        if entry.at is not None and (entry.speed or entry.velocity):
            things += [moved(grid.xy(entry.at), heading(entry.facing or 0), hexes) for hexes in range(RANGE)]
    free = next(spot for spot in _abreast(xy, 0) if all(dist(spot, thing) > 1.6 for thing in things))
    return replace(scenario, planets=(*scenario.planets, PlanetEntry(name, grid.at(free), gravity)))


def _add_station(scenario: Scenario, side: str | None) -> Scenario:
    grid, planet, owner = Grid.of(scenario), main_planet(scenario), side or match_words().station_side
    assert planet
    station = ShipEntry(
        tag=next(_free_tags(scenario, owner)),
        name=match_words().station,
        class_name="armed station",
        side=owner,
        at=grid.at(moved(grid.xy(planet.at), 0, 1)),
        facing=60,
        orbit=planet.name,
    )
    neutrals = scenario.neutrals if owner in scenario.sides else (*scenario.neutrals, owner)
    return replace(scenario, ships=(*scenario.ships, station), neutrals=neutrals)
