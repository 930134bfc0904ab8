"""A character, and the bounds that every character keeps."""

from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.common.user_input import fold, has_control_character, in_range

LONGEST_NAME = 40
HIGHEST_SCORE = 100
MOST_XP = 1_000_000
MOST_CREDITS = 1_000_000_000
LEAST_STAMINA = -1000


class Character(Struct, frozen=True):
    """`wounds` is the Stamina that is lost for now. An `npc` is a referee's non-player character."""

    name: str
    race: str
    area: str
    abilities: dict[str, int]
    skills: dict[str, int] = {}
    xp: int = 0
    wounds: int = 0
    credits: int = 0
    npc: bool = False

    def level(self, *skills: str) -> int:
        """Returns the best level among these skills; 0 if untrained."""
        return max((self.skills.get(skill, 0) for skill in skills), default=0)

    @property
    def initiative(self) -> int:
        return initiative_modifier(self.abilities["RS"])

    @property
    def punch(self) -> int:
        return ceil(self.abilities["STR"] / 20)

    @property
    def stamina(self) -> int:
        return self.abilities["STA"] - self.wounds

    @property
    def wounded(self) -> bool:
        return 2 * self.stamina <= self.abilities["STA"]

    @property
    def scores(self) -> dict[str, int]:
        """Returns what a roll may name. A roll against Stamina is against what is left of it."""
        return self.abilities | {"STA": self.stamina, "IM": self.initiative, "PS": self.punch}


def initiative_modifier(reaction_speed: int) -> int:
    return ceil(reaction_speed / 10)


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
    in_range(character.wounds, 0, HIGHEST_SCORE - LEAST_STAMINA, "The Stamina lost")
    in_range(character.credits, 0, MOST_CREDITS, "A character's credits")
    return character


def with_stamina(character: Character, change: int) -> Character:
    """Healing stops at full Stamina."""
    if change > 0 and not character.wounds:
        raise Refusal(f"{character.name} is at full Stamina. A wound has a minus sign, like -{change}.")
    stamina = in_range(
        min(character.stamina + change, character.abilities["STA"]), LEAST_STAMINA, HIGHEST_SCORE, "Stamina"
    )
    return replace(character, wounds=character.abilities["STA"] - stamina)


def with_credits(character: Character, change: int) -> Character:
    if character.credits + change < 0:
        raise Refusal(f"{character.name} has only {character.credits:,} Cr, so nothing was paid.")
    return replace(character, credits=character.credits + change)
