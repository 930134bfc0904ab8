"""What lies under the ships: planets and their wells, set-up zones, mines, and one ship's arcs and ranges."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil, radians
from typing import NamedTuple

from engine.model.ships import Ship
from engine.model.view import View
from engine.space.geometry import Arc, Point, add
from engine.space.hexes import STEPS
from engine.space.table import FORWARD_ARC, HEAD_ON_ARC
from images import sprites
from images.canvas import Canvas, circle
from images.framing import Viewport
from images.labels import XY
from images.palette import INK, MUTED, SIDES, WORLD, Colour, dim, pale
from images.scene import Scene

# The corners of a hex, in thirds of a step.
_CORNERS = ((2, -1), (1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2))
_SMALLEST_PLANET = 24


class Caption(NamedTuple):
    """Words to be fitted in once the ships have their labels."""

    text: str
    near: XY
    gap: float
    colour: Colour
    towards: XY = (0, 1)


def draw_terrain(canvas: Canvas, port: Viewport, scene: Scene) -> list[Caption]:
    view = scene.view
    captions = list(_arcs(canvas, port, view, scene.arcs)) if scene.arcs else []
    if view.asking == "set-up" and not view.result:
        for side, zone in view.zones.items():
            colour, edge = SIDES[view.sides.index(side)], _within(port, zone.centre, zone.radius)
            _region(canvas, edge, colour)
            captions.append(Caption(f"{side} sets up here", min(edge, key=lambda at: at[1]), 4, colour))
    captions += _planets(canvas, port, view)
    for at in {mine.at for mine in view.own.mines}:
        canvas.stamp(sprites.mine(SIDES[view.sides.index(view.side or "")], canvas.pixels(44)), port.spot(at))
    return captions


def ranges(view: View, ship: Ship) -> dict[int, list[str]]:
    """The weapons that can still fire, by their range in the rule set's units."""
    found: defaultdict[int, list[str]] = defaultdict(list)
    for code in dict.fromkeys(gun.code for gun in ship.weapons if not gun.out and gun.rounds != 0):
        if reach := view.tables.weapons[code].range:
            found[reach * view.geometry.scale].append(code)
    return found


def _within(port: Viewport, centre: Point, radius: float) -> list[XY]:
    """The edge of all that is within a distance of a point: on hexes, a hexagon."""
    if not port.geometry.grid:
        return circle(port.spot(centre), radius * port.unit)
    reach = int(radius) + 0.5
    corners = [port.spot(add(centre, (q * reach, r * reach))) for q, r in STEPS.values()]
    return [*corners, corners[0]]


def _region(canvas: Canvas, edge: list[XY], colour: Colour) -> None:
    canvas.tint(edge, colour, 1 / 12)
    canvas.line(edge, dim(colour, 0.5), 3)


def _planets(canvas: Canvas, port: Viewport, view: View) -> Iterator[Caption]:
    geometry = view.geometry
    for planet in view.planets:
        spot, well = port.spot(planet.at), (geometry.well + 1) * port.unit
        if not (-well < spot[0] < canvas.width + well and -well < spot[1] < canvas.height + well):
            continue
        radius = max(_SMALLEST_PLANET, (geometry.close + 0.46 * geometry.grid) * port.unit)
        if planet.gravity and well > 2 * _SMALLEST_PLANET:
            _region(canvas, _within(port, planet.at, geometry.well), WORLD)
        canvas.stamp(sprites.planet(canvas.pixels(radius) * 2, not planet.gravity), spot)
        yield Caption(planet.name, spot, radius, pale(WORLD))


def _arcs(canvas: Canvas, port: Viewport, view: View, ship: Ship) -> Iterator[Caption]:
    colour, reaches = SIDES[view.sides.index(ship.side)], ranges(view, ship)
    forward = [reach for reach, codes in reaches.items() if any(view.tables.weapons[code].forward for code in codes)]
    if forward and view.geometry.grid:
        _hex_arcs(canvas, port, ship, max(forward), colour)
    elif forward:
        # Where ranges are guessed the arc has no end, since an end would be a ruler.
        radius = canvas.width + canvas.height if view.rules.guessed_ranges else (max(forward) + 0.5) * port.unit
        for half in (FORWARD_ARC, HEAD_ON_ARC):
            rim = circle(port.spot(ship.at), radius, radians(ship.facing - half), radians(2 * half))
            canvas.tint([port.spot(ship.at), *rim], colour, 2 / 12)
    if view.rules.guessed_ranges:
        return
    margin = 0 if view.geometry.grid else 0.5
    for index, (reach, codes) in enumerate(sorted(reaches.items())):
        canvas.line(_within(port, ship.at, reach + margin), dim(colour, 8 / 12), 3)
        astern = view.geometry.ahead(ship.at, (ship.facing + (180, 120, 240)[index % 3]) % 360, reach)
        yield Caption(f"{' '.join(codes)} {reach}", port.spot(astern), 0, INK if reach in forward else MUTED)


def _hex_arcs(canvas: Canvas, port: Viewport, ship: Ship, reach: int, colour: Colour) -> None:
    """Asks the rules about each hex near the line of the bow, so the picture cannot disagree with them."""
    geometry, (bow_q, bow_r) = port.geometry, STEPS[ship.facing]
    (side_q, side_r), wide = STEPS[(ship.facing + 60) % 360], ceil(geometry.well)
    for along in range(-wide, reach + wide + 1):
        for aside in range(-wide, wide + 1):
            at = add(ship.at, (bow_q * along + side_q * aside, bow_r * along + side_r * aside))
            if 0 < geometry.range(ship.at, at) <= reach and (arc := geometry.arc(ship.at, ship.facing, at)):
                corners = [port.spot(add(at, (q / 3, r / 3))) for q, r in _CORNERS]
                canvas.tint(corners, colour, 4 / 12 if arc is Arc.HEAD_ON else 2 / 12)
