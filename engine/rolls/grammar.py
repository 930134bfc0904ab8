"""Reads the terms of one roll.

    roll     [repeats] [adv] (sum [adv] [vs sum] | vs sum) [adv, round up] [label]
    sum      operand, then any number of signs, each with an operand
    operand  [+ or -] (dice | number | score | [ceil] "(" sum ["," sum]... ")" [keeps]) [tags]

A parser library spends longer on each token than rolling the dice takes, so this reads by recursive descent.
"""

import re
from fractions import Fraction

from msgspec import Struct

from engine.common.refusal import Refusal, quote
from engine.rolls.limits import MOST_DICE, MOST_MODIFIERS, MOST_SIDES, whole
from engine.rolls.modifiers import BANG, PATTERN, check_modifiers, read_modifiers
from engine.rolls.scores import SCORE, code_of
from engine.rolls.terms import (
    COMPARISONS,
    DiceTerm,
    Group,
    Negative,
    Number,
    Operation,
    Rounded,
    Score,
    Tagged,
    Term,
    dice,
)

_FLAGS = re.ASCII | re.IGNORECASE

# A word is notation only if it ends here, so that `d20 evade` has a label and no `e`.
_WORD_END = r"(?:(?![\w']|[^ -~])|(?=\s|x\s*[\d(]|adv|dis|vs))"
# After a space, `P1` is a ship's tag. So are `K1` and `p1` after a single die, which has nothing to keep or drop.
_MODIFIERS = rf"(?:(?:\s++(?!(?-i:[DEFPRT])\d))?(?:{PATTERN})|{BANG})"
_ONE_DIE = r"1?d(?:\d++|%)(?=\s++(?-i:[Kp])\d)"
_WHOLE_DICE = rf"(?:{_ONE_DIE}|(?!{_ONE_DIE})(?:\d++\s*)?d\s*(?:\d++|%){_MODIFIERS}*{_WORD_END})"
_FUNCTION = r"(?:ceil|floor|round)\s*\("
_NAMED = rf"(?:{SCORE}{_WORD_END}|{_FUNCTION})"
_OPERAND_NEXT = rf"(?=\s*(?:[-+(.\d]|d\s*[\d%]|{_NAMED}))"
_EDGE = rf"(?:advantage|disadvantage|adv|dis){_WORD_END}"
_VS = rf"vs\.?(?=\s*(?:[-+]?\d|\([\d(d]|d[\d%]|\(*{_NAMED}))"
_ROUND = r"round(?:ed|ing)?\s*(?:up|down)\b"

_OPENING = re.compile(
    rf"\s*+(?:(?P<repeats>\d++)(?:\s++(?=[\d(]|vs)|\s?x\s++(?=d\s*[\d%]|vs)|x\s++(?=\d*+d[\d%])))?"
    rf"(?:(?P<vs>{_VS})|(?P<edge>{_EDGE}))?",
    _FLAGS,
)
_OPERAND = re.compile(
    rf"\s*+(?:(?P<dice>{_WHOLE_DICE})|(?P<whole>\d++(?!\.\d))|(?P<decimal>\d*+\.\d++)|(?P<bracket>\()"
    rf"|(?P<sign>[-+])|(?P<function>{_FUNCTION})|(?P<score>{SCORE}{_WORD_END}))",
    _FLAGS,
)
_SIGN = re.compile(
    rf"\s*+([-+]|(?:\*|//?|[<>=!]=|[<>=]){_OPERAND_NEXT}|%(?=\s*(?:[\d(]|d\d))|x(?=\s*(?:[\d(]|{_NAMED}))"
    r"|\[[^\[\]]*\])",
    _FLAGS,
)
_IN_BRACKETS = re.compile(rf"\s*+(?:,{_OPERAND_NEXT}|(\))((?:\s*(?=[kpd])(?:{PATTERN}))+{_WORD_END})?)", _FLAGS)
_CLAUSE = re.compile(
    rf"\s*+(?:(?P<edge>{_EDGE})|(?P<vs>{_VS})|(?P<percent>%)|(?P<rounding>,?\s*{_ROUND}|\({_ROUND}\)))", _FLAGS
)
_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%)(.*)")

_SIGNS = {"x": "*", "X": "*", "=": "=="}
_PRECEDENCE = dict.fromkeys(COMPARISONS, 0) | dict.fromkeys("+-", 1) | dict.fromkeys(("*", "/", "//", "%"), 2)


class Unexpected(Exception):
    """The text stops being notation at `place`, where the roll cannot end."""

    def __init__(self, place: int) -> None:
        self.place = place


class Parsed(Struct):
    """These are the parts of one roll. `edges` holds any `adv` or `dis`, and a label may follow at `end`."""

    term: Term = dice(1, 100)
    target: Term | None = None
    repeats: int = 1
    edges: tuple[str, ...] = ()
    rounding: str = ""
    has_dice: bool = False
    has_scores: bool = False
    end: int = 0


def parts_of(text: str) -> Parsed:
    """Raises Unexpected if the text does not start with a whole roll."""
    opening = _OPENING.match(text)
    assert opening
    parsed = Parsed(end=opening.end())
    repeats, vs, edge = opening.groups()
    if repeats:
        parsed.repeats = whole(repeats)
    if edge:
        parsed.edges = (edge[:3].lower(),)
    if vs:
        parsed.target = _sum(text, parsed)
    else:
        parsed.term = _sum(text, parsed)
    if parsed.end < len(text):
        _clauses(text, parsed)
    return parsed


def _clauses(text: str, parsed: Parsed) -> None:
    while clause := _CLAUSE.match(text, parsed.end):
        kind = clause.lastgroup
        if kind == "vs" and not parsed.target:
            parsed.end = clause.end()
            parsed.target = _sum(text, parsed)
            continue
        if kind == "edge":
            parsed.edges += (clause["edge"][:3].lower(),)
        elif kind == "rounding" and not parsed.rounding:
            parsed.rounding = "ceil" if "up" in clause[0].lower() else "floor"
        elif kind != "percent" or not parsed.target:
            return
        parsed.end = clause.end()


def _sum(text: str, parsed: Parsed) -> Term:
    """Reads on from `parsed.end`, and moves it, as do the functions below."""
    term, sign = _operand(text, parsed)
    while sign:
        right, next_sign = _operand(text, parsed)
        term, sign = _joined(term, _SIGNS.get(sign, sign), right), next_sign
    return term


def _operand(text: str, parsed: Parsed) -> tuple[Term, str]:
    """Returns an operand with its tags, and the sign that follows it, if any."""
    found = _OPERAND.match(text, parsed.end)
    if not found:
        raise Unexpected(parsed.end)
    parsed.end = found.end()
    kind = found.lastgroup or ""
    typed = found[kind]
    term: Term
    if kind == "dice":
        term, parsed.has_dice = _dice(typed), True
    elif kind == "whole":
        value = whole(typed)
        term = Number(value, str(value))
    elif kind == "decimal":
        units, _, decimals = typed.partition(".")
        term = Number(Fraction(whole(units + decimals), 10 ** len(decimals)), typed)
    elif kind == "score":
        term, parsed.has_scores = Score(code_of(typed)), True
    elif kind == "bracket":
        term = _group(text, parsed)
    elif kind == "function":
        term = _rounded(typed.rstrip("( ").lower(), _group(text, parsed))
    else:
        term, sign = _operand(text, parsed)
        return Negative(term) if typed == "-" else term, sign
    while parsed.end < len(text) and (found := _SIGN.match(text, parsed.end)):
        parsed.end = found.end()
        if found[1][0] != "[":
            return term, found[1]
        term = Tagged(term, found[1])
    return term, ""


def _group(text: str, parsed: Parsed) -> Term:
    terms = []
    while True:
        terms.append(_sum(text, parsed))
        found = _IN_BRACKETS.match(text, parsed.end)
        if not found:
            raise Unexpected(parsed.end)
        parsed.end = found.end()
        closed, keeps = found.groups()
        if closed:
            return _kept(terms, keeps.strip()) if keeps else Group(tuple(terms))


def _kept(terms: list[Term], keeps: str) -> Term:
    """Several terms are kept or dropped whole. Around one set of dice, it is the dice that are left."""
    modifiers = read_modifiers(keeps.lower(), 0)
    if len(terms) > 1:
        check_modifiers(modifiers, len(terms), 0, keeps)
        return Group(tuple(terms), modifiers)
    [inner] = terms
    if not isinstance(inner, DiceTerm):
        raise Refusal(f"Put {quote(keeps)} straight after its dice, inside the brackets.")
    if len(inner.modifiers + modifiers) > MOST_MODIFIERS:
        raise Refusal(f"{quote(keeps)} is over the limit of {MOST_MODIFIERS} modifiers on one set of dice.")
    check_modifiers(modifiers, inner.count, 0, keeps)
    suffix = "".join(modifier.text for modifier in modifiers)
    return DiceTerm(inner.count, inner.sides, inner.modifiers + modifiers, f"({inner.text}){suffix}")


def _rounded(function: str, brackets: Term) -> Rounded:
    if not isinstance(brackets, Group) or len(brackets.terms) > 1:
        raise Refusal(f"Give {function} one sum to round, like {function}(1d10/2).")
    return Rounded(brackets.terms[0], function)


def _dice(typed: str) -> DiceTerm:
    [(count_digits, side_digits, rest)] = _DICE.findall(typed.lower())
    count = whole(count_digits) if count_digits else 1
    sides = 100 if side_digits in ("%", "00") else whole(side_digits)
    if not (count <= MOST_DICE and 0 < sides <= MOST_SIDES):
        raise Refusal(f"{quote(typed)} is outside the limits: 0 to {MOST_DICE:,} dice, of 1 to {MOST_SIDES:,} sides.")
    if not rest:
        return DiceTerm(count, sides, (), f"{count}d{sides}")
    modifiers = read_modifiers(rest, sides)
    check_modifiers(modifiers, count, sides, typed)
    return dice(count, sides, modifiers)


def _joined(left: Term, sign: str, right: Term) -> Operation:
    if isinstance(left, Operation):
        if _PRECEDENCE[left.sign] < _PRECEDENCE[sign]:
            return Operation(left.left, left.sign, _joined(left.right, sign, right))
        if left.sign in COMPARISONS:
            raise Refusal("That has two comparisons in a row. Keep one, or put brackets around the first.")
    return Operation(left, sign, right)
