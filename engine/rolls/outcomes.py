"""Rolls what was typed, and words the results."""

from msgspec import Struct

from engine.common.refusal import Refusal
from engine.rolls.limits import LARGEST_TOTAL
from engine.rolls.modifiers import Value
from engine.rolls.notation import parse
from engine.rolls.pools import Cup, Throw
from engine.rolls.scores import Scores
from engine.rolls.terms import COMPARISONS, Number, RollRequest, Score

NEEDS = {"<=": "{} or less", ">=": "{} or more", "<": "under {}", ">": "over {}", "==": "just {}", "!=": "all but {}"}


class RollResult(Struct, frozen=True):
    """`working` shows what was parsed and every die; `verdict` says how the total stood against a target."""

    total: int
    working: str
    label: str = ""
    passed: bool | None = None
    verdict: str = ""

    @property
    def text(self) -> str:
        text = f"{self.working} = {self.total}, {self.verdict}" if self.verdict else f"{self.working} = {self.total}"
        return f"{self.label}: {text}" if self.label else text


def roll(typed: str, throw: Throw, scores: Scores | None = None) -> list[RollResult]:
    cup = Cup(throw, scores)
    outcomes = []
    for each in parse(typed):
        for _ in range(each.repeats):
            outcomes.append(_outcome(each, cup))
    return outcomes


def _outcome(asked: RollRequest, cup: Cup) -> RollResult:
    value, working = asked.term.roll(cup)
    total = total_of(value)
    if total != value:
        working += f" = {float(value):.10g}, rounded"
    if asked.target is None:
        return RollResult(total, working, asked.label)
    goal, shown = asked.target.roll(cup)
    if isinstance(asked.target, Score):
        shown = f"{asked.target.text} {goal}"
    elif not isinstance(asked.target, Number):
        total_of(goal)
        shown = f"{shown} = {float(goal):.16g}"
    passed = bool(COMPARISONS[asked.sign](total, goal))
    verdict = f"{'success' if passed else 'failure'} (needs {NEEDS[asked.sign].format(shown)})"
    return RollResult(total, working, asked.label, passed, verdict)


def total_of(value: Value) -> int:
    """Fractions are exact until the total, which drops what is left."""
    if not -LARGEST_TOTAL <= value <= LARGEST_TOTAL:
        raise Refusal(f"That total is over the limit of {LARGEST_TOTAL:,}.")
    return int(value)
