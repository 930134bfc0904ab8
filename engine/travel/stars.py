"""Star systems and the charted routes between them."""

from collections.abc import Mapping
from functools import cache
from heapq import heappop, heappush
from math import dist
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field
from msgspec.structs import replace

import data
from engine.common.dice import Dice
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, read_toml, tidy_name
from engine.model.tables import Figures
from engine.shipyard.catalogue import Credits, YardClass

MOST_SYSTEMS = 60
MOST_ROUTES = 300
LONGEST_JUMP = 1000
SCATTER = 2  # light-years either way, after a misjump

Coordinate = Annotated[float, Meta(ge=-300, le=300)]
Place: TypeAlias = tuple[float, float]
# Light-years, by where a jump starts and then by where it ends.
Routes: TypeAlias = dict[str, dict[str, int]]


class StarSystem(Figures, frozen=True):
    name: str
    at: tuple[Coordinate, Coordinate]
    planets: Annotated[tuple[Annotated[str, Meta(min_length=1, max_length=40)], ...], Meta(max_length=9)] = ()
    income: Credits = 100_000
    yard: YardClass | None = None
    surveyed: bool = True
    repairs: Annotated[int, Meta(ge=0, le=1000)] = 0  # hull points a day, in a campaign without money
    start_circle: str | None = None  # the side that enters and leaves the map here


class Route(Figures, frozen=True):
    between: tuple[str, str]
    light_years: Annotated[int, Meta(ge=1, le=LONGEST_JUMP)] | None = None
    one_way: bool = False
    days: Annotated[int, Meta(ge=1, le=LONGEST_JUMP)] | None = None  # its length on a map in days


class MapFile(Figures, frozen=True, kw_only=True):
    systems: Annotated[tuple[StarSystem, ...], Meta(max_length=MOST_SYSTEMS)] = field(name="system", default=())
    routes: Annotated[tuple[Route, ...], Meta(max_length=MOST_ROUTES)] = field(name="route", default=())


class Stars(Struct):
    systems: dict[str, StarSystem]
    routes: Routes

    def named(self, typed: str) -> str:
        """Returns a system, by its own name or that of one of its planets."""
        if typed in self.systems:
            return typed
        planets = {planet: name for name, system in self.systems.items() for planet in system.planets}
        own = {name: name for name in self.systems}
        is_system = any(fold(name).startswith(fold(typed)) for name in own)
        return pick(typed, own if is_system else own | planets, "system called")

    def planet_named(self, system: str, typed: str) -> str:
        planets = self.systems[system].planets
        if not planets:
            raise Refusal(f"{system} has no planet.")
        return pick(typed, {planet: planet for planet in planets}, f"planet in {system} called")

    def light_years(self, origin: str, to: str) -> int:
        return self.routes[origin].get(to) or light_years(self.systems[origin].at, self.systems[to].at)

    def link(self, route: Route) -> None:
        origin, to = map(self.named, route.between)
        if origin == to:
            raise Refusal(f"A route cannot lead from {origin} to itself.")
        length = route.days or route.light_years or self.light_years(origin, to)
        self.routes[origin][to] = length
        if not route.one_way:
            self.routes[to][origin] = length


def light_years(origin: Place, to: Place) -> int:
    return max(1, int(dist(origin, to) + 0.5))


def chart(file: MapFile) -> Stars:
    stars = Stars({}, {})
    for system in file.systems:
        name = tidy_name(system.name, "system")
        for other in stars.systems.values():
            if fold(other.name) == fold(name) or other.at == system.at:
                raise Refusal(f"{other.name} and {name} share a name or a place. Give each system its own.")
        stars.systems[name], stars.routes[name] = replace(system, name=name), {}
    for route in file.routes:
        stars.link(route)
    return stars


@cache
def frontier_file() -> MapFile:
    return read_toml(data.read("frontier.toml"), MapFile, "map")


def frontier() -> Stars:
    """Returns a chart of the Frontier, to which the caller may add routes."""
    stars = _frontier()
    return Stars(dict(stars.systems), {name: dict(routes) for name, routes in stars.routes.items()})


@cache
def _frontier() -> Stars:
    return chart(frontier_file())


def ways_from(routes: Mapping[str, Mapping[str, int]], origin: str, by_length: bool = False) -> dict[str, list[str]]:
    """Returns the stops on the way to each system in reach, nearest first: fewest jumps, then fewest light-years.

    With `by_length` the number of jumps does not count."""
    ways: dict[str, list[str]] = {}
    frontier: list[tuple[int, int, str, list[str]]] = [(0, 0, origin, [])]
    while frontier:
        jumps, length, here, way = heappop(frontier)
        if here not in ways:
            ways[here] = way
            for to, leg in routes[here].items():
                if to not in ways:
                    heappush(frontier, (0 if by_length else jumps + 1, length + leg, to, [*way, to]))
    return ways


def stray_place(stars: Stars, start: Place, to: str, dice: Dice, key: str) -> Place:
    """A misjump ends somewhere along the way and off to one side, but never at a star (item 83)."""
    share = (2 + dice.roll(f"{key}/along", 5)) / 10
    x, y = (
        round(first + (last - first) * share + dice.roll(f"{key}/{axis}", 2 * SCATTER + 1) - SCATTER - 1)
        for axis, first, last in zip("xy", start, stars.systems[to].at, strict=True)
    )
    while any(dist((x, y), system.at) < 1 for system in stars.systems.values()):
        x += 1
    return x, y
