"""Every colour that a picture may use. Flat art on one fixed palette is quick to encode, and small."""

from functools import cache

from PIL import Image

Colour = tuple[int, int, int]

SPACE: Colour = (10, 14, 26)
INK: Colour = (240, 244, 252)
RED: Colour = (255, 98, 88)
GOLD: Colour = (255, 222, 120)
GREEN: Colour = (132, 226, 160)
WORLD: Colour = (92, 138, 214)
# After Okabe and Ito's set for colour-blind readers, brightened for a dark ground.
SIDES: tuple[Colour, ...] = (
    (104, 200, 255),
    (245, 150, 30),
    (20, 190, 145),
    (232, 140, 196),
    (240, 228, 66),
    (150, 140, 255),
    (226, 100, 40),
    (200, 205, 215),
)
_SLATE: Colour = (120, 146, 200)
# No colour has this index, so an animation can use it for "as in the last frame".
UNCHANGED = 255


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """Returns the colour that lies `share` of the way from `a` to `b`."""
    return (
        round(a[0] + (b[0] - a[0]) * share),
        round(a[1] + (b[1] - a[1]) * share),
        round(a[2] + (b[2] - a[2]) * share),
    )


@cache
def dim(colour: Colour, strength: float) -> Colour:
    return mix(SPACE, colour, strength)


@cache
def pale(colour: Colour, share: float = 0.5) -> Colour:
    return mix(colour, INK, share)


PANEL = dim(_SLATE, 3 / 24)
FINE_GRID = dim(_SLATE, 4 / 24)
GRID = dim(_SLATE, 6 / 24)
RULE = dim(_SLATE, 11 / 24)
MUTED = pale(_SLATE, 0.25)


def hull_colour(share: float) -> Colour:
    if share > 2 / 3:
        return GREEN
    return GOLD if share > 1 / 3 else RED


@cache
def fixed_palette() -> Image.Image:
    """Each colour's ramp from the dark of space, which is what its smoothed edges need, and on towards white."""
    colours = [dim(_SLATE, step / 24) for step in range(25)] + [pale(_SLATE, step / 8) for step in range(1, 8)]
    colours += [dim(INK, step / 12) for step in range(1, 13)]
    for colour in (*SIDES, RED, GOLD, GREEN):
        colours += [dim(colour, step / 12) for step in range(1, 13)] + [pale(colour, step / 4) for step in (1, 2, 3)]
    colours += [dim(WORLD, step / 28) for step in range(1, 29)] + [pale(WORLD, step / 24) for step in range(1, 15)]
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image
