"""Reads a sheet into orders, or points at the word that it cannot read."""

from typing import Any, NamedTuple

from lark import ParseTree, Token, Tree, UnexpectedToken
from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.common.user_input import plain
from engine.model.orders import Conditions, Fire, Forward, Gunnery, Limits, Order, PlotStep
from engine.model.view import View
from engine.orders.building import Builder
from engine.orders.complaints import complaint
from engine.orders.grammar import parser, vocabulary
from engine.orders.names import ShipNames
from engine.orders.tokens import Word, split_words

LONGEST_SHEET = 60_000
_EXPECTED: dict[tuple[int, ...], set[str]] = {}


class SheetSection(NamedTuple):
    """The orders under one heading. `tags` is None for `all`, and empty where there was no heading."""

    tags: list[str] | None
    orders: list[Order]


def read_sheet(view: View, typed: str, names: ShipNames | None = None) -> list[SheetSection]:
    """Whoever reads many sheets against one view can pass its `names`, to have them indexed once."""
    if len(typed) > LONGEST_SHEET or len(sheet := plain(typed)) > LONGEST_SHEET:
        raise Refusal(f"A sheet holds at most {LONGEST_SHEET:,} characters. Send it in parts; they are merged.")
    names = names or ShipNames(view)
    tree = _parse(view, sheet, split_words(sheet, names, vocabulary(view.tables)), names)
    return _sections(Builder(view, sheet), [item for item in tree.children if isinstance(item, Tree)])


def _parse(view: View, sheet: str, words: list[Word], names: ShipNames) -> ParseTree:
    """Feeds the parser, for each word, the first meaning that can come next."""
    reading: Any = parser().parse_interactive("")  # lark leaves its methods untyped
    place = 0
    try:
        for word in words:
            choices = reading.choices()
            terminal, value = next((each for each in word.readings if each[0] in choices), ("", ""))
            if isinstance(value, list):
                value = names.only(sheet[word.start : word.end], value)
            token = Token(terminal, "", word.start, 1, 1, 1, 1, word.end)
            token.value = value
            reading.feed_token(token)
            place += 1
        tree: ParseTree = reading.feed_eof()
    except UnexpectedToken:
        raise Refusal(complaint(view, sheet, words, place, _expected(reading), names)) from None
    return tree


def _expected(reading: Any) -> set[str]:
    """Returns what could come next. Lark is slow to work that out, and the grammar has few states."""
    states = tuple(reading.parser_state.state_stack)
    if states not in _EXPECTED:
        _EXPECTED[states] = reading.accepts()
    return set(_EXPECTED[states])


def _sections(builder: Builder, items: list[Tree[Token]]) -> list[SheetSection]:
    """A minute prefix or a trigger reaches to the end of its order."""
    sections = [SheetSection([], [])]
    minutes: tuple[int, int] | None = None
    trigger: Conditions = ()
    dangling: Tree[Token] | None = None
    line: list[Order] = []
    for before, item in zip([None, *items], items, strict=False):
        if dangling and item.data == dangling.data:
            twice = f"{quote(builder.source(dangling))} and {quote(builder.source(item))}"
            raise Refusal(f"{twice} cannot share an order. Use a span, as in m1-3, or “and” between conditions.")
        if item.data in ("end", "header"):
            if dangling and item.data == "header":
                break
            # A prefix or a `then` may end its line, and carry on to the next.
            if not dangling:
                minutes, trigger, line = None, (), []
            if item.data == "header":
                sections.append(SheetSection([str(token.value) for token in builder.tokens(item)] or None, []))
        elif item.data == "minutes":
            minutes, dangling = builder.minutes(item), item
        elif item.data == "trigger":
            trigger, dangling = builder.trigger(item), item
        else:
            orders = [replace(order, minutes=minutes, trigger=trigger) for order in builder.orders(item)]
            if line and before:
                _check_neighbours(line, orders[0], "," in builder.sheet[before.meta.end_pos : item.meta.start_pos])
            _add(sections[-1].orders, line, orders)
            dangling = None
    if dangling:
        raise Refusal(f"No order follows {quote(builder.source(dangling))}. Add one, or take it out.")
    if empty := next((section for section in sections[1:] if not section.orders), None):
        raise Refusal(f"No order follows {', '.join(empty.tags or ['all'])}. List ships together, as in U1, U2: flee")
    return [section for section in sections if section.orders]


def _check_neighbours(line: list[Order], order: Order, comma: bool) -> None:
    """Refuses what reads to a person as one order, and to the grammar as two."""
    before = line[-1]
    limits_it = isinstance(order, Limits) and order.when
    if limits_it and isinstance(before, Fire) and before.hold:
        raise Refusal(f"{quote(before.text)} takes no condition. Say when to shoot, as in: fire when range <= 4")
    if limits_it and not isinstance(before, Gunnery):
        raise Refusal(f"{quote(order.text)} limits only fire. For other orders write: if hull < 20 then flee")
    if isinstance(before, Limits) and before.when and not isinstance(order, Limits):
        raise Refusal(
            f"{quote(before.text)} on its own limits all of a ship's fire, so end it with “;”. "
            f"To make {quote(order.text)} wait for it, put “then” between them."
        )
    bare = isinstance(order, Fire) and not (order.hold or order.targets or order.limits())
    if bare and not comma and not isinstance(before, PlotStep):
        raise Refusal(
            f"{quote(order.text)} after {quote(before.text)} would be an order to shoot. If it is, put “;” before it. "
            "Otherwise write it like: hold fire; torpedo at S1; icm 2 v torpedo"
        )


def _add(section: list[Order], line: list[Order], orders: list[Order]) -> None:
    for order in orders:
        if isinstance(order, Fire) and any(isinstance(earlier, Forward) for earlier in line):
            order = replace(order, after=0)  # it is a step of the plot, to be stamped with its place
        section.append(order)
        line.append(order)
