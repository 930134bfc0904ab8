"""Rolls dice outside a battle, with the operating system's randomness."""

import os
from random import Random
from typing import TYPE_CHECKING

from engine.common.refusal import Refusal
from engine.common.user_input import fold, plain
from engine.rolls import outcomes, saved
from engine.rolls.notation import DEFAULT, parse
from engine.rolls.outcomes import RollResult
from engine.rolls.pools import thrower
from engine.rolls.scores import Scores
from games.store import Store, rolls
from games.workers import heavy

if TYPE_CHECKING:
    from engine.rolls.chart import Chart

MOST_SAVED = 25

throw = thrower(os.urandom)


def roll(typed: str, seed: int | None = None, scores: Scores | None = None) -> list[RollResult]:
    return outcomes.roll(typed, throw if seed is None else thrower(Random(seed).randbytes), scores)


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


def saved_rolls(store: Store, user: int) -> dict[str, str]:
    with store.read() as db:
        return rolls.saved(db, user)


def written_out(store: Store, user: int, typed: str) -> str:
    """Returns the text with the user's saved rolls in place of their names."""
    return saved.expanded(typed, saved_rolls(store, user))


def save(store: Store, user: int, typed_name: str, typed: str) -> str:
    """Returns the name. A roll that already has it is replaced."""
    name = saved.tidy_name(typed_name)
    parse(typed)
    with store.write() as db:
        namesakes = [each for each in rolls.saved(db, user) if fold(each) == fold(name)]
        rolls.remove_saved(db, user, namesakes)
        if len(rolls.saved(db, user)) >= MOST_SAVED:
            raise Refusal(f"The limit is {MOST_SAVED} saved rolls each. Delete one with /saved first.")
        rolls.save(db, user, name, typed.strip() if plain(typed).strip() else DEFAULT)
    return name


def delete_saved(store: Store, user: int, names: list[str]) -> dict[str, str]:
    """Returns the rolls that are left."""
    with store.write() as db:
        rolls.remove_saved(db, user, names)
        return rolls.saved(db, user)


def odds(typed: str, scores: Scores | None = None) -> list["Chart"]:
    from engine.rolls.chart import charts  # slow to import, and most runs of the terminal need no odds

    return heavy(charts, typed, scores)
