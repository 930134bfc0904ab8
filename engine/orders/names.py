"""Finding the ship that a captain means, among those that the captain can see."""

import re
from functools import cached_property

from engine.reading import fold, plain
from engine.refusal import Refusal, quote, suggest
from engine.view import View


def name_words(name: str) -> list[str]:
    return [word for word in map(fold, re.split(r"[\s,.]+", plain(name))) if word]


class Names:
    def __init__(self, view: View) -> None:
        self._known = {**view.own.sightings, **view.ships}
        self.tags = {tag.casefold(): tag for tag in (*self._known, *view.seekers, *view.own.dormant)}

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return {tag: name_words(ship.name) for tag, ship in self._known.items()}

    def matching(self, words: list[str]) -> list[str]:
        """The tags that some folded words could mean: a tag, a whole name, or else the start of names."""
        if len(words) == 1 and words[0] in self.tags:
            return [self.tags[words[0]]]
        whole = [tag for tag, name in self._names.items() if name == words]
        *leading, last = words
        return whole or [
            tag
            for tag, name in self._names.items()
            if len(name) > len(leading) and name[: len(leading)] == leading and name[len(leading)].startswith(last)
        ]

    def begins_long_name(self, word: str) -> bool:
        return word in self._first_words

    @cached_property
    def _first_words(self) -> set[str]:
        return {name[0] for name in self._names.values() if len(name) > 1}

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
    names, words = Names(view), name_words(typed)
    if len(words) > 1 and words[0] in names.tags and not names.matching(words):
        # As autocomplete shows it: the tag, and then the name.
        tagged = names.matching(words[:1])
        return names.only(typed, [tag for tag in names.matching(words[1:]) if tag in tagged])
    return names.only(typed, names.matching(words) if words else [])
