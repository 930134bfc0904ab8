"""Chooses what part of space a picture shows: one pane, or one for each distant group."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from engine.space.geometry import Geometry, Point
from engine.space.hexes import COLUMN
from images.labels import XY, Box
from images.surfaces import surface_of

MARGIN = 150  # room at a pane's edge for an icon, its label and the coordinates
GUTTER = 8
_MOST_EXTRAS = 60
FEW = 8  # more ships than this are a crowd
MANY = 24  # and more than this a throng, which gets only what orders depend on
LARGEST_HEX = 220
# The rest are in hexes of the base game.
_NARROWEST = 7
APART = 14  # beyond every weapon's range
_SMALL, _SMALL_FOR_A_CROWD = 22, 44  # pixels for each
_FOCUS_RADIUS = (5, 14)


class Viewport:
    """Maps places to the design pixels of one pane."""

    def __init__(self, geometry: Geometry, box: Box, centre: XY, unit: float) -> None:
        self.geometry, self.box, self.surface = geometry, box, surface_of(geometry)
        self.unit = self.across = min(unit, LARGEST_HEX)  # pixels to a hex or an inch, down and across
        self.hexes = unit >= self.surface.finest_cell
        if self.hexes:
            # Whole, even pixels let one drawn cell tile the pane, at half size too.
            self.unit = self.unit // 2 * 2
            self.across = round(self.unit * COLUMN / 2) * 2 / COLUMN
        self.left, self.top = box.width / 2 - centre[0] * self.across, box.height / 2 - centre[1] * self.unit
        if self.hexes:
            self.left, self.top = round(self.left / 2) * 2, round(self.top / 2) * 2

    def spot(self, at: Point) -> XY:
        x, y = self.geometry.xy(at)
        return self.left + x * self.across, self.top + y * self.unit

    def world(self, spot: XY) -> XY:
        return (spot[0] - self.left) / self.across, (spot[1] - self.top) / self.unit


def follow(
    geometry: Geometry, box: Box, parties: Sequence[Sequence[XY]], extras: Sequence[XY], ships: int
) -> list[Viewport]:
    """Panes that show the first point of each party, and as much of the rest as leaves the action large."""
    smallest = _SMALL if ships <= FEW else _SMALL_FOR_A_CROWD
    groups = _split(geometry, box, list(parties) or [[extras[0] if extras else (0, 0)]], smallest, depth=2)
    return [Viewport(geometry, pane, *_frame(geometry, pane, group, extras)) for pane, group in groups]


def close_up(geometry: Geometry, box: Box, points: Sequence[XY], focus: XY | None, zoom: float) -> Viewport:
    """One pane, centred where it is asked to be."""
    if focus is None:
        focus, unit = fit(geometry, box, points or [(0, 0)])
        if zoom > 1 and points:
            middle = focus
            focus = min(points, key=lambda point: dist(point, middle))
    else:
        centre = focus
        nearest = sorted(dist(point, centre) for point in points)[:4]
        least, most = (radius * geometry.scale for radius in _FOCUS_RADIUS)
        unit = (box.height / 2 - MARGIN) / max([least, *(away for away in nearest if away <= most)])
    return Viewport(geometry, box, focus, unit * zoom)


def fit(geometry: Geometry, box: Box, points: Sequence[XY]) -> tuple[XY, float]:
    """The centre and the scale that just show some points."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    bounds, least = Box(min(xs), min(ys), max(xs), max(ys)), _NARROWEST * geometry.scale
    across = (box.width - 2 * MARGIN) / max(bounds.width, least * min(1, box.width / 1200))
    down = (box.height - 2 * MARGIN) / max(bounds.height, least * min(1, box.height / 1200))
    return bounds.centre, min(across, down)


def _least_zoom(ships: int) -> float:
    """A few ships can be drawn at half the scale to show their courses; a crowd needs its room."""
    if ships <= FEW:
        return 0.4
    return 0.84 if ships <= MANY else 0.96


def _frame(geometry: Geometry, box: Box, parties: list[Sequence[XY]], extras: Sequence[XY]) -> tuple[XY, float]:
    anchors = [party[0] for party in parties]
    centre, tightest = fit(geometry, box, anchors)
    smallest = tightest * _least_zoom(len(anchors))
    xs, ys = zip(*anchors, strict=True)
    corners = [(min(xs), min(ys)), (max(xs), max(ys))]
    near: list[XY] = []
    for at in sorted(extras, key=lambda at: dist(at, centre))[:_MOST_EXTRAS]:
        if fit(geometry, box, [*corners, *near, at])[1] >= max(smallest, tightest * 0.55):
            near.append(at)
    for share in (1, 0.6, 0.3, 0):
        wanted = [(x + (px - x) * share, y + (py - y) * share) for (x, y), *rest in parties for px, py in rest]
        framed = fit(geometry, box, [*corners, *near, *wanted])
        if framed[1] >= smallest:
            return framed
    return centre, tightest


def _split(
    geometry: Geometry, box: Box, parties: list[Sequence[XY]], smallest: float, depth: int
) -> list[tuple[Box, list[Sequence[XY]]]]:
    """Cuts at the widest empty band, so that panes lie the way their groups do."""
    anchors = [party[0] for party in parties]
    hex_size = fit(geometry, box, anchors)[1] * geometry.scale
    if not depth or len(anchors) < 2 or hex_size >= smallest:
        return [(box, parties)]
    gap, cut, axis = max(
        (after - before, before, axis)
        for axis in (0, 1)
        for before, after in pairwise(sorted(anchor[axis] for anchor in anchors))
    )
    span = max(anchor[axis] for anchor in anchors) - min(anchor[axis] for anchor in anchors)
    if gap < max(APART * geometry.scale, span / 4):
        return [(box, parties)]
    first, second = [p for p in parties if p[0][axis] <= cut], [p for p in parties if p[0][axis] > cut]
    # A half is only ever cut across, so that no pane is a sliver.
    sideways = axis == 0 if depth == 2 else box.width > box.height
    x, y = (round(middle / 2) * 2 for middle in box.centre)
    if sideways:
        boxes = box._replace(right=x - GUTTER / 2), box._replace(left=x + GUTTER / 2)
    else:
        boxes = box._replace(bottom=y - GUTTER / 2), box._replace(top=y + GUTTER / 2)
    return _split(geometry, boxes[0], first, smallest, depth - 1) + _split(
        geometry, boxes[1], second, smallest, depth - 1
    )
