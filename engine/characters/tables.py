"""The figures of data/characters.toml, and the names by which players ask for them."""

from msgspec import Struct

import data
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, read_toml


class Race(Struct, frozen=True, forbid_unknown_fields=True):
    pairs: tuple[int, ...]
    boost: int = 0


class Cap(Struct, frozen=True, forbid_unknown_fields=True):
    skills: tuple[str, ...]
    times: int = 1


class Skill(Struct, frozen=True, forbid_unknown_fields=True):
    cost: int
    area: str = ""
    caps: tuple[Cap, ...] = ()
    book_costs: tuple[int, ...] = ()
    book_needs: dict[str, int] = {}


class Subskill(Struct, frozen=True, forbid_unknown_fields=True):
    skills: tuple[str, ...]
    ability: str = ""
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
    attack: bool = False


class CharacterTables(Struct, frozen=True, forbid_unknown_fields=True):
    highest_level: int
    most_shifted: int
    scores: tuple[tuple[int, int], ...]
    pairs: tuple[tuple[str, str], ...]
    abilities: dict[str, str]
    derived: dict[str, str]
    races: dict[str, Race]
    certification: dict[str, tuple[tuple[int, int], ...]]
    skills: dict[str, Skill]
    subskills: dict[str, Subskill]


TABLES = read_toml(data.read("characters.toml"), CharacterTables, "character table")
AREAS = tuple(dict.fromkeys(skill.area for skill in TABLES.skills.values() if skill.area))
ABILITY_NAMES = {code: code for code in TABLES.abilities} | {name: code for code, name in TABLES.abilities.items()}
_OTHER_USES = dict.fromkeys(("subspace radio", "radio", "visual search", "search"), "find location")


def ability_named(typed: str) -> str:
    return pick(typed, ABILITY_NAMES, "ability")


def race_named(typed: str) -> str:
    return pick(typed, {name: name for name in TABLES.races}, "race")


def area_named(typed: str) -> str:
    return pick(typed, {name: name for name in AREAS}, "skill area")


def skill_named(typed: str) -> str:
    names = {name: name for name in TABLES.skills}
    if fold(typed) in ("gunner", "gunnery"):
        raise Refusal("There are two gunnery skills. Say energy gunnery or rocket gunnery.")
    return pick(typed, names | {"computers": "computer", "astrogator": "astrogation"}, "skill")


def check_named(typed: str) -> str:
    """Returns an ability's code, or a subskill's name."""
    names = {name: name for name in (*TABLES.abilities, *TABLES.subskills)} | ABILITY_NAMES | _OTHER_USES
    wanted = fold(typed)
    if wanted.isdecimal():
        raise Refusal("Name an ability or a subskill. To roll against a bare chance, use /roll, like: d100 vs 45")
    if not any(fold(name).startswith(wanted) for name in names):
        skills = {skill for skill in TABLES.skills if fold(skill).startswith(wanted)}
        if subskills := [name for name, rule in TABLES.subskills.items() if skills & set(rule.skills)]:
            raise Refusal(f"A skill is checked by one of its subskills. Choose from: {', '.join(subskills)}.")
    return pick(typed, names, "ability or subskill")
