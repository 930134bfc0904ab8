"""A campaign's star map, showing one side what it knows."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import pairwise
from math import atan2, cos, degrees, dist, sin

from engine.campaign import wording
from engine.campaign.state import CampaignView, Fleet
from engine.common.text import listing
from engine.travel.stars import Place, ways_from
from images import sprites
from images.canvas import Canvas, between
from images.labels import XY, Box, Placer
from images.lettering import fit, measure
from images.palette import GOLD, INK, MUTED, PANEL, RULE, SIDES, SPACE, Colour, dim, pale
from images.picture import Picture

WIDTH, MARGIN, HEAD, FOOT = 1200, 80, 84, 64
TALLEST, SHORTEST = 1150, 360
STAR, TEXT, SMALL = 18, 36, 28
GAP = STAR + 8
NEAR = 260  # a star this close could be taken for the one that a name belongs to
WIDEST_LABEL = 300
UNCROWDED = 70  # routes, counting each way


def draw_star_map(view: CampaignView) -> Picture:
    chart = _Chart(view)
    chart.routes()
    chart.plans()
    chart.stars()
    chart.lengths()
    chart.names()
    chart.fleets()
    chart.frame()
    return Picture("star-map.png", chart.canvas.png(), _alt(view))


class _Chart:
    def __init__(self, view: CampaignView) -> None:
        self.view, self.world = view, view.world
        places = [system.at for system in self.world.stars.systems.values()]
        self.xy, height = _projection([*places, *(fleet.deep for fleet in view.own.fleets if fleet.deep)])
        self.at = {name: self.xy(system.at) for name, system in self.world.stars.systems.items()}
        self.key_rows = 1 + (len(self.world.sides) + 2) // 3
        height += FOOT * self.key_rows
        self.canvas, self.placer = Canvas(WIDTH, height), Placer(WIDTH, height)
        self.placer.reserve(Box(0, 0, WIDTH, HEAD))
        self.placer.reserve(Box(0, height - FOOT * self.key_rows, WIDTH, height))

    def colour(self, side: str | None) -> Colour:
        return SIDES[self.world.sides.index(side)] if side else MUTED

    def routes(self) -> None:
        public = self.world.stars.routes
        for origin, ends in public.items():
            for to in ends:
                one_way = origin not in public[to]
                if one_way or origin < to:
                    self.canvas.line([self.at[origin], self.at[to]], RULE, 5)
                if one_way:
                    self._arrow(self.at[origin], self.at[to], RULE)
        for origin, ends in self.view.own.routes.items():
            for to in ends:
                self.canvas.line([self.at[origin], self.at[to]], dim(self.colour(self.view.own.name), 0.5), 5)

    def plans(self) -> None:
        """A voyage is a solid line, and what is only ordered a broken one."""
        colour = self.colour(self.view.own.name)
        for fleet in self.view.own.fleets:
            if fleet.voyage and not fleet.lost:
                self.canvas.line([self.xy(fleet.voyage.start), self.at[fleet.voyage.to]], colour, 7)
                self._arrow(self.xy(fleet.voyage.start), self.at[fleet.voyage.to], colour)
            for start, end in pairwise(self._course(fleet)):
                self.canvas.dashes([start, end], colour, 7)
                self._arrow(start, end, colour)

    def _course(self, fleet: Fleet) -> Iterator[XY]:
        here = fleet.voyage.to if fleet.voyage else fleet.system
        yield self.at[here] if here else self._place_of(fleet)
        for order in fleet.orders:
            if order.moves:
                way = ways_from(self.view.routes(), here).get(order.to) if here and order.verb == "jump" else None
                yield from (self.at[stop] for stop in way or [order.to])
                here = order.to

    def _place_of(self, fleet: Fleet) -> XY:
        if fleet.voyage:
            return between(self.xy(fleet.voyage.start), self.at[fleet.voyage.to], 0.5)
        return self.xy(fleet.deep) if fleet.deep else self.at[fleet.at]

    def _arrow(self, start: XY, end: XY, colour: Colour) -> None:
        if (length := dist(start, end)) > 3 * STAR:
            facing = round(degrees(atan2(end[0] - start[0], start[1] - end[1])))
            self.canvas.stencil(sprites.arrowhead(facing, 32), between(end, start, (STAR + 30) / length), colour)

    def stars(self) -> None:
        for name, system in self.world.stars.systems.items():
            at, holder = self.at[name], self.world.holders.get(name)
            if name in self.world.fronts:
                self.canvas.stamp(sprites.burst(110), at)
            self._star(at, holder, bool(system.yard))
            self.placer.reserve(Box.around(at, 2 * STAR + 16, 2 * STAR + 16))

    def _star(self, at: XY, holder: str | None, yard: bool) -> None:
        """Its holder's initial tells the sides apart without colour."""
        colour = self.colour(holder)
        self.canvas.disc(at, STAR + (11 if yard else 3), SPACE)
        if yard:
            self.canvas.ring(at, STAR + 8, colour, 4)
        self.canvas.disc(at, STAR if holder else STAR * 0.6, colour)
        if holder:
            self.canvas.text(at, self._initial(holder), SMALL, SPACE, "centre")

    def _initial(self, side: str) -> str:
        alike = [other for other in self.world.sides if other[0].upper() == side[0].upper()]
        return side[0].upper() if len(alike) == 1 else str(self.world.sides.index(side) + 1)

    def lengths(self) -> None:
        """Marks each route's length, where it fits."""
        routes = [(origin, to, ly) for origin, ends in self.view.routes().items() for to, ly in ends.items()]
        for origin, to, length in routes:
            middle = between(self.at[origin], self.at[to], 0.5)
            if self.placer.claim(box := Box.around(middle, measure(str(length), SMALL) + 2, SMALL - 4)):
                self.canvas.box(box.grown(2), SPACE)
                self.canvas.text(middle, str(length), SMALL, MUTED, "centre")

    def names(self) -> None:
        """The longest names are placed first. Names keep off the routes of an uncrowded map."""
        strict, routes = deepcopy(self.placer), self.view.routes()
        lines = [(self.at[origin], self.at[to]) for origin, ends in routes.items() for to in ends]
        for start, end in lines if len(lines) <= UNCROWDED else ():
            dots = int(dist(start, end) // 20) + 1
            for dot in range(dots):
                strict.reserve(Box.around(between(start, end, dot / dots), 0, 0))
        for name, at in sorted(self.at.items(), key=lambda star: -len(star[0])):
            text = fit(name, TEXT, WIDEST_LABEL)
            if box := strict.place(measure(text, TEXT) + 8, TEXT - 4, at, GAP, self._clear_side(name)):
                self.placer.reserve(box)
                self._tie(box, at, MUTED)
                self.canvas.box(Box.around(box.centre, box.width - 8, TEXT - 8), SPACE)
                self.canvas.text(box.centre, text, TEXT, GOLD if name in self.world.fronts else INK, "centre")

    def fleets(self) -> None:
        own = self.view.own
        together: dict[tuple[XY, bool], list[Fleet]] = {}
        for fleet in own.fleets:
            together.setdefault((self._place_of(fleet), fleet.lost), []).append(fleet)
        for (at, lost), fleets in together.items():
            if not fleets[0].system:
                self.canvas.disc(at, 10, GOLD if lost else self.colour(own.name))
            name = fit(fleets[0].name, SMALL, 170) if len(fleets) == 1 else f"{len(fleets)} fleets"
            label = f"{name} ×{sum(len(fleet.ships) for fleet in fleets)}"
            self._plate(f"{label} lost" if lost else label, own.name, at, False)
        for seen in own.sightings:
            self._plate(f"×{len(seen.classes)}, round {seen.round}", seen.side, self.at[seen.system], True)

    def _clear_side(self, name: str) -> XY:
        """The way from a star that is farthest from its routes and its neighbours."""
        routes, (x, y) = self.world.stars.routes, self.at[name]
        others = [at for other, at in self.at.items() if other in routes[name] or 0 < dist(at, (x, y)) < NEAR]
        angles = [atan2(other_y - y, other_x - x) for other_x, other_y in others]
        taken = [(cos(angle), sin(angle)) for angle in angles]
        ways = [(0, 1), (0, -1), (1, 0), (-1, 0)]
        return max(ways, key=lambda way: min((dist(way, route) for route in taken), default=0))

    def _plate(self, text: str, side: str, near: XY, faint: bool) -> None:
        plate = sprites.plate(text, self.world.sides.index(side), SMALL + 2, faint)
        if box := self.placer.place(plate.width, plate.height, near, GAP, (0, -1)):
            self._tie(box, near, self.colour(side))
            self.canvas.stamp(plate, box.centre)

    def _tie(self, box: Box, star: XY, colour: Colour) -> None:
        """A label that had to stand off is tied to its star."""
        if (length := dist(edge := box.nearest(star), star)) > GAP + 20:
            self.canvas.line([between(star, edge, GAP / length), edge], pale(colour, 0.25), 3)

    def frame(self) -> None:
        canvas, world, own = self.canvas, self.world, self.view.own
        top = canvas.height - FOOT * self.key_rows
        canvas.box(Box(0, 0, WIDTH, HEAD), PANEL)
        canvas.box(Box(0, top, WIDTH, canvas.height), PANEL)
        when = wording.moment(world) + ("" if world.chapters else f" · {wording.date(world)}")
        used = canvas.text((WIDTH - 24, HEAD / 2), when, TEXT, MUTED, "right")
        title = f"As {own.name} knows it" if own.name else world.title
        canvas.text((24, HEAD / 2), fit(title, 40, WIDTH - used - 72), 40, INK)
        for place, side in enumerate(world.sides):
            x, y = 44 + place % 3 * 390, top + FOOT * (place // 3 + 0.6)
            score = world.points[side] if world.chapters else len(world.held(side))
            self._star((x, y), side, False)
            canvas.text((x + 32, y), f"{fit(side, TEXT, 260)} {score}", TEXT, self.colour(side))
        y = canvas.height - FOOT * 0.55
        self._star((44, y), None, True)
        key = "shipyard · routes in light-years"
        if own.name:
            key += " · × ships · hollow: others last seen"
        canvas.text((80, y), key, SMALL + 2, MUTED)


def _projection(places: list[Place]) -> tuple[Callable[[Place], XY], float]:
    """Returns a projection with north up, and the height of the picture above its key."""
    xs, ys = zip(*places, strict=True)
    across, down = max(max(xs) - min(xs), 0.001), max(max(ys) - min(ys), 0.001)
    scale = min((WIDTH - 2 * MARGIN) / across, TALLEST / down)
    height = max(down * scale, SHORTEST) + 2 * MARGIN
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    return lambda at: (WIDTH / 2 + (at[0] - x) * scale, HEAD + height / 2 - (at[1] - y) * scale), HEAD + height


def _alt(view: CampaignView) -> str:
    world = view.world
    parts = [f"Star map of {world.title}. {wording.moment(world)}"]
    parts += [f"{side} holds {listing(held)}" for side in world.sides if (held := world.held(side))]
    parts += [f"A battle at {system}" for system in world.fronts]
    parts += [f"{fleet.name} is {wording.whereabouts(fleet)}" for fleet in view.own.fleets]
    return ". ".join([*parts, *map(wording.sighting_line, view.own.sightings)]) + "."
