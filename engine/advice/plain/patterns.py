"""Matches terms against a pattern of ideas, in any order. Every term but filler must find a place."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from engine.advice.plain.terms import Term, ideas_in, meant_in

Found = dict[str, list[Term]]
Meaning = TypeVar("Meaning")


class Pattern(NamedTuple):
    """It is written as in `hold|not WEAPONS? [fire launch]`, with `_` for a space.

    A slot takes one term, of any of its ideas, and `?` makes it optional. Ideas in brackets may come any number
    of times.
    """

    slots: tuple[tuple[tuple[str, ...], bool], ...]
    loose: tuple[str, ...]
    ideas: frozenset[str]


@cache
def pattern(written: str) -> Pattern:
    head, _, tail = written.partition("[")
    slots = tuple((tuple(slot.rstrip("?").replace("_", " ").split("|")), slot[-1] != "?") for slot in head.split())
    loose = tuple(idea.replace("_", " ") for idea in tail.rstrip("]").split())
    return Pattern(slots, loose, frozenset(loose).union(*(ideas for ideas, _ in slots)))


def match(written: str, terms: Sequence[Term]) -> Found | None:
    wanted = pattern(written)
    if any(wanted.ideas.isdisjoint(term.ideas) for term in meant_in(terms)):
        return None
    present = ideas_in(terms)
    if any(needed and present.isdisjoint(ideas) for ideas, needed in wanted.slots):
        return None
    return _fill(wanted, 0, sorted(terms, key=lambda term: term.is_filler))


class Phrasebook(Generic[Meaning]):
    """Patterns with their meanings, indexed by idea, since few can hold any one term."""

    def __init__(self, entries: Sequence[tuple[str, Meaning]]) -> None:
        self.entries = entries
        self._holding: dict[str, set[int]] = {}
        for place, (written, _) in enumerate(entries):
            for idea in pattern(written).ideas:
                self._holding.setdefault(idea, set()).add(place)

    def matches(self, terms: Sequence[Term]) -> Iterator[tuple[Found, Meaning]]:
        places = set(range(len(self.entries)))
        for term in meant_in(terms):
            if places:
                places &= set().union(*(self._holding.get(idea, ()) for idea in term.ideas))
        for written, meaning in (self.entries[place] for place in sorted(places)):
            if (found := match(written, terms)) is not None:
                yield found, meaning


def _fill(wanted: Pattern, slot: int, terms: list[Term]) -> Found | None:
    if slot == len(wanted.slots):
        loose: Found = {}
        for term in terms:
            if idea := next((idea for idea in wanted.loose if idea in term.ideas), None):
                loose.setdefault(idea, []).append(term)
            elif not term.is_filler:
                return None
        return loose
    ideas, needed = wanted.slots[slot]
    for place, term in enumerate(terms):
        idea = next((idea for idea in ideas if idea in term.ideas), None)
        if idea and (found := _fill(wanted, slot + 1, terms[:place] + terms[place + 1 :])) is not None:
            return found | {idea: [term, *found.get(idea, [])]}
    return None if needed else _fill(wanted, slot + 1, terms)
