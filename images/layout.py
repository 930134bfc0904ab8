"""Where each icon, label and edge marker of a pane goes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import atan2, cos, dist, inf, pi, sin, tau
from statistics import median_high
from typing import NamedTuple

from engine.space.geometry import unit
from images import sprites
from images.framing import FEW, MANY, Viewport
from images.labels import XY, Box, Placer
from images.lettering import measure
from images.scene import Scene, Token
from images.silhouettes import SILHOUETTES
from images.tags import Tag, tag_for

MARKER_TEXT = 42
ARROW = 44
_MOST_MARKERS = 10
# Up to so many in a pane: the icons' scale and the labels' size.
_CROWDS = ((4, 1.3, 56), (8, 1.08, 52), (16, 0.84, 46), (24, 0.72, 40), (60, 0.6, 34), (10**6, 0.42, 30))
_MOST_NAMED = 6
_SMALLEST_TEXT = 30
_SQUEEZED, _SQUEEZED_TEXT = 0.84, 48
_WRECK = 108
# Pixels between neighbours, below which silhouettes with labels would be a tangle.
_PACKED_CROWD, _PACKED_THRONG = 56, 84
_MOST_SILHOUETTES = 60
POINTER = 30


@dataclass(slots=True)
class Piece:
    """A token as it is drawn: `icon` is off its true `spot` when others are in the way."""

    token: Token
    spot: XY
    icon: XY
    size: float
    tag: Tag | None = None
    label: Box | None = None
    counter: bool = False  # its plate stands in for its silhouette, with a pointer for the bow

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
    spacing = _spacing([spot for _, spot in spots])
    if len(spots) > 2 * FEW and spacing < (_PACKED_CROWD if len(spots) <= MANY else _PACKED_THRONG):
        return _place_counters(spots, placer)
    scale = _icon_scale(len(spots), spacing)
    pieces = [Piece(token, spot, spot, round(_length(token) * scale / 2) * 2) for token, spot in spots]
    stacks: defaultdict[tuple[int, int], list[Piece]] = defaultdict(list)
    for piece in pieces:
        stacks[round(piece.spot[0] / 8), round(piece.spot[1] / 8)].append(piece)
    for stack in stacks.values():
        # A lone ship keeps its place, and the seekers in its hex move aside.
        if sum(piece.token.shape != "seeker" for piece in stack) > 1:
            _fan_out(stack)
            placer.reserve(Box.around(stack[0].spot, 12, 12))
    # Everything that can stay put does, before the rest are moved aside.
    blocked = [p for p in pieces if not placer.claim(Box.around(p.icon, *p.body))]
    for piece in blocked:
        if box := placer.place(*piece.body, piece.icon, -piece.size / 5, _outwards(piece, pieces)):
            piece.icon = box.centre
    return pieces


def _place_counters(spots: list[tuple[Token, XY]], placer: Placer) -> list[Piece]:
    """A counter has no silhouette, and so needs no leader line. Wrecks give way to the living."""
    size = _crowd(len(spots))[1] + 2
    pieces = [Piece(token, spot, spot, size * 1.7, counter=True) for token, spot in spots]
    blocked = []
    for piece in sorted(pieces, key=lambda piece: piece.token.wrecked):
        tag = tag_for(replace(piece.token, note=""), size, MANY + 1, named=False)
        dx, dy = (0, 0) if piece.token.wrecked else unit(piece.token.facing)
        room = tag.width + POINTER * abs(dx) * 0.8, tag.height + POINTER * abs(dy) * 0.8
        shift = dx * POINTER * 0.4, dy * POINTER * 0.4
        middle = piece.spot[0] + shift[0], piece.spot[1] + shift[1]
        if piece.token.wrecked or not placer.claim(Box.around(middle, *room)):
            blocked.append((piece, room, shift))
        piece.tag, piece.label = tag, Box.around(piece.spot, tag.width, tag.height)
    for piece, room, shift in blocked:
        if piece.token.wrecked and placer.claim(Box.around(piece.spot, *room)):
            continue
        box = placer.place(*room, piece.spot, -size / 2, _outwards(piece, pieces))
        if box and piece.tag:
            piece.icon = box.centre[0] - shift[0], box.centre[1] - shift[1]
        piece.label = box and piece.tag and Box.around(piece.icon, piece.tag.width, piece.tag.height)
    return pieces


def place_labels(port: Viewport, pieces: list[Piece], placer: Placer, busy: dict[str, list[XY]] | None) -> None:
    """`busy` has the far ends of the lines that leave each ship, which its label keeps clear of."""
    size = _crowd(len(pieces))[1]
    if all(piece.size < _length(piece.token) for piece in pieces):
        size = min(size, _SQUEEZED_TEXT)
    for piece in sorted((piece for piece in pieces if not piece.counter), key=lambda piece: piece.token.wrecked):
        token = piece.token
        ends = [] if piece.icon == piece.spot else [piece.spot]
        if busy is not None:
            ends += [*busy.get(token.tag, ()), *map(port.spot, (*token.track[-4:-1][:1], *token.ahead[1:2]))]
        towards = _widest_gap(piece.icon, ends)
        gap = piece.size * (0.6 if token.screened or token.masked else 0.47)
        for tag in _ever_smaller(token, size, len(pieces)):
            if box := placer.place(tag.width, tag.height, piece.icon, gap, towards):
                piece.tag, piece.label = tag, box
                break


def place_markers(port: Viewport, scene: Scene, pieces: list[Piece], placer: Placer) -> Iterator[Marker]:
    """Each side has a marker in each direction, with the range from its nearest enemy in the pane, or else any ship."""
    geometry, middle = port.geometry, (placer.width / 2, placer.height / 2)
    inside = [piece.token for piece in pieces if not piece.token.wrecked]
    shown = {piece.token.tag for piece in pieces}
    outside = [token for token in scene.tokens if token.tag not in shown and not token.wrecked]
    groups: defaultdict[tuple[int, int], list[tuple[Token, XY]]] = defaultdict(list)
    for token in sorted(outside, key=lambda token: dist(port.spot(token.at), middle)):
        x, y = port.spot(token.at)
        dx, dy = x - middle[0], y - middle[1]
        groups[token.side, round(atan2(dy, dx) / (pi / 2)) % 4].append((token, (dx, dy)))
    for (token, towards), *others in list(groups.values())[:_MOST_MARKERS]:
        starts = [ship.at for ship in inside if ship.side != token.side] or [ship.at for ship in inside]
        starts = starts or [geometry.from_xy(*port.world(middle))]
        ruler = scene.view.ruler
        words = ruler.length(min(ruler.range(start, token.at) for start in starts)) if ruler else ""
        tags = (f"{token.tag}?" if token.ghost else token.tag) + (f" +{len(others)}" if others else "")
        width, height = sprites.plate_size(measure(tags, MARKER_TEXT) + 4, MARKER_TEXT)
        if box := _at_the_edge(placer, width + ARROW + measure(words, MARKER_TEXT) + 30, height + 6, towards):
            yield Marker(token.side, tags, words, towards, box)


def _ever_smaller(token: Token, size: int, ships: int) -> Iterator[Tag]:
    if ships <= _MOST_NAMED:
        yield tag_for(token, size, ships, named=True)
    yield tag_for(token, size, ships, named=False)
    if size > _SMALLEST_TEXT:
        yield tag_for(token, _SMALLEST_TEXT, MANY + 1, named=False)


def _at_the_edge(placer: Placer, width: float, height: float, towards: XY) -> Box | None:
    """Where a line from the middle leaves the pane, or as near along that edge as there is room."""
    dx, dy = towards
    # The coordinates take the left and top edges, and the scale a corner of the bottom.
    across = (placer.width / 2 - width / 2 - (10 if dx > 0 else 110)) / (abs(dx) or 1e-9)
    down = (placer.height / 2 - height / 2 - 64) / (abs(dy) or 1e-9)
    x, y = placer.width / 2 + dx * min(across, down), placer.height / 2 + dy * min(across, down)
    for slide in sorted(range(-600, 601, 60), key=abs):
        box = Box.around((x, y + slide) if across < down else (x + slide, y), width, height)
        # Room is kept along the edge, so that it is not taken for the label of a ship beside it.
        if placer.claim(Box.around(box.centre, *((width, height + 150) if across < down else (width + 150, height)))):
            return box
    return placer.place(width, height, (x, y), towards=(-dx, -dy))


def _crowd(number: int) -> tuple[float, int]:
    return next((scale, size) for most, scale, size in _CROWDS if number <= most)


def _length(token: Token) -> int:
    return _WRECK if token.wrecked and token.shape != "seeker" else SILHOUETTES[token.shape].size


def _spacing(spots: list[XY]) -> float:
    """How far it usually is from one occupied place to the next."""
    places = set(spots)
    if len(spots) > _MOST_SILHOUETTES:
        return 0
    if len(places) < 2:
        return inf if len(spots) <= 2 * FEW else 0
    return median_high(min(dist(at, other) for other in places if other != at) for at in places)


def _icon_scale(number: int, spacing: float) -> float:
    """Smaller than their number allows, if most of them would have to be moved aside."""
    fitting = next((scale for _, scale, _ in _CROWDS if scale > _SQUEEZED and scale * 115 <= spacing), _SQUEEZED)
    return min(_crowd(number)[0], fitting)


def _fan_out(stack: list[Piece]) -> None:
    """Stands the ships of one hex in a ring round it, each side's together."""
    largest = max(piece.size for piece in stack)
    # Enemies stand far enough apart for their fire to show.
    least = 0.85 if len({piece.token.side for piece in stack}) > 1 else 0.6
    radius = min(max(largest * least, largest * len(stack) * 1.12 / tau), 330)
    for index, piece in enumerate(sorted(stack, key=lambda piece: piece.token.side)):
        angle = pi + tau * index / len(stack)
        piece.icon = (piece.spot[0] + radius * cos(angle), piece.spot[1] + radius * sin(angle))


def _outwards(piece: Piece, pieces: list[Piece]) -> XY:
    """A label goes away from the icons that crowd it, so that it keeps its place in the formation."""
    x, y = at = piece.icon
    reach = piece.size * 1.3
    near = [other.icon for other in pieces if dist(other.icon, at) < reach]
    return sum(x - other_x for other_x, _ in near), sum(y - other_y for _, other_y in near)


def _widest_gap(centre: XY, ends: list[XY]) -> XY:
    angles = sorted(atan2(y - centre[1], x - centre[0]) for x, y in ends if (x, y) != centre)
    if not angles:
        return 1, 0
    gap, start = max(
        (after - before, before) for before, after in zip(angles, [*angles[1:], angles[0] + tau], strict=True)
    )
    return cos(start + gap / 2), sin(start + gap / 2)
