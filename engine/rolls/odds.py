"""The exact distribution of a roll, worked out by icepool within a fixed budget of steps."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import ceil, log, prod
from typing import cast

import icepool
from icepool import Die
from icepool.evaluator import SumEvaluator
from msgspec import Struct

from engine.common.refusal import Refusal, quote
from engine.rolls.modifiers import Modifier, Value
from engine.rolls.outcomes import total_of
from engine.rolls.pools import clamped, worth
from engine.rolls.scores import Scores
from engine.rolls.terms import (
    COMPARISONS,
    OPERATIONS,
    ROUNDINGS,
    DiceTerm,
    Group,
    Negative,
    Number,
    Operation,
    RollRequest,
    Rounded,
    Score,
    Tagged,
    Term,
    score_of,
)

MOST_STEPS = 2_500_000
# Steps charged for an outcome that passes through a function; adding two dice costs one.
MAPPED = 25
MOST_FACES = 1000
MOST_RANKED = 100
NEGLIGIBLE = 1e-9


class Distribution(Struct, frozen=True):
    """`endless` marks explosions, which are followed until less than one chance in a billion is left."""

    chances: dict[int, Fraction]
    success: Fraction | None
    endless: bool

    @property
    def mean(self) -> Fraction:
        return sum((total * chance for total, chance in self.chances.items()), Fraction(0))


class Calculator:
    """Works out the odds of one command's rolls."""

    def __init__(self, scores: Scores | None = None) -> None:
        self._scores = scores
        self._steps = MOST_STEPS
        self._endless = False

    def odds(self, roll: RollRequest) -> Distribution:
        self._endless = False
        totals = self._map(total_of, self._term(roll.term))
        success = None
        if roll.target:
            success = self._map(COMPARISONS[roll.sign], totals, self._term(roll.target)).probability(1)
        self._spend(len(totals) * MAPPED * _weight(totals))
        ways = totals.denominator()
        return Distribution(
            {int(total): Fraction(count, ways) for total, count in totals.items()}, success, self._endless
        )

    def _spend(self, steps: float) -> None:
        self._steps -= int(min(steps, MOST_STEPS + 1))
        if self._steps < 0:
            raise Refusal("Those odds are over the limit of work for one command. Use fewer or smaller dice.")

    def _map(self, function: Callable[..., Value | Die[Value]], *dice: Die[Value]) -> Die[Value]:
        fractions = any(isinstance(outcome, Fraction) for die in dice for outcome in die)
        self._spend(min(prod(map(len, dice)), MOST_STEPS) * MAPPED * _weight(*dice) * (3 if fractions else 1))
        return icepool.map(function, *dice, star=False)

    def _term(self, term: Term) -> Die[Value]:
        match term:
            case Number(value):
                return Die([value])
            case Score(code):
                return Die([score_of(self._scores, code)])
            case Rounded(inner, function):
                return self._map(ROUNDINGS[function][0], self._term(inner))
            case DiceTerm(count=0):
                return Die([0])
            case Tagged(inner) | Group((inner,)):
                return self._term(inner)
            case Negative(inner):
                return self._map(lambda value: -value, self._term(inner))
            case Operation(left, sign, right):
                return self._operation(self._term(left), sign, self._term(right))
            case Group():
                return self._group(term)
            case DiceTerm():
                return self._dice(term)

    def _group(self, group: Group) -> Die[Value]:
        dice = [self._term(term) for term in group.terms]
        passes = 1 + sum(len(modifier.selectors) for modifier in group.modifiers)
        self._spend(prod(map(len, dice)) * len(dice) * passes * 2)
        return self._map(lambda *values: sum(values[place] for place in group.kept(list(values))), *dice)

    def _operation(self, left: Die[Value], sign: str, right: Die[Value]) -> Die[Value]:
        if sign == "+" and all(isinstance(outcome, int) for outcome in (*left, *right)):
            pairs = len(left) * len(right)
            spread = left.max_outcome() - left.min_outcome() + right.max_outcome() - right.min_outcome()
            self._spend((pairs + min(pairs, int(spread)) * 4) * _weight(left, right))
            return left + right
        return self._map(OPERATIONS[sign], left, right)

    def _dice(self, dice: DiceTerm) -> Die[Value]:
        if dice.sides > MOST_FACES:
            raise Refusal(f"Odds have a limit of {MOST_FACES:,} sides on a die.")
        counts = [modifier for modifier in dice.modifiers if modifier.action in ("t", "f")]
        changes = [modifier for modifier in dice.modifiers if modifier.action not in ("t", "f")]
        ranks = [modifier for modifier in changes if modifier.ranks]
        if not ranks and all(modifier.action != "ra" for modifier in changes):
            return self._sum(dice.count, self._one_die(dice.sides, changes, counts))
        before = changes[: len(changes) - len(ranks)]
        if (
            counts
            or any(modifier.action not in ("ro", "rr", "mi", "ma") or modifier.ranks for modifier in before)
            or any(modifier.action not in ("k", "p") for modifier in ranks)
            or any(selector.how not in ("h", "l") for modifier in ranks for selector in modifier.selectors)
        ):
            raise Refusal(
                f"I can roll {quote(dice.text)}, but not work out its odds. "
                "Leave out ra, and put keep or drop last, with no exploding or counting."
            )
        return self._ranked(dice.count, self._one_die(dice.sides, before, ()), ranks)

    def _sum(self, count: int, die: Die[Value]) -> Die[Value]:
        total = die
        for _ in range(count - 1):
            total = self._operation(total, "+", die)
        return total

    def _ranked(self, count: int, die: Die[Value], ranks: Sequence[Modifier]) -> Die[Value]:
        if max(count, len(die)) > MOST_RANKED:
            raise Refusal(f"Odds of keeping and dropping have a limit of {MOST_RANKED} dice of {MOST_RANKED} sides.")
        kept = Group((), tuple(ranks)).kept(list(range(count)))
        self._spend(len(die) * count**2 * (len(die) * len(kept) + 100) / 5 * _weight(die))
        # An evaluator of our own, because icepool's shared one never forgets.
        pool = die.pool(count)[[int(place in kept) for place in range(count)]]
        return cast(Die[Value], SumEvaluator().evaluate(pool))

    def _one_die(self, sides: int, changes: Sequence[Modifier], counts: Sequence[Modifier]) -> Die[Value]:
        """Returns what one die adds, built backwards: `worths` is what each face is worth after the later modifiers."""
        bounds = [modifier.selectors[0].figure for modifier in changes if modifier.action in ("mi", "ma")]
        faces = {*range(1, sides + 1), *bounds}
        self._spend(len(faces) * MAPPED)
        worths: dict[int, Die[Value]] = {face: Die([worth(face, counts) if counts else face]) for face in faces}
        for modifier in reversed(changes):
            worths = self._before(modifier, sides, worths)
        return self._mix([worths[face] for face in range(1, sides + 1)])

    def _before(self, modifier: Modifier, sides: int, worths: dict[int, Die[Value]]) -> dict[int, Die[Value]]:
        action, faces = modifier.action, range(1, sides + 1)
        if action in ("mi", "ma"):
            return {face: worths[clamped(face, modifier)] for face in worths}
        if action in ("k", "p"):
            return {
                face: die if modifier.matches(face) == (action == "k") else Die([0]) for face, die in worths.items()
            }
        fresh = self._mix([worths[face] for face in faces if action != "rr" or not modifier.matches(face)])
        if action in ("ro", "rr"):
            return {face: fresh if modifier.matches(face) else die for face, die in worths.items()}
        exploded = partial(self._exploded, modifier, worths)
        if action == "e" and (hits := sum(map(modifier.matches, faces))):
            self._endless = True
            for _ in range(ceil(log(NEGLIGIBLE, hits / sides))):
                again = exploded(fresh)
                fresh = self._mix([again[face] for face in faces])
        return exploded(fresh)

    def _exploded(self, modifier: Modifier, worths: dict[int, Die[Value]], extra: Die[Value]) -> dict[int, Die[Value]]:
        self._spend(len(worths) * MAPPED)
        return {
            face: self._operation(die, "+", extra) if modifier.matches(face) else die for face, die in worths.items()
        }

    def _mix(self, dice: list[Die[Value]]) -> Die[Value]:
        self._spend(sum((len(die) * 4 + MAPPED) * _weight(die) for die in dice))
        return Die(dice).simplify()


def _weight(*dice: Die[Value]) -> float:
    """Long whole numbers make each step dearer."""
    return 1 + sum(die.denominator().bit_length() for die in dice) / 1000
