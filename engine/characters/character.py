"""A character, and the bounds that every character keeps."""

from math import ceil

from msgspec import Struct

from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.common.user_input import fold, has_control_character, in_range

LONGEST_NAME = 40
HIGHEST_SCORE = 100
MOST_XP = 1_000_000


class Character(Struct, frozen=True):
    name: str
    race: str
    area: str
    abilities: dict[str, int]
    skills: dict[str, int] = {}
    xp: int = 0

    def level(self, *skills: str) -> int:
        """Returns the best level among these skills; 0 if untrained."""
        return max(self.skills.get(skill, 0) for skill in skills)

    @property
    def initiative(self) -> int:
        return ceil(self.abilities["RS"] / 10)


def half(score: int) -> int:
    """Halves round up (B10)."""
    return (score + 1) // 2


def tidy_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not fold(name) or len(name) > LONGEST_NAME:
        raise Refusal(f"A character's name needs a letter or digit, and at most {LONGEST_NAME} characters.")
    if has_control_character(name):
        raise Refusal("That name holds a control character. Type it again.")
    return name


def checked(character: Character) -> Character:
    """Returns the character, if all its figures are in bounds."""
    if missing := [code for code in TABLES.abilities if code not in character.abilities]:
        raise Refusal(f"There is no score for {', '.join(missing)}. Give all eight, like STR 45, STA 50.")
    for code, score in character.abilities.items():
        in_range(score, 1, HIGHEST_SCORE, f"The {code} score")
    for skill, level in character.skills.items():
        in_range(level, 1, TABLES.highest_level, f"The level of {skill}")
    in_range(character.xp, 0, MOST_XP, "Unspent XP")
    return character
