"""Turns each parsed order into its record, in the battle's own units."""

from collections.abc import Callable
from typing import Any

from lark import Token, Tree
from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.model.orders import Condition, Conditions, Order, Sign, Subject
from engine.model.view import View
from engine.orders.entries.checks import whole
from engine.orders.grammar import forms
from engine.space.geometry import FARTHEST, Point

MOST_CONDITIONS = 8


class Builder:
    def __init__(self, view: View, sheet: str) -> None:
        self.view, self.sheet = view, sheet

    def tokens(self, tree: Tree[Token]) -> list[Token]:
        return [child for child in tree.children if isinstance(child, Token)]

    def source(self, tree: Tree[Token]) -> str:
        """Returns an order as typed, but with tags for names, which read the same whoever comes into sight."""
        pieces, place = [], tree.meta.start_pos
        for ship in tree.scan_values(lambda token: isinstance(token, Token) and token.type == "SHIP"):
            pieces += [self.sheet[place : ship.start_pos], ship.value]
            place = ship.end_pos or 0
        return " ".join("".join([*pieces, self.sheet[place : tree.meta.end_pos]]).split())

    def _value(self, node: Tree[Token] | Token | None) -> Any:
        if not isinstance(node, Tree):
            return None if node is None else node.value
        build = SHARED_PARTS.get(node.data) or forms()[node.data].build
        return build(self.view, *map(self._value, node.children))

    def _build(self, tree: Tree[Token], part: Tree[Token]) -> Any:
        try:
            return self._value(part)
        except Refusal as refusal:
            raise Refusal(f"In {quote(self.source(tree))}: {str(refusal).rstrip('.')}.") from None

    def minutes(self, tree: Tree[Token]) -> tuple[int, int]:
        first, last = self.tokens(tree)[0].value
        if not 1 <= first <= last <= 10:
            raise Refusal(f"A turn has minutes 1 to 10, in that order, so not {quote(self.source(tree))}.")
        return first, last

    def trigger(self, tree: Tree[Token]) -> Conditions:
        conditions: Conditions = self._build(tree, next(tree.find_data("conditions")))
        return conditions

    def orders(self, tree: Tree[Token]) -> list[Order]:
        built = self._build(tree, tree)
        return built if isinstance(built, list) else [replace(built, text=self.source(tree))]


def _point(view: View, first: float, second: float) -> Point:
    if max(abs(first), abs(second)) > FARTHEST:
        raise Refusal(f"coordinates run to {FARTHEST:,} either way")
    return view.geometry.point(first, second)


def _heading(view: View, degrees: float) -> int:
    if degrees % view.geometry.facing_step:
        raise Refusal(view.geometry.facing_hint)
    return whole(degrees, 0, 360) % 360


def _conditions(view: View, *conditions: Condition) -> Conditions:
    if len(conditions) > MOST_CONDITIONS:
        raise Refusal(f"an order takes at most {MOST_CONDITIONS} conditions")
    return conditions


def _condition(
    view: View,
    of: str | None,
    subject: Subject,
    weapon: str | None,
    to: str | None,
    sign: Sign,
    value: float,
    percent: bool | None,
) -> Condition:
    if to and (of or subject != "range"):
        raise Refusal("only range takes “to”, as in range to S1 <= 4")
    if weapon and (subject != "ammo" or (weapon not in view.tables.weapons and weapon != "ICM")):
        raise Refusal("only ammo takes a weapon, as in ammo torpedo = 0")
    if weapon in view.tables.weapons and view.tables.weapons[weapon].kind == "beam":
        raise Refusal(f"the {view.tables.name(weapon)} needs no ammunition")
    if percent and subject not in ("hull", "odds", "risk"):
        raise Refusal(f"{subject} is not a percentage")
    return Condition(subject, sign, value, bool(percent) and subject == "hull", of or to, weapon)


SHARED_PARTS: dict[str, Callable[..., Any]] = {
    "point": _point,
    "heading": _heading,
    "conditions": _conditions,
    "condition": _condition,
    "percent": lambda view, sign: True,
    "switch": lambda view, word: word == "on",
}
