"""How large a roll may be."""

from engine.common.refusal import Refusal, quote

LONGEST_TEXT = 1000
LONGEST_LABEL = 200
LONGEST_NAME = 30
MOST_DIGITS = 9
MOST_SIDES = 1_000_000
MOST_DICE = 1000
MOST_THROWN = 5000
MOST_MODIFIERS = 10
MOST_ROLLS = 30
MOST_SIGNS = 150
DEEPEST = 20
LARGEST_TOTAL = 10**15


def whole(digits: str) -> int:
    if len(digits) > MOST_DIGITS:
        raise Refusal(f"{quote(digits)} is over the limit of {MOST_DIGITS} digits in a number.")
    return int(digits)
