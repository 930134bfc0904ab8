"""Where each icon, label and edge marker of a pane goes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import atan2, cos, dist, inf, pi, sin, tau
from statistics import median_high
from typing import NamedTuple

from engine.space.geometry import unit
from images import sprites
from images.framing import FEW, MANY, THRONG, Viewport
from images.labels import XY, Box, Placer
from images.lettering import measure
from images.phone import SMALLEST_ICON, SMALLEST_TEXT
from images.scene import Scene, Token
from images.silhouettes import SILHOUETTES
from images.stacks import Stack, as_one, stacks_of
from images.tags import Tag, tag_for

MARKER_TEXT = 38
ARROW = 44
_MOST_MARKERS = 10
# Up to so many counters in a pane: the icons' scale and the labels' size.
_CROWDS = ((4, 1.1, 46), (8, 0.92, 42), (24, 0.76, 38), (inf, 0.62, SMALLEST_TEXT))
_SQUEEZED = 0.76  # icons shrink no further than this for want of room
_MOST_NAMED = 6
_WRECK = 96
_SMALLEST_STACK = 72  # so that its count does not outweigh it
_CLEAR = 0.4  # icons keep this share of their two lengths between their centres
MOST_NUDGE = 0.5  # of its length, so that an icon still covers its true place
_BADGE = 48


class Label(NamedTuple):
    tag: Tag
    box: Box


@dataclass(slots=True)
class Piece:
    """A counter for one token or a stack. `icon` is a little off its true `spot` when others are in the way."""

    token: Token
    stack: Stack
    spot: XY
    icon: XY
    size: float
    labels: list[Label] = field(default_factory=list)
    badge: XY | None = None  # where a stack's count goes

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


def place_icons(port: Viewport, tokens: Iterable[Token], planets: Sequence[Box], placer: Placer) -> list[Piece]:
    # A ship under the coordinates would be hidden, so it gets a marker like one outside.
    pane = Box(90, 60, placer.width - 20, placer.height - 20)
    stacks = stacks_of([(token, spot) for token in tokens if pane.holds(spot := port.spot(token.at))])
    scale = _icon_scale([stack[0][1] for stack in stacks])
    pieces = []
    for stack in stacks:
        token, spot = as_one([token for token, _ in stack]), stack[0][1]
        least = SMALLEST_ICON + 4 if len(stack) == 1 else _SMALLEST_STACK
        pieces.append(Piece(token, stack, spot, spot, max(least, round(_length(token) * scale / 4) * 4)))
    _spread(pieces, planets)
    for piece in pieces:
        placer.reserve(Box.around(piece.icon, *piece.body))
        if len(piece.stack) > 1:
            piece.badge = _badge(piece, pieces)
            placer.reserve(Box.around(piece.badge, _BADGE, _BADGE))
    return pieces


def ships_in(pieces: Iterable[Piece]) -> int:
    return sum(len(piece.stack) for piece in pieces)


def place_labels(port: Viewport, pieces: list[Piece], placer: Placer, busy: dict[str, list[XY]] | None) -> None:
    """`busy` has the far ends of the lines that leave each ship, which its label keeps clear of."""
    ships = ships_in(pieces)
    size = _crowd(ships)[1]
    for piece in sorted(pieces, key=lambda piece: piece.token.wrecked):
        token = piece.token
        if token.wrecked and ships > THRONG:
            continue
        ends: list[XY] = []
        if busy is not None:
            ends += [other.icon for other in pieces if dist(other.icon, piece.icon) < 2 * piece.size]
            ends += [end for each, _ in piece.stack for end in busy.get(each.tag, ())]
            ends += map(port.spot, (*token.track[-4:-1][:1], *token.ahead[1:2]))
        towards = _widest_gap(piece.icon, ends)
        gap = piece.size * (0.6 if token.screened or token.masked else 0.47)
        # Among a few ships there is room to label each one in a stack.
        for each in [each for each, _ in piece.stack] if ships <= FEW else [token]:
            for tag in _ever_smaller(each, size, ships):
                if box := placer.place(tag.width, tag.height, piece.icon, gap, towards):
                    piece.labels.append(Label(tag, box))
                    break


def place_markers(port: Viewport, scene: Scene, pieces: list[Piece], placer: Placer) -> Iterator[Marker]:
    """Each side has a marker in each direction, with the range from its nearest enemy in the pane, or else any ship."""
    geometry, sides, middle = port.geometry, scene.view.sides, (placer.width / 2, placer.height / 2)
    inside = [token for piece in pieces for token, _ in piece.stack if not token.wrecked]
    shown = {token.tag for piece in pieces for token, _ in piece.stack}
    outside = [token for token in scene.tokens if token.tag not in shown and not token.wrecked]
    groups: defaultdict[tuple[int, int], list[tuple[Token, XY]]] = defaultdict(list)
    for token in sorted(outside, key=lambda token: dist(port.spot(token.at), middle)):
        x, y = port.spot(token.at)
        dx, dy = x - middle[0], y - middle[1]
        groups[token.side, round(atan2(dy, dx) / (pi / 2)) % 4].append((token, (dx, dy)))
    for (token, towards), *others in list(groups.values())[:_MOST_MARKERS]:
        enemies = (ship for ship in inside if scene.view.relations.hostile(sides[token.side], sides[ship.side]))
        starts = [ship.at for ship in enemies] or [ship.at for ship in inside]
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
    yield tag_for(token, SMALLEST_TEXT, MANY + 1, named=False)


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


def _icon_scale(spots: list[XY]) -> float:
    """Icons are smaller than their number allows, if most of them would overlap."""
    allowed, places = _crowd(len(spots))[0], set(spots)
    if allowed <= _SQUEEZED or len(places) < 2:
        return allowed
    spacing = median_high(min(dist(at, other) for other in places if other != at) for at in places)
    fitting = next((scale for _, scale, _ in _CROWDS if scale * 100 <= spacing), _SQUEEZED)
    return min(allowed, max(fitting, _SQUEEZED))


def _spread(pieces: list[Piece], planets: Sequence[Box]) -> None:
    """Eases icons off each other and off planets. The lesser of two gives way first, and then both if need be."""
    pairs = [(a, b) for a, b in combinations(pieces, 2) if dist(a.spot, b.spot) < (a.size + b.size) * 0.7]
    # Ships that share a hex part to the left and right, so its seekers go up and its wrecks down.
    for piece in (piece for a, b in pairs if a.spot == b.spot for piece in (a, b)):
        if piece.token.wrecked or piece.token.shape == "seeker":
            _nudge(piece, (0, 1 if piece.token.wrecked else -1), piece.size)
    for clear, by_rank in ((_CLEAR, True), (_CLEAR, True), (_CLEAR * 0.8, False)):
        for a, b in pairs:
            short = (a.size + b.size) * clear - dist(a.icon, b.icon)
            if short > 0:
                share = float(_rank(a) < _rank(b)) if by_rank and _rank(a) != _rank(b) else 0.5
                dx, dy = _direction(b.icon, a.icon)
                _nudge(a, (dx, dy), short * share)
                _nudge(b, (-dx, -dy), short * (1 - share))
        for planet in planets:
            for piece in pieces:
                short = planet.width / 2 + piece.size * _CLEAR - dist(piece.icon, planet.centre)
                if short > 0:
                    _nudge(piece, _direction(planet.centre, piece.icon), short)


def _badge(piece: Piece, pieces: list[Piece]) -> XY:
    """A count keeps clear of the bow, on the side that has the most room."""
    (x, y), away = piece.icon, piece.size * 0.3 + _BADGE * 0.42
    ways = (unit(piece.token.facing + turn) for turn in (120, 240, 70, 290))
    taken = [at for other in pieces if other is not piece for at in (other.icon, other.badge) if at]
    places = [(x + dx * away, y + dy * away) for dx, dy in ways]
    return max(places, key=lambda place: min([2 * _BADGE, *(dist(place, at) for at in taken)]))


def _rank(piece: Piece) -> tuple[bool, bool, bool]:
    return not piece.token.wrecked, piece.token.shape != "seeker", len(piece.stack) > 1


def _direction(start: XY, end: XY) -> XY:
    length = dist(start, end)
    return ((end[0] - start[0]) / length, (end[1] - start[1]) / length) if length > 0.01 else (-1, 0)


def _nudge(piece: Piece, way: XY, length: float) -> None:
    wanted = piece.icon[0] + way[0] * length, piece.icon[1] + way[1] * length
    away = min(dist(piece.spot, wanted), piece.size * MOST_NUDGE)
    dx, dy = _direction(piece.spot, wanted)
    piece.icon = piece.spot[0] + dx * away, piece.spot[1] + dy * away


def _widest_gap(centre: XY, ends: list[XY]) -> XY:
    angles = sorted(atan2(y - centre[1], x - centre[0]) for x, y in ends if (x, y) != centre)
    if not angles:
        return 1, 0
    gap, start = max(
        (after - before, before) for before, after in zip(angles, [*angles[1:], angles[0] + tau], strict=True)
    )
    return cos(start + gap / 2), sin(start + gap / 2)
