"""A character's sheet, in plain words."""

from collections.abc import Iterable

from engine.characters.character import Character
from engine.characters.skills import cost, missing
from engine.characters.tables import TABLES


def heading(character: Character) -> str:
    kind = "non-player " if character.npc else ""
    return f"{kind}{character.race}, {character.area} · {character.xp:,} XP to spend"


def stamina(character: Character) -> str:
    words = f"Stamina {character.stamina} of {character.abilities['STA']}"
    if character.stamina <= 0:
        return f"{words}, down"
    return f"{words}, wounded" if character.wounded else words


def condition(character: Character) -> str:
    return f"{stamina(character)} · {character.credits:,} Cr"


def abilities(character: Character) -> str:
    """Returns fixed-width lines."""
    rows = ["   ".join(f"{code:<3} {character.abilities[code]:>3}" for code in pair) for pair in TABLES.pairs]
    return "\n".join([*rows, f"Initiative +{character.initiative}, punch {character.punch}"])


def skills(character: Character, *, book: bool) -> list[str]:
    if character.npc:
        return [f"{skill.capitalize()} {level}" for skill, level in character.skills.items()]
    return [
        f"{skill.capitalize()} {character.level(skill)} · {next_level(character, skill, book=book)}"
        for skill in TABLES.skills
        if character.level(skill)
    ]


def next_level(character: Character, skill: str, *, book: bool) -> str:
    level = character.level(skill) + 1
    if level > TABLES.highest_level:
        return "highest level"
    price = f"level {level} costs {cost(skill, level - 1, level, character.area, book=book)} XP"
    lacking = missing(skill, level, character.skills, book=book)
    return f"{price}, needs {' and '.join(lacking)}" if lacking else price


def _cap_words(times: int, skills: Iterable[str]) -> str:
    names = "/".join(skills)
    return f"{times} × {names}" if times > 1 else names


def spacer_rules(*, book: bool) -> list[str]:
    """Returns what each spacer skill needs and costs."""
    found = []
    for skill, rule in TABLES.skills.items():
        if rule.caps:
            costs = ", ".join(str(cost(skill, n, n + 1, "", book=book)) for n in range(TABLES.highest_level))
            needs = "needs " + " and ".join(f"{name} {level}" for name, level in rule.book_needs.items())
            caps = " or ".join(_cap_words(cap.times, cap.skills) for cap in rule.caps)
            found.append(f"{skill.capitalize()} {needs if book else f'may not pass {caps}'}. XP: {costs}.")
    return found
