"""Where each icon, label and edge marker of a pane goes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import atan2, cos, dist, hypot, pi, sin, tau
from statistics import median_high
from typing import NamedTuple

from engine.reports.words import length
from engine.space.geometry import unit
from images import sprites
from images.framing import Viewport
from images.labels import XY, Box, Placer
from images.lettering import measure
from images.scene import Scene, Token
from images.silhouettes import SILHOUETTES
from images.tags import Tag, tag_for

MARKER_TEXT = 36
ARROW = 40
_MOST_MARKERS = 10
# Up to so many in a pane: the icons' scale and the labels' size.
_CROWDS = ((4, 1.3, 48), (8, 1.08, 44), (16, 0.84, 38), (28, 0.72, 36), (60, 0.6, 32), (10**6, 0.42, 30))
_MOST_NAMED = 6
_MOST_BARS = 16
_SQUEEZED = 0.8
_WRECK = 116


@dataclass(slots=True)
class Piece:
    """A token as it is drawn: `icon` is off its true `spot` when others are in the way."""

    token: Token
    spot: XY
    icon: XY
    size: float
    tag: Tag | None = None
    label: Box | None = None

    @property
    def body(self) -> XY:
        """The width and height that nothing else may cover, since the bow must be seen."""
        dx, dy = unit(self.token.facing)
        beam = 0.8 if self.token.shape == "station" or self.token.wrecked else 0.52
        return self.size * (beam + (0.92 - beam) * abs(dx)), self.size * (beam + (0.92 - beam) * abs(dy))


class Marker(NamedTuple):
    """Points at ships that are outside the pane."""

    side: int
    tags: str
    range: str
    towards: XY
    box: Box


def place_icons(port: Viewport, tokens: Iterable[Token], placer: Placer) -> list[Piece]:
    pane = Box(0, 0, placer.width, placer.height).grown(-20)
    spots = [(token, spot) for token in tokens if pane.holds(spot := port.spot(token.at))]
    scale = _icon_scale([spot for _, spot in spots])
    pieces = [Piece(token, spot, spot, round(_length(token) * scale / 2) * 2) for token, spot in spots]
    stacks: defaultdict[tuple[int, int], list[Piece]] = defaultdict(list)
    for piece in pieces:
        stacks[round(piece.spot[0] / 8), round(piece.spot[1] / 8)].append(piece)
    for stack in stacks.values():
        if len(stack) > 1:
            _fan_out(stack)
            placer.reserve(Box.around(stack[0].spot, 12, 12))
    # Everything that can stay put does, before the rest are moved aside.
    blocked = [p for p in pieces if not placer.claim(Box.around(p.icon, *p.body))]
    for piece in blocked:
        if box := placer.place(*piece.body, piece.icon, -piece.size / 5, _outwards(piece, pieces)):
            piece.icon = box.centre
    return pieces


def place_labels(port: Viewport, pieces: list[Piece], placer: Placer, busy: dict[str, list[XY]] | None) -> None:
    """`busy` has the far ends of the lines that leave each ship, which its label keeps clear of."""
    size, named = _crowd(len(pieces))[1], len(pieces) <= _MOST_NAMED
    for piece in sorted(pieces, key=lambda piece: piece.token.wrecked):
        token = piece.token
        ends = [] if piece.icon == piece.spot else [piece.spot]
        if busy is not None and not ends:
            ends = [*busy.get(token.tag, ()), *map(port.spot, (*token.track[-4:-1][:1], *token.ahead[1:2]))]
        towards = _widest_gap(piece.icon, ends)
        for with_name in (True, False) if named else (False,):
            piece.tag = tag_for(token, size, with_name, len(pieces) > _MOST_BARS)
            piece.label = placer.place(piece.tag.width, piece.tag.height, piece.icon, piece.size * 0.47, towards)
            if piece.label:
                break


def place_markers(port: Viewport, scene: Scene, pieces: list[Piece], placer: Placer) -> Iterator[Marker]:
    """One for each side in each direction, with the range from the nearest ship in the pane."""
    shown, geometry = {piece.token.tag for piece in pieces}, port.geometry
    middle = (placer.width / 2, placer.height / 2)
    groups: defaultdict[tuple[int, int], list[tuple[float, Token]]] = defaultdict(list)
    for token in scene.tokens:
        if token.tag not in shown and not token.wrecked:
            x, y = spot = port.spot(token.at)
            groups[token.side, round(atan2(y - middle[1], x - middle[0]) / (pi / 3)) % 6].append(
                (dist(spot, middle), token)
            )
    nearest = sorted(
        ((*min(group, key=lambda pair: pair[0]), len(group)) for group in groups.values()), key=lambda g: g[0]
    )
    for _, token, number in nearest[:_MOST_MARKERS]:
        starts = [p.token.at for p in pieces if not p.token.wrecked] or [geometry.from_xy(*port.world(middle))]
        away = min(geometry.range(start, token.at) for start in starts)
        words = "" if scene.view.rules.guessed_ranges else length(scene.view, away)
        tags = token.tag + "?" * token.ghost + (f" +{number - 1}" if number > 1 else "")
        width, height = sprites.plate_size(measure(tags, MARKER_TEXT) + 4, MARKER_TEXT)
        width += ARROW + measure(words, MARKER_TEXT) + 30
        x, y = port.spot(token.at)
        dx, dy = x - middle[0], y - middle[1]
        share = min(
            (middle[0] - width / 2 - (10 if dx > 0 else 100)) / (abs(dx) or 1e-9),
            (middle[1] - height / 2 - 64) / (abs(dy) or 1e-9),
        )
        edge = (middle[0] + dx * share, middle[1] + dy * share)
        box: Box | None = Box.around(edge, width, height + 6)
        if box and not placer.claim(box):
            box = placer.place(width, height + 6, edge, -height / 2, (-dx, -dy))
        if box:
            yield Marker(token.side, tags, words, (dx, dy), box)


def _crowd(number: int) -> tuple[float, int]:
    return next((scale, size) for most, scale, size in _CROWDS if number <= most)


def _length(token: Token) -> int:
    return _WRECK if token.wrecked and token.shape != "seeker" else SILHOUETTES[token.shape].size


def _icon_scale(spots: list[XY]) -> float:
    """Smaller than their number allows, if most of them would have to be moved aside."""
    scale, places = _crowd(len(spots))[0], set(spots)
    if len(places) < 2 or scale <= _SQUEEZED:
        return scale
    usual = median_high(min(dist(at, other) for other in places if other != at) for at in places)
    return next((size for _, size, _ in _CROWDS if _SQUEEZED < size <= scale and size * 115 <= usual), _SQUEEZED)


def _fan_out(stack: list[Piece]) -> None:
    """Stands the ships of one hex in a ring round it, each side's together."""
    largest = max(piece.size for piece in stack)
    radius = min(max(largest * 0.85, largest * len(stack) * 1.12 / tau), 330)
    for index, piece in enumerate(sorted(stack, key=lambda piece: piece.token.side)):
        angle = pi + tau * index / len(stack)
        piece.icon = (piece.spot[0] + radius * cos(angle), piece.spot[1] + radius * sin(angle))


def _outwards(piece: Piece, pieces: list[Piece]) -> XY:
    """Away from the icons that crowd it, so that it keeps its place in the formation."""
    x, y = piece.icon
    near = [other.icon for other in pieces if hypot(other.icon[0] - x, other.icon[1] - y) < piece.size * 1.3]
    return sum(x - other_x for other_x, _ in near), sum(y - other_y for _, other_y in near)


def _widest_gap(centre: XY, ends: list[XY]) -> XY:
    angles = sorted(atan2(y - centre[1], x - centre[0]) for x, y in ends if (x, y) != centre)
    if not angles:
        return 1, 0
    gap, start = max(
        (after - before, before) for before, after in zip(angles, [*angles[1:], angles[0] + tau], strict=True)
    )
    return cos(start + gap / 2), sin(start + gap / 2)
