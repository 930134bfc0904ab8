"""The ground of a pane: its grid, the coordinates along its edges, and its scale."""

from functools import cache, lru_cache
from itertools import count
from math import ceil, floor
from random import Random

from PIL import Image, ImageDraw

from engine.model.view import View
from engine.space.hexes import COLUMN
from engine.space.ruler import Ruler
from images.canvas import FINE, Canvas
from images.framing import Viewport
from images.labels import Box, Placer
from images.lettering import measure
from images.palette import FINE_GRID, GRID, INK, MUTED, PANEL, RULE, SPACE, dim
from images.phone import SMALLEST_TEXT, WIDTH

_TEXT = SMALLEST_TEXT
_RULER = 50


def ground(view: View, port: Viewport, scale: float) -> Canvas:
    """Hexes where they are large enough to see; otherwise lines at the numbered columns and rows."""
    width, height = port.box.width, port.box.height
    canvas = Canvas(width, height, scale, None if port.hexes else SPACE)
    if port.hexes:
        _tile(canvas, port)
    elif view.ruler:
        columns, rows = _marks(port)
        for _, x in columns:
            canvas.box(Box(x - 1, 0, x + 1, height), GRID)
        for _, y in rows:
            canvas.box(Box(0, y - 1, width, y + 1), GRID)
    ImageDraw.Draw(canvas.image).point(_stars(scale), dim(INK, 4 / 12))
    return canvas


class Rulers:
    """Takes its room before the ships do, and is laid over them."""

    def __init__(self, ruler: Ruler, port: Viewport, placer: Placer, scale: float) -> None:
        width, height = port.box.width, port.box.height
        columns, rows = _marks(port)
        side = max((measure(_number(row), _TEXT) for row, _ in rows), default=0) + 20
        top, left, key = Canvas(width, _RULER, scale), Canvas(side, height, scale), _scale_bar(ruler, port, scale)
        self._ticks = []
        for column, x in columns:
            half = measure(_number(column), _TEXT) / 2
            if side + half < x < width - half - 4:
                top.text((x, _RULER / 2), _number(column), _TEXT, MUTED, "centre")
                self._ticks.append(Box(x - 2, _RULER, x + 2, _RULER + 10))
        for row, y in rows:
            if _RULER + 16 < y < height - 20:
                left.text((side - 8, y), _number(row), _TEXT, MUTED, "right")
                self._ticks.append(Box(side, y - 2, side + 10, y + 2))
        self._strips = [(top, 0.0, 0.0), (left, 0.0, 0.0), (key, width - key.width, height - key.height)]
        for strip, x, y in self._strips:
            placer.reserve(Box(x, y, x + strip.width, y + strip.height))

    def draw(self, canvas: Canvas) -> None:
        for tick in self._ticks:
            canvas.box(tick, RULE)
        for strip, x, y in self._strips:
            canvas.image.paste(strip.image, (canvas.pixels(x), canvas.pixels(y)))


def _scale_bar(ruler: Ruler, port: Viewport, scale: float) -> Canvas:
    span = _round_up(90 / port.unit)
    bar, words = span * port.unit, ruler.length(span)
    # An even width reaches the pane's edge at half size too.
    canvas = Canvas(ceil((bar + measure(words, _TEXT) + 56) / 2) * 2, _RULER + 6, scale, PANEL)
    right, y = canvas.width - 20, canvas.height / 2
    canvas.text((14, y), words, _TEXT, INK)
    canvas.box(Box(right - bar, y - 2, right, y + 2), INK)
    for x in (right - bar, right):
        canvas.box(Box(x - 2, y - 10, x + 2, y + 10), INK)
    return canvas


@cache
def _stars(scale: float) -> list[tuple[int, int]]:
    """Pixels too faint to be taken for anything in play. They are fixed to the picture, so they measure nothing."""
    sky, pixels = Random(7), []
    for _ in range(90):
        x, y = sky.uniform(0, WIDTH) * scale, sky.uniform(0, 1440) * scale
        size = round(sky.choice((2, 3, 3, 4)) * scale)
        pixels += [(int(x) + across, int(y) + down) for across in range(size) for down in range(size)]
    return pixels


def _number(number: int) -> str:
    return str(number).replace("-", "−")


def _round_up(least: float) -> int:
    """The first of 1, 2, 5, 10, 20... that is large enough."""
    return next(step for power in count() for first in (1, 2, 5) if (step := first * int(10**power)) >= least)


def _marks(port: Viewport) -> tuple[list[tuple[int, float]], list[tuple[int, float]]]:
    """The numbered columns and rows, each with its pixel. A row's number stands by its hexes in even columns."""
    column = port.across * port.surface.column
    digits = len(str(round(abs(port.left) / column)))
    step = _round_up(max(90, 24 * digits + 50) / column)

    def along(origin: float, size: float, extent: float) -> list[tuple[int, float]]:
        first, last = ceil(-origin / size / step), floor((extent - origin) / size / step)
        return [(index * step, origin + index * step * size) for index in range(first, last + 1)]

    return along(port.left, column, port.box.width), along(port.top, port.unit, port.box.height)


def _tile(canvas: Canvas, port: Viewport) -> None:
    column, row = canvas.pixels(port.across * COLUMN), canvas.pixels(port.unit)
    strip = _strip(column, row, canvas.image.width, canvas.scale)
    left = canvas.pixels(port.left) % (2 * column) - 2 * column
    for top in range(canvas.pixels(port.top) % row - row, canvas.image.height, row):
        canvas.image.paste(strip, (left, top))


@lru_cache(maxsize=48)
def _strip(column: int, row: int, width: int, scale: float) -> Image.Image:
    """One row of hexes, from a cell two columns wide with the centre of a hex at its corner."""
    mask = Image.new("L", (2 * column * FINE, row * FINE))
    draw, third, half = ImageDraw.Draw(mask), column * FINE / 3, row * FINE / 2
    thickness = round(FINE * max(1, scale * (1.5 if row < 36 * scale else 2.5)))
    for x, y in ((0, 0), (0, 2), (3, 1), (6, 0), (6, 2)):
        corners = [(x + dx, y + dy) for dx, dy in ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1), (2, 0))]
        draw.line([(across * third, down * half) for across, down in corners], 255, thickness)
    cell = Image.new("RGB", (2 * column, row), SPACE)
    cell.paste(GRID if row >= 28 * scale else FINE_GRID, mask=mask.reduce(FINE))
    strip = Image.new("RGB", (width + 2 * column, row))
    for left in range(0, strip.width, 2 * column):
        strip.paste(cell, (left, 0))
    return strip
