"""Finding the ship that a captain means, among those that the captain can see."""

import re
import sys
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache

from engine.common.refusal import Refusal, quote, suggest
from engine.common.user_input import fold, plain
from engine.model.battle import Sighting
from engine.model.ships import Ship
from engine.model.view import View

LAST_LETTER = chr(sys.maxunicode)


def name_words(name: str) -> list[str]:
    return [word for word in map(fold, re.split(r"[\s,.]+", plain(name))) if word]


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return " ".join(name_words(name))


class ShipNames:
    def __init__(self, view: View) -> None:
        self._known: dict[str, Ship | Sighting] = {**view.own.sightings, **view.ships}
        self.tags = {tag.casefold(): tag for tag in (*self._known, *view.seekers, *view.own.dormant)}

    @cached_property
    def _index(self) -> tuple[list[str], list[str]]:
        """The folded names in alphabetical order, and their tags."""
        pairs = sorted((_folded(ship.name), tag) for tag, ship in self._known.items())
        return [name for name, _ in pairs], [tag for _, tag in pairs]

    def _between(self, first: str, last: str) -> list[str]:
        names, tags = self._index
        return tags[bisect_left(names, first) : bisect_right(names, last)]

    def matching(self, words: list[str]) -> list[str]:
        """The tags that some folded words could mean: a tag, a whole name, or else the start of names."""
        typed = " ".join(words)
        if typed in self.tags:
            return [self.tags[typed]]
        return self._between(typed, typed) or self._between(typed, typed + LAST_LETTER)

    def is_whole_name(self, word: str) -> bool:
        return bool(self._between(word, word))

    def begins_long_name(self, word: str) -> bool:
        return bool(self._between(f"{word} ", f"{word} {LAST_LETTER}"))

    def only(self, typed: str, tags: list[str]) -> str:
        if not tags:
            choices = [*self.tags.values(), *(ship.name for ship in self._known.values())]
            raise Refusal(f"There is no ship {quote(typed)} in sight. {suggest(typed, choices)}")
        if len(tags) > 1:
            choices = [f"{tag} {self._known[tag].name}" for tag in tags[:5]]
            raise Refusal(f"{quote(typed)} could be {' or '.join(choices)}. Use its tag.")
        return tags[0]


def find(view: View, typed: str) -> str:
    """The tag of the ship or seeker that a tag, a name or the start of a name means."""
    names, words = ShipNames(view), name_words(typed)
    if len(words) > 1 and words[0] in names.tags and not names.matching(words):
        # As autocomplete shows it: the tag, and then the name.
        tagged = names.matching(words[:1])
        return names.only(typed, [tag for tag in names.matching(words[1:]) if tag in tagged])
    return names.only(typed, names.matching(words) if words else [])
