"""A campaign's star map, showing one side what it knows."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace
from PIL.Image import Image

from engine.campaign.fleets import sight, voyages
from engine.campaign.fleets.forces import is_garrison
from engine.campaign.model.state import NOBODY, CampaignView, Fleet, Frame, Voyage, World
from engine.campaign.reports import wording
from engine.common.text import count, listing
from engine.travel.stars import ways_from
from images import sprites
from images.canvas import between
from images.labels import XY
from images.lettering import fit
from images.palette import MUTED, SIDES, SPACE, Colour
from images.picture import Picture
from images.replay import animated
from images.star_chart import FOOT, SMALL, STAR, TEXT, StarChart

MOST_NAMED = 12  # groups of fleets; past that, their plates give only numbers
# How long a frame of the replay stays, in milliseconds.
FIRST_FRAME, EACH_FRAME, LAST_FRAME = 1500, 900, 3500


def draw_star_map(view: CampaignView) -> Picture:
    chart = _Chart(view)
    chart.routes(chart.colour(view.own.name))
    chart.plans()
    chart.stars()
    chart.lengths()
    chart.names(view.world.fronts)
    chart.fleets()
    chart.key(wording.moment(view.world) + ("" if view.world.chapters else f" · {wording.date(view.world)}"))
    return Picture("star-map.png", chart.canvas.png(), _alt(view))


def draw_campaign_replay(world: World, frames: list[Frame]) -> Picture:
    """Every side's ships are shown, so it is only for a campaign that is over."""
    durations = [FIRST_FRAME, *(EACH_FRAME for _ in frames[2:]), LAST_FRAME][: len(frames)]
    held = "; ".join(f"{side} holds {count(len(world.held(side)), 'system')}" for side in world.sides)
    gif = animated((_replay_frame(world, frame) for frame in frames), durations)
    return Picture("campaign-replay.gif", gif, f"Replay of {world.title} on the star map. At the end, {held}.")


def _replay_frame(world: World, frame: Frame) -> Image:
    fronts = dict.fromkeys(frame.battles, world.sides)
    then = replace(world, round=frame.round, holders=frame.holders, fronts=fronts)
    chart = _Chart(CampaignView(then, NOBODY))
    chart.routes(MUTED)
    chart.stars()
    chart.names(fronts)
    for side, place, ships in frame.forces:
        chart.force(side, chart.xy(place), f"×{ships}")
    chart.key(f"After {wording.moment_words(then).in_sentence}" if frame.round else "At the start")
    chart.canvas.image = chart.canvas.image.reduce(2)
    return chart.canvas.indexed()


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
            return self._along(fleet.voyage)
        return self.xy(fleet.deep) if fleet.deep else self.at[fleet.at]

    def _along(self, voyage: Voyage) -> XY:
        """A fleet in transit keeps clear of the stars at each end."""
        share = min(max(voyages.progress(self.world, voyage), 0.2), 0.8)
        return between(self.xy(voyage.start), self.at[voyage.to], share)

    def stars(self) -> None:
        keys = sight.key_systems(self.world) if self._ring() else None
        for name, at in self.at.items():
            if name in self.world.fronts:
                self.canvas.stamp(sprites.burst(110), at)
            holder = self.world.holders.get(name)
            self.system(
                name,
                self.colour(holder),
                self._initial(holder) if holder else "",
                None if keys is None else name in keys,
            )
            if side := self.systems[name].start_circle:
                self.canvas.disc(at, STAR, SPACE)
                self.canvas.ring(at, STAR, self.colour(side), 5)

    def _ring(self) -> str | None:
        """Without money no yard builds, so rings mark what the war turns on instead."""
        return None if self.world.settings.money else sight.key_class(self.world)

    def _initial(self, side: str) -> str:
        alike = [other for other in self.world.sides if other[0].upper() == side[0].upper()]
        return side[0].upper() if len(alike) == 1 else str(self.world.sides.index(side) + 1)

    def fleets(self) -> None:
        """Those in transit are labelled first, since they have no star to be found by."""
        world, own = self.world, self.view.own
        groups: dict[tuple[str, XY, str], list[tuple[str, int]]] = {}
        for fleet in own.fleets:
            if not fleet.reserve:
                state = "lost" if fleet.lost else self._due(fleet.voyage)
                groups.setdefault((own.name, self._place_of(fleet), state), []).append((fleet.name, len(fleet.ships)))
        for seen in world.in_sight:
            if seen.side != own.name and not seen.reserve:
                at = self._along(seen.voyage) if seen.voyage else self.at[seen.system]
                groups.setdefault((seen.side, at, self._due(seen.voyage)), []).append(("", len(seen.classes)))
        named = len(groups) <= MOST_NAMED
        for (side, at, state), fleets in sorted(groups.items(), key=lambda group: not group[0][2]):
            name = fit(fleets[0][0], SMALL, 170) if len(fleets) == 1 else f"{len(fleets)} fleets"
            words = (name if named and side == own.name else "", f"×{sum(ships for _, ships in fleets)}", state)
            self.force(side, at, " ".join(filter(None, words)))
        for seen in own.sightings if world.settings.fog else ():
            label = f"×{len(seen.classes)}, round {seen.round}"
            self.plate(label, world.sides.index(seen.side), self.at[seen.system], True)

    def force(self, side: str, at: XY, label: str) -> None:
        """Ships between the stars get a dot."""
        if at not in self.at.values():
            self.canvas.disc(at, 14, SPACE)
            self.canvas.disc(at, 11, self.colour(side))
        self.plate(label, self.world.sides.index(side), at, False)

    def _due(self, voyage: Voyage | None) -> str:
        if not voyage:
            return ""
        return "coasting" if voyage.coasting else f"due {self.world.round_word} {voyage.due}"

    def key(self, when: str) -> None:
        world, own = self.world, self.view.own
        title = f"As {own.name} knows it" if own.name else world.title
        more = " · × ships · hollow: others last seen" if own.name and world.settings.fog else ""
        self.frame(title, when, more, "days" if world.in_days else "light-years", self._ring() or "shipyard")
        for place, side in enumerate(world.sides):
            x, y = 44 + place % 3 * 390, self.key_top + FOOT * (place // 3 + 0.6)
            score = world.points[side] if world.chapters else len(world.held(side))
            self.star((x, y), False, self.colour(side), self._initial(side))
            self.canvas.text((x + 32, y), f"{fit(side, TEXT, 260)} {score}", TEXT, self.colour(side))


def _alt(view: CampaignView) -> str:
    world = view.world
    named = [fleet for fleet in view.own.fleets if not (wording.is_large(view) and is_garrison(fleet))]
    parts = [f"Star map of {world.title}. {wording.moment(world)}"]
    parts += [f"{side} holds {listing(held)}" for side in world.sides if (held := world.held(side))]
    parts += [f"A battle at {system}" for system in world.fronts]
    parts += [f"{fleet.name} is {wording.whereabouts(view.world, fleet)}" for fleet in named]
    return ". ".join([*parts, *map(wording.sighting_line, view.own.sightings)]) + "."
