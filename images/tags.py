"""A ship's label: its tag on its side's plate, its hull bar, what it just lost, and its name if there is room."""

from typing import NamedTuple

from images import sprites
from images.canvas import Canvas
from images.labels import Box
from images.lettering import fit, measure
from images.palette import RED, RULE, SIDES, Colour, dim, hull_colour, pale
from images.scene import Token

_BAR = 12
_SPACE = 8
_LONGEST_NAME = 300


class Tag(NamedTuple):
    token: Token
    size: int
    words: list[tuple[str, Colour]]
    hull: float | None
    plate_width: float
    width: float
    height: float


def tag_for(token: Token, size: int, named: bool, crowded: bool) -> Tag:
    """In a crowd only damaged ships have a bar, so that they stand out."""
    hull = None if crowded and token.hull == 1 else token.hull
    size = size - 6 if token.shape == "seeker" else size
    colour = pale(SIDES[token.side], 0.25)
    words = [(fit(token.name, size, _LONGEST_NAME), colour)] if named and token.name else []
    if token.note:
        words.append((token.note, colour))
    if token.wrecked:
        words.append(("lost", RED))
    elif token.hurt:
        words.append((f"−{token.hurt}", RED))
    plate_width, height = sprites.plate_size(measure(token.tag, size) + 4, size)
    width = plate_width + sum(measure(text, size) + _SPACE + 4 for text, _ in words)
    return Tag(token, size, words, hull, plate_width, width, height + (0 if hull is None else _BAR + 4))


def draw_tag(canvas: Canvas, tag: Tag, box: Box) -> None:
    token, (left, top, _, bottom) = tag.token, box
    y = top + tag.size * 0.575
    plate = sprites.plate(token.tag, token.side, canvas.pixels(tag.size), token.ghost or token.wrecked)
    canvas.stamp(plate, (left + tag.plate_width / 2, y))
    x = left + tag.plate_width
    for text, colour in tag.words:
        room = measure(text, tag.size) + _SPACE + 4
        canvas.caption((x + room / 2 + 2, y), text, tag.size, colour)
        x += room
    if tag.hull is not None:
        hull_bar(canvas, Box(left + 4, bottom - _BAR, left + tag.plate_width - 4, bottom), tag.hull)


def hull_bar(canvas: Canvas, box: Box, share: float) -> None:
    canvas.box(box, dim(RULE, 0.9))
    if share > 0:
        canvas.box(Box(box.left, box.top, box.left + max(4, box.width * min(share, 1)), box.bottom), hull_colour(share))
