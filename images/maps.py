"""The battle map."""

from collections.abc import Collection, Iterable, Sequence

from engine.common.refusal import Refusal, quote
from engine.model.events import Event, Moved, seen_by
from engine.model.view import View
from engine.reports.alt import map_alt
from engine.reports.phrases import whereabouts
from engine.reports.status import known_ship, nearest_enemy
from engine.reports.stops import span
from engine.space.geometry import Point
from images.canvas import png
from images.framing import APART, FIELD, Viewport, close_up, fit, follow
from images.labels import XY
from images.pane import backdrop
from images.picture import Picture
from images.scene import PlannedTrack, Scene, scene_of, tracks
from images.sheet import draw_sheet
from images.terrain import ranges

__all__ = ["PlannedTrack", "draw_map", "plans_from"]

LEAST_ZOOM, MOST_ZOOM = 0.25, 8


def draw_map(
    view: View,
    events: Iterable[Event] = (),
    *,
    focus: str | Point | None = None,
    zoom: float = 1,
    arcs: str | None = None,
    plans: Sequence[PlannedTrack] = (),
) -> Picture:
    """The position, with the moves and fire of `events`. `arcs` names a ship whose arcs and ranges are shown."""
    if not LEAST_ZOOM <= zoom <= MOST_ZOOM:
        raise Refusal(f"Zoom runs from {LEAST_ZOOM:g} to {MOST_ZOOM}, not {zoom:g}.")
    seen = seen_by(events, view.side)
    scene = scene_of(view, seen)
    scene.plans = plans
    if arcs:
        scene.arcs = known_ship(view, arcs)
        if scene.arcs.fate != "present":
            raise Refusal(f"{arcs} is not on the map, so it has no arcs to show.")
    title = f"Plan for turn {view.plotting_turn}" if plans else span(view, seen)
    sheet = draw_sheet(scene, [backdrop(scene, port) for port in viewports(scene, focus, zoom)], title)
    subject = focus if isinstance(focus, str) else arcs
    return Picture("map.png", png(sheet), map_alt(view, seen, subject, _notes(scene)))


def plans_from(events: Sequence[Event], tags: Collection[str]) -> list[PlannedTrack]:
    """The events are those of a turn played in imagination."""
    facings = {event.tag: event.facing for event in events if isinstance(event, Moved)}
    return [PlannedTrack(tag, track, facings[tag]) for tag, track in tracks(events).items() if tag in tags]


def viewports(scene: Scene, focus: str | Point | None = None, zoom: float = 1) -> list[Viewport]:
    view, xy = scene.view, scene.view.geometry.xy
    geometry = view.geometry
    if scene.arcs and focus is None:
        reach = max(ranges(view, scene.arcs), default=0)
        if reach and view.ruler:
            unit = (FIELD.height / 2 - 60) / (reach + 1)
            return [Viewport(geometry, FIELD, xy(scene.arcs.at), unit * zoom)]
        focus = scene.arcs.tag
    if focus is not None or zoom != 1:
        centre = None if focus is None else xy(_focus_point(scene, focus))
        return [close_up(geometry, FIELD, [xy(token.at) for token in scene.tokens], centre, zoom)]
    parties = [[xy(at) for at in (token.at, *token.track[:1], *token.ahead[-1:])] for token in scene.tokens]
    if zones := _zone_corners(view):
        return [Viewport(geometry, FIELD, *fit(geometry, FIELD, [*zones, *(party[0] for party in parties)]))]
    extras = [xy(thing.at) for thing in view.planets] + [xy(mine.at) for mine in view.own.mines]
    if planned := [[xy(at)] for plan in scene.plans for at in plan.track]:
        # The plan and its nearest enemies fill the picture, and whatever is far off becomes a marker at the edge.
        foes = _foes_of(view, scene.plans)
        planned += [party for token, party in zip(scene.tokens, parties, strict=True) if token.tag in foes]
        return follow(geometry, planned, [*extras, *(party[0] for party in parties)], len(scene.plans))
    return follow(geometry, parties, extras, len(scene.tokens))


def _foes_of(view: View, plans: Sequence[PlannedTrack]) -> set[str]:
    """Each planned ship's nearest enemy, if the plan comes anywhere near it."""
    geometry, foes = view.geometry, set()
    for plan in plans:
        foe = (craft := view.craft(plan.tag)) and nearest_enemy(view, craft)
        if foe and any(geometry.distance(at, foe.at) <= APART * geometry.scale for at in plan.track):
            foes.add(foe.tag)
    return foes


def _zone_corners(view: View) -> list[XY]:
    corners: list[XY] = []
    for zone in view.zones.values() if view.asking == "set-up" else ():
        x, y = view.geometry.xy(zone.centre)
        corners += [(x - zone.radius, y - zone.radius), (x + zone.radius, y + zone.radius)]
    return corners


def _focus_point(scene: Scene, focus: str | Point) -> Point:
    if not isinstance(focus, str):
        if not scene.view.ruler:
            raise Refusal("Ranges are guessed in this battle, so the map has no coordinates. Focus on a ship.")
        return focus
    for token in scene.tokens:
        if token.tag == focus:
            return token.at
    if (ship := scene.view.ships.get(focus)) and ship.fate != "due":
        return ship.at
    raise Refusal(f"{quote(focus)} is not on the map.")


def _notes(scene: Scene) -> list[str]:
    """What the overlays show, for the alt text."""
    view = scene.view
    notes = [
        f"Planned: {plan.tag} ends{whereabouts(view, plan.track[-1])} facing {view.geometry.heading(plan.facing)}."
        for plan in scene.plans[:8]
        if plan.track
    ]
    if scene.arcs and view.ruler:
        reaches = ", ".join(f"{' '.join(codes)} {reach}" for reach, codes in ranges(view, scene.arcs).items())
        notes.append(f"Ranges of {scene.arcs.tag}: {reaches or 'no working weapon'}.")
    return notes
