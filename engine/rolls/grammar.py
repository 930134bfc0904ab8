"""The grammar of one roll, and the terms that its rules build."""

import re
from fractions import Fraction
from typing import cast

from lark import Lark, Token, Transformer
from msgspec import Struct

from engine.common.refusal import Refusal, quote
from engine.rolls.limits import MOST_DICE, MOST_SIDES, whole
from engine.rolls.modifiers import BANG, PATTERN, check_modifiers, read_modifiers
from engine.rolls.terms import COMPARISONS, DiceTerm, Group, Negative, Number, Operation, Tagged, Term, dice

# A word is notation only if it ends here, so that `d20 evade` has a label and no `e`.
_WORD_END = r"(?:(?![\w']|[^ -~])|(?=\s|x\s*[\d(]|adv|dis|vs))"
# After a space, `P1` is a ship's tag. So are `K1` and `p1` after a single die, which has nothing to keep or drop.
_MODIFIERS = rf"(?:(?:\s++(?!(?-i:[DEFPRT])\d))?(?:{PATTERN})|{BANG})"
_ONE_DIE = r"1?d(?:\d++|%)(?=\s++(?-i:[Kp])\d)"
_WHOLE_DICE = rf"(?:{_ONE_DIE}|(?!{_ONE_DIE})(?:\d++\s*)?d\s*(?:\d++|%){_MODIFIERS}*{_WORD_END})"
_OPERAND = r"(?=\s*(?:[-+(.\d]|d\s*[\d%]))"

# Each token and each rule costs more than rolling the dice does. So dice and their modifiers are one token, and
# all signs share one rule, whose builder applies their precedence.
_GRAMMAR = rf"""
start: REPEATS? (EDGE? sum (EDGE? VS sum _PERCENT?)? | VS sum _PERCENT?) EDGE? LABEL?
?sum: atom | sum (ADD | TIMES | COMPARE) atom -> operation
atom: DICE -> dice
    | NUMBER -> number
    | "(" sum (_COMMA sum)* ")" KEEPS? -> group
    | atom TAG -> tagged
    | ADD atom -> signed

REPEATS.4: /^\s*\d++\s++(?=[\d(]|vs)/
DICE.3: /{_WHOLE_DICE}/
KEEPS.3: /(?:\s*(?=[kpd])(?:{PATTERN}))+{_WORD_END}/
NUMBER.2: /\d*+\.\d++|\d++/
EDGE.2: /(?:advantage|disadvantage|adv|dis){_WORD_END}/
VS.2: /vs\.?(?=\s*(?:[-+]?\d|\([\d(d]|d[\d%]))/
_PERCENT.2: /%(?!\s*[\d(])/
COMPARE.1: /(?:[<>=!]=|[<>=]){_OPERAND}/
ADD.1: /[-+]/
TIMES.1: /(?:\*|\/\/?|%){_OPERAND}|x(?=\s*[\d(])/
_COMMA.1: /,{_OPERAND}/
TAG.1: /\[[^\[\]]*\]/
LABEL.-1: /\S.*/
%ignore /\s+/
"""

_DICE = re.compile(r"(\d*)\s*d\s*(\d+|%)(.*)")
_SIGNS = {"x": "*", "X": "*", "=": "=="}
_PRECEDENCE = dict.fromkeys(COMPARISONS, 0) | dict.fromkeys("+-", 1) | dict.fromkeys(("*", "/", "//", "%"), 2)


class Parsed(Struct):
    """These are the parts of one roll. `edges` holds any `adv` or `dis`."""

    term: Term = dice(1, 100)
    target: Term | None = None
    repeats: int = 1
    edges: tuple[str, ...] = ()
    label: str = ""


def _dice(typed: str) -> DiceTerm:
    [(count_digits, side_digits, rest)] = _DICE.findall(typed.lower())
    count = whole(count_digits) if count_digits else 1
    sides = 100 if side_digits in ("%", "00") else whole(side_digits)
    if not (0 < count <= MOST_DICE and 0 < sides <= MOST_SIDES):
        raise Refusal(f"{quote(typed)} is outside the limits: 1 to {MOST_DICE:,} dice, of 1 to {MOST_SIDES:,} sides.")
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


class _Builder(Transformer[Token, Parsed]):
    def dice(self, parts: list[Token]) -> DiceTerm:
        return _dice(parts[0].value)

    def number(self, parts: list[Token]) -> Number:
        typed = parts[0].value
        units, _, decimals = typed.partition(".")
        value = whole(units + decimals)
        return Number(Fraction(value, 10 ** len(decimals)), typed) if decimals else Number(value, str(value))

    def operation(self, parts: tuple[Term, Token, Term]) -> Operation:
        left, sign, right = parts
        return _joined(left, _SIGNS.get(sign.value, sign.value), right)

    def signed(self, parts: tuple[Token, Term]) -> Term:
        sign, term = parts
        return Negative(term) if sign == "-" else term

    def group(self, parts: list[Term | Token]) -> Group:
        terms = tuple(part for part in parts if isinstance(part, Term))
        keeps = parts[-1]
        if not isinstance(keeps, Token):
            return Group(terms)
        if len(terms) == 1:
            raise Refusal(f"Put {quote(keeps.strip())} straight after its dice, inside the brackets.")
        modifiers = read_modifiers(keeps.lower(), 0)
        check_modifiers(modifiers, len(terms), 0, keeps.strip())
        return Group(terms, modifiers)

    def tagged(self, parts: tuple[Term, Token]) -> Tagged:
        return Tagged(parts[0], parts[1].value)

    def start(self, parts: list[Term | Token]) -> Parsed:
        parsed, against = Parsed(), False
        for part in parts:
            if not isinstance(part, Token):
                parsed.term, parsed.target = (parsed.term, part) if against else (part, None)
            elif part.type == "VS":
                against = True
            elif part.type == "REPEATS":
                parsed.repeats = whole(part.strip())
            elif part.type == "EDGE":
                parsed.edges += (part[:3].lower(),)
            else:
                parsed.label = part.value
        return parsed


_FLAGS = re.ASCII | re.IGNORECASE
_PARSER = Lark(_GRAMMAR, parser="lalr", maybe_placeholders=False, transformer=_Builder(), g_regex_flags=_FLAGS)
_ONE_TOKEN = re.compile(_WHOLE_DICE, _FLAGS)


def parts_of(text: str) -> Parsed:
    """Raises lark's UnexpectedInput. Dice alone, the commonest roll, are one token and need no parser."""
    return Parsed(_dice(text)) if _ONE_TOKEN.fullmatch(text) else cast(Parsed, _PARSER.parse(text))
