"""Rolls an ability or subskill check, from a stored character or from figures typed on the spot."""

from msgspec import Struct

from engine.characters.skill_checks import Check, Task, ability_check, subskill_check
from engine.characters.tables import TABLES, check_named
from engine.common.refusal import Refusal
from games import characters, rolls
from games.store import Store


class Checked(Struct, frozen=True):
    """`who` is empty for typed figures, and `roll` is None where there was nothing to roll for."""

    who: str
    check: Check
    roll: int | None

    @property
    def result(self) -> str:
        if self.check.chance is None:
            return f"{self.check.total:+}"
        return self.check.success if self.roll is None or self.check.passes(self.roll) else self.check.failure


def check(
    store: Store, user: int, typed: str, task: Task, name: str | None, level: int | None, score: int | None
) -> Checked:
    """A typed level or score stands in for the character's."""
    what, who = check_named(typed), ""
    rule = TABLES.subskills.get(what)
    if rule is None and level is not None:
        raise Refusal("An ability has a score and no level. Give it as the score.")
    needed, given = ("level", level) if rule else ("score", score)
    if given is None or name is not None:
        if not characters.roster(store, user):
            raise Refusal(f"There is no character to check. Give the {needed}, or make one with /character roll.")
        character = characters.look_up(store, user, name).character
        who = character.name
        score = character.abilities.get(rule.ability if rule else what) if score is None else score
        level = character.level(*rule.skills) if rule and level is None else level
    made = subskill_check(what, level or 0, score, task) if rule else ability_check(what, score or 0, task)
    return Checked(who, made, None if made.chance in (None, 100) else rolls.d100())
