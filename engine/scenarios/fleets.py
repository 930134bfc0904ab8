"""Reads and writes a fleet as text, `destroyer, 2 scouts`, and a match, `FLEET vs FLEET`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from engine.common.refusal import Refusal, quote
from engine.common.text import a_or_an, listing
from engine.common.user_input import fold, pick, plain
from engine.model.ship_classes import standard_classes
from engine.rulesets.limits import MOST_SHIPS, MOST_SIDES
from engine.scenarios.match_words import match_words

Fleet = list[str]  # the class of each ship
Feature = Literal["planet", "station", "asteroids"]

FEATURES: dict[Feature, str] = {
    "planet": "It blocks fire and bends courses",
    "station": "An armed station in orbit: the defender's, or else neutral",
    "asteroids": "Four rocks that block fire and wreck ships",
}
EXAMPLE = "destroyer, 2 scouts vs light cruiser"
LONGEST_MATCH = 1000
_MOST_WORDS_IN_NAME = 12
_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_VERSUS = ("vs", "v", "versus", "against")
_FILLERS = "a an the my our your their his her of class ship ships by near at in around round over off among amid"
_TERRAIN: dict[str, Feature | Literal[""]] = {
    **dict.fromkeys(["planet", "world", "moon"], "planet"),
    **dict.fromkeys(["station in orbit", "orbiting station", "neutral station"], "station"),
    **dict.fromkeys(
        ["asteroids", "asteroid", "asteroid field", "asteroid belt", "few asteroids", "rocks"], "asteroids"
    ),
    **dict.fromkeys(["open space", "deep space"], ""),
}


class Match(NamedTuple):
    fleets: list[Fleet]
    terrain: frozenset[Feature] = frozenset()


class _Token(NamedTuple):
    kind: Literal["class", "number", "times", "comma", "versus", "terrain", "side", "filler", "unknown"]
    value: str = ""


def is_match(typed: str) -> bool:
    return any(word.casefold() in _VERSUS for word in _words(typed))


def read_match(typed: str, designs: Iterable[str] = ()) -> Match:
    """`designs` are the names of the classes that may be used besides the stock ones."""
    tokens = _tokens(typed, designs)
    parts: list[list[_Token]] = [[]]
    for token in tokens:
        if token.kind == "versus":
            parts.append([])
        else:
            parts[-1].append(token)
    if not 2 <= len(parts) <= MOST_SIDES:
        raise Refusal(f"A match is 2 to {MOST_SIDES} fleets with vs between them, as in {EXAMPLE}.")
    for side, part in zip(match_words().sides, parts, strict=False):
        if named := next((token.value for token in part if token.kind == "side" and token.value != side), None):
            order = listing(match_words().sides[: len(parts)])
            raise Refusal(f"The fleets go to {order} in that order. Move the fleet of {named}, or leave its name out.")
    fleets = [_fleet(part) for part in parts]
    _check_size(sum(map(len, fleets)))
    return Match(fleets, _features(token.value for token in tokens if token.kind == "terrain"))


def read_fleet(typed: str, designs: Iterable[str] = ()) -> Fleet:
    tokens = _tokens(typed, designs)
    if any(token.kind in ("versus", "terrain") for token in tokens):
        raise Refusal("Give only one fleet's ships here, as in destroyer, 2 scouts.")
    return _fleet(tokens)


def read_terrain(typed: str) -> frozenset[Feature]:
    known = {**_TERRAIN, "station": "station", "none": ""}
    items = re.split(r"[,;+&]|\b(?:and|with)\b", plain(typed).casefold())
    wanted = (" ".join(word for word in item.split() if word not in ("a", "an", "the", "by", "near")) for item in items)
    return _features(pick(item, known, "terrain") for item in wanted if item)


def write_fleet(fleet: Iterable[str]) -> str:
    """Returns text that `read_fleet` reads back."""
    return ", ".join(name if many == 1 else f"{many} {_plural(name)}" for name, many in Counter(fleet).items())


def fleet_in_words(fleet: Iterable[str]) -> str:
    kinds = (a_or_an(name) if many == 1 else f"{many} {_plural(name)}" for name, many in Counter(fleet).items())
    return listing(kinds, 4)


def _plural(name: str) -> str:
    return name + ("es" if name.endswith("s") else "s")


def _features(named: Iterable[str]) -> frozenset[Feature]:
    found = set(named)
    return frozenset(feature for feature in FEATURES if feature in found)


def _words(typed: str) -> list[str]:
    """A sign or a decimal point stays with its figures, so that such a count is refused and not misread."""
    return re.findall(r"(?<!\w)-[0-9]+|[0-9]+(?:\.[0-9]+)?|[^\W\d_]+|[,;+&*/\n]", plain(typed))


def _meanings(designs: Iterable[str]) -> dict[str, _Token]:
    """Returns what each folded phrase means. A later entry wins, so a saved design can take any short form's name."""
    meanings = dict.fromkeys(_FILLERS.split(), _Token("filler"))
    meanings |= dict.fromkeys(["and", "with", "plus"], _Token("comma"))
    meanings |= {word: _Token("number", str(number)) for number, word in enumerate(_NUMBERS.split())}
    meanings |= {"pair": _Token("number", "2"), "couple": _Token("number", "2"), "dozen": _Token("number", "12")}
    meanings |= {fold(side): _Token("side", side) for side in match_words().sides}
    meanings |= {fold(phrase): _Token("terrain", feature) for phrase, feature in _TERRAIN.items()}
    names = {form: name for name, forms in match_words().short_forms.items() for form in forms}
    names |= {name: name for name in (*standard_classes(), *designs)}
    for ending in ("es", "s", ""):
        meanings |= {fold(form) + ending: _Token("class", name) for form, name in names.items()}
    return meanings | {"x": _Token("times")} | dict.fromkeys(_VERSUS, _Token("versus"))


def _tokens(typed: str, designs: Iterable[str]) -> list[_Token]:
    if len(typed) > LONGEST_MATCH:
        raise Refusal(
            f"Fleets take at most {LONGEST_MATCH:,} characters. Count ships that are alike, as in 12 fighters."
        )
    classes = {name: name for name in (*standard_classes(), *designs)}
    tokens: list[_Token] = []
    for kind, run in groupby(_phrases(_words(typed), _meanings(classes)), lambda token: token.kind):
        if kind == "unknown":
            tokens.append(_Token("class", _class_named(" ".join(token.value for token in run), classes)))
        elif kind != "filler":
            tokens += run
    return tokens


def _phrases(words: list[str], meanings: dict[str, _Token]) -> Iterator[_Token]:
    """The longest phrase wins, since a design's name may hold a number or the word "and"."""
    start = 0
    while start < len(words):
        word = words[start]
        token, length = _Token("unknown", word), 1
        if word.isdecimal():
            token = _Token("number", word)
        elif not fold(word):
            token = _Token("times" if word == "*" else "comma")
        phrase = ""
        for taken, following in enumerate(words[start : start + _MOST_WORDS_IN_NAME], 1):
            if following in ",;\n" or not fold(word):
                break
            phrase += fold(following)
            if fold(following) and phrase in meanings:
                token, length = meanings[phrase], taken
        yield token
        start += length


def _class_named(typed: str, classes: dict[str, str]) -> str:
    if re.match(r"-?[0-9]", typed):
        raise Refusal(f"Count ships in whole numbers from 1, not {quote(typed)}.")
    ending_so = [name for name in classes if fold(name.split()[-1]) == fold(typed).removesuffix("s")]
    if len(ending_so) > 1:
        raise Refusal(f"{quote(typed)} could be {' or '.join(ending_so[:6])}. Type more of it.")
    return pick(typed, classes, "ship class")


def _fleet(tokens: list[_Token]) -> Fleet:
    """Each token stands as a letter, so that one pattern can tell which ship a count belongs to."""
    tokens = [token for token in tokens if token.kind != "side"]
    letters = "".join({"class": "S", "number": "N", "times": "x"}.get(token.kind, ",") for token in tokens)
    item = re.compile(r"(?:x?(?P<before>N)x?)?(?P<ship>S)(?(before)|(?P<after>xN|Nx?(?=,|$))?)")
    if item.sub("", letters).strip(","):
        raise Refusal("A count has no ship to go with. Put one count before each class, as in destroyer, 2 scouts.")
    fleet: Fleet = []
    for found in item.finditer(letters):
        counts = [int(token.value) for token in tokens[found.start() : found.end()] if token.kind == "number"]
        many = counts[0] if counts else 1
        if not many:
            raise Refusal("Count ships in whole numbers from 1. Leave out a class that has none.")
        _check_size(len(fleet) + many)
        fleet += [tokens[found.start("ship")].value] * many
    if not fleet:
        raise Refusal("Each fleet needs a ship. Name its classes, as in destroyer, 2 scouts.")
    return fleet


def _check_size(ships: int) -> None:
    if ships > MOST_SHIPS:
        raise Refusal(f"A battle holds at most {MOST_SHIPS} ships.")
