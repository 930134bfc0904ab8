"""Counts, lists and other small pieces of English."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self


class Section(NamedTuple):
    title: str
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join([self.title, *self.lines])


class Moment(NamedTuple):
    """Where play has stopped, in each form that a message needs."""

    title: str
    in_sentence: str
    to_play: str  # what the next orders are for

    @classmethod
    def of(cls, words: str) -> Self:
        return cls(capitalised(words), words, words)


class Labelled(str):
    """A line that opens with what it is about, which stays known so that it can be set in bold."""

    label: str
    text: str

    def __new__(cls, label: str, text: str) -> Self:
        line = super().__new__(cls, f"{label}: {text}")
        line.label, line.text = label, text
        return line

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.label, self.text)


def count(number: float, one: str, many: str = "") -> str:
    return f"{number:,.10g} {one if number == 1 else many or one + 's'}"


def listing(items: Iterable[str], most: int = 8) -> str:
    """Returns `a, b and c`, with a count for those past `most`."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def alike(said: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Takes tags with their words, and returns the tags that share each wording."""
    tags: dict[str, list[str]] = {}
    for tag, words in dict.fromkeys(said):
        tags.setdefault(words, []).append(tag)
    return tags


def grouped(words: Mapping[str, str], heading: Callable[[list[str]], str] = ", ".join) -> list[str]:
    """Returns `U1, U2: words` for those that share any."""
    return [Labelled(heading(tags), said) for said, tags in alike(words.items()).items() if said]


def within(lines: Sequence[str], room: int, rest: str) -> list[str]:
    """Returns as many lines as fit in so many characters. `rest` has a `{}` for the number left out."""
    if sum(len(line) + 1 for line in lines) <= room:
        return list(lines)
    room -= len(rest) + 3
    kept: list[str] = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return [*kept, rest.format(len(lines) - len(kept))]


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else text + "."


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves tags and names as they are."""
    return text[:1].upper() + text[1:]


def a_or_an(words: str) -> str:
    """Goes by the sound of a word, an initialism or a figure up to 100: `an 8%`, `an ICM`, `a torpedo`."""
    return f"an {words}" if re.match(r"[aeioAEIO8]|1[18](?!\d)", words) else f"a {words}"


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")
