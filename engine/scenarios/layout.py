"""Lines a scenario's fleets up to face each other. Lengths here are in base hexes, whatever the scenario's units."""

from collections.abc import Iterator
from itertools import count
from math import dist, sqrt
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.common.user_input import fold, pick
from engine.model.ship_classes import ShipClass, standard_classes
from engine.rulesets.registry import rules_for
from engine.scenarios.format import PlanetEntry, Scenario, ShipEntry
from engine.scenarios.match_words import match_words
from engine.scenarios.sides import read_relations
from engine.space.geometry import Geometry, unit

XY = tuple[float, float]

# Ships fly two columns apart, so that a planet's well or an asteroid fits between their courses.
LANE = sqrt(3)
RANK = 2
SPEED = 4
# At `SPEED`, each of these leaves one turn to manoeuvre before beams are in range.
RANGE, RANGE_TO_DEFENDER, RANGE_OF_STATIONS = 20, 15, 8
NEUTRAL_FLANK = 9


class Layout(Struct, frozen=True, omit_defaults=True):
    range: int | None = None  # between the front ranks; by default, whichever of those above fits
    speed: int | None = None  # by default, whichever fits the rule set
    defender: str | None = None  # waits at rest in the middle; by default, the only side with a station


class Grid(NamedTuple):
    """Converts between base hexes on the page and the coordinates that a scenario is written in."""

    geometry: Geometry

    @classmethod
    def of(cls, scenario: Scenario) -> "Grid":
        return cls(rules_for(scenario.units or scenario.rules).geometry)

    def xy(self, at: XY) -> XY:
        x, y = self.geometry.xy(self.geometry.point(*at))
        return x / self.geometry.scale, y / self.geometry.scale

    def at(self, xy: XY) -> XY:
        return self.geometry.coordinates(self.geometry.from_xy(*(part * self.geometry.scale for part in xy)))


def moved(xy: XY, heading: float, distance: float) -> XY:
    x, y = unit(heading)
    return xy[0] + x * distance, xy[1] + y * distance


def class_of(scenario: Scenario, entry: ShipEntry) -> ShipClass:
    classes = standard_classes() | scenario.classes
    return classes.get(entry.class_name) or pick(entry.class_name, classes, "ship class")


def main_planet(scenario: Scenario) -> PlanetEntry | None:
    return next((planet for planet in scenario.planets if planet.gravity), None)


def defender_of(scenario: Scenario, layout: Layout) -> str | None:
    owners = {entry.side for entry in scenario.ships if _is_station(scenario, entry)} - set(scenario.neutrals)
    return layout.defender or (owners.pop() if len(owners) == 1 else None)


def opening_range(scenario: Scenario, layout: Layout) -> int:
    if layout.range:
        return layout.range
    if all(_is_station(scenario, entry) for entry in scenario.ships):
        return RANGE_OF_STATIONS
    return RANGE_TO_DEFENDER if defender_of(scenario, layout) else RANGE


def line_up(scenario: Scenario, layout: Layout) -> Scenario:
    """Allies share a line. A ship that is aboard another, or comes in later by the clock, stays as it is."""
    grid, planet = Grid.of(scenario), main_planet(scenario)
    centre = grid.xy(planet.at) if planet else (0.0, 0.0)
    relations = read_relations(scenario.sides, scenario.allies, scenario.neutrals)
    defender, gap = defender_of(scenario, layout), opening_range(scenario, layout)
    teams = list(dict.fromkeys(relations.team(side) for side in scenario.sides if side not in relations.neutrals))
    attackers = [team for team in teams if defender not in team]
    speed = SPEED if layout.speed is None else layout.speed
    lines = [_Line(team, centre, 0, 0) for team in teams if defender in team]
    for place, team in enumerate(attackers):
        bearing = (0 if defender else 180) + 360 * place / len(attackers)
        facing = round((bearing + 180) / 60) * 60 % 360
        lines.append(_Line(team, moved(centre, bearing, gap if defender else gap // 2), facing, speed))
    lines.append(_Line(relations.neutrals, moved(centre, 90, NEUTRAL_FLANK), 60, 0))

    orbits = list(range(60, 420, 60)) if planet else []
    rocks, taken = [grid.xy(each.at) for each in scenario.planets], set[XY]()
    placed: dict[str, ShipEntry] = {}
    for line in lines:
        entries = [entry for entry in scenario.ships if entry.side in line.sides and _starts_in_line(entry)]
        spots = line.places(len(entries), split=planet is not None)
        places = (grid.at(xy) for xy in spots if all(dist(xy, rock) > 1.5 for rock in rocks))
        for entry in entries:
            still = replace(entry, clock=None, of=(), range=None, velocity=None, speed=None, orbit=None)
            station = _is_station(scenario, entry)
            if station and planet and orbits and line.sides not in attackers:
                bearing = orbits.pop()
                at = grid.at(moved(centre, bearing, 1))
                placed[entry.tag] = replace(still, at=at, facing=(bearing + 60) % 360, orbit=planet.name)
            else:
                at = next(place for place in places if place not in taken)
                under_way = None if station else line.speed * grid.geometry.scale or None
                placed[entry.tag] = replace(still, at=at, facing=line.facing, speed=under_way)
            taken.add(at)
    fronts = {fold(side): grid.at(line.front) for line in lines for side in line.sides}
    return replace(
        scenario,
        speeds=match_words().speeds if layout.speed is None else {},
        ships=tuple(placed.get(entry.tag, entry) for entry in scenario.ships),
        set_ups=tuple(replace(zone, of=fronts.get(fold(zone.side), zone.of)) for zone in scenario.set_ups),
    )


class _Line(NamedTuple):
    sides: tuple[str, ...]
    front: XY
    facing: int
    speed: int

    def places(self, ships: int, split: bool) -> Iterator[XY]:
        """Gives each rank from its middle outward. Opposite lines fill the same lanes, so they meet head-on.

        A line that is `split` leaves its middle lane empty, for a planet."""
        wing = max(2, round(sqrt(ships)))
        for rank in count():
            middle = moved(self.front, self.facing, -rank * RANK)
            for lane in sorted(range(wing, -wing - 1, -1), key=abs):
                if lane or not split:
                    yield moved(middle, self.facing % 180 + 90, lane * LANE)


def _starts_in_line(entry: ShipEntry) -> bool:
    comes_later = entry.after is not None or (entry.turn or 1) > 1
    return not (entry.aboard or (entry.clock and comes_later))


def _is_station(scenario: Scenario, entry: ShipEntry) -> bool:
    return class_of(scenario, entry).kind == "station"
