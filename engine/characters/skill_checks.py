"""The chance of an ability or subskill check, with its working. The caller rolls the d100."""

from msgspec import Struct
from msgspec.structs import replace

from engine.characters import situations
from engine.characters.character import HIGHEST_SCORE, Character, half, initiative_modifier
from engine.characters.tables import INITIATIVE, TABLES, Subskill
from engine.common.refusal import Refusal
from engine.common.user_input import in_range
from engine.model.certification import LevelsCharged, levels_above_own

ALWAYS = 5
NEVER = 96
PER_DIFFICULTY = 10
AVERAGE_HALF = 25
MOST_DIFFICULTY = 20
MOST_MODIFIER = 500
MOST_LIGHT_YEARS = 1000

Part = tuple[str, int]


class Circumstances(Struct, frozen=True):
    """These are what a player or a referee can say about a check. A call for a check stores them."""

    difficulty: int = 0
    modifier: int = 0
    hull_size: int | None = None
    system_ship: bool = False
    hours: int | None = None
    light_years: int | None = None
    first_try: bool = False
    base: int | None = None
    situation: str = ""


class CheckTask(Circumstances, frozen=True):
    """A task adds what follows from the rules in play and from the character."""

    charged: LevelsCharged = levels_above_own  # against a bonus
    wounded: bool = False


class Check(Struct, frozen=True):
    """`total` is the sum of the parts, within the subskill's bounds; `chance` is None for a bare bonus."""

    name: str
    working: str
    total: int
    chance: int | None
    success: str = "success"
    failure: str = "failure"

    def passes(self, d100: int) -> bool:
        return self.chance is not None and d100 <= self.chance


PLAIN = CheckTask()
_NO_SUBSKILL = Subskill(skills=())


def ability_modifier(score: int) -> int:
    """An ability adds half its score, less half an average one (item 54, B10)."""
    return half(score) - AVERAGE_HALF


def certification(table: str, hull_size: int, system_ship: bool = False) -> int:
    levels = TABLES.certification[table]
    in_range(hull_size, 1, levels[-1][1], "The hull size")
    return levels[0][0] - 1 if system_ship else next(level for level, largest in levels if hull_size <= largest)


def check_for(character: Character, name: str, task: CheckTask = PLAIN) -> Check:
    """Returns a character's check of an ability (by its code) or of a subskill."""
    if name in TABLES.abilities:
        return ability_check(name, score_for(character, name) or 0, task)
    return subskill_check(name, character.level(*TABLES.subskills[name].skills), score_for(character, name), task)


def score_for(character: Character, name: str) -> int | None:
    """Returns the character's score that counts towards a check, if any does."""
    if name == INITIATIVE:
        return character.abilities["RS"]
    if name in TABLES.abilities:
        return max(1, character.scores[name])
    rule = TABLES.subskills[name]
    return max((character.abilities[code] for code in (rule.ability, rule.or_ability) if code), default=None)


def initiative(reaction_speed: int | None, robot_level: int | None, task: CheckTask = PLAIN) -> tuple[int, str]:
    """Returns what is added to the die, with its working."""
    _refuse_unused(INITIATIVE, _NO_SUBSKILL, task)
    if task.difficulty:
        raise Refusal("Initiative has no difficulty. Give a modifier instead.")
    if robot_level is None:
        score = in_range(reaction_speed or 0, 1, HIGHEST_SCORE, "The RS score")
        parts = [(f"a tenth of RS {score}, rounded up", initiative_modifier(score))]
    elif reaction_speed is None:
        level = in_range(robot_level, 1, TABLES.highest_level, "A robot's level")
        parts = [(f"robot level {level}", level), ("base", TABLES.robot_initiative)]
    else:
        raise Refusal("Initiative takes a character's RS as the score, or a robot's level. Give only one.")
    parts += _circumstances(INITIATIVE, _NO_SUBSKILL, task)
    return sum(figure for _, figure in parts), _working(parts)


def effect(check: Check, d100: int, character: Character | None) -> str:
    """Returns what else the roll does, if it is an attack that hit."""
    rule = TABLES.subskills.get(check.name)
    if not rule or not rule.attack or not check.passes(d100):
        return ""
    effects = [f"The punch does {character.punch} damage."] if rule.punches and character else []
    if d100 <= TABLES.knockout:
        effects.append(f"A roll of 01-{TABLES.knockout:02} also knocks the target out.")
    return " ".join(effects)


def ability_check(code: str, score: int, task: CheckTask = PLAIN) -> Check:
    name = TABLES.abilities[code]
    _refuse_unused(name, _NO_SUBSKILL, task)
    parts = [(code, in_range(score, 1, HIGHEST_SCORE, "The score")), *_circumstances(name, _NO_SUBSKILL, task)]
    total = sum(figure for _, figure in parts)
    return _natural(name, _working(parts), total)


def subskill_check(name: str, level: int, score: int | None = None, task: CheckTask = PLAIN) -> Check:
    """Returns a check from bare figures. With no score, the ability counts as average."""
    rule = TABLES.subskills[name]
    if in_range(level, 0 if rule.skills else 1, TABLES.highest_level, "The skill level") == 0 and not rule.attack:
        raise Refusal(f"A check of {name} needs at least level 1 in {' or '.join(rule.skills)}.")
    _refuse_unused(name, rule, task)
    parts = [("base", rule.base)] if rule.base else []
    parts += [(f"level {level}", level * rule.per_level)] if rule.per_level and level else []
    parts += [*_ability(name, rule, score), *_journey(name, rule, task)]
    circumstances = _circumstances(name, rule, task)
    parts += [*_certification(name, rule, level, task), *circumstances]
    if rule.adds_to or rule.takes_from:
        return _bonus(name, rule, parts, task.base)
    if rule.routine and all(figure >= 0 for _, figure in circumstances):
        return Check(name, f"routine at level {level}, with no added difficulty", 100, 100)
    return _chance(name, rule, parts, task.first_try)


def _certification(name: str, rule: Subskill, level: int, task: CheckTask) -> list[Part]:
    """A roll pays for every level that the hull needs, and a bonus for those that the task charges (B11)."""
    if task.hull_size is None and not task.system_ship:
        return []
    needed = certification(rule.certification, 1 if task.hull_size is None else task.hull_size, task.system_ship)
    if rule.routine and level < needed:
        raise Refusal(f"A {name} for that hull needs {rule.skills[0]} {needed}, not {level}.")
    charged = task.charged(needed, level) if rule.adds_to or rule.takes_from else needed
    why = f"certification {needed}" if charged == needed else f"certification {needed}, {charged} above the skill"
    return [(why, -PER_DIFFICULTY * charged)] if charged else []


def _chance(name: str, rule: Subskill, parts: list[Part], first_try: bool) -> Check:
    total, working = sum(figure for _, figure in parts), _working(parts)
    if rule.most is not None and total > rule.most:
        total, working = rule.most, f"{working}, at most {rule.most}"
    if first_try:
        # "Less than" is strict, and a low roll is no automatic success (B12).
        highest = max(0, (total - 1) // rule.first_try)
        return Check(name, f"{working}; a first try must roll under {total / rule.first_try:g}", total, highest)
    if rule.no_fumble and total >= NEVER:
        return Check(name, working, total, min(total, 100))
    check = _natural(name, working, total)
    return replace(check, success=rule.results[0], failure=rule.results[1]) if rule.attack else check


def _bonus(name: str, rule: Subskill, parts: list[Part], base: int | None) -> Check:
    earned, working = sum(figure for _, figure in parts), _working(parts)
    if earned < 0:
        working += ", and a bonus stops at 0"  # B11
    total = max(0, earned) - rule.penalty
    if rule.penalty:
        working += f"; less {rule.penalty} for aiming"
    change, figure = (total, rule.adds_to) if rule.adds_to else (-total, rule.takes_from)
    if base is None:
        return Check(name, f"{working}: {change:+} to {figure}", total, None)
    changed = in_range(base, 0, MOST_MODIFIER, "The base figure") + change
    working += f"; {figure} goes from {base} to {changed}"
    chance = min(max(changed, rule.chances[0]), rule.chances[1])
    return Check(name, working, total, chance, *rule.results)


def _ability(name: str, rule: Subskill, score: int | None) -> list[Part]:
    ability = f"the better of {rule.or_ability} and {rule.ability}," if rule.or_ability else rule.ability
    if score is None:
        if rule.attack and ability:
            raise Refusal(f"A {name} starts from half of {ability.rstrip(',')}. Give that score too.")
        return []
    if not rule.ability:
        raise Refusal(f"No ability counts towards {name}. Leave out the score.")
    in_range(score, 1, HIGHEST_SCORE, "The score")
    if rule.attack:
        return [(f"half of {ability} {score}", half(score))]
    return [(f"half of {rule.ability} {score}, less {AVERAGE_HALF}", ability_modifier(score))]


def _journey(name: str, rule: Subskill, task: CheckTask) -> list[Part]:
    if rule.hours:
        if task.hours is None:
            least, most = rule.hours
            raise Refusal(f"A {name} needs hours: the hours of plotting for each light-year, from {least} to {most}.")
        hours = in_range(task.hours, *rule.hours, f"For a {name}, the hours of plotting for each light-year")
        return [(f"{hours} hours a light-year", hours * rule.per_hour)]
    if rule.per_light_year:
        if task.light_years is None:
            raise Refusal(f"A {name} needs light_years: the length of the jump.")
        distance = in_range(task.light_years, 1, MOST_LIGHT_YEARS, f"For a {name}, the light-years")
        return [(f"{distance} ly", distance * rule.per_light_year)]
    return []


def _circumstances(name: str, rule: Subskill, task: CheckTask) -> list[Part]:
    in_range(task.difficulty, 0, MOST_DIFFICULTY, "The difficulty")
    in_range(task.modifier, -MOST_MODIFIER, MOST_MODIFIER, "The modifier")
    parts = [(f"difficulty {task.difficulty}", -PER_DIFFICULTY * task.difficulty), ("modifier", task.modifier)]
    return situations.modifiers(name, rule, task.situation, task.wounded) + [part for part in parts if part[1]]


def _refuse_unused(name: str, rule: Subskill, task: CheckTask) -> None:
    unused = {
        "hull size": task.hull_size is not None and not rule.certification,
        "system ship": task.system_ship and not rule.certification,
        "hours": task.hours is not None and not rule.hours,
        "light-years": task.light_years is not None and not rule.per_light_year,
        "first try": task.first_try and not rule.first_try,
        "base figure": task.base is not None and not (rule.adds_to or rule.takes_from),
    }
    if given := [what for what, is_unused in unused.items() if is_unused]:
        raise Refusal(f"A check of {name} takes no {' or '.join(given)}. Leave that out, or give a difficulty.")


def _natural(name: str, working: str, total: int) -> Check:
    if total < ALWAYS:
        return Check(name, f"{working}, but 01-{ALWAYS:02} always succeeds", total, ALWAYS)
    if total >= NEVER:
        return Check(name, f"{working}, but {NEVER}-00 always fails", total, NEVER - 1)
    return Check(name, working, total, total)


def _working(parts: list[Part]) -> str:
    (first, start), *rest = parts
    terms = "".join(f" {'-' if figure < 0 else '+'} {abs(figure)} ({why})" for why, figure in rest)
    return f"{start} ({first}){terms} = {sum(figure for _, figure in parts)}" if rest else f"{start} ({first})"
