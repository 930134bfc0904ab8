"""Cuts the events of a turn or a battle into the frames of a replay."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, dist
from typing import NamedTuple

from engine.model.events import Arrived, Damaged, Event, Fired, Gone, Launched, Moved, seen_by
from engine.model.view import View
from engine.reports.status import moment
from engine.reports.stops import span
from engine.space.geometry import Point
from images.canvas import between
from images.scene import Scene, Token, blasts, departed, launcher_side, salvos, ship_token, tokens_of, tracks

Stop = tuple[View, Sequence[Event]]

MOST_FRAMES = 48
_TRAIL = 11  # points
_SHOWN = (Moved, Fired, Damaged, Gone, Launched, Arrived)


@dataclass
class Frame:
    scene: Scene
    title: str
    turn: int


@dataclass
class _Beat:
    """One minute, or one side's move, with its fire."""

    turn: int
    title: str
    events: list[Event]
    view: View  # at the next stop
    last: bool = False  # before that stop


class Pacing(NamedTuple):
    """How a replay shows one way of dividing the turn."""

    beats: Callable[[int, View, Sequence[Event]], list[_Beat]]
    trail: Callable[[Token, Moved], list[Point]]
    glide: int  # the most frames for one beat
    milliseconds: int  # for a frame with no fire in it


def pacing_of(view: View) -> Pacing:
    if view.minute:
        return Pacing(_minutes, _growing_trail, glide=1, milliseconds=450)
    return Pacing(_moves, _last_move, glide=4, milliseconds=220)


def _growing_trail(token: Token, move: Moved) -> list[Point]:
    return [*(token.track or move.path[:1]), move.path[-1]]


def _last_move(token: Token, move: Moved) -> list[Point]:
    return list(move.path)


def frames_of(before: View, stops: Sequence[Stop], most: int = MOST_FRAMES) -> list[Frame]:
    beats = list(_beats(before, stops))
    glide = max(1, min(pacing_of(before).glide, most // max(len(beats), 1)))
    stride = ceil(len(beats) / most) or 1
    tokens = {token.tag: token for token in tokens_of(before)}
    frames = [Frame(Scene(before, _copies(tokens), steady=True), moment(before), before.turn)]
    for start in range(0, len(beats), stride):
        run = beats[start : start + stride]
        events, turn, title, view = [e for beat in run for e in beat.events], run[-1].turn, run[-1].title, run[-1].view
        if turn != frames[-1].turn:
            tokens = {tag: token for tag, token in tokens.items() if not token.wrecked}
        for moved in _gliding(view, tokens, events, glide):
            frames.append(Frame(Scene(view, moved, steady=True), title, turn))
        for beat in run:
            tokens = _after(tokens, beat)
        scene = Scene(view, _copies(tokens), salvos(view, events), blasts(view, events), steady=True)
        frames.append(Frame(scene, title, turn))
        for token in tokens.values():
            token.hurt, token.maimed = 0, False
    return frames


def _beats(before: View, stops: Sequence[Stop]) -> Iterator[_Beat]:
    for view, events in stops:
        shown = [event for event in seen_by(events, view.side) if isinstance(event, _SHOWN)]
        beats = pacing_of(view).beats(before.clock, view, shown)
        if beats:
            beats[-1].last = True
        yield from beats
        before = view


def _clock_of(event: Event) -> int:
    """Reinforcements are shown at the end of the minute before."""
    clock = event.turn * 10 + event.minute - 1
    return clock - 1 if isinstance(event, Arrived) else clock


def _minutes(start: int, view: View, events: Sequence[Event]) -> list[_Beat]:
    """Quiet minutes have beats too, so that the replay keeps time."""
    clocks = [_clock_of(event) for event in events]
    beats = [
        _Beat(clock // 10, f"Turn {clock // 10}, minute {clock % 10 + 1}", [], view)
        for clock in range(start, max([view.clock, *(max(clock, start) + 1 for clock in clocks)]))
    ]
    for clock, event in zip(clocks, events, strict=True):
        beats[max(clock - start, 0)].events.append(event)
    return beats


def _moves(start: int, view: View, events: Sequence[Event]) -> list[_Beat]:
    runs: list[list[Event]] = [[]]
    mover = None
    for event in events:
        if isinstance(event, Moved) and (ship := view.ships.get(event.tag)):
            if mover not in (None, (event.turn, ship.side)):
                runs.append([])
            mover = (event.turn, ship.side)
        runs[-1].append(event)
    return [_Beat(run[0].turn, span(view, run), run, view) for run in runs if run]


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
        trail = pacing_of(view).trail(token, event)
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
