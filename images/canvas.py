"""Smooth drawing, made quick by building everything from small masks that are kept."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from itertools import pairwise
from math import ceil, cos, dist, sin, tau
from typing import Literal

from PIL import Image, ImageDraw

from images.labels import XY, Box
from images.lettering import letters, outlined
from images.palette import SPACE, Colour, fixed_palette

Align = Literal["left", "centre", "right"]

FINE = 4  # masks are drawn this many times too large, then reduced
_PIECE = 40  # a long line is a chain of pieces, of which there are few kinds
_LARGEST_MASK = 100


class Canvas:
    """Lengths are in design pixels, and `scale` of a real pixel makes one."""

    def __init__(self, width: float, height: float, scale: float = 1, ground: Colour | None = SPACE) -> None:
        """With no `ground`, the caller paints every pixel."""
        self.width, self.height, self.scale = width, height, scale
        self.image = Image.new("RGB", (self.pixels(width), self.pixels(height)), ground)
        self._draw = ImageDraw.Draw(self.image)
        self._bounds = Box(0, 0, width, height).grown(20)

    def copy(self) -> "Canvas":
        twin = Canvas(self.width, self.height, self.scale, None)
        twin.image.paste(self.image)
        return twin

    def pixels(self, length: float) -> int:
        return round(length * self.scale)

    def line(self, points: Sequence[XY], colour: Colour, width: float = 3) -> None:
        scale, bitmap = self.scale, self._draw.bitmap
        thickness = width * scale
        pad = ceil(thickness / 2)
        for start, end in pairwise(_corners(points) if len(points) > 2 else points):
            if not (seen := self.clip(start, end)):
                continue
            (x, y), (end_x, end_y) = seen
            x, y = round(x * scale), round(y * scale)
            for left, top, across, down in _pieces(round(end_x * scale) - x, round(end_y * scale) - y):
                bitmap((x + left - pad, y + top - pad), _stroke(across, down, thickness), colour)

    def dashes(self, points: Sequence[XY], colour: Colour, width: float = 3, dash: float = 12, gap: float = 14) -> None:
        scale, bitmap = self.scale, self._draw.bitmap
        for start, end in pairwise(points):
            if not (seen := self.clip(start, end)) or not (length := dist(*seen)):
                continue
            (x, y), (end_x, end_y) = seen
            ux, uy = (end_x - x) / length * scale, (end_y - y) / length * scale
            mask = _stroke(round(ux * min(dash, length)), round(uy * min(dash, length)), width * scale)
            left, top = x * scale - mask.width / 2 + 0.5, y * scale - mask.height / 2 + 0.5
            number = max(1, round(length / (dash + gap)))
            for index in range(number):
                along = (index + 0.5) * length / number
                bitmap((int(left + ux * along), int(top + uy * along)), mask, colour)

    def disc(self, centre: XY, radius: float, colour: Colour) -> None:
        self.stencil(_ring(round(2 * radius * self.scale), radius * self.scale), centre, colour)

    def ring(self, centre: XY, radius: float, colour: Colour, width: float = 3) -> None:
        if radius > _LARGEST_MASK:
            self.line(circle(centre, radius), colour, width)
        else:
            self.stencil(_ring(self.pixels(2 * radius + width), width * self.scale), centre, colour)

    def polygon(self, corners: Sequence[XY], colour: Colour) -> None:
        """Its edge is not smoothed: keep it faint, or draw a line round it."""
        self._draw.polygon([(x * self.scale, y * self.scale) for x, y in corners], colour)

    def tint(self, corners: Sequence[XY], colour: Colour, strength: float) -> None:
        """A polygon that lets what is under it show."""
        points = [(x * self.scale, y * self.scale) for x, y in corners]
        ImageDraw.Draw(self.image, "RGBA").polygon(points, (*colour, round(255 * strength)))

    def box(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = box
        scale = self.scale
        self.image.paste(colour, (round(left * scale), round(top * scale), round(right * scale), round(bottom * scale)))

    def text(self, at: XY, text: str, size: int, colour: Colour, align: Align = "left") -> float:
        """Draws one line, centred on the height of `at`. Returns its width."""
        mask = letters(text, self.pixels(size))
        width = mask.width / self.scale
        shift = {"left": width / 2, "right": -width / 2}.get(align, 0)
        self.stencil(mask, (at[0] + shift, at[1]), colour)
        return width

    def caption(self, centre: XY, text: str, size: int, colour: Colour) -> None:
        """Draws text with a dark edge, for use over other marks."""
        self.stamp(outlined(text, self.pixels(size), colour), centre)

    def stencil(self, mask: Image.Image, centre: XY, colour: Colour) -> None:
        if self._bounds.holds(centre) or self._touches(mask, centre):
            self._draw.bitmap(self._corner(mask, centre), mask, colour)

    def stamp(self, sprite: Image.Image, centre: XY) -> None:
        if self._bounds.holds(centre) or self._touches(sprite, centre):
            self.image.paste(sprite, self._corner(sprite, centre), sprite)

    def clip(self, start: XY, end: XY) -> tuple[XY, XY] | None:
        """The part of a line that is on the canvas, so that no cost grows with distance."""
        left, top, right, bottom = self._bounds
        (x, y), (end_x, end_y) = start, end
        if left <= x <= right and left <= end_x <= right and top <= y <= bottom and top <= end_y <= bottom:
            return start, end
        enters, leaves = 0.0, 1.0
        for origin, run, low, high in ((x, end_x - x, left, right), (y, end_y - y, top, bottom)):
            if run:
                first, second = sorted(((low - origin) / run, (high - origin) / run))
                enters, leaves = max(enters, first), min(leaves, second)
            elif not low <= origin <= high:
                return None
        return (between(start, end, enters), between(start, end, leaves)) if enters < leaves else None

    def indexed(self) -> Image.Image:
        return self.image.quantize(palette=fixed_palette(), dither=Image.Dither.NONE)

    def png(self) -> bytes:
        return png(self.indexed())

    def _corner(self, sprite: Image.Image, centre: XY) -> tuple[int, int]:
        width, height = sprite.size
        return round(centre[0] * self.scale - width / 2), round(centre[1] * self.scale - height / 2)

    def _touches(self, sprite: Image.Image, centre: XY) -> bool:
        return self._bounds.grown(max(sprite.size) / self.scale).holds(centre)


def png(indexed: Image.Image) -> bytes:
    file = BytesIO()
    indexed.save(file, "PNG", compress_level=1)
    return file.getvalue()


def between(start: XY, end: XY, share: float) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def circle(centre: XY, radius: float, start: float = 0, sweep: float = tau) -> list[XY]:
    """Points round a circle, or part of one, clockwise from north."""
    steps = max(8, ceil(sweep * min(radius, 4000) ** 0.5 * 0.7))
    angles = (start + sweep * step / steps for step in range(steps + 1))
    return [(centre[0] + radius * sin(angle), centre[1] - radius * cos(angle)) for angle in angles]


@lru_cache(maxsize=2048)
def _pieces(across: int, down: int) -> list[tuple[int, int, int, int]]:
    """The corner and the run of each piece of a line. The last overlaps its neighbour, to be of full length too."""
    x = y = 0
    if across < 0:
        x, y, across, down = across, down, -across, -down
    longest = max(across, abs(down))
    if longest <= _PIECE:
        return [(x, y + min(0, down), across, down)] if longest else []
    pieces, dx, dy = [], across / longest, down / longest
    for start in (*range(0, longest - _PIECE, _PIECE), longest - _PIECE):
        end = start + _PIECE
        x1, y1, x2, y2 = round(dx * start), round(dy * start), round(dx * end), round(dy * end)
        pieces.append((x + x1, y + min(y1, y2), x2 - x1, y2 - y1))
    return pieces


def _corners(points: Sequence[XY]) -> list[XY]:
    """A corner is any point at which a line does not go straight on."""
    kept = list(points[:1])
    for (x, y), (next_x, next_y) in pairwise(points[1:]):
        across, down = x - kept[-1][0], y - kept[-1][1]
        if abs(across * (next_y - y) - down * (next_x - x)) > 0.01 or across * (next_x - x) + down * (next_y - y) < 0:
            kept.append((x, y))
    return [*kept, *points[1:][-1:]]


@lru_cache(maxsize=8192)
def _stroke(across: int, down: int, width: float) -> Image.Image:
    """A short line with round ends, so that pieces join without a seam."""
    pad = ceil(width / 2)
    mask = Image.new("L", ((abs(across) + 2 * pad) * FINE, (abs(down) + 2 * pad) * FINE))
    x, y = (pad + max(0, -across)) * FINE, (pad + max(0, -down)) * FINE
    ends = [(x, y), (x + across * FINE, y + down * FINE)]
    draw = ImageDraw.Draw(mask)
    draw.line(ends, 255, round(width * FINE))
    for end in ends:
        draw.circle(end, (width * FINE - 1) / 2, 255)
    return mask.reduce(FINE)


@lru_cache(maxsize=256)
def _ring(diameter: int, width: float) -> Image.Image:
    size = max(diameter, 1) * FINE
    mask = Image.new("L", (size, size))
    ImageDraw.Draw(mask).ellipse((0, 0, size - 1, size - 1), outline=255, width=ceil(width * FINE))
    return mask.reduce(FINE)
