"""Draws the counters of a pane in three layers: their leader lines, their icons and their labels."""

from math import dist

from images import marks, sprites
from images.canvas import Canvas
from images.framing import FEW
from images.layout import Label, Piece
from images.palette import SIDES, pale
from images.phone import SMALLEST_TEXT
from images.tags import draw_tag, plate_box


def draw_leaders(canvas: Canvas, pieces: list[Piece]) -> None:
    for piece in pieces:
        _true_places(canvas, piece)
        for label in piece.labels:
            _leader(canvas, piece, label, always=len(pieces) > FEW or _is_in_doubt(piece, label, pieces))


def draw_icons(canvas: Canvas, pieces: list[Piece]) -> None:
    for piece in sorted(pieces, key=lambda piece: not piece.token.wrecked):
        _icon(canvas, piece)


def draw_labels(canvas: Canvas, pieces: list[Piece]) -> None:
    for piece in pieces:
        if piece.badge:
            canvas.stamp(
                sprites.badge(len(piece.stack), canvas.pixels(SMALLEST_TEXT), piece.token.wrecked), piece.badge
            )
        for label in piece.labels:
            draw_tag(canvas, *label, piece.icon)


def _true_places(canvas: Canvas, piece: Piece) -> None:
    """A counter that stands for ships in several hexes leaves a dot on each, so that the formation still shows."""
    if not piece.token.wrecked:
        for spot in dict.fromkeys(spot for _, spot in piece.stack if spot != piece.icon):
            canvas.disc(spot, 7, SIDES[piece.token.side])


def _is_in_doubt(piece: Piece, label: Label, pieces: list[Piece]) -> bool:
    """Whether its plate could be taken for another ship's."""
    plate = plate_box(*label, piece.icon).centre
    return any(other is not piece and dist(other.icon, plate) < 1.4 * dist(piece.icon, plate) for other in pieces)


def _leader(canvas: Canvas, piece: Piece, label: Label, always: bool) -> None:
    """A leader line runs from a ship to its label."""
    plate = plate_box(*label, piece.icon)
    far = dist(piece.icon, plate.nearest(piece.icon)) > piece.size * 0.5 + 40
    if far or always:
        canvas.line((piece.icon, plate.centre), pale(SIDES[piece.token.side]), 3)


def _icon(canvas: Canvas, piece: Piece) -> None:
    token, (x, y), size = piece.token, piece.icon, piece.size
    colour = SIDES[token.side]
    if token.wrecked:
        canvas.stamp(sprites.wreck(token.shape, colour, canvas.pixels(size)), piece.icon)
        return
    if token.screened:
        canvas.ring(piece.icon, size * 0.56, pale(colour), 3)
    if token.masked:
        marks.mask(canvas, piece.icon, size * 0.6)
    facing, flame = round(token.facing / 3) * 3 % 360, (x + size * 0.22, y - size * 0.12)
    canvas.stamp(sprites.ship(token.shape, colour, facing, canvas.pixels(size), token.ghost), piece.icon)
    if token.burning:
        canvas.stamp(sprites.flame(canvas.pixels(12 + size * 0.28)), flame)
