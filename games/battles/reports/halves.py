"""A player's own half of a stop, which is told before the computer's reply to it."""

from collections.abc import Callable
from typing import TypeVar

from engine import referee
from engine.model.events import Event, seen_by
from engine.model.view import View
from games.battles.playing import take
from games.battles.stops import HalfPost, battle_at
from games.records.battles import StopRecord
from games.store import Store, battles

T = TypeVar("T")


def from_half(store: Store, make: Callable[[View, list[Event]], T], post: HalfPost) -> T:
    """No snapshot is kept between the halves, so the first is played again from the stop's own steps and dice."""
    with store.read() as db:
        whole = battles.stop(db, post.game, post.stop)
        battle = battle_at(db, post.game, whole.source)
    half = StopRecord()
    for step in whole.steps[: post.steps]:
        take(battle, half, step)
    return make(referee.view(battle, None), seen_by(half.events, None))
