"""What the rules may ask about space, whichever kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import pairwise
from math import atan2, cos, degrees, radians, sin
from typing import Protocol, TypeVar

from msgspec import Struct

from engine.common.text import count

# Axial (q, r) on hexes; inches east and south on the table.
Point = tuple[int | float, int | float]

DIRECTIONS = {"N": 0, "NE": 60, "SE": 120, "S": 180, "SW": 240, "NW": 300}
FARTHEST = 100_000
MOST_PLANETS = 50
FASTEST = 1_000


class Arc(IntEnum):
    OUTSIDE = 0
    FORWARD = 1
    HEAD_ON = 2


class Planet(Struct, frozen=True, omit_defaults=True):
    name: str
    at: Point
    gravity: bool = True  # an asteroid has none


class Placed(Protocol):
    at: Point


P = TypeVar("P", bound=Placed)


def add(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]


def sub(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def turn_between(facing: int, wanted: int) -> int:
    """The shorter way round, in degrees; right is positive, and wins a tie."""
    return 180 - (facing - wanted + 180) % 360


def unit(heading: float) -> tuple[float, float]:
    """One step along a heading, in drawing coordinates."""
    return sin(radians(heading)), -cos(radians(heading))


class Geometry(ABC):
    """Lengths are in the rule set's own units; `scale` of them make one hex of the base game."""

    scale: int
    close: int  # the radius of "the same hex": planets, mines, docks and ICM cover (A10, G7)
    contact: float  # how near a seeker must come
    facing_step: int
    unit_name: str
    units: str
    facing_hint: str  # for a player who has typed an impossible facing
    turn_steps: tuple[int, ...]  # the turns that are worth a button, in degrees

    @property
    def well(self) -> int:
        return self.close + self.scale

    @abstractmethod
    def distance(self, a: Point, b: Point) -> float: ...

    @abstractmethod
    def range(self, a: Point, b: Point) -> int:
        """The distance as weapons count it."""

    @abstractmethod
    def xy(self, at: Point) -> tuple[float, float]:
        """A point or a velocity in drawing coordinates: east and south, with neighbouring hexes one apart."""

    @abstractmethod
    def from_xy(self, x: float, y: float) -> Point: ...

    @abstractmethod
    def point(self, first: float, second: float) -> Point:
        """The place that a player means by `first,second`."""

    @abstractmethod
    def coordinates(self, at: Point) -> Point:
        """A place in the numbers that players use."""

    @abstractmethod
    def heading(self, facing: int) -> str: ...

    @abstractmethod
    def typed_heading(self, facing: int) -> str | int:
        """A facing as it is written in an order or a file."""

    @abstractmethod
    def direction(self, facing: int) -> str:
        """The words that follow a range: `NE`, or `on 40°`."""

    @abstractmethod
    def typed_turn(self, degrees: int) -> str:
        """One step of a turn, as it is written in a plot."""

    @abstractmethod
    def turn_label(self, degrees: int) -> str: ...

    @abstractmethod
    def read_turn(self, amount: float) -> float:
        """The degrees that a player means by the number after `left` or `right`."""

    @abstractmethod
    def read_speed(self, speed: float) -> float:
        """The speed that a player means. The caller refuses one that is not whole."""

    @abstractmethod
    def read_distance(self, distance: float) -> float:
        """The distance that a player means by the number after `fwd`."""

    @abstractmethod
    def arc(self, at: Point, facing: int, target: Point) -> Arc: ...

    @abstractmethod
    def half_width(self, ahead: float) -> float:
        """How far the forward arc reaches to either side, at a distance ahead, in drawing coordinates."""

    @abstractmethod
    def line(self, a: Point, b: Point) -> list[Point]:
        """Each hex or half inch from one point to another, both included."""

    @abstractmethod
    def reaches(self, a: Point, b: Point, centre: Point, radius: float) -> Point | None:
        """Where a straight move first comes within `radius` of a point."""

    @abstractmethod
    def hides(self, planet: Point, a: Point, b: Point) -> bool: ...

    def obstacles(self, ships: Iterable[P]) -> list[P]:
        """The ships among these that block fire and collide."""
        return []

    def first_in_the_way(self, a: Point, b: Point, ships: Iterable[P], clearance: float) -> P | None:
        return None

    def place(self, at: Point) -> str:
        return "{:g},{:g}".format(*self.coordinates(at))

    def length(self, units: float) -> str:
        return count(units, self.unit_name, self.units)

    def base_hexes(self, distance: int) -> int:
        """A range in the base game's hexes, rounded up (A9, D4)."""
        return -(-distance // self.scale)

    def ahead(self, at: Point, facing: float, distance: float) -> Point:
        (x, y), (dx, dy) = self.xy(at), unit(facing)
        return self.from_xy(x + dx * distance, y + dy * distance)

    def at_range(self, at: Point, bearing: float, distance: float) -> Point:
        """The point on a bearing that weapons count as this far off."""
        return self.ahead(at, bearing, distance)

    def angle(self, a: Point, b: Point) -> float:
        x, y = self.xy(sub(b, a))
        return degrees(atan2(x, -y)) % 360 if x or y else 0

    def nearest_facing(self, angle: float) -> int:
        return int(angle / self.facing_step + 0.5 + 1e-9) * self.facing_step % 360

    def bearing(self, a: Point, b: Point) -> int:
        """The legal facing that points most nearly from one point at another."""
        return self.nearest_facing(self.angle(a, b))

    def revolve(self, at: Point, centre: Point, angle: int) -> Point:
        x, y = self.xy(sub(at, centre))
        c, s = cos(radians(angle)), sin(radians(angle))
        return add(centre, self.from_xy(x * c - y * s, x * s + y * c))

    def along(self, track: Sequence[Point]) -> list[Point]:
        return [track[0], *(at for a, b in pairwise(track) for at in self.line(a, b)[1:])]

    def passes(self, track: Sequence[Point], centre: Point, radius: float) -> bool:
        return any(self.reaches(a, b, centre, radius) is not None for a, b in pairwise(track))
