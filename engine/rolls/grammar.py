"""The grammar of one roll, and the terms that its rules build."""

import re
from fractions import Fraction
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedToken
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

# A word is notation only if it ends here, so that `d20 evade` has a label and no `e`.
_WORD_END = r"(?:(?![\w']|[^ -~])|(?=\s|x\s*[\d(]|adv|dis|vs))"
# After a space, `P1` is a ship's tag. So are `K1` and `p1` after a single die, which has nothing to keep or drop.
_MODIFIERS = rf"(?:(?:\s++(?!(?-i:[DEFPRT])\d))?(?:{PATTERN})|{BANG})"
_ONE_DIE = r"1?d(?:\d++|%)(?=\s++(?-i:[Kp])\d)"
_WHOLE_DICE = rf"(?:{_ONE_DIE}|(?!{_ONE_DIE})(?:\d++\s*)?d\s*(?:\d++|%){_MODIFIERS}*{_WORD_END})"
_FUNCTION = r"(?:ceil|floor|round)\s*\("
_NAMED = rf"(?:{SCORE}{_WORD_END}|{_FUNCTION})"
_OPERAND_NEXT = rf"(?=\s*(?:[-+(.\d]|d\s*[\d%]|{_NAMED}))"
_ROUND = r"round(?:ed|ing)?\s*(?:up|down)\b"
_VALUE = rf"(?:{_WHOLE_DICE}|\d++(?!\.\d))"
_SIGN = rf"(?>[-+]|(?:\*|\/\/?|[<>=!]=|[<>=]){_OPERAND_NEXT}|%(?=\s*(?:[\d(]|d\d))|x(?=\s*(?:[\d(]|{_NAMED})))"

_OPERAND = """VALUE
    | DECIMAL -> decimal
    | SCORE -> score
    | PLUS_OR_MINUS operand -> signed
    | "(" sum (COMMA sum)* CLOSE -> group
    | FUNCTION sum (COMMA sum)* CLOSE -> rounded"""

# Each token and each rule costs more than rolling a die does, so there are as few as can be. A VALUE is a whole number,
# or dice with their modifiers, and a STEP is a sign with the VALUE after it. All signs share one level, whose builder
# applies their precedence. A sum spells out its first operand, which saves a rule. A label may start with
# a token that has no place where it stands, such as a comma or a second `vs`.
_GRAMMAR = rf"""
start: REPEATS? (EDGE? sum (EDGE | ROUNDING)* (_target | (COMMA | CLOSE | PERCENT) LABEL? | LABEL)? | _target)
_target: VS sum (EDGE | ROUNDING | PERCENT)* ((COMMA | CLOSE | VS) LABEL? | LABEL)?

?sum: {_OPERAND}
    | (VALUE | sum) STEP -> step
    | sum SIGN operand -> operation
    | sum TAG -> tagged
?operand: {_OPERAND}

REPEATS.5: /\d++(?:\s++(?=[\d(]|vs)|\s?x\s++(?=d\s*[\d%]|vs)|x\s++(?=\d*+d[\d%]))/
VS.4: /vs\.?(?=\s*(?:[-+]?\d|\([\d(d]|d[\d%]|\(*{_NAMED}))/
EDGE.4: /(?:advantage|disadvantage|adv|dis){_WORD_END}/
VALUE.3: /{_VALUE}/
STEP.3: /{_SIGN}\s*+{_VALUE}/
SIGN.2: /{_SIGN}/
PLUS_OR_MINUS.2: /[-+]/
DECIMAL.2: /\d*+\.\d++/
FUNCTION.2: /{_FUNCTION}/
CLOSE.2: /\)(?:(?:\s*(?=[kpd])(?:{PATTERN}))+{_WORD_END})?/
COMMA.2: /,{_OPERAND_NEXT}/
SCORE.1: /{SCORE}{_WORD_END}/
TAG.1: /\[[^\[\]]*\]/
ROUNDING.1: /,?\s*{_ROUND}|\({_ROUND}\)/
PERCENT.1: "%"
LABEL.-1: /\S.*/
%ignore /\s+/
"""

_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%)(.*)")

_SIGN_CHARACTERS = "+-*/%<>=!xX "
_SIGNS = {"x": "*", "X": "*", "=": "=="}
_PRECEDENCE = dict.fromkeys(COMPARISONS, 0) | dict.fromkeys("+-", 1) | dict.fromkeys(("*", "/", "//", "%"), 2)


class Unexpected(Exception):
    """The text stops being notation at `place`, where the roll cannot end."""

    def __init__(self, place: int) -> None:
        self.place = place


class Parsed(Struct):
    """These are the parts of one roll. `edges` holds any `adv` or `dis`, and `end` is where a label starts."""

    term: Term = dice(1, 100)
    target: Term | None = None
    repeats: int = 1
    edges: tuple[str, ...] = ()
    rounding: str = ""
    end: int | None = None


class _Builder(Transformer[Token, Parsed]):
    def VALUE(self, token: Token) -> Term:
        return _value(token.value)

    def decimal(self, parts: list[Token]) -> Number:
        typed = parts[0].value
        units, _, decimals = typed.partition(".")
        return Number(Fraction(whole(units + decimals), 10 ** len(decimals)), typed)

    def score(self, parts: list[Token]) -> Score:
        return Score(code_of(parts[0].value))

    def signed(self, parts: tuple[Token, Term]) -> Term:
        sign, term = parts
        return Negative(term) if sign.value == "-" else term

    def operation(self, parts: tuple[Term, Token, Term]) -> Operation:
        left, sign, right = parts
        return _joined(left, _SIGNS.get(sign.value, sign.value), right)

    def step(self, parts: tuple[Term, Token]) -> Operation:
        left, token = parts
        typed = token.value.lstrip(_SIGN_CHARACTERS)
        sign = token.removesuffix(typed).rstrip()
        return _joined(left, _SIGNS.get(sign, sign), _value(typed))

    def tagged(self, parts: tuple[Term, Token]) -> Term:
        return _tagged(parts[0], parts[1].value)

    def group(self, parts: list[Any]) -> Term:
        """The parts are sums, each followed by a comma or by the closing bracket with its keeps."""
        terms, keeps = parts[::2], parts[-1].value[1:].strip()
        return _kept(terms, keeps) if keeps else Group(tuple(terms))

    def rounded(self, parts: list[Any]) -> Rounded:
        function, brackets = parts[0].rstrip("( ").lower(), self.group(parts[1:])
        if not isinstance(brackets, Group) or len(brackets.terms) > 1:
            raise Refusal(f"Give {function} one sum to round, like {function}(1d10/2).")
        return Rounded(brackets.terms[0], function)

    def start(self, parts: list[Term | Token]) -> Parsed:
        parsed, against = Parsed(), False
        for part in parts:
            if not isinstance(part, Token):
                parsed.term, parsed.target = (parsed.term, part) if against else (part, None)
            elif part.type == "VS" and not against:
                against = True
            elif part.type == "REPEATS":
                parsed.repeats = whole(part.rstrip("xX "))
            elif part.type == "EDGE":
                parsed.edges += (part[:3].lower(),)
            elif part.type == "ROUNDING" and not parsed.rounding:
                parsed.rounding = "ceil" if "up" in part.lower() else "floor"
            elif part.type != "PERCENT" or not against:
                parsed.end = part.start_pos
                break
        return parsed


_FLAGS = re.ASCII | re.IGNORECASE
_PARSER = Lark(_GRAMMAR, parser="lalr", maybe_placeholders=False, transformer=_Builder(), g_regex_flags=_FLAGS)
_DICE_ALONE = re.compile(_WHOLE_DICE, _FLAGS)


def parts_of(text: str) -> Parsed:
    """Raises Unexpected if the text does not start with a whole roll."""
    # The commonest roll is a single token, which leaves the parser nothing to do.
    if _DICE_ALONE.fullmatch(text):
        return Parsed(_dice(text))
    try:
        return cast(Parsed, _PARSER.parse(text))
    except UnexpectedToken as error:
        raise Unexpected(len(text) if error.token.type == "$END" else error.token.start_pos) from None


def _value(typed: str) -> Term:
    if not typed.isdigit():
        return _dice(typed)
    value = whole(typed)
    return Number(value, str(value))


def _tagged(term: Term, tag: str) -> Term:
    """A tag belongs to the last operand of the sum before it."""
    if isinstance(term, Operation):
        return Operation(term.left, term.sign, _tagged(term.right, tag))
    return Negative(_tagged(term.term, tag)) if isinstance(term, Negative) else Tagged(term, tag)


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
