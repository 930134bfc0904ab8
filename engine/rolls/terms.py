"""The tree of a dice expression. Each term has its `text`, and rolls to a value and its working."""

import operator
from collections.abc import Callable
from fractions import Fraction

from msgspec import Struct

from engine.common.refusal import Refusal
from engine.rolls.modifiers import Modifier, Value
from engine.rolls.pools import Cup, Pool, listed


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


class Number(Struct, frozen=True):
    value: Value
    text: str

    def roll(self, cup: Cup) -> tuple[Value, str]:
        return self.value, self.text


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
        return sum(faces), f"{self.text} ({str(faces)[1:-1]})"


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


Term = Number | DiceTerm | Group | Operation | Negative | Tagged


def dice(count: int, sides: int, modifiers: tuple[Modifier, ...] = ()) -> DiceTerm:
    return DiceTerm(count, sides, modifiers, f"{count}d{sides}{''.join([modifier.text for modifier in modifiers])}")


class RollRequest(Struct, frozen=True):
    """This is one roll as it was asked for. With a `target`, it succeeds if `total SIGN target` holds."""

    term: Term
    sign: str = ""
    target: Term | None = None
    label: str = ""
    repeats: int = 1

    @property
    def text(self) -> str:
        return f"{self.term.text} {self.sign} {self.target.text}" if self.target else self.term.text
