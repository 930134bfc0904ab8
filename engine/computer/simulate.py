"""Whole battles between computer captains, and what a run of them shows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from engine.computer.levels import LEVELS
from engine.model.battle import Battle, Result
from engine.referee import advance, give_orders, lot, view
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up

Z_95 = 1.96


class TrialResult(NamedTuple):
    result: Result
    turns: int


class Trial(NamedTuple):
    scenario: Scenario
    rules: str | None
    options: tuple[str, ...]
    levels: Mapping[str, str]  # by side
    seed: int

    def battle(self, number: int) -> Battle:
        return set_up(self.scenario, secret=f"{self.seed}/{number}", rules=self.rules, options=self.options)

    def fight(self, number: int) -> TrialResult:
        battle = self.battle(number)
        fight_out(battle, self.levels)
        assert battle.result
        return TrialResult(battle.result, min(battle.turn, battle.turn_limit))


def fight_out(battle: Battle, levels: Mapping[str, str]) -> Counter[str]:
    """Plays the battle to its end. Returns how many times each side was awaited."""
    stops = Counter[str]()
    advance(battle)
    while not battle.result:
        stops.update(battle.awaited)
        give_sheets(battle, levels)
        advance(battle)
    return stops


def give_sheets(battle: Battle, levels: Mapping[str, str]) -> None:
    """Each awaited side's computer captain sends its orders."""
    for side in battle.awaited:
        if sheet := LEVELS[levels[side]](view(battle, side), lot(battle, side)):
            give_orders(battle, side, sheet)


def wins(outcomes: Sequence[TrialResult], side: str | None) -> int:
    """With no side, the draws."""
    return sum(side in (outcome.result.winners or [None]) for outcome in outcomes)


def at_turn_limit(outcomes: Sequence[TrialResult]) -> int:
    return sum(outcome.result.ending == "turn limit" for outcome in outcomes)


def interval(count: int, battles: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate, which stays honest near 0 and 1."""
    centre = count + Z_95**2 / 2
    spread = Z_95 * sqrt(count * (battles - count) / battles + Z_95**2 / 4)
    return max(0, (centre - spread) / (battles + Z_95**2)), min(1, (centre + spread) / (battles + Z_95**2))
