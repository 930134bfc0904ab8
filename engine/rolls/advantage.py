"""Rewrites a roll for `adv` and `dis`."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.rolls.modifiers import Modifier, Selector
from engine.rolls.terms import DiceTerm, Group, Negative, Operation, Rounded, Tagged, Term, dice


def rolled_twice(term: Term, keep_high: bool) -> Term:
    """Returns the term with its first d20, or else its first dice, rolled twice and one result kept."""
    found = list(_dice_in(term))
    if not found:
        raise Refusal("Advantage and disadvantage need dice, like d20 adv.")
    chosen = next((each for each in found if each.sides == 20), found[0])
    keep = (Modifier("k", (Selector("h" if keep_high else "l", 1),)),)
    simple = chosen.count == 1 and not chosen.modifiers
    return _swap(term, chosen, dice(2, chosen.sides, keep) if simple else Group((chosen, chosen), keep))


def _dice_in(term: Term) -> Iterator[DiceTerm]:
    match term:
        case DiceTerm():
            yield term
        case Operation(left, _, right):
            yield from _dice_in(left)
            yield from _dice_in(right)
        case Group(terms):
            for inner in terms:
                yield from _dice_in(inner)
        case Negative(inner) | Tagged(inner) | Rounded(inner):
            yield from _dice_in(inner)


def _swap(term: Term, old: DiceTerm, new: Term) -> Term:
    match term:
        case Operation(left, sign, right):
            return Operation(_swap(left, old, new), sign, _swap(right, old, new))
        case Group(terms, modifiers):
            return Group(tuple(_swap(inner, old, new) for inner in terms), modifiers)
        case Negative(inner) | Tagged(inner) | Rounded(inner):
            return replace(term, term=_swap(inner, old, new))
    return new if term is old else term
