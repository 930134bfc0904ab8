"""Finds the things near a place without measuring to each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, pairwise, repeat
from math import dist
from operator import le
from typing import Generic

from engine.space.geometry import Geometry, P, Point
from engine.space.table import HAIR


class Places(Generic[P]):
    """Things as they stand now. Every answer keeps the order that they were given in, since dice depend on it."""

    def __init__(self, geometry: Geometry, things: Iterable[P]) -> None:
        self.geometry, self.things = geometry, list(things)

    def around(self, points: Sequence[Point], margin: float) -> list[P]:
        """The things in the box that some points span, with a margin. It holds all that are within that distance."""
        eastings, spots = self._west_to_east
        across, down = zip(*points, strict=True)
        first, last = bisect_left(eastings, min(across) - margin), bisect_right(eastings, max(across) + margin)
        north, south = min(down) - margin, max(down) + margin
        found = [place for southing, place in spots[first:last] if north <= southing <= south]
        return [self.things[place] for place in sorted(found)]

    def passed(self, track: Sequence[Point], radius: float) -> list[P]:
        """The things that a track comes within `radius` of."""
        margin = radius + 2 * HAIR
        if not self.around(track, margin):
            return []
        met = {
            id(thing)
            for a, b in pairwise(track)
            for thing in self.around((a, b), margin)
            if self.geometry.reaches(a, b, thing.at, radius) is not None
        }
        return [thing for thing in self.around(track, margin) if id(thing) in met]

    def within(self, at: Point, radius: float) -> Iterator[P]:
        """The things within a radius. A straight line is never longer than a count of hexes, so it sifts them first."""
        lines = map(dist, repeat(self.geometry.xy(at)), self.drawn)
        for thing in compress(self.things, map(le, lines, repeat(radius + HAIR))):
            if self.geometry.distance(at, thing.at) <= radius:
                yield thing

    def nearest(self, at: Point) -> list[P]:
        """The things that tie for the least distance."""
        if not self.things:
            return []
        lines = list(map(dist, repeat(self.geometry.xy(at)), self.drawn))
        bound = self.geometry.distance(at, self.things[lines.index(min(lines))].at) + HAIR
        near = list(compress(self.things, map(le, lines, repeat(bound))))
        distances = [self.geometry.distance(at, thing.at) for thing in near]
        least = min(distances)
        return [thing for thing, distance in zip(near, distances, strict=True) if distance == least]

    @cached_property
    def drawn(self) -> list[tuple[float, float]]:
        return [self.geometry.xy(thing.at) for thing in self.things]

    @cached_property
    def _west_to_east(self) -> tuple[list[float], list[tuple[float, int]]]:
        spots = sorted((*thing.at, place) for place, thing in enumerate(self.things))
        return [spot[0] for spot in spots], [spot[1:] for spot in spots]
