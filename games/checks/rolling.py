"""Rolls a check or initiative, from a character or from figures typed on the spot."""

from msgspec import Struct
from msgspec.structs import fields

from engine.characters import skill_checks
from engine.characters.character import Character
from engine.characters.skill_checks import Check, CheckTask, Circumstances, ability_check, subskill_check
from engine.characters.tables import INITIATIVE, TABLES, check_named
from engine.common.refusal import Refusal
from engine.model.certification import every_level, levels_above_own
from games import characters, rolls
from games.store import Store
from games.store.check_calls import CheckRequest, CheckResult


class TypedFigures(Struct, frozen=True):
    """A typed level or score stands in for the character's."""

    level: int | None = None
    score: int | None = None


NO_FIGURES = TypedFigures()


def check(store: Store, user: int, request: CheckRequest, name: str | None, figures: TypedFigures) -> CheckResult:
    """Uses one of the user's characters, unless the figures are enough and none is named."""
    what = check_named(request.skill)
    rule = TABLES.subskills.get(what)
    enough = figures.level is not None or (figures.score is not None and rule is None)
    if name is None and (enough or _is_a_robots(what)):
        return roll(request, None, figures)
    if characters.roster(store, user):
        return roll(request, characters.look_up(store, user, name).character, figures)
    # An attack needs no training, so its score is enough.
    if name is None and rule and rule.attack and figures.score is not None:
        return roll(request, None, figures)
    raise Refusal(f"There is no character to check. Give {_wanted(what)}, or make one with /character roll.")


def _wanted(what: str) -> str:
    if what not in TABLES.subskills:
        return "RS as the score, like score:45" if what == INITIATIVE else "the score, like score:45"
    rule = TABLES.subskills[what]
    abilities = " or ".join(filter(None, (rule.or_ability, rule.ability)))
    return f"{abilities} as the score, with the level if trained" if rule.attack else "the level, like level:2"


def roll(request: CheckRequest, character: Character | None, figures: TypedFigures = NO_FIGURES) -> CheckResult:
    what, who = check_named(request.skill), character.name if character else ""
    task, level, score = _task(request, character), figures.level, figures.score
    if character and score is None:
        score = skill_checks.score_for(character, what)
    if what == INITIATIVE:
        bonus, working = skill_checks.initiative(score, level, task)
        [die] = rolls.throw(1, TABLES.initiative_die)
        return CheckResult(who, what, str(die + bonus), f"Rolled {die} on d10, {bonus:+}", working, order=die + bonus)
    if what in TABLES.abilities:
        if level is not None:
            raise Refusal("An ability has a score and no level. Give it as the score.")
        return _rolled(who, ability_check(what, score or 0, task))
    rule = TABLES.subskills[what]
    if level is None and _is_a_robots(what):
        raise Refusal("Give the robot's level.")
    level = character.level(*rule.skills) if character and level is None else level
    return _rolled(who, subskill_check(what, level or 0, score, task), character)


def _is_a_robots(what: str) -> bool:
    return what in TABLES.subskills and not TABLES.subskills[what].skills


def _task(request: CheckRequest, character: Character | None) -> CheckTask:
    given = {field.name: getattr(request, field.name) for field in fields(Circumstances)}
    charged = every_level if request.harsh_crews else levels_above_own
    return CheckTask(**given, charged=charged, wounded=bool(character and character.wounded))


def _rolled(who: str, made: Check, character: Character | None = None) -> CheckResult:
    if made.chance is None:
        note = "This subskill is a bonus, not a roll. Give base to roll the chance that it changes."
        return CheckResult(who, made.name, f"bonus {made.total:+}", "", made.working, note)
    if made.chance == 100:
        return CheckResult(who, made.name, made.success, "", made.working)
    d100 = rolls.d100()
    result = made.success if made.passes(d100) else made.failure
    rolled = f"Rolled {d100} on d100, needing {made.chance} or less"
    return CheckResult(who, made.name, result, rolled, made.working, skill_checks.effect(made, d100, character))
