"""The usual modifiers of an attack or a subskill, such as range, cover or an alien design."""

import re
from collections.abc import Mapping

from engine.characters.tables import TABLES, Situation, Subskill
from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, pick, plain

LONGEST_LIST = 300
WOUNDED = "wounded"
RANGE = "range"

_SEPARATOR = re.compile(r"[,;+&]|\band\b", re.IGNORECASE)


def situations_of(rule: Subskill) -> dict[str, Situation]:
    return TABLES.situations.get(rule.attack or "".join(rule.skills[:1]), {})


def modifiers(check: str, rule: Subskill, typed: str, wounded: bool) -> list[tuple[str, int]]:
    """Returns each situation in a list like `long range, soft cover`, with its figure."""
    known = situations_of(rule)
    if len(typed) > LONGEST_LIST:
        raise Refusal(f"That situation is over the limit of {LONGEST_LIST} characters.")
    if fold(typed) and not known:
        raise Refusal(f"A check of {check} has no situations. Give a modifier or a difficulty instead.")
    names = _read(check, typed, known)
    if wounded and WOUNDED in known and WOUNDED not in names:
        names.append(WOUNDED)
    groups: dict[str, str] = {}
    for name in names:
        group = known[name].group or name
        if group in groups:
            clash = f"{name} twice" if groups[group] == name else f"both {groups[group]} and {name}"
            raise Refusal(f"That gives {clash}. Keep one.")
        groups[group] = name
    return [(name, _figure(name, known, groups.get(RANGE))) for name in names]


def _figure(name: str, known: Mapping[str, Situation], band: str | None) -> int:
    if not known[name].nearer:
        return known[name].figure
    if band is None:
        raise Refusal(f"A {name} makes the range one band nearer. Give the range too, like long range.")
    bands = [each for each in known if known[each].group == RANGE]
    return known[bands[max(0, bands.index(band) - 1)]].figure - known[band].figure


def _read(check: str, typed: str, known: Mapping[str, Situation]) -> list[str]:
    spellings = {spelling: name for name, situation in known.items() for spelling in (name, *situation.also)}
    exact = {fold(spelling): name for spelling, name in spellings.items()}
    names = []
    for piece in _SEPARATOR.split(plain(typed)):
        if re.search(r"\d", piece):
            raise Refusal(f"{quote(piece.strip())} has a figure. Give that as the modifier, and only words here.")
        words = re.findall(r"\w+", piece)
        # Commas may be left out, so the longest run of words that is a name is taken first.
        while words:
            length = next((n for n in range(len(words), 0, -1) if fold("".join(words[:n])) in exact), len(words))
            names.append(pick(" ".join(words[:length]), spellings, f"{check} situation"))
            words = words[length:]
    return names
