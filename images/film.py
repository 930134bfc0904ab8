"""Cuts the events of a turn or a battle into the frames of a replay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, dist

from engine.events import Arrived, Damaged, Event, Fired, Gone, Launched, Moved, seen_by
from engine.space.geometry import Point
from engine.view import View
from images.canvas import between
from images.scene import Scene, Token, blasts, departed, launcher_side, salvos, ship_token, tokens_of, tracks

Stop = tuple[View, Sequence[Event]]

MOST_FRAMES = 48
_GLIDE = 4  # frames for a move that has no minutes
_TRAIL = 11  # points


@dataclass
class Frame:
    scene: Scene
    title: str
    turn: int


@dataclass
class _Beat:
    """One minute, or one side's move, with its fire."""

    events: list[Event]
    view: View  # at the next stop
    last: bool = False  # before that stop


def frames_of(before: View, stops: Sequence[Stop]) -> list[Frame]:
    beats = [beat for view, events in stops for beat in _beats(view, seen_by(events, view.side))]
    glide = 1 if before.rules.by_minute else max(1, min(_GLIDE, MOST_FRAMES // max(len(beats), 1)))
    stride = ceil(len(beats) / MOST_FRAMES) or 1
    tokens = {token.tag: token for token in tokens_of(before)}
    turn = beats[0].events[0].turn if beats else before.turn
    frames = [Frame(Scene(before, _copies(tokens), steady=True), f"Turn {turn}", turn)]
    for start in range(0, len(beats), stride):
        run = beats[start : start + stride]
        events, view = [event for beat in run for event in beat.events], run[-1].view
        if events[0].turn != turn:
            tokens = {tag: token for tag, token in tokens.items() if not token.wrecked}
        turn, title = events[0].turn, _title(events)
        for moved in _gliding(view, tokens, events, glide):
            frames.append(Frame(Scene(view, moved, steady=True), title, turn))
        for beat in run:
            tokens = _after(tokens, beat)
        scene = Scene(view, _copies(tokens), salvos(view, events), blasts(view, events), steady=True)
        frames.append(Frame(scene, title, turn))
        for token in tokens.values():
            token.hurt, token.maimed = 0, False
    return frames


def _beats(view: View, events: list[Event]) -> list[_Beat]:
    beats: list[_Beat] = []
    moment: tuple[int, int | str] | None = None
    for event in events:
        if not isinstance(event, Moved | Fired | Damaged | Gone | Launched | Arrived):
            continue
        ship = view.ships.get(event.tag)
        now = moment
        if event.minute and not isinstance(event, Arrived):
            now = (event.turn, event.minute)
        elif isinstance(event, Moved) and ship and not view.rules.by_minute:
            now = (event.turn, ship.side)
        # What has no moment of its own, such as the fires at a turn's end, joins the beat before it.
        if not beats or (moment and now != moment):
            beats.append(_Beat([], view))
        moment = now
        beats[-1].events.append(event)
    if beats:
        beats[-1].last = True
    return beats


def _title(events: list[Event]) -> str:
    last = next((event for event in reversed(events) if event.minute and not isinstance(event, Arrived)), events[0])
    return f"Turn {last.turn}, minute {last.minute}" if last.minute else f"Turn {last.turn}"


def _copies(tokens: dict[str, Token]) -> list[Token]:
    return [replace(token) for token in tokens.values()]


def _gliding(view: View, tokens: dict[str, Token], events: list[Event], glide: int) -> Iterator[list[Token]]:
    """The frames part of the way through a move."""
    paths = {tag: path for tag, path in tracks(events).items() if tag in tokens and len(set(path)) > 1}
    for step in range(1, glide if paths else 0):
        moved = _copies(tokens)
        for token in moved:
            if token.tag in paths:
                token.track = _part(view, paths[token.tag], step / glide)
                token.at = token.track[-1]
                ship = view.ships.get(token.tag)
                # A ship that has a speed, and not a velocity, flies bow first.
                if not ship or "speed" in view.rules.movement.motion(ship):
                    token.facing = round(view.geometry.angle(token.track[-2], token.at))
        yield moved


def _part(view: View, path: list[Point], share: float) -> list[Point]:
    legs = [dist(view.geometry.xy(a), view.geometry.xy(b)) for a, b in pairwise(path)]
    left = sum(legs) * share
    for index, leg in enumerate(legs):
        if left <= leg and leg:
            return [*path[: index + 1], between(path[index], path[index + 1], left / leg)]
        left -= leg
    return path


def _after(tokens: dict[str, Token], beat: _Beat) -> dict[str, Token]:
    for event in beat.events:
        _apply(tokens, event, beat.view)
    if not beat.last:
        return tokens
    # At a stop the view is the truth: it brings screens, repairs and what has come into sight or left it.
    settled = {token.tag: token for token in tokens_of(beat.view)}
    for tag, token in tokens.items():
        if token.wrecked:
            settled[tag] = token
        elif tag in settled and not settled[tag].ghost:
            settled[tag] = replace(settled[tag], track=token.track, hurt=token.hurt, maimed=token.maimed)
    return settled


def _apply(tokens: dict[str, Token], event: Event, view: View) -> None:
    if isinstance(event, Launched | Arrived):
        if ship := view.ships.get(event.tag):
            tokens[event.tag] = replace(ship_token(view, ship), at=event.at)
        elif (side := launcher_side(view, event.tag)) is not None:
            tokens[event.tag] = Token(event.tag, side, "seeker", event.at, 0)
    elif isinstance(event, Moved) and event.tag in tokens and event.path:
        token = tokens[event.tag]
        trail = [*(token.track or event.path[:1]), event.path[-1]] if view.rules.by_minute else list(event.path)
        token.at, token.facing, token.track, token.ghost = event.path[-1], event.facing, trail[-_TRAIL:], False
    elif isinstance(event, Damaged) and event.tag in tokens and event.tag in view.ships:
        token = tokens[event.tag]
        token.suffer(event)
        token.hull = event.hull / view.ships[event.tag].design.hull
        token.burning |= event.system == "fire" or event.effect == "disastrous fire"
    elif isinstance(event, Gone):
        tokens.pop(event.tag, None)
        if event.fate == "destroyed" and (wreck := departed(view, event)):
            tokens[event.tag] = wreck
