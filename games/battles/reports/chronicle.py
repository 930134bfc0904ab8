"""Accounts of what happened. A worker reads the events itself, as one turn's can be megabytes and stall the bot."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from engine.advice import why
from engine.common.text import Section
from engine.common.user_input import fold
from engine.model.events import Event
from engine.model.view import View
from engine.orders.names import find
from engine.reports import stops as words
from games.battles import looking
from games.battles.looking import Viewer
from games.battles.reports import views
from games.records.sessions import Asker, Session
from games.records.words import Words
from games.store import Store
from games.workers import heavy

P = ParamSpec("P")
T = TypeVar("T")

SUGGESTED_STOPS, SUGGESTED_SHOTS = 6, 25


def in_worker(store: Store, read: Callable[Concatenate[Store, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls one of the functions below as a job, with a store of its own that can only be read."""
    return heavy(_with_store, store.path, read, *args, **kwargs)


def _with_store(database: Path, read: Callable[..., T], /, *args: object, **kwargs: object) -> T:
    with closing(Store(database, read_only=True)) as store:
        return read(store, *args, **kwargs)


def from_events(store: Store, make: Callable[[View, list[Event]], T], viewer: Viewer, stops: int | None = 1) -> T:
    """Returns the words or the picture that `make` gives for so many stops, or with None for them all."""
    return make(viewer.view, looking.events(store, viewer, stops))


def details(view: View, events: list[Event]) -> tuple[list[str], list[Section]]:
    """Returns the side's private notes, and every roll."""
    notes, rest = words.split_notes(events)
    return words.private_notes(view, notes), words.detail(view, rest)


class Recap(NamedTuple):
    session: Session
    report: words.Report
    private_notes: list[str]
    notices: list[tuple[datetime, Words]]


def recap(store: Store, asker: Asker, turns: int | None) -> Recap:
    viewer, events, notices = looking.catch_up(store, asker, turns)
    notes = words.private_notes(viewer.view, words.split_notes(events)[0])
    return Recap(viewer.session, words.recap(viewer.view, events), notes, notices)


def replay(
    store: Store, draw: Callable[[View, list[tuple[View, list[Event]]]], T], viewer: Viewer, stops: int | None
) -> T:
    return draw(*looking.film(store, viewer, stops))


def map_of(
    store: Store,
    draw: Callable[..., T],
    asker: Asker,
    turn: int | None,
    public: bool,
    focus: str | None,
    arcs: str | None,
) -> T:
    viewer, events = views.moment_of(store, asker, turn, public=public)
    view = viewer.view
    centre, ship = views.focus_of(view, focus) if focus else None, find(view, arcs) if arcs else None
    return draw(view, events, focus=centre, arcs=ship)


def shot(store: Store, viewer: Viewer, typed: str) -> tuple[Section, dict[str, int]]:
    """Returns a shot explained, and the numbers of the shots round it."""
    events = looking.enough_events(store, viewer, lambda found: why.suffice(viewer.view, found, typed))
    fired = why.shots_in(events)
    meant = why.shot_meant(viewer.view, fired, typed)
    place = fired.index(meant)
    hits = [each for each in fired[:place] if each.hit]
    ways = {"Earlier hit": hits[-1:], "Earlier": fired[:place][-1:], "Later": fired[place + 1 : place + 2]}
    return why.explain(viewer.view, events, meant), {label: way[0].number for label, way in ways.items() if way}


def recent_shots(store: Store, asker: Asker, typed: str) -> dict[str, str]:
    """Notes by number, for the latest few that hold what was typed. A shot with that very number comes first."""
    viewer, wanted = looking.look(store, asker), fold(typed)
    fired = why.shots_in(looking.events(store, viewer, SUGGESTED_STOPS))
    notes = {str(each.number): f"{why.headline(viewer.view, each)}, {why.when(each)}" for each in reversed(fired)}
    found = [number for number, note in notes.items() if wanted in fold(number + note)]
    found.sort(key=lambda number: number != wanted)
    return {number: notes[number] for number in found[:SUGGESTED_SHOTS]}
