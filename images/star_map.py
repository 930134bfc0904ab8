"""A campaign's star map, showing one side what it knows."""

from collections.abc import Iterator
from itertools import pairwise

from engine.campaign import wording
from engine.campaign.state import CampaignView, Fleet
from engine.common.text import listing
from engine.travel.stars import ways_from
from images import sprites
from images.canvas import between
from images.labels import XY
from images.lettering import fit
from images.palette import GOLD, MUTED, SIDES, Colour
from images.picture import Picture
from images.star_chart import FOOT, SMALL, TEXT, StarChart


def draw_star_map(view: CampaignView) -> Picture:
    chart = _Chart(view)
    chart.routes(chart.colour(view.own.name))
    chart.plans()
    chart.stars()
    chart.lengths()
    chart.names(view.world.fronts)
    chart.fleets()
    chart.key()
    return Picture("star-map.png", chart.canvas.png(), _alt(view))


class _Chart(StarChart):
    def __init__(self, view: CampaignView) -> None:
        self.view, self.world = view, view.world
        adrift = (fleet.deep for fleet in view.own.fleets if fleet.deep)
        super().__init__(view.world.stars, view.own.routes, adrift, 1 + (len(view.world.sides) + 2) // 3)

    def colour(self, side: str | None) -> Colour:
        return SIDES[self.world.sides.index(side)] if side else MUTED

    def plans(self) -> None:
        """A voyage is a solid line, and what is only ordered a broken one."""
        colour = self.colour(self.view.own.name)
        for fleet in self.view.own.fleets:
            if fleet.voyage and not fleet.lost:
                self.canvas.line([self.xy(fleet.voyage.start), self.at[fleet.voyage.to]], colour, 7)
                self.arrow(self.xy(fleet.voyage.start), self.at[fleet.voyage.to], colour)
            for start, end in pairwise(self._course(fleet)):
                self.canvas.dashes([start, end], colour, 7)
                self.arrow(start, end, colour)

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

    def stars(self) -> None:
        for name, at in self.at.items():
            if name in self.world.fronts:
                self.canvas.stamp(sprites.burst(110), at)
            holder = self.world.holders.get(name)
            self.system(name, self.colour(holder), self._initial(holder) if holder else "")

    def _initial(self, side: str) -> str:
        alike = [other for other in self.world.sides if other[0].upper() == side[0].upper()]
        return side[0].upper() if len(alike) == 1 else str(self.world.sides.index(side) + 1)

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
            self.plate(f"{label} lost" if lost else label, self.world.sides.index(own.name), at, False)
        for seen in own.sightings:
            self.plate(
                f"×{len(seen.classes)}, round {seen.round}",
                self.world.sides.index(seen.side),
                self.at[seen.system],
                True,
            )

    def key(self) -> None:
        world, own = self.world, self.view.own
        when = wording.moment(world) + ("" if world.chapters else f" · {wording.date(world)}")
        title = f"As {own.name} knows it" if own.name else world.title
        self.frame(title, when, " · × ships · hollow: others last seen" if own.name else "")
        for place, side in enumerate(world.sides):
            x, y = 44 + place % 3 * 390, self.key_top + FOOT * (place // 3 + 0.6)
            score = world.points[side] if world.chapters else len(world.held(side))
            self.star((x, y), False, self.colour(side), self._initial(side))
            self.canvas.text((x + 32, y), f"{fit(side, TEXT, 260)} {score}", TEXT, self.colour(side))


def _alt(view: CampaignView) -> str:
    world = view.world
    parts = [f"Star map of {world.title}. {wording.moment(world)}"]
    parts += [f"{side} holds {listing(held)}" for side in world.sides if (held := world.held(side))]
    parts += [f"A battle at {system}" for system in world.fronts]
    parts += [f"{fleet.name} is {wording.whereabouts(fleet)}" for fleet in view.own.fleets]
    return ". ".join([*parts, *map(wording.sighting_line, view.own.sightings)]) + "."
