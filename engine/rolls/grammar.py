"""The grammar of one roll, and the terms that its rules build."""

import re
from fractions import Fraction

from lark import Lark, Token, Transformer
from msgspec import Struct

from engine.refusal import Refusal, quote
from engine.rolls.limits import MOST_DICE, MOST_SIDES, whole
from engine.rolls.modifiers import BANG, PATTERN, check_modifiers, read_modifiers
from engine.rolls.terms import Dice, Group, Negative, Number, Operation, Tagged, Term, dice

# A word is notation only if it ends here, so that `d20 evade` has a label and no `e`.
WORD_END = r"(?:(?![\w']|[^ -~])|(?=\s|x\s*[\d(]|adv|dis|vs))"
_MODIFIERS = rf"(?:\s*(?:{PATTERN})|{BANG})"
_OPERAND = r"(?=\s*(?:[-+(.\d]|d\s*[\d%]))"

# Dice and their modifiers are one token: each token costs more than rolling the dice does.
_GRAMMAR = rf"""
start: [REPEATS] [EDGE] test [EDGE] [LABEL]
     | [REPEATS] [EDGE] test [EDGE] target [EDGE] [LABEL] -> against
     | [REPEATS] target [EDGE] [LABEL] -> percentile
target: _VS sum _PERCENT?
?test: sum | sum COMPARE sum -> operation
?sum: product | sum ADD product -> operation
?product: atom | product TIMES atom -> operation
?atom: bare | ADD atom -> signed
?bare: DICE -> dice
     | NUMBER -> number
     | "(" test (_COMMA test)* ")" [KEEPS] -> group
     | bare TAG -> tagged

REPEATS.4: /^\s*\d++\s++(?=[\d(]|vs)/
DICE.3: /(?:\d++\s*)?d\s*(?:\d++|%){_MODIFIERS}*{WORD_END}/
KEEPS.3: /(?:\s*(?=[kpd])(?:{PATTERN}))+{WORD_END}/
NUMBER.2: /\d*+\.\d++|\d++/
EDGE.2: /(?:advantage|disadvantage|adv|dis){WORD_END}/
_VS.2: /vs\.?(?=\s*(?:[-+]?\d|\([\d(d]|d[\d%]))/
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

Word = Token | None


class Parsed(Struct):
    """The parts of one roll. `edges` holds any `adv` or `dis`."""

    repeats: Word
    term: Term
    target: Term | None
    edges: tuple[Word, ...]
    label: Word


class _Builder(Transformer[Token, Parsed]):
    def dice(self, parts: list[Token]) -> Dice:
        typed = parts[0].value
        [(count_digits, side_digits, rest)] = _DICE.findall(typed.lower())
        count = whole(count_digits) if count_digits else 1
        sides = 100 if side_digits in ("%", "00") else whole(side_digits)
        if not (0 < count <= MOST_DICE and 0 < sides <= MOST_SIDES):
            raise Refusal(
                f"{quote(typed)} is outside the limits: 1 to {MOST_DICE:,} dice, of 1 to {MOST_SIDES:,} sides."
            )
        if not rest:
            return Dice(count, sides, (), f"{count}d{sides}")
        modifiers = read_modifiers(rest, sides)
        check_modifiers(modifiers, count, sides, typed)
        return dice(count, sides, modifiers)

    def number(self, parts: list[Token]) -> Number:
        typed = parts[0].value
        units, _, decimals = typed.partition(".")
        value = whole(units + decimals)
        return Number(Fraction(value, 10 ** len(decimals)), typed) if decimals else Number(value, str(value))

    def operation(self, parts: tuple[Term, Token, Term]) -> Operation:
        left, sign, right = parts
        return Operation(left, _SIGNS.get(sign.value, sign.value), right)

    def signed(self, parts: tuple[Token, Term]) -> Term:
        sign, term = parts
        return Negative(term) if sign == "-" else term

    def group(self, parts: list[Term | Token | None]) -> Group:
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

    def target(self, parts: list[Term]) -> Term:
        return parts[0]

    def start(self, parts: tuple[Word, Word, Term, Word, Word]) -> Parsed:
        repeats, before, term, after, label = parts
        return Parsed(repeats, term, None, (before, after), label)

    def against(self, parts: tuple[Word, Word, Term, Word, Term, Word, Word]) -> Parsed:
        repeats, before, term, between, target, after, label = parts
        return Parsed(repeats, term, target, (before, between, after), label)

    def percentile(self, parts: tuple[Word, Term, Word, Word]) -> Parsed:
        repeats, target, after, label = parts
        return Parsed(repeats, dice(1, 100), target, (after,), label)


PARSER = Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), g_regex_flags=re.ASCII | re.IGNORECASE)
