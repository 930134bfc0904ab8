"""Takes what a captain types: the notation as it stands, or else plain words put into it."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from engine import referee
from engine.advice.plain.addressing import NotUnderstood
from engine.advice.plain.clauses import ClauseReader
from engine.advice.plain.patterns import match
from engine.advice.plain.terms import TermReader
from engine.advice.plain.writing import Writer
from engine.advice.sheets import in_place_of_all, sheet_of
from engine.common.refusal import Refusal
from engine.common.user_input import plain
from engine.model.battle import Battle
from engine.model.orders import Order, Trim
from engine.model.view import View
from engine.orders.describe import sheet_text
from engine.orders.merging import fleet_of, take_sheet, with_orders
from engine.orders.parsing import read_sheet

LONGEST_PLAIN = 1500  # characters
LONGEST_UNDO = 40
MOST_TRIALS = 60  # of orders, in search of one to offer
FARTHEST_FIGURE = 12
_FIGURE = re.compile(r"^(speed|burn|fwd) (\d+)$")


class Taken(NamedTuple):
    sheet: str  # It is in the notation, so that replaying it never depends on the plain words of the day.
    echo: list[str]


class RefusalWithOffer(Refusal):
    """It comes with the nearest sheet that would be taken."""

    def __init__(self, why: str, sheet: str = "") -> None:
        super().__init__(why)
        self.sheet = sheet


def give_typed(battle: Battle, side: str, typed: str, ships: Collection[str] | None = None) -> Taken:
    view, text = referee.view(battle, side), plain(typed)
    if battle.result or len(text) > LONGEST_PLAIN:
        return Taken(typed, referee.give_orders(battle, side, typed, ships))
    refusal = None
    if not _means_more(view, text):
        try:
            return Taken(typed, referee.give_orders(battle, side, typed, ships))
        except Refusal as error:
            refusal = error
    reader = ClauseReader(view, text, ships)
    try:
        writer = Writer(reader)
        sheet = writer.sheet()
        return Taken(sheet, [*referee.give_orders(battle, side, sheet, ships), *dict.fromkeys(writer.notes)])
    except Refusal as error:
        if refusal is None:
            with suppress(Refusal):
                return Taken(typed, referee.give_orders(battle, side, typed, ships))
        why = str(error)
        if refusal and _is_notation(view, text):
            why = str(refusal)
        elif isinstance(error, NotUnderstood):
            why += " See /help orders."
    raise RefusalWithOffer(why, _nearest(reader, ships))


def _means_more(view: View, text: str) -> bool:
    """The notation would take `attack` as fire alone, and a second rotation toward a ship as a goal alone."""
    words = text.casefold()
    return "attack" in words or (view.rules.takes(Trim) and _ROTATES_AGAIN.search(words) is not None)


_ROTATES_AGAIN = re.compile(r"(burn|thrust|trim)[^;\n]*(face|turn to|rotate to) +(?!(n|s|ne|nw|se|sw)\b)")


def _is_notation(view: View, text: str) -> bool:
    try:
        return all(section.tags != [] for section in read_sheet(view, text))
    except Refusal:
        return False


def _nearest(reader: ClauseReader, ships: Collection[str] | None) -> str:
    """Returns what can be read and done of a refused sheet, with figures brought within each ship's reach."""
    view = reader.checker.view
    try:
        wanted = Writer(reader, guessing=True).sheet()
    except Refusal:
        return ""
    kept: dict[str, list[str]] = {}
    trials = 0
    for line in wanted.splitlines():
        heading, _, orders = line.partition(": ")
        for order in orders.split("; "):
            for variant in _variants(order):
                if (trials := trials + 1) > MOST_TRIALS:
                    return ""
                with suppress(Refusal):
                    take_sheet(view, f"{heading}: {'; '.join([*kept.get(heading, []), variant])}", ships)
                    kept.setdefault(heading, []).append(variant)
                    break
    sheet = sheet_of(kept)
    try:
        take_sheet(view, sheet, ships)
    except Refusal:
        return ""
    return sheet


def _variants(order: str) -> Iterator[str]:
    yield order
    if figure := _FIGURE.match(order):
        for step in range(1, FARTHEST_FIGURE + 1):
            yield from (f"{figure[1]} {int(figure[2]) + change}" for change in (-step, step))


def says_undo(view: View, typed: str) -> bool:
    if len(typed) > LONGEST_UNDO or ":" in typed or "?" in typed:
        return False
    terms = [term for sentence in TermReader(view, plain(typed)).sentences() for term in sentence]
    return any(match(each, terms) is not None for each in ("undo [oops last orders]", "clear last orders [oops]"))


def undoing(view: View, before: dict[str, list[Order]], ships: Collection[str] | None) -> str:
    """Returns the sheet that brings back a side's earlier orders."""
    now = view.own.orders
    changed = [tag for tag in fleet_of(view, ships) if before.get(tag) != now.get(tag)]
    return in_place_of_all(changed, sheet_text(with_orders(view, before), changed)) if changed else ""
