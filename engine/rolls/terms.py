"""The tree of a dice expression. Each term has its `text`, and rolls to a value and its working."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from msgspec import Struct

from engine.common.refusal import Refusal
from engine.rolls.modifiers import Modifier, Value
from engine.rolls.pools import Cup, Pool, listed
from engine.rolls.scores import Scores


def _divisor(value: Value) -> Value:
    if value == 0:
        raise Refusal("That divides by zero. Change the divisor so that it cannot be 0.")
    return value


COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "<": lambda left, right: int(left < right),
    "<=": lambda left, right: int(left <= right),
    ">": lambda left, right: int(left > right),
    ">=": lambda left, right: int(left >= right),
    "==": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
}
OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: Fraction(left, _divisor(right)),
    "//": lambda left, right: left // _divisor(right),
    "%": lambda left, right: left % _divisor(right),
    **COMPARISONS,
}
# These are each rounding function, and the words that show it.
ROUNDINGS: dict[str, tuple[Callable[[Value], int], str]] = {
    "ceil": (math.ceil, "rounded up"),
    "floor": (math.floor, "rounded down"),
    "round": (lambda value: math.floor(value + Fraction(1, 2)), "rounded"),
}


class Number(Struct, frozen=True):
    value: Value
    text: str

    def roll(self, cup: Cup) -> tuple[Value, str]:
        return self.value, self.text


class Score(Struct, frozen=True):
    """A score of the roller's character, such as DEX. Its text is its code."""

    text: str

    def roll(self, cup: Cup) -> tuple[Value, str]:
        value = score_of(cup.scores, self.text)
        return value, f"{self.text} ({value})"


def score_of(scores: Scores | None, code: str) -> int:
    if scores is None:
        raise Refusal(
            f"{code} is a character's score, and you have no active character. "
            "Type the number, or make one with /character roll or /character enter."
        )
    return scores[code]


class DiceTerm(Struct, frozen=True):
    count: int
    sides: int
    modifiers: tuple[Modifier, ...]
    text: str

    def roll(self, cup: Cup) -> tuple[Value, str]:
        if self.modifiers:
            total, shown = Pool(cup, self.count, self.sides).settle(self.modifiers)
            return total, f"{self.text} ({shown})"
        faces = cup.throw(self.count, self.sides)
        if self.count == 1:
            return faces[0], f"{self.text} ({faces[0]})"
        return sum(faces), f"{self.text} ({str(faces)[1:-1] or 'none'})"


class Group(Struct, frozen=True):
    """A group is one term or several in brackets, of which some may be kept."""

    terms: tuple["Term", ...]
    modifiers: tuple[Modifier, ...] = ()

    @property
    def text(self) -> str:
        return f"({', '.join(term.text for term in self.terms)}){self._suffix}"

    @property
    def _suffix(self) -> str:
        return "".join([modifier.text for modifier in self.modifiers])

    def kept(self, values: list[Value]) -> list[int]:
        places = list(range(len(values)))
        for modifier in self.modifiers:
            places = [places[index] for index in sorted(modifier.kept([values[place] for place in places]))]
        return places

    def roll(self, cup: Cup) -> tuple[Value, str]:
        if len(self.terms) == 1 and not self.modifiers:
            value, working = self.terms[0].roll(cup)
            return value, f"({working})"
        rolled = [term.roll(cup) for term in self.terms]
        kept = self.kept([value for value, _ in rolled])
        dropped = [working for place, (_, working) in enumerate(rolled) if place not in kept]
        shown = listed([rolled[place][1] for place in kept], dropped)
        return sum(rolled[place][0] for place in kept), f"({shown}){self._suffix}"


class Operation(Struct, frozen=True):
    left: "Term"
    sign: str
    right: "Term"

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    def roll(self, cup: Cup) -> tuple[Value, str]:
        left, left_working = self.left.roll(cup)
        right, right_working = self.right.roll(cup)
        return OPERATIONS[self.sign](left, right), f"{left_working} {self.sign} {right_working}"


class Negative(Struct, frozen=True):
    term: "Term"

    @property
    def text(self) -> str:
        return f"-{self.term.text}"

    def roll(self, cup: Cup) -> tuple[Value, str]:
        value, working = self.term.roll(cup)
        return -value, f"-{working}"


class Tagged(Struct, frozen=True):
    term: "Term"
    tag: str

    @property
    def text(self) -> str:
        return f"{self.term.text} {self.tag}"

    def roll(self, cup: Cup) -> tuple[Value, str]:
        value, working = self.term.roll(cup)
        return value, f"{working} {self.tag}"


class Rounded(Struct, frozen=True):
    term: "Term"
    function: str

    @property
    def text(self) -> str:
        return f"{self.function}({self.term.text})"

    def roll(self, cup: Cup) -> tuple[Value, str]:
        value, working = self.term.roll(cup)
        rounding, words = ROUNDINGS[self.function]
        return rounding(value), f"({working}, {words})"


Term = Number | Score | DiceTerm | Group | Operation | Negative | Tagged | Rounded


def dice(count: int, sides: int, modifiers: tuple[Modifier, ...] = ()) -> DiceTerm:
    return DiceTerm(count, sides, modifiers, f"{count}d{sides}{''.join([modifier.text for modifier in modifiers])}")


def holds(term: Term, kind: type[Score | DiceTerm]) -> bool:
    """Returns whether a term of this kind is anywhere in the tree."""
    if type(term) is Operation:
        return holds(term.left, kind) or holds(term.right, kind)
    if type(term) is Group:
        return any(holds(inner, kind) for inner in term.terms)
    if type(term) is Negative or type(term) is Tagged or type(term) is Rounded:
        return holds(term.term, kind)
    return type(term) is kind


class RollRequest(Struct, frozen=True):
    """This is one roll as it was asked for. With a `target`, it succeeds if `total SIGN target` holds."""

    term: Term
    sign: str = ""
    target: Term | None = None
    label: str = ""
    repeats: int = 1
    has_scores: bool = False

    @property
    def text(self) -> str:
        return f"{self.term.text} {self.sign} {self.target.text}" if self.target else self.term.text
