"""What every star map has: the stars with their names, and the routes with their lengths."""

from collections.abc import Callable, Container, Iterable
from copy import deepcopy
from math import atan2, cos, degrees, dist, sin

from engine.travel.stars import Place, Routes, Stars
from images import sprites
from images.canvas import Canvas, between
from images.labels import XY, Box, Placer
from images.lettering import fit, measure
from images.palette import GOLD, INK, MUTED, PANEL, RULE, SIDES, SPACE, Colour, dim, pale

WIDTH, MARGIN, HEAD, FOOT = 1200, 80, 84, 64
TALLEST, SHORTEST = 1150, 360
STAR, TEXT, SMALL = 18, 36, 28
GAP = STAR + 8
NEAR = 260  # a star this close could be taken for the one that a name belongs to
WIDEST_LABEL = 300
UNCROWDED = 70  # routes, counting each way


class StarChart:
    def __init__(self, stars: Stars, own_routes: Routes, other_places: Iterable[Place], key_rows: int) -> None:
        self.systems, self.public, self.own_routes = stars.systems, stars.routes, own_routes
        self.known = {name: public | own_routes.get(name, {}) for name, public in stars.routes.items()}
        self.xy, height = _projection([*(system.at for system in stars.systems.values()), *other_places])
        self.at = {name: self.xy(system.at) for name, system in stars.systems.items()}
        self.key_top = height
        height += FOOT * key_rows
        self.canvas, self.placer = Canvas(WIDTH, height), Placer(WIDTH, height)
        self.placer.reserve(Box(0, 0, WIDTH, HEAD))
        self.placer.reserve(Box(0, self.key_top, WIDTH, height))

    def routes(self, own: Colour) -> None:
        public = self.public
        for origin, ends in public.items():
            for to in ends:
                one_way = origin not in public[to]
                if one_way or origin < to:
                    self.canvas.line([self.at[origin], self.at[to]], RULE, 5)
                if one_way:
                    self.arrow(self.at[origin], self.at[to], RULE)
        for origin, ends in self.own_routes.items():
            for to in ends:
                self.canvas.line([self.at[origin], self.at[to]], dim(own, 0.5), 5)

    def arrow(self, start: XY, end: XY, colour: Colour) -> None:
        if (length := dist(start, end)) > 3 * STAR:
            facing = round(degrees(atan2(end[0] - start[0], start[1] - end[1])))
            self.canvas.stencil(sprites.arrowhead(facing, 32), between(end, start, (STAR + 30) / length), colour)

    def star(self, at: XY, yard: bool, colour: Colour = MUTED, initial: str = "") -> None:
        """Its holder's initial tells the sides apart without colour."""
        self.canvas.disc(at, STAR + (11 if yard else 3), SPACE)
        if yard:
            self.canvas.ring(at, STAR + 8, colour, 4)
        self.canvas.disc(at, STAR if initial else STAR * 0.6, colour)
        if initial:
            self.canvas.text(at, initial, SMALL, SPACE, "centre")

    def system(self, name: str, colour: Colour = MUTED, initial: str = "", ringed: bool | None = None) -> None:
        """By default, a system is ringed if it has a yard."""
        self.star(self.at[name], bool(self.systems[name].yard) if ringed is None else ringed, colour, initial)
        self.placer.reserve(Box.around(self.at[name], 2 * STAR + 16, 2 * STAR + 16))

    def lengths(self) -> None:
        """Marks each route's length, where it fits."""
        routes = [(origin, to, ly) for origin, ends in self.known.items() for to, ly in ends.items()]
        for origin, to, length in routes:
            middle = between(self.at[origin], self.at[to], 0.5)
            if self.placer.claim(box := Box.around(middle, measure(str(length), SMALL) + 2, SMALL - 4)):
                self.canvas.box(box.grown(2), SPACE)
                self.canvas.text(middle, str(length), SMALL, MUTED, "centre")

    def names(self, marked: Container[str]) -> None:
        """The longest names are placed first. Names keep off the routes of an uncrowded map."""
        strict, routes = deepcopy(self.placer), self.known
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
                self.canvas.text(box.centre, text, TEXT, GOLD if name in marked else INK, "centre")
                self._point_out(box, at)

    def _point_out(self, box: Box, star: XY) -> None:
        """A name that stands beside two stars gets a short tie to its own."""
        beside = [at for at in self.at.values() if dist(box.nearest(at), at) <= GAP + 20]
        if star in beside and len(beside) > 1:
            edge = box.nearest(star)
            self.canvas.line([between(star, edge, STAR / dist(star, edge)), edge], INK, 4)

    def _clear_side(self, name: str) -> XY:
        """The way from a star that is farthest from its routes and its neighbours."""
        routes, (x, y) = self.public, self.at[name]
        others = [at for other, at in self.at.items() if other in routes[name] or 0 < dist(at, (x, y)) < NEAR]
        angles = [atan2(other_y - y, other_x - x) for other_x, other_y in others]
        taken = [(cos(angle), sin(angle)) for angle in angles]
        ways = [(0, 1), (0, -1), (1, 0), (-1, 0)]
        return max(ways, key=lambda way: min((dist(way, route) for route in taken), default=0))

    def plate(self, text: str, side: int, near: XY, faint: bool) -> None:
        plate = sprites.plate(text, side, SMALL + 2, faint)
        if box := self.placer.place(plate.width, plate.height, near, GAP, (0, -1)):
            self._tie(box, near, SIDES[side])
            self.canvas.stamp(plate, box.centre)

    def _tie(self, box: Box, star: XY, colour: Colour) -> None:
        """A label that had to stand off is tied to its star."""
        if (length := dist(edge := box.nearest(star), star)) > GAP + 20:
            self.canvas.line([between(star, edge, GAP / length), edge], pale(colour, 0.25), 3)

    def frame(
        self, title: str, when: str, more_key: str = "", unit: str = "light-years", ring: str = "shipyard"
    ) -> None:
        canvas = self.canvas
        canvas.box(Box(0, 0, WIDTH, HEAD), PANEL)
        canvas.box(Box(0, self.key_top, WIDTH, canvas.height), PANEL)
        used = canvas.text((WIDTH - 24, HEAD / 2), when, TEXT, MUTED, "right")
        canvas.text((24, HEAD / 2), fit(title, 40, WIDTH - used - 72), 40, INK)
        y = canvas.height - FOOT * 0.55
        self.star((44, y), True)
        canvas.text((80, y), f"{ring} · routes in {unit}{more_key}", SMALL + 2, MUTED)


def _projection(places: list[Place]) -> tuple[Callable[[Place], XY], float]:
    """Returns a projection with north up, and the height of the picture above its key."""
    xs, ys = zip(*places, strict=True)
    across, down = max(max(xs) - min(xs), 0.001), max(max(ys) - min(ys), 0.001)
    scale = min((WIDTH - 2 * MARGIN) / across, TALLEST / down)
    height = max(down * scale, SHORTEST) + 2 * MARGIN
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    return lambda at: (WIDTH / 2 + (at[0] - x) * scale, HEAD + height / 2 - (at[1] - y) * scale), HEAD + height
