"""Reads what was typed into rolls. Every part is rolled, shown as a label or refused."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

from engine.common.refusal import Refusal, quote
from engine.common.user_input import plain
from engine.rolls import labels
from engine.rolls.advantage import rolled_twice
from engine.rolls.grammar import Parsed, Unexpected, parts_of
from engine.rolls.limits import DEEPEST, LONGEST_TEXT, MOST_ROLLS, MOST_SIGNS
from engine.rolls.terms import COMPARISONS, DiceTerm, Number, Operation, RollRequest, Rounded, Score, Term, holds

DEFAULT = "d100"
EXAMPLES = "2d10+5, 4d6k3 or d100 vs 45"

ONE_ROLL = re.compile(r"(?:\[[^\[\]\n]*+\]|[^;\n])++")
_SIGN = re.compile(r"[-+*/%,<>=\[]|x(?=\s*[\d(a-z])", re.IGNORECASE)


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
    if typed.isascii() and typed.isprintable():
        text = kept = typed
    else:
        kept = "".join(plain(letter) if letter in "≤≥" or not plain(letter) else letter for letter in typed)
        text = "".join(map(_plain_letter, kept))
    pairs = [(found[0], kept[found.start() : found.end()]) for found in ONE_ROLL.finditer(text)]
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
    title, start = labels.leading(text, original)
    if start:
        text, original = text[start:], original[start:]
    try:
        parsed = parts_of(text)
    except Unexpected as error:
        raise Refusal(_mistake(text, error.place)) from None
    term, target, sign = parsed.term, parsed.target, "<=" if parsed.target else ""
    has_scores = holds(term, Score) or (target is not None and holds(target, Score))
    if not target and (isinstance(term, Number) or (has_scores and not holds(term, DiceTerm))):
        target_hint = f" To roll a d100 against it, write vs {term.text}." if isinstance(term, Number | Score) else ""
        raise Refusal(f"I found no dice in {quote(text.strip())}. Write them like {EXAMPLES}.{target_hint}")
    if target and any(isinstance(each, Operation) and each.sign in COMPARISONS for each in (term, target)):
        raise Refusal(f"{quote(text.strip())} has two targets. Keep either the comparison or the vs.")
    if isinstance(term, Operation) and term.sign in COMPARISONS:
        sign, target = term.sign, term.right
        term = term.left
    if parsed.edges:
        if len(set(parsed.edges)) > 1:
            raise Refusal("Advantage and disadvantage cancel out. Leave out both, or put # before a label.")
        term = rolled_twice(term, keep_high=("adv" in parsed.edges) != sign.startswith("<"))
    if parsed.rounding or has_scores:
        term, target = _rounded(term, parsed), target and _rounded(target, parsed)
    if parsed.repeats == 0:
        raise Refusal(f"Repeat a roll from 1 to {MOST_ROLLS} times.")
    label = labels.trailing(text, original, parsed.end) if parsed.end else ""
    label = f"{title}, {label}" if title and label else title or label
    return RollRequest(term, sign, target, label, parsed.repeats, has_scores)


def _rounded(term: Term, parsed: Parsed) -> Term:
    """The game rounds a part of a character's score up, so a roll that names one does too (B10)."""
    text = term.text
    whole = "/ " not in text.replace("//", "") and "." not in text
    return term if whole or isinstance(term, Rounded) else Rounded(term, parsed.rounding or "ceil")


def _check_size(text: str) -> None:
    if text.count("(") > DEEPEST and _deepest_nesting(text) > DEEPEST:
        raise Refusal(f"That is over the limit of {DEEPEST} brackets inside each other.")
    if len(text) > MOST_SIGNS and len(_SIGN.findall(text)) > MOST_SIGNS:
        raise Refusal(f"That is over the limit of {MOST_SIGNS} signs and tags in one roll.")


def _deepest_nesting(text: str) -> int:
    return max(accumulate(1 if letter == "(" else -1 for letter in text if letter in "()"))


def _mistake(text: str, place: int) -> str:
    if text.count("(") != text.count(")"):
        return f"The brackets in {quote(text.strip())} do not pair up. Give each ( its )."
    if not (rest := text[place:].strip()):
        return f"{quote(text.strip())} stops short. End it with a number or dice, like {EXAMPLES}."
    advice = f"Start with the dice, like {EXAMPLES}; a label goes last."
    saved = " /help dice has more, and /saved lists your saved rolls." if rest == text.strip() else ""
    return f"I expected dice or a number at {quote(rest)}. {advice}{saved}"
