"""Rolls dice outside a battle, with the operating system's randomness."""

import os
from random import Random
from typing import TYPE_CHECKING

from engine.common.refusal import Refusal
from engine.rolls import outcomes
from engine.rolls.outcomes import RollResult
from engine.rolls.pools import thrower
from games.store import Store, rolls
from games.workers import heavy

if TYPE_CHECKING:
    from engine.rolls.chart import Chart

throw = thrower(os.urandom)


def roll(typed: str, seed: int | None = None) -> list[RollResult]:
    return outcomes.roll(typed, throw if seed is None else thrower(Random(seed).randbytes))


def d100() -> int:
    return throw(1, 100)[0]


def remember(store: Store, user: int, typed: str) -> int:
    with store.write() as db:
        return rolls.keep(db, user, typed)


def recall(store: Store, number: int) -> str:
    with store.read() as db:
        typed = rolls.get(db, number)
    if typed is None:
        raise Refusal(f"I keep only each player's last {rolls.KEPT} long rolls. Type this one again with /roll.")
    return typed


def odds(typed: str) -> list["Chart"]:
    from engine.rolls.chart import charts  # slow to import, and most runs of the terminal need no odds

    return heavy(charts, typed)
