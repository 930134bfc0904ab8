"""The figures of data/characters.toml, and the names by which players ask for them."""

import re
from typing import Literal

from msgspec import Struct

import data
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, read_toml


class Race(Struct, frozen=True, forbid_unknown_fields=True):
    pairs: tuple[int, ...]
    boost: int = 0
    moved: dict[str, int] = {}
    npc: bool = False


class Cap(Struct, frozen=True, forbid_unknown_fields=True):
    skills: tuple[str, ...]
    times: int = 1


class Skill(Struct, frozen=True, forbid_unknown_fields=True):
    cost: int
    area: str = ""
    caps: tuple[Cap, ...] = ()
    book_costs: tuple[int, ...] = ()
    book_needs: dict[str, int] = {}
    also: tuple[str, ...] = ()


class Subskill(Struct, frozen=True, forbid_unknown_fields=True):
    skills: tuple[str, ...]
    ability: str = ""
    or_ability: str = ""
    base: int = 0
    per_level: int = 10
    per_hour: int = 0
    hours: tuple[int, int] | None = None
    per_light_year: int = 0
    first_try: int = 0
    most: int | None = None
    penalty: int = 0
    certification: str = ""
    adds_to: str = ""
    takes_from: str = ""
    chances: tuple[int, int] = (5, 95)
    results: tuple[str, str] = ("hit", "miss")
    routine: bool = False
    no_fumble: bool = False
    attack: Literal["", "ranged", "melee"] = ""
    punches: bool = False
    also: tuple[str, ...] = ()


class Situation(Struct, frozen=True, forbid_unknown_fields=True):
    figure: int = 0
    group: str = ""
    nearer: bool = False
    also: tuple[str, ...] = ()


class CharacterTables(Struct, frozen=True, forbid_unknown_fields=True):
    highest_level: int
    most_shifted: int
    xp_per_point: int
    initiative_die: int
    robot_initiative: int
    knockout: int
    scores: tuple[tuple[int, int], ...]
    pairs: tuple[tuple[str, str], ...]
    abilities: dict[str, str]
    derived: dict[str, str]
    races: dict[str, Race]
    certification: dict[str, tuple[tuple[int, int], ...]]
    skills: dict[str, Skill]
    subskills: dict[str, Subskill]
    situations: dict[str, dict[str, Situation]]


TABLES = read_toml(data.read("characters.toml"), CharacterTables, "character table")
AREAS = tuple(dict.fromkeys(skill.area for skill in TABLES.skills.values() if skill.area))
ABILITY_NAMES = {code: code for code in TABLES.abilities} | {name: code for code, name in TABLES.abilities.items()}
INITIATIVE = "initiative"
_SKILL_NAMES = {spelling: name for name, skill in TABLES.skills.items() for spelling in (name, *skill.also)}
_CHECK_NAMES = (
    ABILITY_NAMES
    | {INITIATIVE: INITIATIVE, "surprise": "INT"}
    | {spelling: name for name, rule in TABLES.subskills.items() for spelling in (name, *rule.also)}
)


def ability_named(typed: str) -> str:
    return pick(typed, ABILITY_NAMES, "ability")


def race_named(typed: str) -> str:
    return pick(typed, {name: name for name in TABLES.races}, "race")


def area_named(typed: str) -> str:
    return pick(typed, {name: name for name in AREAS}, "skill area")


def skill_named(typed: str) -> str:
    if fold(typed) in ("gunner", "gunnery"):
        raise Refusal("There are two gunnery skills. Say energy gunnery or rocket gunnery.")
    return pick(typed, _SKILL_NAMES, "skill")


def skill_or_ability_named(typed: str) -> str:
    """Returns a skill's name or an ability's code. The start of a name means the skill, if it could be either."""
    wanted = fold(typed)
    is_ability = any(fold(name).startswith(wanted) for name in ABILITY_NAMES)
    is_skill = any(fold(name).startswith(wanted) for name in _SKILL_NAMES)
    return ability_named(typed) if is_ability and not is_skill else skill_named(typed)


def check_named(typed: str) -> str:
    """Returns an ability's code, a subskill's name, or INITIATIVE."""
    wanted = fold(typed)
    if wanted.isdecimal():
        raise Refusal("Name an ability or a subskill. To roll against a bare chance, use /roll, like: d100 vs 45")
    if not any(fold(name).startswith(wanted) for name in _CHECK_NAMES):
        skills = {skill for spelling, skill in _SKILL_NAMES.items() if fold(spelling).startswith(wanted)}
        subskills = [name for name, rule in TABLES.subskills.items() if skills & set(rule.skills)]
        if wanted in ("attack", "ranged", "rangedattack", "shoot"):
            subskills = [name for name, rule in TABLES.subskills.items() if rule.attack]
        if re.search(r"\d%?$", typed.strip()):
            raise Refusal("Give the name alone. The number goes in an option of its own, like score:45 or level:2.")
        if subskills:
            raise Refusal(f"A skill is checked by one of its subskills. Choose from: {', '.join(subskills)}.")
    return pick(typed, _CHECK_NAMES, "ability or subskill")
