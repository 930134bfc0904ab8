"""Tells a roll's label from notation that was not understood, which is refused so that no wrong total is posted."""

import re

from engine.common.refusal import Refusal, quote
from engine.rolls.limits import LONGEST_LABEL
from engine.rolls.modifiers import PATTERN
from engine.rolls.scores import SCORE

_CARRIES_ON = re.compile(r"[-+)\]%]|[*/^<>=]++(?:\s|$)|[\[(,.:\s]*+\d++(?![^\W\d]{2})")
_LIKE_NOTATION = re.compile(
    rf"""
      ^(?:[a-z]{{2}}|[kpretfdx])[<>=]?\d++\b | ^(?:k|kh|kl|ph|pl|dh|dl|rr|ro|ie|vs|\d*+df)\W*$
    | (?<![^\W\d])(?<![^\W\d]\d-)(?<![^\W\d]\d)d\s?(?:\d|%)
    | (?:[+*/^<>=]|(?<![^\W\d])-)[\s(]*+\d
    | (?:[+*<>=]|\bvs\.?\s*(?:(?:half|my|½)\s*(?:of\s)?)?)[\s(]*+{SCORE}\b
    | \b(?:adv|dis|(?:dis)?advantage|vs\.?\s*\d++|round(?:ed|ing)?\s*(?:up|down))\b
    | \b(?:keep|drop|reroll|explode|plus|minus|times)\s++(?:\d|high|low)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# These are this roller's modifiers, and those of Dice Maiden, Roll20 and Foundry.
_ANY_MODIFIER = "(?:irg|min|max|rg|ie|ir|ro|rr|ra|eo|xo|mi|ma|k[hlm]|[pd][hl]|ds|tl|c[sf]|[kprtfdex!])"
_RUN_OF_MODIFIERS = re.compile(
    rf"(?<![\w-])(?:{_ANY_MODIFIER}{{1,3}}[<>=]{{0,2}}\d++)++{_ANY_MODIFIER}?(?![\w-])", re.IGNORECASE
)
_SHIP_TAG = re.compile(r"(?!D\d|K[HL])(?:[A-Z]{1,2}|p)\d++\b")
_TAG_IN_ANY_CASE = re.compile(r"[EFPRT]\d+[a-z]?|R2D2", re.IGNORECASE)
_TAG_OR_MODIFIER = re.compile(rf"(?!(?-i:[FP])\d)(?:{PATTERN})\b", re.IGNORECASE)
_SEVERAL_DICE = re.compile(r"(?:[2-9]|\d\d)\s*d\s*[\d%]|,", re.IGNORECASE)
_TARGET = re.compile(r"(?:(?:under|below|against|versus|v)\s*)?(\d{1,3})%?$", re.IGNORECASE)
_SCORE_TARGET = re.compile(rf"(?:under|below|against|versus|v)\s+({SCORE})\b", re.IGNORECASE)
_SIGNS = {"plus": "+", "minus": "-", "times": "x"}
_SIGN_IN_WORDS = re.compile(rf"({'|'.join(_SIGNS)})\s++\d", re.IGNORECASE | re.ASCII)
_PART_OF_SCORE = re.compile(rf"\b1\s*/\s*(\d+)\s*(?:of\s+)?({SCORE})\b", re.IGNORECASE)
_LEADING = re.compile(
    r"\s*+(?:\(([^\W\d][^()]*+)\)|([^\W\d][^:#]*+):)\s*+(?=(?:\d++x?\s++)?(?:\d*+d[\d%]|vs\b|\(|ceil|floor|adv|dis))",
    re.IGNORECASE,
)


def leading(text: str, original: str) -> tuple[str, int]:
    """Returns a label written before the dice, as in `(Aim) 2d10` or `Aim: 2d10`, and where the dice start."""
    found = _LEADING.match(text)
    if not found:
        return "", 0
    start, end = found.span(found.lastindex or 0)
    if _LIKE_NOTATION.search(text[start:end]) or _has_modifiers("", text[start:end]):
        return "", 0
    return _within_limit(original[start:end]), found.end()


def trailing(text: str, original: str, start: int) -> str:
    """Returns the label that follows the dice, from `start`."""
    rest = text[start:].lstrip()
    start = len(text) - len(rest)
    if rest[0] != "#" and (advice := _doubt(text[:start], rest)):
        raise Refusal(
            f"I read {quote(text[:start].strip())}, but not {quote(rest)}. {advice} If it is a label, put # before it."
        )
    return _within_limit(original[start + 1 :] if rest[0] in "#!:," else original[start:])


def _within_limit(typed: str) -> str:
    label = typed.strip()
    if len(label) > LONGEST_LABEL:
        raise Refusal(f"That label is over the limit of {LONGEST_LABEL} characters.")
    return label


def _doubt(read: str, rest: str) -> str | None:
    """Returns what to type instead, if the rest may have been meant as part of the roll."""
    tag = _SHIP_TAG.match(rest)
    failures = rest[0] == "F" and "t" in read.lower()
    if tag and (failures or _TAG_OR_MODIFIER.match(rest)) and _SEVERAL_DICE.search(read):
        return "If it is a modifier, write it straight after its dice, with no space."
    if not tag and (target := _TARGET.match(rest) or _SCORE_TARGET.match(rest)):
        return f"For a target, write vs {target[1]}; to add it, + {target[1]}."
    if worded := _SIGN_IN_WORDS.match(rest):
        return f"Write {_SIGNS[worded[1].lower()]} in place of {quote(worded[1])}."
    if part := _PART_OF_SCORE.search(read + rest):
        return f"For a part of a score, write {part[2]}/{part[1]}."
    if rest[0] == "!":
        suspect = bool(_CARRIES_ON.match(rest[1:].lstrip())) or not rest[1:]
    elif _has_modifiers(read, rest):
        return "Either I do not know that modifier, or it is not straight after its dice."
    else:
        touching = read[-1] not in " ]" and rest[0] not in ":,"
        rolled = _CARRIES_ON.match(rest) or _LIKE_NOTATION.search(rest, 1 if tag else 0)
        suspect = touching or rest[0].isnumeric() > rest[0].isdecimal() or bool(rolled)
    return "Put all dice and sums first, and a semicolon between separate rolls." if suspect else None


def _has_modifiers(read: str, label: str) -> bool:
    """Returns whether a word of the label is made of modifiers. A single die has no use for one like `t1`."""
    for word in _RUN_OF_MODIFIERS.findall(label):
        is_tag = _SHIP_TAG.fullmatch(word) or (_TAG_IN_ANY_CASE.fullmatch(word) and not _SEVERAL_DICE.search(read))
        # Dice such as `d6` get other advice.
        if not is_tag and word[0] not in "dD":
            return True
    return False
