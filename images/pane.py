"""Draws a scene in one pane of a map."""

from collections import Counter, defaultdict
from math import dist
from typing import NamedTuple

from engine.reports.status import closest_enemies
from images import marks, sprites
from images.canvas import Canvas, between
from images.counters import draw_icons, draw_labels, draw_leaders
from images.framing import FEW, MANY, Viewport
from images.grid import Rulers, ground
from images.labels import XY, Box, Placer
from images.layout import ARROW, MARKER_TEXT, Marker, Piece, place_icons, place_labels, place_markers, ships_in
from images.lettering import fit, measure
from images.palette import INK, PANEL, SIDES, dim, pale
from images.phone import SMALLEST_ICON
from images.scene import Salvo, Scene
from images.terrain import MINE, Caption, draw_terrain, planet_box

MOST_SALVOS = 10
_CAPTION = 38
_CAPTION_REACH = 130
_BLAST = 60
_SHORTEST_RANGE = 260  # pixels


class Drawn(NamedTuple):
    canvas: Canvas
    pieces: list[Piece]
    markers: list[Marker]
    labels: list[Box]  # of every kind


class Backdrop(NamedTuple):
    """A pane with no ships in it yet. Drawing them uses it up, so each frame of a replay takes a copy."""

    port: Viewport
    canvas: Canvas
    placer: Placer
    rulers: Rulers | None
    captions: list[Caption]

    def copy(self) -> "Backdrop":
        return self._replace(canvas=self.canvas.copy(), placer=self.placer.copy(), captions=self.captions.copy())


def backdrop(scene: Scene, port: Viewport, scale: float = 1) -> Backdrop:
    canvas, placer = ground(scene.view, port, scale), Placer(port.box.width, port.box.height)
    rulers = Rulers(scene.view.ruler, port, placer, scale) if scene.view.ruler else None
    return Backdrop(port, canvas, placer, rulers, draw_terrain(canvas, port, scene))


def draw_pane(scene: Scene, behind: Backdrop) -> Drawn:
    port, canvas, placer, rulers, captions = behind
    pieces = place_icons(port, scene.tokens, [planet_box(port, planet) for planet in scene.view.planets], placer)
    _keep_clear(port, scene, pieces, captions, placer)
    markers = list(place_markers(port, scene, pieces, placer))
    _movement(canvas, port, scene, pieces)
    captions[:0] = _plans(canvas, port, scene, pieces, placer)
    if not scene.tokens:
        words = "No ship is in sight" if scene.view.side else "No ship is in sight of all sides"
        captions.append(Caption(words, (canvas.width / 2, canvas.height / 2), 0, INK))
    captions += _range(canvas, scene, pieces)
    for blast in scene.blasts:
        canvas.stamp(sprites.blast(blast.kind, canvas.pixels(_BLAST)), port.spot(blast.at))
    busy, outcomes = _fire(canvas, port, scene, pieces)
    place_labels(port, pieces, placer, None if scene.steady else busy)
    draw_leaders(canvas, pieces)
    for at, side, hit in outcomes:
        marks.outcome(canvas, at, SIDES[side], hit, 64 if len(pieces) <= FEW else SMALLEST_ICON)
    draw_icons(canvas, pieces)
    if rulers:
        rulers.draw(canvas)
    draw_labels(canvas, pieces)
    for marker in markers:
        _marker(canvas, marker)
    boxes: list[Box | None] = [label.box for piece in pieces for label in piece.labels]
    boxes += [marker.box for marker in markers]
    boxes += [_caption(canvas, caption, placer) for caption in captions]
    return Drawn(canvas, pieces, markers, [box for box in boxes if box])


def _keep_clear(port: Viewport, scene: Scene, pieces: list[Piece], captions: list[Caption], placer: Placer) -> None:
    """Labels stay off planets, mines and blasts, and off the end of each course if there are few."""
    for caption in captions:
        placer.reserve(Box.around(caption.near, caption.gap * 1.6, caption.gap * 1.6))
    for piece in pieces:
        if piece.token.ahead and len(pieces) <= FEW:
            placer.reserve(Box.around(port.spot(piece.token.ahead[-1]), 32, 32))
    for at in {*(mine.at for mine in scene.view.own.mines), *(blast.at for blast in scene.blasts)}:
        placer.reserve(Box.around(port.spot(at), MINE * 0.7, MINE * 0.7))


def worth_drawing(salvos: list[Salvo]) -> list[Salvo]:
    """All of a small fight's fire; of a large one's, the heaviest hits, and the worst on each ship first."""
    if len(salvos) <= MOST_SALVOS:
        return salvos
    seen: Counter[str] = Counter()
    ranked: list[tuple[bool, int, int, Salvo]] = []
    for salvo in sorted(salvos, key=lambda salvo: (-salvo.points, -salvo.hits)):
        ranked.append((not salvo.hits, seen[salvo.target], len(ranked), salvo))
        seen[salvo.target] += 1
    return [salvo for *_, salvo in sorted(ranked)[:MOST_SALVOS]]


def _movement(canvas: Canvas, port: Viewport, scene: Scene, pieces: list[Piece]) -> None:
    planned, bold = {plan.tag for plan in scene.plans}, len(pieces) <= FEW
    roomy = ships_in(pieces) <= MANY
    tokens = scene.tokens if roomy else [piece.stack[0][0] for piece in pieces]
    for token in tokens:
        if len(token.track) > 1 and not planned and roomy:
            points = [port.spot(at) for at in token.track]
            marks.track(canvas, points, SIDES[token.side], scene.curved, bold)
    for token in tokens:
        if len(token.ahead) > 1 and token.tag not in planned:
            marks.course(canvas, [port.spot(at) for at in token.ahead], SIDES[token.side], bold and not token.ghost)


def _plans(canvas: Canvas, port: Viewport, scene: Scene, pieces: list[Piece], placer: Placer) -> list[Caption]:
    tokens = {token.tag: token for token in scene.tokens}
    sizes = {token.tag: piece.size for piece in pieces for token, _ in piece.stack}
    captions = []
    for plan in scene.plans:
        if not (token := tokens.get(plan.tag)):
            continue
        points, colour = [port.spot(at) for at in plan.track or [token.at]], SIDES[token.side]
        size = sizes.get(plan.tag, 80)
        marks.plan(canvas, marks.smooth(points) if scene.curved else points, colour)
        canvas.stamp(sprites.ship(token.shape, pale(colour), plan.facing, canvas.pixels(size), True), points[-1])
        placer.reserve(Box.around(points[-1], size * 0.8, size * 0.8))
        worth_saying = len(scene.plans) <= (2 if plan.facing == token.facing else FEW)
        if worth_saying and Box(0, 0, canvas.width, canvas.height).holds(points[-1]):
            words = f"{plan.tag} ends facing {port.geometry.heading(plan.facing)}"
            onward = (points[-1][0] - points[0][0], points[-1][1] - points[0][1])
            captions.append(Caption(words, points[-1], size * 0.45, pale(colour), onward))
    return captions


def _range(canvas: Canvas, scene: Scene, pieces: list[Piece]) -> list[Caption]:
    """Among a few ships, this marks the range between the nearest enemies, which is hard to count on a phone."""
    spots = {token.tag: spot for piece in pieces for token, spot in piece.stack}
    busy = len(scene.tokens) > (3 if scene.salvos else FEW) or scene.steady or scene.plans
    pair = None if busy else closest_enemies(scene.view, scene.arcs)
    ruler = scene.view.ruler
    if not (pair and ruler) or pair[0].tag not in spots or pair[1].tag not in spots:
        return []
    (a, b), start, end = pair, spots[pair[0].tag], spots[pair[1].tag]
    if dist(start, end) < _SHORTEST_RANGE:
        return []
    firing = any({salvo.firer, salvo.target} == {a.tag, b.tag} for salvo in scene.salvos)
    if not firing:
        canvas.dashes((start, end), dim(INK, 5 / 12), 5, dash=1, gap=17)
    aside = (start[1] - end[1], end[0] - start[0])
    return [Caption(f"range {ruler.range(a.at, b.at)}", between(start, end, 0.5), 44 if firing else 4, INK, aside)]


def _fire(
    canvas: Canvas, port: Viewport, scene: Scene, pieces: list[Piece]
) -> tuple[dict[str, list[XY]], list[tuple[XY, int, bool]]]:
    """Joins each firer to its target where they stand now. Returns the lines at each ship, and how each ended."""
    ends = {token.tag: (port.spot(token.at), 0.0, token.side) for token in scene.tokens}
    ends |= {token.tag: (piece.icon, piece.size * 0.5, token.side) for piece in pieces for token, _ in piece.stack}
    wrecks = {token.tag for token in scene.tokens if token.wrecked}
    busy: defaultdict[str, list[XY]] = defaultdict(list)
    outcomes = []
    for salvo in sorted(worth_drawing(scene.salvos), key=lambda salvo: salvo.hits):
        if salvo.firer not in ends or salvo.target not in ends:
            continue
        (start, clear, side), (end, short, _) = ends[salvo.firer], ends[salvo.target]
        if not (length := dist(start, end)):
            continue
        busy[salvo.firer].append(end)
        busy[salvo.target].append(start)
        # Each keeps to its own lane on the right, so that an exchange is four lines and not one.
        lane = (11 if salvo.beam else 36) / length
        dx, dy = (start[1] - end[1]) * lane, (end[0] - start[0]) * lane
        start, end = (start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy)
        short += 6 if salvo.hits else 22
        start, end = between(start, end, min(clear / length, 0.3)), between(end, start, min(short / length, 0.4))
        (marks.beam if salvo.beam else marks.rocket)(canvas, start, end, SIDES[side], salvo.hits > 0)
        if salvo.target not in wrecks:
            outcomes.append((end, side, salvo.hits > 0))
    return busy, outcomes


def _marker(canvas: Canvas, marker: Marker) -> None:
    box, y = marker.box, marker.box.centre[1]
    canvas.box(box, PANEL)
    plate = sprites.plate(marker.tags, marker.side, canvas.pixels(MARKER_TEXT))
    width, leads = plate.width / canvas.scale, marker.towards[0] < 0
    left = box.left + 6 + (ARROW + 4 if leads else 0)
    canvas.stamp(plate, (left + width / 2, y))
    canvas.text((left + width + 8, y), marker.range, MARKER_TEXT, INK)
    arrow = sprites.arrowhead(marks.heading((0, 0), marker.towards), canvas.pixels(ARROW - 4))
    canvas.stencil(arrow, (box.left + ARROW / 2 + 4 if leads else box.right - ARROW / 2 - 4, y), SIDES[marker.side])


def _caption(canvas: Canvas, caption: Caption, placer: Placer) -> Box | None:
    text = fit(caption.text, _CAPTION, 640)
    box = placer.place(measure(text, _CAPTION) + 16, _CAPTION * 1.2, caption.near, caption.gap, caption.towards)
    # A caption has no leader line, so far from its subject it would name something else.
    if not box or dist(box.nearest(caption.near), caption.near) > caption.gap + _CAPTION_REACH:
        return None
    canvas.caption(box.centre, text, _CAPTION, caption.colour)
    return box
