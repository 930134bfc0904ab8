"""A ship's label: its tag on its side's plate, its hull bar, what it just lost, and its name if there is room."""

from typing import NamedTuple

from images import sprites
from images.canvas import Canvas
from images.framing import FEW, MANY
from images.labels import XY, Box
from images.lettering import fit, measure
from images.palette import GOLD, RED, RULE, SIDES, Colour, hull_colour, pale
from images.phone import SMALLEST_TEXT
from images.scene import Token

_LOSS = pale(RED, 0.25)
_BAR = 14
_SPACE = 10
_LONGEST_NAME = 280


class Tag(NamedTuple):
    token: Token
    size: int
    words: list[tuple[str, Colour]]
    hull: float | None
    plate_width: float
    width: float
    height: float


def tag_for(token: Token, size: int, ships: int, named: bool) -> Tag:
    """The more ships there are, the less each says. In a crowd only the damaged have a bar, so they stand out."""
    hull = None if ships > 2 * FEW and token.hull == 1 else token.hull
    size = SMALLEST_TEXT if token.shape == "seeker" else size
    colour = pale(SIDES[token.side], 0.25)
    words = [(fit(token.name, size, _LONGEST_NAME), colour)] if named and token.name else []
    words += [(token.note, colour)] if token.note else []
    if ships <= MANY and token.wrecked:
        words.append(("lost", _LOSS))
    elif ships <= MANY:
        words += [(f"−{token.hurt}", _LOSS)] if token.hurt else []
        words += [("!", GOLD)] if token.maimed else []
    plate_width, height = sprites.plate_size(measure(token.tag, size) + 4, size)
    width = plate_width + sum(measure(text, size) + _SPACE for text, _ in words)
    return Tag(token, size, words, hull, plate_width, width, height + (0 if hull is None else _BAR + 4))


def draw_tag(canvas: Canvas, tag: Tag, box: Box, ship: XY) -> None:
    """The plate goes at the end that is nearer its ship, with the name beside it."""
    token, plate, y = tag.token, plate_box(tag, box, ship), box.top + tag.size * 0.575
    sprite = sprites.plate(token.tag, token.side, canvas.pixels(tag.size), token.ghost or token.wrecked)
    canvas.stamp(sprite, (plate.centre[0], y))
    if token.wrecked and not tag.words:
        canvas.line(((plate.left + 4, plate.bottom - 4), (plate.right - 4, plate.top + 4)), RED, 3)
    x, words = plate.right, tag.words
    if plate.left != box.left:
        x, words = box.left, sorted(words, key=lambda word: word[1] not in (_LOSS, GOLD))
    for text, colour in words:
        room = measure(text, tag.size) + _SPACE
        canvas.caption((x + room / 2, y), text, tag.size, colour)
        x += room
    if tag.hull is not None:
        hull_bar(canvas, Box(plate.left + 4, box.bottom - _BAR, plate.right - 4, box.bottom), tag.hull)


def plate_box(tag: Tag, box: Box, ship: XY) -> Box:
    if ship[0] > box.centre[0] + 8:
        return Box(box.right - tag.plate_width, box.top, box.right, box.bottom)
    return Box(box.left, box.top, box.left + tag.plate_width, box.bottom)


def hull_bar(canvas: Canvas, box: Box, share: float) -> None:
    canvas.box(box, RULE)
    if share > 0:
        canvas.box(Box(box.left, box.top, box.left + max(4, box.width * min(share, 1)), box.bottom), hull_colour(share))
