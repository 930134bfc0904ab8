"""The lines of a map: tracks, courses, plans and fire. The key draws its samples with the same functions."""

from collections.abc import Sequence
from math import atan2, cos, degrees, dist, sin, tau

from images import sprites
from images.canvas import Canvas, between
from images.labels import XY
from images.palette import INK, SPACE, Colour, dim, pale

_TICKS_APART = {True: 18, False: 40}  # pixels, on a bold track and on one in a crowd


def heading(start: XY, end: XY) -> int:
    """Clockwise from north, to the nearest five degrees, so that there are few sprites to keep."""
    return round(degrees(atan2(end[0] - start[0], start[1] - end[1])) / 5) * 5 % 360


def smooth(points: Sequence[XY]) -> list[XY]:
    """A straight flight crosses hexes in a zigzag, which is no part of the course."""
    triples = zip(points, points[1:], points[2:], strict=False)
    inner = [((a[0] + 2 * b[0] + c[0]) / 4, (a[1] + 2 * b[1] + c[1]) / 4) for a, b, c in triples]
    return [points[0], *inner, points[-1]]


def track(canvas: Canvas, points: Sequence[XY], colour: Colour, minutes: bool, bold: bool = True) -> None:
    """Where a ship has been, with a dot for each minute."""
    points = smooth(points) if minutes else points
    canvas.line(points, dim(colour, 5 / 12 if bold else 4 / 12), 5 if bold else 4)
    last = points[-1]
    for at in reversed(points[:-1] if minutes else points[:1]):
        if dist(at, last) >= _TICKS_APART[bold]:
            canvas.disc(at, 6 if bold else 4.5, dim(colour, 8 / 12 if bold else 6 / 12))
            last = at


def course(canvas: Canvas, points: Sequence[XY], colour: Colour, bold: bool = True) -> None:
    """Where a ship will be a turn from now if it coasts."""
    canvas.dashes(points, dim(colour, 9 / 12 if bold else 6 / 12), 4, *((10, 16) if bold else (16, 22)))
    radius = 13 if bold else 9
    canvas.disc(points[-1], radius, SPACE)
    canvas.ring(points[-1], radius, colour if bold else dim(colour, 8 / 12), 4)


def plan(canvas: Canvas, points: Sequence[XY], colour: Colour) -> None:
    canvas.line(points, pale(colour), 7)
    for at in points[1:-1]:
        canvas.disc(at, 7, INK)


def mask(canvas: Canvas, centre: XY, radius: float) -> None:
    """A masking screen is a cloud of ice."""
    for index in range(dots := round(radius / 5) + 4):
        angle = index * tau / dots
        canvas.disc((centre[0] + radius * cos(angle), centre[1] + radius * sin(angle)), 4, dim(INK, 9 / 12))


def beam(canvas: Canvas, start: XY, end: XY, colour: Colour, hit: bool) -> None:
    if hit:
        canvas.line((start, end), colour, 9)
        canvas.line((start, end), INK, 3)
    else:
        canvas.line((start, end), dim(colour, 9 / 12), 2.5)


def rocket(canvas: Canvas, start: XY, end: XY, colour: Colour, hit: bool) -> None:
    if not (seen := canvas.clip(start, end)):
        return
    arrow = sprites.arrowhead(heading(start, end), canvas.pixels(26 if hit else 18))
    number = max(1, round(dist(*seen) / 38))
    for index in range(number):
        canvas.stencil(arrow, between(*seen, (index + 0.5) / number), pale(colour) if hit else dim(colour, 8 / 12))


def outcome(canvas: Canvas, at: XY, colour: Colour, hit: bool, size: float = 50) -> None:
    """A burst for a hit, a cross for a miss."""
    if hit:
        canvas.stamp(sprites.burst(canvas.pixels(size)), at)
        return
    x, y = at
    for slope in (-13, 13):
        canvas.line(((x - 13, y - slope), (x + 13, y + slope)), pale(colour), 5)
