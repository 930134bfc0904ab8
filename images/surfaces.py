"""All that is drawn one way on hexes and another on the open table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from math import ceil, inf, radians
from typing import TYPE_CHECKING

from engine.model.ships import Ship
from engine.space.geometry import Arc, Geometry, Point, add
from engine.space.hexes import COLUMN, STEPS, Hexes
from engine.space.table import FORWARD_ARC, HEAD_ON_ARC
from images.canvas import Canvas, circle
from images.labels import XY
from images.palette import Colour

if TYPE_CHECKING:
    from images.framing import Viewport

FINEST_HEX = 16  # smaller hexes are noise on a phone
# The corners of a hex, in thirds of a step.
_CORNERS = ((2, -1), (1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2))


class Surface(ABC):
    column: float  # the width of a numbered column, in rows
    finest_cell: float  # cells of fewer pixels than this are not drawn
    planet_rim: float  # how far a planet's picture reaches past its radius

    @abstractmethod
    def edge(self, port: Viewport, centre: Point, radius: float) -> list[XY]:
        """The outline of all that is within a distance of a point."""

    @abstractmethod
    def range_ring(self, port: Viewport, centre: Point, reach: int) -> list[XY]:
        """The outline of all that a weapon counts as in range."""

    @abstractmethod
    def shade_arcs(self, canvas: Canvas, port: Viewport, ship: Ship, reach: int, colour: Colour) -> None: ...


class HexSurface(Surface):
    column = COLUMN
    finest_cell = FINEST_HEX
    planet_rim = 0.46

    def edge(self, port: Viewport, centre: Point, radius: float) -> list[XY]:
        reach = int(radius) + 0.5
        corners = [port.spot(add(centre, (q * reach, r * reach))) for q, r in STEPS.values()]
        return [*corners, corners[0]]

    def range_ring(self, port: Viewport, centre: Point, reach: int) -> list[XY]:
        return self.edge(port, centre, reach)

    def shade_arcs(self, canvas: Canvas, port: Viewport, ship: Ship, reach: int, colour: Colour) -> None:
        """Asks the rules about each hex near the line of the bow, so the picture cannot disagree with them."""
        geometry, (bow_q, bow_r) = port.geometry, STEPS[ship.facing]
        (side_q, side_r), wide = STEPS[(ship.facing + 60) % 360], ceil(geometry.well)
        for along in range(-wide, reach + wide + 1):
            for aside in range(-wide, wide + 1):
                at = add(ship.at, (bow_q * along + side_q * aside, bow_r * along + side_r * aside))
                if 0 < geometry.range(ship.at, at) <= reach and (arc := geometry.arc(ship.at, ship.facing, at)):
                    corners = [port.spot(add(at, (q / 3, r / 3))) for q, r in _CORNERS]
                    canvas.tint(corners, colour, 4 / 12 if arc is Arc.HEAD_ON else 2 / 12)


class TableSurface(Surface):
    column = 1
    finest_cell = inf
    planet_rim = 0

    def edge(self, port: Viewport, centre: Point, radius: float) -> list[XY]:
        return circle(port.spot(centre), radius * port.unit)

    def range_ring(self, port: Viewport, centre: Point, reach: int) -> list[XY]:
        """Inches round to the nearest, so the ring lies half an inch further out."""
        return self.edge(port, centre, reach + 0.5)

    def shade_arcs(self, canvas: Canvas, port: Viewport, ship: Ship, reach: int, colour: Colour) -> None:
        for half in (FORWARD_ARC, HEAD_ON_ARC):
            rim = circle(port.spot(ship.at), (reach + 0.5) * port.unit, radians(ship.facing - half), radians(2 * half))
            canvas.tint([port.spot(ship.at), *rim], colour, 2 / 12)


def surface_of(geometry: Geometry) -> Surface:
    return HexSurface() if isinstance(geometry, Hexes) else TableSurface()
