"""Chooses what part of space a picture shows: one pane, or one for each distant group."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, dist

from engine.space.geometry import Geometry, Point
from engine.space.hexes import COLUMN
from images.labels import XY, Box
from images.phone import WIDTH
from images.surfaces import surface_of

FIELD = Box(0, 0, WIDTH, 1100)  # all the panes together, unless the action has another shape
# The least and the greatest height of a field that follows the action. A crowd needs room for its labels.
_HEIGHTS, _HEIGHTS_FOR_A_CROWD = (620, 1240), (860, 1440)
# Each edge of a pane has room for an icon, and the left and the top for the coordinates too.
_MARGINS = Box(170, 130, 100, 100)
_ACROSS, _DOWN = _MARGINS.left + _MARGINS.right, _MARGINS.top + _MARGINS.bottom
GUTTER = 8
_MOST_EXTRAS = 60
FEW = 8  # more ships than this are a crowd
MANY = 24  # more than this get only what orders depend on
THRONG = 48  # and more than this are shown in squadrons
LARGEST_HEX = 170
# The rest are in hexes of the base game.
_NARROWEST = 7
APART = 14  # beyond every weapon's range
_SMALL, _SMALL_FOR_A_CROWD = 18, 34  # pixels for each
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
        # Whole pixels keep the noise of floats out of a picture, which must not hint at a guessed range.
        return round(self.left + x * self.across + 0.01), round(self.top + y * self.unit + 0.01)

    def world(self, spot: XY) -> XY:
        return (spot[0] - self.left) / self.across, (spot[1] - self.top) / self.unit


def follow(
    geometry: Geometry, parties: Sequence[Sequence[XY]], extras: Sequence[XY], ships: int, height: float | None = None
) -> list[Viewport]:
    """Panes that show the first point of each party, and as much of the rest as leaves the action large.

    Unless a height is given, the field is only as tall as what it shows.
    """
    smallest, (lowest, tallest) = (_SMALL, _HEIGHTS) if ships <= FEW else (_SMALL_FOR_A_CROWD, _HEIGHTS_FOR_A_CROWD)
    field = FIELD._replace(bottom=height or tallest)
    groups = _split(geometry, field, list(parties) or [[extras[0] if extras else (0, 0)]], smallest, depth=2)
    panes = [(box, _worth_showing(geometry, box, group, extras)) for box, group in groups]
    if height is None and all(box.height == field.height for box, _ in panes):
        lowest = lowest if len(panes) == 1 else _HEIGHTS_FOR_A_CROWD[0]
        needed = max(lowest, *(_height_for(geometry, box, points) for box, points in panes))
        panes = [(box._replace(bottom=min(tallest, ceil(needed / 20) * 20)), points) for box, points in panes]
    return [Viewport(geometry, box, *fit(geometry, box, points)) for box, points in panes]


def height_of(ports: Sequence[Viewport]) -> float:
    return max(port.box.bottom for port in ports)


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
        unit = (box.height / 2 - _MARGINS.top) / max([least, *(away for away in nearest if away <= most)])
    return Viewport(geometry, box, focus, unit * zoom)


def fit(geometry: Geometry, box: Box, points: Sequence[XY]) -> tuple[XY, float]:
    """The centre and the scale that just show some points."""
    bounds = _bounds(geometry, box, points)
    unit = min((box.width - _ACROSS) / bounds.width, (box.height - _DOWN) / bounds.height)
    x, y = bounds.centre
    return (x - (_MARGINS.left - _MARGINS.right) / 2 / unit, y - (_MARGINS.top - _MARGINS.bottom) / 2 / unit), unit


def _bounds(geometry: Geometry, box: Box, points: Sequence[XY]) -> Box:
    """Ships that are close together are still shown with some space to move in."""
    xs, ys = zip(*points, strict=True)
    tight, least = Box(min(xs), min(ys), max(xs), max(ys)), _NARROWEST * geometry.scale * box.width / WIDTH
    return Box.around(tight.centre, max(tight.width, least), max(tight.height, least / 2))


def _height_for(geometry: Geometry, box: Box, points: Sequence[XY]) -> float:
    return _bounds(geometry, box, points).height * fit(geometry, box, points)[1] + _DOWN


def _least_zoom(ships: int) -> float:
    """A few ships can be drawn at half the scale to show their courses; a crowd needs its room."""
    if ships <= FEW:
        return 0.62
    return 0.9 if ships <= MANY else 0.96


def _worth_showing(geometry: Geometry, box: Box, parties: list[Sequence[XY]], extras: Sequence[XY]) -> list[XY]:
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
        if fit(geometry, box, points := [*corners, *near, *wanted])[1] >= smallest:
            return points
    return corners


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
