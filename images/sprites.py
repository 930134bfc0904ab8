"""The small pictures that a map is stamped from. Sizes are in real pixels."""

from functools import lru_cache
from math import cos, pi, radians, sin

from PIL import Image, ImageChops, ImageDraw

from images.canvas import FINE
from images.lettering import letters
from images.palette import GOLD, INK, MUTED, RED, SIDES, SPACE, WORLD, Colour, dim, mix, pale
from images.silhouettes import SILHOUETTES, Outline

_PLATES = ("round", "slanted", "square", "pointed")
_DIAMOND: Outline = [(0, -1.1), (0.9, 0), (0, 1.1), (-0.9, 0)]
_FLAME: Outline = [
    *((0.05, -1), (0.3, -0.45), (0.45, -0.62), (0.72, 0.1), (0.66, 0.58), (0.3, 0.95)),
    *((-0.3, 0.95), (-0.66, 0.58), (-0.7, 0.1), (-0.45, -0.35), (-0.28, -0.15)),
]


class _Sketch:
    """A square sprite in the making, from -1 to 1 each way, turned to a facing."""

    def __init__(self, size: int, facing: float = 0, edge: float = 3) -> None:
        self.fine = FINE if size < 50 else 2
        self.half, self.edge = size * self.fine / 2, round(edge * self.fine)
        side = round(size * 1.2 + 2 * edge) * self.fine
        self.image = Image.new("RGBA", (side, side))
        self.draw = ImageDraw.Draw(self.image)
        self.cos, self.sin = cos(radians(facing)), sin(radians(facing))

    def points(self, outline: Outline) -> Outline:
        middle, c, s = self.image.width / 2, self.cos * self.half, self.sin * self.half
        return [(middle + x * c - y * s, middle + x * s + y * c) for x, y in outline]

    def fill(self, outline: Outline, colour: Colour) -> None:
        self.draw.polygon(self.points(outline), colour)

    def trace(self, outline: Outline, colour: Colour = SPACE, weight: float = 2) -> None:
        """The default is a dark edge, which lifts a sprite off the lines under it."""
        self.draw.line(self.points(outline + outline[:2]), colour, round(self.edge * weight))

    def done(self) -> Image.Image:
        return self.image.reduce(self.fine)


def _mirror(outline: Outline) -> Outline:
    return [(-x, y) for x, y in reversed(outline)]


def _arc(radius: float, start: int = 0, end: int = 360) -> Outline:
    return [(sin(radians(angle)) * radius, -cos(radians(angle)) * radius) for angle in range(start, end + 1, 10)]


def _star(points: int, inner: float, outer: float = 1) -> Outline:
    radii = [outer, inner, outer * 0.78, inner] * (points // 2)
    return [(sin(i * pi / points) * r, -cos(i * pi / points) * r) for i, r in enumerate(radii)]


@lru_cache(maxsize=512)
def ship(shape: str, colour: Colour, facing: int, size: int, hollow: bool = False) -> Image.Image:
    """Hollow for what is not there now: a plan, a last sighting or a dormant seeker."""
    _, starboard, hatch = SILHOUETTES[shape]
    whole = starboard + _mirror(starboard)
    sketch = _Sketch(size, facing, edge=min(size / 30, 4))
    if shape == "seeker":
        # No ship has a frame, so a seeker cannot be taken for a fighter.
        sketch.fill(_DIAMOND, SPACE)
        sketch.trace(_DIAMOND, pale(colour), weight=1.8)
    sketch.trace(whole)
    if hollow:
        sketch.fill(whole, dim(colour, 2 / 12))
        sketch.trace(whole, colour, weight=1.1)
        return sketch.done()
    # Light falls from the upper left, whichever way the ship faces.
    lit_to_port = (facing + 45) % 360 < 180
    sketch.fill(whole, colour)
    sketch.fill(_mirror(starboard) if lit_to_port else starboard, pale(colour))
    hatches = [hatch, _mirror(hatch)]
    if shape == "station":
        hatches += [[(x, -y) for x, y in quarter] for quarter in hatches]
    for outline in hatches:
        sketch.fill(outline, dim(colour, 3 / 12))
    return sketch.done()


@lru_cache(maxsize=64)
def wreck(shape: str, colour: Colour, size: int) -> Image.Image:
    """A hull broken in two, in a fireball."""
    starboard = SILHOUETTES[shape].starboard
    whole = starboard + _mirror(starboard)
    sketch = _Sketch(size, 40, edge=size / 36)
    sketch.fill(_star(10, 0.5, 1.05), dim(RED, 9 / 12))
    sketch.fill(_star(10, 0.3, 0.7), GOLD)
    bow = [(x * 0.8 - 0.1 + y * 0.2, min(y, -0.1 + x * 0.4) * 0.8 - 0.16) for x, y in whole]
    stern = [(x * 0.8 + y * 0.25, max(y, 0.1 + x * 0.4) * 0.8 + 0.16) for x, y in whole]
    for piece in (bow, stern):
        sketch.trace(piece)
        sketch.fill(piece, dim(colour, 7 / 12))
    return sketch.done()


@lru_cache(maxsize=32)
def burst(size: int) -> Image.Image:
    sketch = _Sketch(size, 15, edge=size / 30)
    sketch.trace(_star(8, 0.42))
    sketch.fill(_star(8, 0.42), GOLD)
    sketch.fill(_star(8, 0.22, 0.5), INK)
    return sketch.done()


@lru_cache(maxsize=16)
def flame(size: int) -> Image.Image:
    sketch = _Sketch(size, edge=size / 16)
    sketch.trace(_FLAME)
    sketch.fill(_FLAME, RED)
    sketch.fill([(x * 0.5, y * 0.5 + 0.38) for x, y in _FLAME], GOLD)
    return sketch.done()


@lru_cache(maxsize=32)
def mine(colour: Colour, size: int) -> Image.Image:
    """A ball with four blunt horns, since a pointed star is a hit."""
    sketch = _Sketch(size, 45, edge=size / 20)
    horn: Outline = [(-0.13, -1), (0.13, -1), (0.13, 1), (-0.13, 1)]
    parts = (horn, [(y, x) for x, y in horn], _arc(0.62))
    for part in parts:
        sketch.trace(part)
    for part in parts:
        sketch.fill(part, colour)
    sketch.fill(_arc(0.22), SPACE)
    return sketch.done()


@lru_cache(maxsize=16)
def blast(kind: str, size: int) -> Image.Image:
    """A broken ring round the mine or the seeker that went off."""
    sketch = _Sketch(size, edge=0)
    sketch.fill(_arc(1), SPACE)
    for start in range(10, 360, 60):
        sketch.fill(_arc(1, start, start + 40) + _arc(0.78, start, start + 40)[::-1], RED)
    image, inner = sketch.done(), round(size * 0.62)
    cause = mine(pale(RED), inner) if kind == "mine" else ship("seeker", pale(RED), 0, inner)
    image.alpha_composite(cause, ((image.width - cause.width) // 2, (image.height - cause.height) // 2))
    return image


@lru_cache(maxsize=128)
def badge(count: int, size: int, lost: bool = False) -> Image.Image:
    """The number in a stack, on white, which is no side's colour. Wrecks are counted in red on black."""
    mask = letters(str(count), size)
    width, height = max(mask.width + size // 3, round(size * 1.2)), round(size * 1.2)
    fill, ink = (SPACE, pale(RED, 0.25)) if lost else (INK, SPACE)
    return _lettered(_blank("round", width, height, fill, ink, size / 14), mask, ink)


@lru_cache(maxsize=512)
def arrowhead(facing: int, size: int) -> Image.Image:
    """The image is a mask, which the caller colours."""
    sketch = _Sketch(size, facing, edge=0)
    sketch.fill([(0, -1), (0.75, 0.8), (0, 0.35), (-0.75, 0.8)], INK)
    return sketch.done().getchannel("A")


@lru_cache(maxsize=16)
def planet(size: int, rock: bool) -> Image.Image:
    """A world lit from the upper left, in flat bands; or a lumpy asteroid."""
    sketch = _Sketch(size, edge=0)
    lumps = (1, 0.9, 0.98, 0.8, 0.94, 1, 0.84, 0.96, 0.88, 1, 0.82, 0.92) if rock else (1,) * 96

    def ball(radius: float, shift: float) -> Outline:
        step = 2 * pi / len(lumps)
        return [(sin(i * step) * r * radius - shift, cos(i * step) * r * radius - shift) for i, r in enumerate(lumps)]

    colour = dim(MUTED, 0.8) if rock else WORLD
    sketch.fill(ball(1, 0), dim(colour, 0.3))
    disc = sketch.image.getchannel("A")
    for radius, shift, strength in ((1, 0.1, 0.45), (0.96, 0.2, 0.62), (0.84, 0.28, 0.8), (0.6, 0.34, 1)):
        sketch.fill(ball(radius, shift), dim(colour, strength))
    sketch.image.putalpha(ImageChops.darker(disc, sketch.image.getchannel("A")))
    return sketch.done()


def plate_size(text_width: float, size: float) -> tuple[float, float]:
    return text_width + size * 0.7, size * 1.15


@lru_cache(maxsize=1024)
def plate(text: str, side: int, size: int, faint: bool = False) -> Image.Image:
    """A tag on its side's plate. Shape and fill tell all eight sides apart without colour."""
    mask, colour = letters(text, size), SIDES[side]
    width, height = map(round, plate_size(mask.width, size))
    hollow = faint or side in (2, 3, 6, 7)
    shape, rim = _PLATES[side % 4 if side < 4 else (side + 2) % 4], mix(SPACE, colour, 0.5) if faint else colour
    blank = _blank(shape, width // 4 * 4, height, SPACE if hollow else colour, rim, size / 11)
    return _lettered(blank, mask, pale(colour, 0.25) if hollow else SPACE)


def _lettered(blank: Image.Image, mask: Image.Image, colour: Colour) -> Image.Image:
    image = blank.copy()
    ImageDraw.Draw(image).bitmap(((image.width - mask.width) // 2, (image.height - mask.height + 1) // 2), mask, colour)
    return image


@lru_cache(maxsize=512)
def _blank(shape: str, width: int, height: int, fill: Colour, rim: Colour, rim_width: float) -> Image.Image:
    image = Image.new("RGBA", (width * FINE, height * FINE))
    draw, w, h = ImageDraw.Draw(image), width * FINE - 1, height * FINE - 1
    edge, cut = round(rim_width * FINE), h * 0.32
    if shape == "pointed":
        draw.polygon([(0, h / 2), (cut, 0), (w - cut, 0), (w, h / 2), (w - cut, h), (cut, h)], fill, rim, edge)
    elif shape == "slanted":
        draw.polygon([(cut, 0), (w, 0), (w - cut, h), (0, h)], fill, rim, edge)
    else:
        draw.rounded_rectangle((0, 0, w, h), h / 2 if shape == "round" else 0, fill, rim, edge)
    return image.reduce(FINE)
