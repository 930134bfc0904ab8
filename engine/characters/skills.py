"""What a skill level needs and costs, by the house rules or by the book."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from engine.characters.character import HIGHEST_SCORE, MOST_XP, Character
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.common.user_input import in_range

SPACER_SKILLS = tuple(name for name, rule in TABLES.skills.items() if not rule.area)


def _needs(skill: str, level: int, book: bool) -> list[tuple[tuple[str, ...], int]]:
    """Each requirement is a level in any one of some skills (items 49-52, B9)."""
    rule = TABLES.skills[skill]
    if book:
        return [((name,), least) for name, least in rule.book_needs.items()]
    return [(cap.skills, ceil(level / cap.times)) for cap in rule.caps]


def missing(skill: str, level: int, skills: Mapping[str, int], *, book: bool = False) -> list[str]:
    """Returns each requirement for this level that is not met, in words."""
    needs = _needs(skill, level, book)
    held = [(names, least, max(skills.get(name, 0) for name in names)) for names, least in needs]
    return [f"{' or '.join(names)} {least} (has {best})" for names, least, best in held if best < least]


def cost(skill: str, start: int, end: int, area: str, *, book: bool = False) -> int:
    """Returns the XP for every level after `start`, up to `end` (item 53)."""
    rule = TABLES.skills[skill]
    if book and rule.book_costs:
        return sum(rule.book_costs[start:end])
    return sum(range(start + 1, end + 1)) * rule.cost * (2 if rule.area and rule.area != area else 1)


class Training(NamedTuple):
    xp: int
    steps: list[str]


def way_to(character: Character, skill: str, *, book: bool = False) -> Training:
    """Returns the cheapest training that ends with the first level of a skill."""
    xp, steps = 0, []
    for names, least in [*_needs(skill, 1, book), ((skill,), 1)]:
        if character.level(*names) < least:
            prices = {name: cost(name, character.level(name), least, character.area, book=book) for name in names}
            cheapest = min(prices, key=prices.__getitem__)
            xp += prices[cheapest]
            steps.append(cheapest if least == 1 else f"{cheapest} {least}")
    return Training(xp, steps)


def require(skill: str, level: int, skills: Mapping[str, int], *, book: bool) -> None:
    if lacking := missing(skill, level, skills, book=book):
        rules = "the book's rules" if book else "the house rules"
        raise Refusal(f"By {rules}, {skill} {level} needs {' and '.join(lacking)}.")


def qualified(character: Character, *, book: bool) -> Character:
    """Returns the character, if every skill has what it needs.

    Characters move between servers, so either rules will do. A referee's own characters need nothing."""
    for skill, level in () if character.npc else character.skills.items():
        if missing(skill, level, character.skills, book=not book):
            require(skill, level, character.skills, book=book)
    return character


def train(character: Character, skill: str, level: int | None = None, *, book: bool = False) -> Character:
    """Buys the next level, or each level up to the one given."""
    now = character.level(skill)
    if now == TABLES.highest_level:
        raise Refusal(f"{character.name} already has {skill} {now}, the highest level.")
    level = in_range(now + 1 if level is None else level, now + 1, TABLES.highest_level, f"The new level of {skill}")
    if not character.npc:
        require(skill, level, character.skills, book=book)
    paid = _paid(character, f"{skill.capitalize()} {level}", cost(skill, now, level, character.area, book=book))
    return replace(paid, skills=character.skills | {skill: level})


def raise_ability(character: Character, code: str, score: int | None = None) -> Character:
    """Buys the next point, or each point up to the score given."""
    now = character.abilities[code]
    if now == HIGHEST_SCORE:
        raise Refusal(f"{character.name} already has {code} {now}, the highest score.")
    score = in_range(now + 1 if score is None else score, now + 1, HIGHEST_SCORE, f"The {code} score to reach")
    paid = _paid(character, f"{code} {score}", (score - now) * TABLES.xp_per_point)
    return replace(paid, abilities=character.abilities | {code: score})


def _paid(character: Character, what: str, price: int) -> Character:
    if price > character.xp:
        raise Refusal(
            f"{what} costs {price} XP, and {character.name} has {character.xp}. Add earned XP with /character xp."
        )
    return replace(character, xp=character.xp - price)


def award(character: Character, xp: int) -> Character:
    """Adds XP; a negative award takes back a mistake."""
    if not 0 <= character.xp + xp <= MOST_XP:
        raise Refusal(f"{character.name} has {character.xp} XP, and unspent XP must stay from 0 to {MOST_XP:,}.")
    return replace(character, xp=character.xp + xp)
