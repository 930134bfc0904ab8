"""What follows the dice: keeping, dropping, rerolling, exploding, clamping and counting successes."""

import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from engine.common.refusal import Refusal, quote
from engine.rolls.limits import MOST_MODIFIERS, whole

Value = int | Fraction
Action = Literal["k", "p", "ro", "rr", "ra", "e", "eo", "mi", "ma", "t", "f"]

_RANK = r"(?:kh|kl|ph|pl|dh|dl)(?:\s*\d++)?"
_PICK = r"(?:[<>]=?|=|\s*)\d++"
PATTERN = rf"{_RANK}|(?:ro|rr|ra)[hl]\d++|(?:ro|rr|ra|ir|[kprtf]){_PICK}|(?:mi|ma|d)\s*\d++|(?:ie|eo|e)(?:{_PICK})?"
# `!` explodes only where it touches the dice; after a space it starts a label.
BANG = r"!(?!=)(?:(?:[<>]=?)?\d++)?"
_ONE = re.compile(f"{PATTERN}|{BANG}")
_PARTS = re.compile(r"([a-z!]+)([<>=]*)\s*(\d*)")

_COMPARE: dict[str, Callable[[Value, int], bool]] = {
    "=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip

# Each spelling's action, and what a bare number after it selects.
_SPELLINGS: dict[str, tuple[Action, str]] = {
    "k": ("k", "h"), "kh": ("k", "h"), "kl": ("k", "l"),
    "p": ("p", "="), "ph": ("p", "h"), "pl": ("p", "l"), "d": ("p", "l"), "dh": ("p", "h"), "dl": ("p", "l"),
    "ro": ("ro", "="), "roh": ("ro", "h"), "rol": ("ro", "l"), "r": ("ro", "<="),
    "rr": ("rr", "="), "rrh": ("rr", "h"), "rrl": ("rr", "l"), "ir": ("rr", "<="),
    "ra": ("ra", "="), "rah": ("ra", "h"), "ral": ("ra", "l"),
    "e": ("e", "="), "!": ("e", "="), "ie": ("e", ">="), "eo": ("eo", ">="),
    "mi": ("mi", "="), "ma": ("ma", "="), "t": ("t", ">="), "f": ("f", "<="),
}  # fmt: skip


class Selector(NamedTuple):
    """A selector takes the highest (`h`) or lowest (`l`) so many dice, or those that compare with a figure."""

    how: str
    figure: int

    def matches(self, value: Value) -> bool:
        return _COMPARE[self.how](value, self.figure)


class Modifier(Struct, frozen=True):
    action: Action
    selectors: tuple[Selector, ...]

    @property
    def ranks(self) -> bool:
        """Returns whether it compares the dice with each other."""
        return any(selector.how in ("h", "l") for selector in self.selectors)

    @property
    def text(self) -> str:
        bare = _SPELLINGS[self.action][1]
        return "".join(f"{self.action}{'' if how == bare != 'h' else how}{figure}" for how, figure in self.selectors)

    def matches(self, value: Value) -> bool:
        return any(selector.matches(value) for selector in self.selectors)

    def select(self, values: Sequence[Value]) -> set[int]:
        """Returns the places of the values that it applies to."""
        places: set[int] = set()
        for how, figure in self.selectors:
            if how == "h" or how == "l":
                # One order for both ends, so that among equal dice the highest is not also the lowest.
                rising = sorted(range(len(values)), key=values.__getitem__)
                places.update((rising[::-1] if how == "h" else rising)[:figure])
            else:
                compare = _COMPARE[how]
                places.update([place for place, value in enumerate(values) if compare(value, figure)])
        return places

    def kept(self, values: Sequence[Value]) -> set[int]:
        """Returns the places that a keep or a drop leaves."""
        places = self.select(values)
        return places if self.action == "k" else set(range(len(values))) - places


def read_modifiers(text: str, sides: int) -> tuple[Modifier, ...]:
    """Neighbours with the same action join, so that `rr1rr2` leaves neither ones nor twos."""
    written = _ONE.findall(text)
    if len(written) > MOST_MODIFIERS:
        raise Refusal(f"{quote(text.strip())} is over the limit of {MOST_MODIFIERS} modifiers on one set of dice.")
    modifiers: list[Modifier] = []
    for spelling, sign, digits in _PARTS.findall(" ; ".join(written)):
        action, how = _SPELLINGS[spelling]
        selectors: tuple[Selector, ...] = (
            Selector(sign or how, whole(digits) if digits else 1 if how in ("h", "l") else sides),
        )
        if modifiers and modifiers[-1].action == action and action not in ("mi", "ma"):
            selectors = modifiers.pop().selectors + selectors
        modifiers.append(Modifier(action, selectors))
    return tuple(modifiers)


def check_modifiers(modifiers: Sequence[Modifier], count: int, sides: int, typed: str) -> None:
    """Refuses what could never stop, and what was surely meant otherwise."""
    actions = [modifier.action for modifier in modifiers]
    if "f" in actions and "t" not in actions:
        raise Refusal(f"{quote(typed)} counts failures but no successes. Add a target like t8, or # before a label.")
    for modifier in modifiers:
        if modifier.action in ("rr", "e") and _always(modifier, sides):
            raise Refusal(f"{quote(typed)} would roll again for ever. Leave a face that stops it.")
    first = modifiers[0]
    if first.action == "p" and first.ranks and max(figure for _, figure in first.selectors) >= count:
        raise Refusal(f"{quote(typed)} drops every die. Drop fewer, or put + between dice to add them.")


def _always(modifier: Modifier, sides: int) -> bool:
    # A face that no selector matches is at an end of the die, or beside or on a selector's figure.
    faces = {1, sides, *(figure + step for _, figure in modifier.selectors for step in (-1, 0, 1))}
    return modifier.ranks or all(modifier.matches(face) for face in faces if 1 <= face <= sides)
