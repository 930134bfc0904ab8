"""What lies under the ships: planets and their wells, set-up zones, mines, and one ship's arcs and ranges."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from engine.model.ships import Ship
from engine.model.view import View
from engine.space.geometry import Planet
from images import sprites
from images.canvas import Canvas
from images.framing import Viewport
from images.labels import XY, Box
from images.palette import INK, MUTED, SIDES, WORLD, Colour, dim, pale
from images.scene import Scene

_SMALLEST_PLANET = 38  # its radius, which makes it larger than a station in a crowd
MINE = 56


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
            colour, edge = SIDES[view.sides.index(side)], port.surface.edge(port, zone.centre, zone.radius)
            _region(canvas, edge, colour)
            captions.append(Caption(f"{side} sets up here", min(edge, key=lambda at: at[1]), 4, colour))
    captions += _planets(canvas, port, view)
    for at in {mine.at for mine in view.own.mines}:
        canvas.stamp(sprites.mine(SIDES[view.sides.index(view.side or "")], canvas.pixels(MINE)), port.spot(at))
    return captions


def ranges(view: View, ship: Ship) -> dict[int, list[str]]:
    """The weapons that can still fire, by their range in the rule set's units."""
    found: defaultdict[int, list[str]] = defaultdict(list)
    for code in dict.fromkeys(gun.code for gun in ship.weapons if not gun.out and gun.rounds != 0):
        if reach := view.tables.weapons[code].range:
            found[reach * view.geometry.scale].append(code)
    return found


def _region(canvas: Canvas, edge: list[XY], colour: Colour) -> None:
    canvas.tint(edge, colour, 1 / 12)
    canvas.line(edge, dim(colour, 0.5), 3)


def planet_box(port: Viewport, planet: Planet) -> Box:
    radius = max(_SMALLEST_PLANET, (port.geometry.close + port.surface.planet_rim) * port.unit)
    return Box.around(port.spot(planet.at), 2 * radius, 2 * radius)


def _planets(canvas: Canvas, port: Viewport, view: View) -> Iterator[Caption]:
    geometry = view.geometry
    for planet in view.planets:
        spot, well = port.spot(planet.at), (geometry.well + 1) * port.unit
        if not (-well < spot[0] < canvas.width + well and -well < spot[1] < canvas.height + well):
            continue
        radius = planet_box(port, planet).width / 2
        if planet.gravity and well > 1.3 * _SMALLEST_PLANET:
            _region(canvas, port.surface.edge(port, planet.at, geometry.well), WORLD)
        canvas.stamp(sprites.planet(canvas.pixels(radius) * 2, not planet.gravity), spot)
        if Box(0, 0, canvas.width, canvas.height).holds(spot):
            yield Caption(planet.name, spot, radius, pale(WORLD))


def _arcs(canvas: Canvas, port: Viewport, view: View, ship: Ship) -> Iterator[Caption]:
    colour, reaches = SIDES[view.sides.index(ship.side)], ranges(view, ship)
    forward = [reach for reach, codes in reaches.items() if any(view.tables.weapons[code].forward for code in codes)]
    if forward:
        # Without a ruler the arc runs off the picture, since its end would be one.
        off_the_picture = ceil((canvas.width + canvas.height) / port.unit)
        port.surface.shade_arcs(canvas, port, ship, max(forward) if view.ruler else off_the_picture, colour)
    if not view.ruler:
        return
    for index, (reach, codes) in enumerate(sorted(reaches.items())):
        canvas.line(port.surface.range_ring(port, ship.at, reach), dim(colour, 8 / 12), 3)
        astern = view.geometry.ahead(ship.at, (ship.facing + (180, 120, 240)[index % 3]) % 360, reach)
        yield Caption(f"{' '.join(codes)} {reach}", port.spot(astern), 0, INK if reach in forward else MUTED)
