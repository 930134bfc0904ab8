"""Reads the `allies` and `neutrals` of a scenario or a campaign file (G11)."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from engine.common.integrity import unknown
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.model.relations import Relations
from engine.rulesets.limits import MOST_SIDES

Sides = Annotated[tuple[str, ...], Meta(max_length=MOST_SIDES)]
# One alliance may be written as a plain list, and several as a list of lists.
Allies = Annotated[tuple[str | Sides, ...], Meta(max_length=MOST_SIDES)]


def read_relations(sides: Sequence[str], allies: Allies, neutrals: Sides) -> Relations:
    def named(typed: Sequence[str]) -> tuple[str, ...]:
        found = {pick(each, {side: side for side in sides}, "side") for each in typed}
        return tuple(side for side in sides if side in found)

    loose = [each for each in allies if isinstance(each, str)]
    groups = [each for each in allies if not isinstance(each, str)]
    if loose and groups:
        raise Refusal(
            'Put each alliance in its own brackets, as in allies = [["UPF", "Militia"], ["Sathar", "Pirates"]].'
        )
    relations = Relations(tuple(map(named, [loose] if loose else groups)), named(neutrals))
    if fault := next(relation_faults(relations, sides), None):
        raise Refusal(f"Check allies and neutrals: {fault}.")
    return relations


def relation_faults(relations: Relations, sides: Sequence[str]) -> Iterator[str]:
    listed = [*(side for alliance in relations.alliances for side in alliance), *relations.neutrals]
    yield from unknown("side", [*listed, *(side for pair in relations.provoked for side in pair)], sides)
    if any(len(alliance) < 2 for alliance in relations.alliances):
        yield "an alliance needs two or more sides"
    for side in sides:
        if listed.count(side) > 1:
            yield f"{side} is listed twice, but a side can only be in one alliance or else neutral"
    if not relations.at_war(sides):
        yield "at least two sides must be enemies"
