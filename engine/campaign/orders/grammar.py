"""The language of fleet orders: how a sheet is divided into orders, and an order into its parts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from engine.common.refusal import Refusal
from engine.common.user_input import plain

LONGEST_ORDER = 1000
EXAMPLES = "Write orders like: Strike: resupply, jump Zebulon; build frigate at Prenglar."

# A name may hold any word, even `at` or `and`. So names are read piece by piece, spaces included, and a keyword counts
# only where the parser can take it next.
_PIECE = r"/[^ ,:]+|[ ,]/"

_LINE = rf"""
start: HEADING? order? (_JOINT order?)*
order: TEXT+

HEADING.3: /[^:]*:/
_JOINT.2: ("," " "? LINK* | " " LINK+) /(?=(VERBS|send)\b)/i
LINK: "and "i | "then "i
TEXT: {_PIECE}
"""

_ORDER = r"""
start: _SEND? (PHRASE | VERB) _TO? DETAILS?

_SEND.3: "send "i "a "i? /(?=\w)/
PHRASE.2: /(PHRASES)\b/i
VERB: /\w+/
_TO.2: / to\b/i
DETAILS: /.+/
"""

# Each order's own syntax is written with these.
_PARTS = rf"""
COUNT.2: /[0-9]{{1,2}}/ " "? "x"i? " "
HOURS.2: ","? " " ("at "i | "in "i | "with "i)? /[0-9]{{1,3}}/ " "? /(h|hrs?|hours?)$/i
BOXES.2: ","? " " ("at "i | "with "i)? /[0-9]{{1,2}}( ?box(es)?( a day)?)?$/i
ROUNDS.2: "for "i? /[0-9]{{1,3}}( ?(d|days?|rounds?))?$/i
NUMBER: /[0-9]{{1,2}}$/
_ARTICLE.2: "a "i | "an "i
_AT.2: " at "i
_NAMED.2: " named "i | " called "i
_INTO.2: " as "i | " into "i | " to "i
_BY.2: "by "i | "at "i
_OFF.2: "off "i
_WITH.2: "with "
_AS.2: "as "
CLASS: {_PIECE}
NAME: {_PIECE}
SHIPS: {_PIECE}
SYSTEM: {_PIECE}
YARD: {_PIECE}
"""

# These are the parts of an order as they were typed, by the terminal that read each. A missing part is empty.
Parts = defaultdict[str, str]


class Clause(NamedTuple):
    """One order on a sheet, with the last heading that came before it."""

    heading: str | None
    text: str


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr", lexer="contextual")


def clauses(sheet: str, verbs: Sequence[str]) -> Iterator[Clause]:
    """A comma, `and` or `then` ends an order only where one of the verbs follows in full."""
    parser, heading = _parser(_LINE.replace("VERBS", "|".join(verbs))), None
    too_much = Refusal(f"Put a semicolon or a new line before each fleet's name. {EXAMPLES}")
    for line in re.split(r"[;\n\r]", plain(sheet)):
        if len(line) > LONGEST_ORDER:
            raise too_much
        try:
            tree = parser.parse(" ".join(line.split()))
        except UnexpectedInput:
            raise too_much from None
        for item in tree.children:
            if isinstance(item, Token):
                heading = item.strip(" :")
            elif text := "".join(map(str, item.children)).strip(" .,"):
                yield Clause(heading, text)


def verb_and_details(order: str, phrases: Sequence[str]) -> tuple[str, str]:
    """The verb is as it was typed, and may be cut short. A phrase, such as `risk a jump`, stands for its first word."""
    parts = _parts(_ORDER.replace("PHRASES", "|".join(phrases)), order, EXAMPLES)
    return parts["VERB"] or parts["PHRASE"].split()[0], parts["DETAILS"].strip()


def read_details(syntax: str, details: str, advice: str) -> Parts:
    """Reads what follows a verb by its order's syntax, or refuses with the advice."""
    return _parts(f"start: {syntax}\n{_PARTS}", details, advice)


def _parts(grammar: str, text: str, advice: str) -> Parts:
    try:
        tree = _parser(grammar).parse(text)
    except UnexpectedInput:
        raise Refusal(advice) from None
    parts: Parts = defaultdict(str)
    for token in tree.children:
        if isinstance(token, Token):
            parts[token.type] += token
    return parts


def number_in(part: str) -> int:
    """Returns the figure in a part such as COUNT or HOURS."""
    return int("".join(filter(str.isdigit, part)))
