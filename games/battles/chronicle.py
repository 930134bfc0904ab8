"""Accounts of many stops at once. A worker reads the stops itself, so the bot never holds a whole battle's record."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.events import Event
from engine.reports import stops as words
from engine.reports.summary import summary
from engine.reports.words import Section
from engine.view import View
from games.battles import looking
from games.battles.looking import Sight
from games.sittings.records import Asker, Sitting
from games.sittings.words import Words
from games.store import Store
from games.workers import heavy

T = TypeVar("T")
Draw = Callable[[View, list[tuple[View, list[Event]]]], T]


class Recap(NamedTuple):
    sitting: Sitting
    report: words.Report
    private_notes: list[str]
    notices: list[tuple[datetime, Words]]


def recap(store: Store, asker: Asker, turns: int | None) -> Recap:
    return heavy(_recap, store.path, asker, turns)


def _recap(database: Path, asker: Asker, turns: int | None) -> Recap:
    with closing(Store(database, read_only=True)) as store:
        sight, events, notices = looking.catch_up(store, asker, turns)
    return Recap(sight.sitting, words.recap(sight.view, events), words.private_notes(sight.view, events), notices)


def summing_up(store: Store, sight: Sight) -> list[Section]:
    return heavy(_summing_up, store.path, sight)


def _summing_up(database: Path, sight: Sight) -> list[Section]:
    with closing(Store(database, read_only=True)) as store:
        return summary(sight.view, looking.events(store, sight, None))


def replay(store: Store, sight: Sight, stops: int | None, draw: Draw[T]) -> T:
    """What `draw` makes of so many stops, or with None of them all."""
    return heavy(_replay, store.path, sight, stops, draw)


def _replay(database: Path, sight: Sight, stops: int | None, draw: Draw[T]) -> T:
    with closing(Store(database, read_only=True)) as store:
        return draw(*looking.film(store, sight, stops))
