"""Places and ranges as players are told them."""

from engine.space.geometry import Geometry, Point


class Ruler:
    """Reports, maps and advice get one from `View.ruler`, which has none to give where ranges are guessed."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry

    def place(self, at: Point) -> str:
        return self._geometry.place(at)

    def coordinates(self, at: Point) -> Point:
        return self._geometry.coordinates(at)

    def point(self, first: float, second: float) -> Point:
        return self._geometry.point(first, second)

    def distance(self, a: Point, b: Point) -> float:
        return self._geometry.distance(a, b)

    def range(self, a: Point, b: Point) -> int:
        return self._geometry.range(a, b)

    def span(self, a: Point, b: Point) -> str:
        """The range between two points, in words: `12 hexes`."""
        return self.length(self.range(a, b))

    def length(self, units: float) -> str:
        return self._geometry.length(units)
