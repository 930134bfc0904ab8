"""Reads a sheet into orders, or points at the word that it cannot read."""

import re
from typing import NamedTuple

from lark import Token, Tree, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser
from msgspec.structs import replace

from engine.orders.building import Builder
from engine.orders.grammar import keywords, parser, vocabulary
from engine.orders.names import Names
from engine.orders.types import Conditions, Fire, Forward, Gunnery, Limits, Order
from engine.orders.words import Word, split_words
from engine.reading import plain
from engine.refusal import Refusal, quote, suggest
from engine.view import View

LONGEST_SHEET = 60_000
_EXPECTED = {
    "NUMBER": "a number",
    "SHIP": "a ship",
    "DIRECTION": "a direction (N, NE, SE, S, SW or NW)",
    "SYSTEM": "a system such as drive, hull, torpedo or stasis",
    "WEAPON": "a weapon",
    "SUBJECT": "hull, range, odds, risk, speed, turn, adf or mr",
    "SIGN": "<, <=, =, >= or >",
}


class Section(NamedTuple):
    """The orders under one heading. `tags` is None for `all`, and empty where there was no heading."""

    tags: list[str] | None
    orders: list[Order]


def read_sheet(view: View, typed: str) -> list[Section]:
    if len(typed) > LONGEST_SHEET:
        raise Refusal(f"A sheet holds at most {LONGEST_SHEET:,} characters. Send it in parts; they are merged.")
    sheet, names = plain(typed), Names(view)
    words = split_words(sheet, names)
    reading = parser().parse_interactive("")
    for place, word in enumerate(words):
        choices = reading.choices()
        terminal, value = next((each for each in word.readings if each[0] in choices), ("", ""))
        if isinstance(value, list):
            value = names.only(sheet[word.start : word.end], value)
        token = Token(terminal, "", word.start, 1, 1, 1, 1, word.end)
        token.value = value
        try:
            reading.feed_token(token)
        except UnexpectedToken:
            raise Refusal(_complaint(view, sheet, words, place, reading, names)) from None
    try:
        tree = reading.feed_eof()
    except UnexpectedToken:
        raise Refusal(_complaint(view, sheet, words, len(words), reading, names)) from None
    return _sections(Builder(view, sheet), tree.children)


def _sections(builder: Builder, items: list[Tree[Token]]) -> list[Section]:
    """A minute prefix or a trigger reaches to the end of its order."""
    sections = [Section([], [])]
    minutes: tuple[int, int] | None = None
    trigger: Conditions = ()
    dangling: Tree[Token] | None = None
    line: list[Order] = []
    for item in items:
        if item.data in ("end", "header"):
            if dangling and item.data == "header":
                break
            # A prefix or a `then` may end its line, and carry on to the next.
            if not dangling:
                minutes, trigger, line = None, (), []
            if item.data == "header":
                sections.append(Section([str(token.value) for token in builder.tokens(item)] or None, []))
        elif item.data == "minutes":
            minutes, dangling = builder.minutes(item), item
        elif item.data == "trigger":
            trigger, dangling = builder.trigger(item), item
        else:
            orders = [replace(order, minutes=minutes, trigger=trigger) for order in builder.orders(item)]
            _add(sections[-1].orders, line, orders)
            dangling = None
    if dangling:
        raise Refusal(f"No order follows {quote(builder.source(dangling))}. Add one, or take it out.")
    if empty := next((section for section in sections[1:] if not section.orders), None):
        raise Refusal(f"No order follows {', '.join(empty.tags or ['all'])}. List ships together, as in U1, U2: flee")
    return [section for section in sections if section.orders]


def _add(section: list[Order], line: list[Order], orders: list[Order]) -> None:
    for order in orders:
        if isinstance(order, Limits) and order.when and line and not isinstance(line[-1], Gunnery):
            raise Refusal(f"{quote(order.text)} limits only fire. For other orders write: if hull < 20 then flee")
        if isinstance(order, Fire) and any(isinstance(earlier, Forward) for earlier in line):
            order = replace(order, after=0)  # it is a step of the plot, to be stamped with its place
        section.append(order)
        line.append(order)


def _complaint(view: View, sheet: str, words: list[Word], place: int, reading: InteractiveParser, names: Names) -> str:
    word = words[place] if place < len(words) and not words[place].reads_as("END") else None
    start = word.start if word else words[place - 1].end
    order = re.split(r"[;\n\r]", sheet[:start])[-1][-40:] + (sheet[start : word.end] if word else "")
    accepted = reading.accepts()
    wanted = _wanted(accepted)
    if word is None:
        return f"{quote(order.strip())} stops short: it needs {wanted}."
    typed = sheet[word.start : word.end]
    where = f"I could not read {quote(typed)} in {quote(order.strip())}."
    if word.reads_as("IF"):
        return f"{where} Put the condition first, as in: if hull < 20 then flee"
    if "END" in accepted and word.reads_as("SHIP"):
        return f"{where} To give it orders, put a colon after it, as in: {typed}: {view.rules.movement.example}"
    if "END" in accepted and word.reads_as("COLON"):
        return f"{where} Before a colon goes the tag of one of your ships, or all."
    spellings = [known for known, meanings in vocabulary().items() if any(each[0] in accepted for each in meanings)]
    heads = "HEAD" in accepted and any(after.reads_as("COLON") for after in words[place + 1 : place + 2])
    if heads or (accepted == {"SHIP"} and not word.readings):
        names.only(typed, [])
    hint = suggest(typed, [*spellings, *(names.tags.values() if "SHIP" in accepted else ())])
    if hint.startswith("Did you mean") and not word.readings:
        return f"{where} {hint}"
    if "END" in accepted:
        return f"{where} An order looks like: {view.rules.movement.example}, or: fire at S1. See /help orders."
    return f"{where} It needs {wanted} there."


def _wanted(terminals: set[str]) -> str:
    words = [words for terminal, words in _EXPECTED.items() if terminal in terminals]
    words += [f"“{word}”" for word, terminal in keywords().items() if terminal in terminals]
    return " or ".join(words[:5])
