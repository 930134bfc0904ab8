"""Rolls up a character, or reads one from typed scores and skills."""

import re
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from engine.characters.character import Character, checked, half, tidy_name
from engine.characters.tables import TABLES, ability_named, area_named, race_named, skill_named
from engine.common.refusal import Refusal, quote
from engine.common.user_input import in_range, plain

LONGEST_LIST = 600
STARTING_SKILLS = 2

_GAP = r"[\s,;/|]*"
_FIGURES = rf"\d+(?:{_GAP}\d+)*+"
_ENTRY = re.compile(rf"([^\W\d][^\d,;:=+\n]*+)[\s:=]*+([+]?\d++(?:\s*/\s*\d++)?)?\.?(?!\d){_GAP}")
# A printed sheet also gives the punching score, the initiative modifier, and the chances with ranged and melee weapons.
_DERIVED = re.compile(rf"(?<![^\W\d])(PS|IM|RW|MW?)[\s:=+]*+(\d++)\.?(?!\d){_GAP}", re.IGNORECASE)
_LEVEL = r"\b(?:level|lvl|lv|l)\.?\s*+"
_LEVEL_FIRST = re.compile(rf"(?:^|(?<=[,;\n]))\s*+{_LEVEL}(\d++)\s++([^\d,;\n]++)(?!\d)", re.IGNORECASE)
_LEVEL_AFTER = re.compile(rf"(?:(?:\s-\s|[\s(])*+{_LEVEL}|\s-\s++|\()(\d++)\)?", re.IGNORECASE)
_GUNNERY = re.compile(r"gunnery[\s:(-]*+(energy|rocket)(?:\s*+weapons?)?\)?", re.IGNORECASE)


def pair_score(d100: int) -> int:
    return next(score for highest, score in TABLES.scores if d100 <= highest)


def roll_up(
    name: str, race: str, area: str, d100s: Sequence[int], skills: str = "", boost: str | None = None, npc: bool = False
) -> Character:
    """Returns a new character, from one d100 for each pair of abilities."""
    race, area = race_named(race), area_named(area)
    rule = TABLES.races[race]
    abilities = {
        code: pair_score(roll) + change + rule.moved.get(code, 0)
        for pair, roll, change in zip(TABLES.pairs, d100s, rule.pairs, strict=True)
        for code in pair
    }
    if boost is not None and not rule.boost:
        raise Refusal(f"A {race} has no free points to place. Leave out the boost.")
    if rule.boost:
        abilities[ability_named(boost) if boost else max(abilities, key=abilities.__getitem__)] += rule.boost
    npc = npc or rule.npc
    levels = (
        {skill: level for skill, level in read_skills(skills).items() if level}
        if npc
        else _starting_skills(skills, area)
    )
    return checked(Character(tidy_name(name), race, area, abilities, levels, npc=npc))


def _shifted(character: Character, code: str, points: int) -> Character:
    other = next(each for pair in TABLES.pairs if code in pair for each in pair if each != code)
    in_range(points, 1, TABLES.most_shifted, "The points moved within a pair")
    moved = {code: character.abilities[code] + points, other: character.abilities[other] - points}
    return checked(replace(character, abilities=character.abilities | moved))


def with_shifts(character: Character, typed: str) -> Character:
    """Moves points to each ability of a list like `INT 10, DEX 5` from the other of its pair."""
    shifts = by_name(_entries(typed, "INT 10, DEX 5"), ability_named)
    if both := [pair for pair in TABLES.pairs if set(pair) <= set(shifts)]:
        raise Refusal(f"{' and '.join(both[0])} are a pair. Name only the one that gains.")
    for code, points in shifts.items():
        character = _shifted(character, code, points)
    return character


def read_scores(typed: str) -> dict[str, int]:
    """Returns scores by name (`STR 45`, `STR/STA 45/50`), or eight or four bare figures in the order of the sheet."""
    text = _DERIVED.sub(" ", _within_limit(typed)).strip()
    if not re.fullmatch(_FIGURES + _GAP, text):
        return by_name(_entries(text, "STR 45, STA 50"), ability_named)
    figures = [int(figure) for figure in re.findall(r"\d+", text)]
    if len(figures) == len(TABLES.pairs):
        figures = [figure for figure in figures for _ in range(2)]
    if len(figures) != len(TABLES.abilities):
        raise Refusal(f"Give eight scores in the order {' '.join(TABLES.abilities)}, or four, one for each pair.")
    return dict(zip(TABLES.abilities, figures, strict=True))


def derived_notes(character: Character, typed: str) -> list[str]:
    """Returns a sentence for each figure among typed scores, like `PS 3`, that differs from what they work out to."""
    scores = character.scores
    melee, ranged = half(max(scores["STR"], scores["DEX"])), half(scores["DEX"])
    worked_out = scores | {"RW": ranged, "MW": melee, "M": melee}
    given = [(code.upper(), int(figure)) for code, figure in _DERIVED.findall(_within_limit(typed))]
    return [
        f"{code} follows from the scores, so it is {worked_out[code]} and not {figure}."
        for code, figure in given
        if worked_out[code] != figure
    ]


def read_skills(typed: str) -> dict[str, int]:
    """Returns levels by name, like `technician 2, computer`; a bare name is level 1."""
    text = _LEVEL_FIRST.sub(r"\2 \1", _within_limit(typed))
    text = _LEVEL_AFTER.sub(r" \1", _GUNNERY.sub(r"\1 gunnery ", text))
    return by_name(_entries(text, "technician 2, computer 1", unstated=1), skill_named)


def by_name(entries: Iterable[tuple[str, int]], named: Callable[[str], str]) -> dict[str, int]:
    """Returns the figures under their proper names, each given once."""
    figures: dict[str, int] = {}
    for typed, figure in entries:
        name = named(typed)
        if name in figures:
            raise Refusal(f"{name} is given twice. Give it once.")
        figures[name] = figure
    return figures


def _within_limit(typed: str) -> str:
    text = plain(typed).strip()
    if len(text) > LONGEST_LIST:
        raise Refusal(f"That list is over the limit of {LONGEST_LIST} characters.")
    return text


def _entries(typed: str, example: str, unstated: int | None = None) -> list[tuple[str, int]]:
    text = _within_limit(typed)
    entries: list[tuple[str, int]] = []
    while text:
        entry = _ENTRY.match(text)
        names = entry[1].strip().split("/") if entry else []
        figures = [int(figure) for figure in entry[2].split("/")] if entry and entry[2] else []
        if not figures and unstated is not None:
            figures = [unstated]
        if len(figures) == 1:
            figures *= len(names)
        # A hyphen before a figure could be a minus sign.
        if entry is None or len(figures) != len(names) or names[-1].endswith("-"):
            raise Refusal(f"I could not read {quote(text)}. Write a name and a number, like {example}.")
        entries += zip(names, figures, strict=True)
        text = text[entry.end() :]
    return entries


def _starting_skills(typed: str, area: str) -> dict[str, int]:
    skills = read_skills(typed)
    areas = [TABLES.skills[skill].area for skill in skills]
    if skills and (list(skills.values()) != [1] * STARTING_SKILLS or area not in areas or "" in areas):
        choices = ", ".join(name for name, skill in TABLES.skills.items() if skill.area == area)
        raise Refusal(
            f"A new character has two skills at level 1, no spacer skill, and at least one {area} skill: {choices}. "
            "For an experienced character use /character enter."
        )
    return skills
