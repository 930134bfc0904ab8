"""Reads what was typed into rolls. Every part is rolled, shown as a label or refused."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

from lark import UnexpectedInput

from engine.common.refusal import Refusal, quote
from engine.common.user_input import plain
from engine.rolls.advantage import rolled_twice
from engine.rolls.grammar import parts_of
from engine.rolls.limits import DEEPEST, LONGEST_LABEL, LONGEST_TEXT, MOST_ROLLS, MOST_SIGNS
from engine.rolls.modifiers import PATTERN
from engine.rolls.terms import COMPARISONS, Number, Operation, RollRequest

DEFAULT = "d100"
EXAMPLES = "2d10+5, 4d6k3 or d100 vs 45"

_ONE_ROLL = re.compile(r"(?:\[[^\[\]\n]*+\]|[^;\n])++")
_SIGN = re.compile(r"[-+*/%,<>=\[]|x(?=\s*[\d(])", re.IGNORECASE)
_CARRIES_ON = re.compile(r"[-+)\]]|[*/%^<>=]++(?:\s|$)|[\[(,.:\s]*+\d++(?![^\W\d]{2})")
_LIKE_NOTATION = re.compile(
    r"""
      ^(?:[a-z]{2}|[kpretfdx])[<>=]?\d++\b | ^(?:k|kh|kl|ph|pl|dh|dl|rr|ro|ie|vs|\d*+df)\W*$
    | (?<![^\W\d])(?<![^\W\d]\d-)(?<![^\W\d]\d)d\s?(?:\d|%)
    | (?:[+*/^<>=]|(?<![^\W\d])-)[\s(]*+\d
    | \b(?:adv|dis|vs\.?\s*\d++|k[hl]\d++)\b
    | \b(?:keep|drop|reroll|explode|plus|minus|times)\s++(?:\d|high|low)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SHIP_TAG = re.compile(r"(?!D\d|K[HL])(?:[A-Z]{1,2}|p)\d++\b")
_TAG_OR_MODIFIER = re.compile(rf"(?!(?-i:[FP])\d)(?:{PATTERN})\b", re.IGNORECASE)
_SEVERAL_DICE = re.compile(r"(?:[2-9]|\d\d)\s*d\s*[\d%]|,", re.IGNORECASE)
_TARGET = re.compile(r"(?:(?:under|below|against|versus|v)\s*)?(\d{1,3})%?$", re.IGNORECASE)


@lru_cache(maxsize=1024)
def parse(typed: str) -> tuple[RollRequest, ...]:
    """Returns the rolls in a text, which are joined by semicolons or line breaks. With none, a d100."""
    if len(typed) > LONGEST_TEXT:
        raise Refusal(f"That is over the limit of {LONGEST_TEXT:,} characters in a roll.")
    if typed.isascii() and typed.isprintable() and ";" not in typed:
        text = typed.strip() or DEFAULT
        rolls = [_read(text, text)]
    else:
        rolls = [_read(*pair) for pair in _pieces(typed)] or [_read(DEFAULT, DEFAULT)]
    if sum([roll.repeats for roll in rolls]) > MOST_ROLLS:
        raise Refusal(f"That is over the limit of {MOST_ROLLS} rolls at once, counting repeats.")
    return tuple(rolls)


def _pieces(typed: str) -> list[tuple[str, str]]:
    """Returns each roll in plain characters and as typed.

    The two have the same length, so a label can be cut from either."""
    kept = "".join(plain(letter) if letter in "≤≥" or not plain(letter) else letter for letter in typed)
    text = "".join(map(_plain_letter, kept))
    pairs = [(found[0], kept[found.start() : found.end()]) for found in _ONE_ROLL.finditer(text)]
    return [(text.rstrip(), original) for text, original in pairs if text.strip()]


def _plain_letter(letter: str) -> str:
    if letter.isspace():
        return "\n" if letter in "\r\n" else " "
    if letter.isdecimal():
        return str(int(letter))
    if unicodedata.category(letter) in ("Cc", "Cs"):
        raise Refusal("That holds a control character. Type the roll again.")
    # Made plain, d6² would turn into d62.
    return plain(letter) if len(plain(letter)) == 1 and not letter.isnumeric() else letter


def _read(text: str, original: str) -> RollRequest:
    if len(text) > DEEPEST:
        _check_size(text)
    try:
        parsed = parts_of(text)
    except UnexpectedInput as error:
        raise Refusal(_mistake(text, error)) from None
    term, target, sign = parsed.term, parsed.target, "<=" if parsed.target else ""
    if isinstance(term, Number) and not target:
        raise Refusal(f"I found no dice in {quote(text.strip())}. Write them like {EXAMPLES}.")
    if target and any(isinstance(each, Operation) and each.sign in COMPARISONS for each in (term, target)):
        raise Refusal(f"{quote(text.strip())} has two targets. Keep either the comparison or the vs.")
    if isinstance(term, Operation) and term.sign in COMPARISONS:
        sign, target = term.sign, term.right
        term = term.left
    if parsed.edges:
        if len(set(parsed.edges)) > 1:
            raise Refusal("Advantage and disadvantage cancel out. Leave out both, or put # before a label.")
        term = rolled_twice(term, keep_high=("adv" in parsed.edges) != sign.startswith("<"))
    if parsed.repeats == 0:
        raise Refusal(f"Repeat a roll from 1 to {MOST_ROLLS} times.")
    label = _label(text, original, len(text) - len(parsed.label)) if parsed.label else ""
    return RollRequest(term, sign, target, label, parsed.repeats)


def _check_size(text: str) -> None:
    if text.count("(") > DEEPEST and _deepest_nesting(text) > DEEPEST:
        raise Refusal(f"That is over the limit of {DEEPEST} brackets inside each other.")
    if len(text) > MOST_SIGNS and len(_SIGN.findall(text)) > MOST_SIGNS:
        raise Refusal(f"That is over the limit of {MOST_SIGNS} signs and tags in one roll.")


def _deepest_nesting(text: str) -> int:
    return max(accumulate(1 if letter == "(" else -1 for letter in text if letter in "()"))


def _label(text: str, original: str, start: int) -> str:
    rest = text[start:]
    if rest[0] != "#" and (advice := _doubt(text[:start], rest)):
        raise Refusal(
            f"I read {quote(text[:start].strip())}, but not {quote(rest)}. {advice} If it is a label, put # before it."
        )
    if rest[0] in "#!:,":
        start += 1
    label = original[start:].strip()
    if len(label) > LONGEST_LABEL:
        raise Refusal(f"That label is over the limit of {LONGEST_LABEL} characters.")
    return label


def _doubt(read: str, rest: str) -> str | None:
    """Returns what to type instead, if the rest may have been meant as part of the roll."""
    tag = _SHIP_TAG.match(rest)
    failures = rest[0] == "F" and "t" in read.lower()
    if tag and (failures or _TAG_OR_MODIFIER.match(rest)) and _SEVERAL_DICE.search(read):
        return "If it is a modifier, write it straight after its dice, with no space."
    if not tag and (target := _TARGET.match(rest)):
        return f"For a target, write vs {target[1]}; to add it, + {target[1]}."
    if rest[0] == "!":
        suspect = bool(_CARRIES_ON.match(rest[1:].lstrip())) or not rest[1:]
    else:
        touching = read[-1] not in " ]" and rest[0] not in ":,"
        rolled = _CARRIES_ON.match(rest) or _LIKE_NOTATION.search(rest, 1 if tag else 0)
        suspect = touching or rest[0].isnumeric() > rest[0].isdecimal() or bool(rolled)
    return "Put all dice and sums first, and a semicolon between separate rolls." if suspect else None


def _mistake(text: str, error: UnexpectedInput) -> str:
    if text.count("(") != text.count(")"):
        return f"The brackets in {quote(text.strip())} do not pair up. Give each ( its )."
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return f"{quote(text.strip())} stops short. End it with a number or dice, like {EXAMPLES}."
    rest = text[error.pos_in_stream :].strip()
    return f"I expected dice or a number at {quote(rest)}. Start with the dice, like {EXAMPLES}; a label goes last."
