"""What each of a ship's weapons can expect of a shot at one target."""

from collections import Counter
from copy import deepcopy
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from engine.common.refusal import Refusal
from engine.model.events import Damaged, Odds
from engine.model.ships import Craft, Ship
from engine.model.tables import Tables, Throw, WeaponType
from engine.model.view import View
from engine.reports.notes import note_words
from engine.reports.phrases import FATE_WORDS, no_shot_words
from engine.reports.status import known_ship
from engine.rules.combat.damage import HULL_HITS, apply_row
from engine.rules.combat.odds import NoShot, assess, chance, stray, unaimed, unready


class Prospect(NamedTuple):
    """One round from one mount. Damage and kills are for the shot, misses included."""

    odds: Odds
    chance: int
    damage: Fraction
    kill: Fraction


class Outlook(NamedTuple):
    """A weapon's prospect in words."""

    weapon: str
    verdict: str
    working: str = ""


def prospect(tables: Tables, code: str, odds: Odds, target: Craft) -> Prospect:
    weapon, hit = tables.weapons[code], chance(tables, odds)
    if isinstance(target, Ship):
        multiples, fatal = _hull_multiples(tables, weapon, target), target.hull
    else:
        multiples, fatal = {1: Fraction(1)}, tables.seekers.destroyed_by
    outcomes = [
        (points * multiple, share * part * Fraction(hit, 100))
        for points, share in _points(weapon.damage, odds.diffusion, odds.halved)
        for multiple, part in multiples.items()
    ]
    damage = sum((points * share for points, share in outcomes), Fraction())
    return Prospect(odds, hit, damage, sum((share for points, share in outcomes if points >= fatal), Fraction()))


@lru_cache(maxsize=512)
def _points(throw: Throw, diffusion: int, halved: bool) -> list[tuple[int, Fraction]]:
    """Diffusion comes off first, and then a screen halves what is left (C6)."""
    from icepool import d  # slow to import, and most runs of the terminal need no odds

    dice = throw.dice @ d(throw.sides)
    left = [(max(0, total + throw.plus - diffusion), dice.probability(total)) for total in dice.outcomes()]
    return [((points + 1) // 2 if halved else points, share) for points, share in left]


def _hull_multiples(tables: Tables, weapon: WeaponType, target: Ship) -> dict[int, Fraction]:
    """How often the damage table takes the dice from the hull no times, once and twice, on this ship as it is."""
    rows = Counter(tables.damage_row(roll + weapon.table_modifier) for roll in range(1, 101))
    multiples: Counter[int] = Counter()
    for row, rolls in rows.items():
        trial = Damaged(target.tag, None, "", "hull", target.hull)
        apply_row(deepcopy(target), row, trial)
        multiples[HULL_HITS.get(trial.effect, 0)] += rolls
    return {multiple: Fraction(rolls, 100) for multiple, rolls in multiples.items()}


def working(view: View, odds: Odds) -> str:
    """The working reads `60 against reflective hull, +10 head-on, -25 range = 45`."""
    tables = view.tables
    parts = [f"{odds.base} against {tables.name(odds.column) if odds.column else 'a bare hull'}"]
    parts += [f"{change:+} {name}" for name, change in odds.modifiers.items()]
    text = ", ".join(parts) + (f" = {odds.total}" if odds.modifiers else "")
    combat = tables.combat
    if odds.total < combat.always_hits:
        text += f"; {combat.always_hits} or under always hits"
    if odds.total >= combat.always_misses:
        text += f"; {combat.always_misses} or over always misses"
    return f"{text}; {note_words(view, odds.note)}" if odds.note else text


def outlooks(view: View, tag: str, target_tag: str) -> list[Outlook]:
    """Each mount has an outlook, as the two craft stand now."""
    ship, target = _pair(view, tag, target_tag)
    return [_outlook(view, ship, mount, target) for mount in range(len(ship.weapons))]


def odds_lines(view: View, tag: str, target_tag: str) -> list[str]:
    """A line for each weapon. It starts with the code, and its first percentage is the chance to hit."""
    return [
        f"{each.weapon}: {each.verdict}" + (f" ({each.working})" if each.working else "")
        for each in outlooks(view, tag, target_tag)
    ]


def _pair(view: View, tag: str, target_tag: str) -> tuple[Ship, Craft]:
    if not view.ruler:
        raise Refusal("Ranges are guessed in this battle, so there are no odds before firing. /why shows them after.")
    for each in (tag, target_tag):
        if each in view.ships and view.ships[each].fate != "present":
            raise Refusal(f"{each} is not on the map: {FATE_WORDS[view.ships[each].fate]}.")
        if not view.craft(each):
            raise Refusal(f"{each} is out of sight, so there are no odds to give.")
    if tag not in view.ships:
        raise Refusal(f"{tag} is a seeker, and has no weapons. Name a ship.")
    ship, target = known_ship(view, tag), view.craft(target_tag)
    if not ship.weapons:
        raise Refusal(f"{tag} has no weapons.")
    if target is None or target.side == ship.side:
        raise Refusal(f"{tag} and {target_tag} are on the same side. Name an enemy of {tag} as the target.")
    if isinstance(target, Ship) and not target.targetable:
        raise Refusal(f"{target_tag} is sheltered aboard {target.docked_at}, and cannot be shot at.")
    if not (isinstance(target, Ship) or target in view.rules.seekers.targets(view)):
        raise Refusal("Seekers cannot be shot under these rules. ICMs can stop them.")
    return ship, target


def _outlook(view: View, ship: Ship, mount: int, target: Craft) -> Outlook:
    tables, system = view.tables, ship.weapons[mount]
    weapon, rounds = tables.weapons[system.code], view.rounds(ship, system)
    name = f"{system.code} {weapon.name}" + ("" if rounds is None else f" ×{rounds}")
    laid = weapon.kind in ("mine", "seeker") and bool(rounds) and not system.out
    if laid and isinstance(target, Ship):
        odds: Odds | NoShot = unaimed(tables, system.code, target)
    else:
        odds = unready(view, ship, mount) or assess(view, ship, mount, target)
    if isinstance(odds, NoShot):
        figures = f" ({odds.distance}; it reaches {odds.reach})" if odds.cause == "range" else ""
        return Outlook(name, f"no shot, {no_shot_words(odds)}{figures}")
    shot = prospect(tables, system.code, odds, target)
    verdict = f"{shot.chance}% to hit{' if it gets there' if laid else ''}"
    verdict += f", {float(shot.damage):.2f} hull expected" if isinstance(target, Ship) else ""
    verdict += f", {_percent(shot.kill)} to kill" if shot.kill else ""
    return Outlook(
        name, verdict, "; ".join([working(view, odds), *_other_factors(view, ship, system.code, target, odds)])
    )


def _percent(share: Fraction) -> str:
    return f"{float(share):.1%}" if share >= Fraction(1, 1000) else "under 0.1%"


def _other_factors(view: View, ship: Ship, code: str, target: Craft, odds: Odds) -> list[str]:
    """What else bears on the shot: less damage, the defender's answers, a ship in the way."""
    per_icm, bystander = view.tables.weapons[code].per_icm, stray(view, ship, code, target)
    defender = target if isinstance(target, Ship) else None
    evadable = view.tables.weapons[code].evaded_as in view.rules.evasion.against
    factors = {
        f"{odds.diffusion} damage lost to range": odds.diffusion,
        "damage halved": odds.halved,
        f"-{per_icm} for each ICM": per_icm and defender and defender.can_use("ICM"),
        "it may evade": defender and defender.small and not defender.evading and evadable,
        f"{bystander and bystander.tag} is in the way, and would take it instead": bystander,
    }
    return [words for words, applies in factors.items() if applies]
