"""How ships leave alive, how a battle ends, and who has won (G4, D15)."""

from itertools import repeat
from math import dist
from typing import get_args

from engine.model.battle import Battle, Ending, Grade, Lull, Result, Victory
from engine.model.orders import Flee
from engine.model.ships import Ship
from engine.rules.combat.mines import reveal_stores
from engine.rules.evacuation import can_still_escape, has_escaped
from engine.rules.losses import lose
from engine.rules.play import Play
from engine.rules.seekers.steered import is_anyone_hunted
from engine.rules.standing_orders import goal_of

GRADES: tuple[Grade, ...] = get_args(Grade)
TURNS_TO_DISENGAGE = 3
DRIFT = 1.5  # hexes a turn, which is more than an orbit can close a gap by
UNJUDGED = ("agreement", "called off")


def sides_left(battle: Battle) -> list[str]:
    """A side is left while it has ships that fight, present or due. A neutral never counts (G11)."""
    left = {ship.side for ship in battle.ships.values() if ship.fighting}
    return [side for side in battle.sides if side in left and side not in battle.relations.neutrals]


def is_decided(battle: Battle) -> bool:
    """Whether no two enemies are left."""
    return not battle.relations.at_war(sides_left(battle))


def disengage(play: Play) -> None:
    battle, geometry = play.battle, play.geometry
    present = [ship for ship in play.present() if not (ship.docked_at or ship.surrendered)]
    leaving = []
    for side in battle.sides:
        enemies = [ship for ship in present if battle.relations.is_enemy(side, ship)]
        places = [geometry.xy(enemy.at) for enemy in enemies]
        for ship in (ship for ship in present if enemies and ship.side == side):
            gap = round(min(map(dist, repeat(geometry.xy(ship.at)), places)), 6)
            last, turns = battle.gaps.get(ship.tag, (gap, 0))
            battle.gaps[ship.tag] = gap, turns + 1 if gap > last else 0
            if battle.gaps[ship.tag][1] >= TURNS_TO_DISENGAGE and _is_away(play, ship, enemies):
                leaving.append(ship)
    for ship in leaving:
        lose(play, ship, "disengaged", "adrift" if not (ship.adf or ship.mr) else "fled")
    for tag, errand in battle.errands.items():
        ship = battle.ships[tag]
        through = geometry.distance(errand.start, ship.at) >= errand.distance
        if through and not errand.turns_left and ship.fate == "present" and not ship.surrendered:
            lose(play, ship, "safe", "got through")


def _is_away(play: Play, ship: Ship, enemies: list[Ship]) -> bool:
    adrift = not ship.adf and not ship.mr
    if ship.design.kind == "station" or not (adrift or isinstance(goal_of(play.view(ship.side), ship), Flee)):
        return False
    scale = play.geometry.scale
    return all(play.geometry.distance(ship.at, enemy.at) > 2 * scale * enemy.reach(play.tables) for enemy in enemies)


def end_if_decided(play: Play) -> None:
    if not play.battle.result and is_decided(play.battle) and not is_anyone_hunted(play):
        finish(play, "last side")
    if not play.battle.result and _is_escape_settled(play.battle):
        finish(play, "escape settled")


def _is_escape_settled(battle: Battle) -> bool:
    """Where victory hangs only on who gets away, no more fighting can change it once that is known."""
    runners = {tag for each in battle.victory for tag in (*each.escape, *each.stop)}
    if not runners or any(can_still_escape(battle, tag) for tag in runners):
        return False
    judged = {battle.relations.team(each.side) for each in battle.victory}
    return all(battle.relations.team(side) in judged for side in sides_left(battle)) and not any(
        each.kills
        or each.points
        or each.last_side
        or each.credit
        or {*each.destroy, *each.save, *each.save_any} - runners
        for each in battle.victory
    )


def end_turn(play: Play) -> None:
    end_if_decided(play)
    battle = play.battle
    if not battle.result and battle.stand_off and _idle_turns(play) >= battle.stand_off and not is_anyone_hunted(play):
        finish(play, "stand-off")
    if battle.result or battle.turn < battle.turn_limit:
        return
    if battle.turn >= last_possible_turn(battle) or not is_anyone_hunted(play):
        finish(play, "turn limit")


def _idle_turns(play: Play) -> int:
    """Counts the turns since the last shot in which the nearest enemies have hardly closed (G13)."""
    battle = play.battle
    afloat = (ship for ship in play.present() if not (ship.docked_at or ship.surrendered))
    gap = min((battle.gaps[ship.tag][0] for ship in afloat if ship.tag in battle.gaps), default=0)
    last, idle = battle.lull, 0
    if last and last.shots == battle.shots_fired:
        idle = last.idle_turns + (last.gap - gap <= DRIFT * play.geometry.scale)
    battle.lull = Lull(battle.shots_fired, gap, idle)
    return idle


def last_possible_turn(battle: Battle) -> int:
    """The turn limit waits for a seeker (A15), but no longer than one flight, or fresh launches could stall it."""
    return battle.turn_limit + battle.tables.seekers.turns


def finish(play: Play, ending: Ending) -> None:
    _close(play, judge(play.battle, ending))


def award(play: Play, winner: str | None) -> None:
    """A referee's word takes the place of the victory conditions. Allies win together."""
    battle = play.battle
    allies = tuple(side for side in battle.relations.team(winner) if side != winner) if winner else ()
    _close(play, Result("ruling", winner, dict.fromkeys(battle.sides, GRADES[0]), allies))


def _close(play: Play, result: Result) -> None:
    battle = play.battle
    battle.result = result
    battle.awaited, battle.volley, battle.news = [], [], None
    reveal_stores(play)
    play.refresh()


def judge(battle: Battle, ending: Ending) -> Result:
    """The higher grade wins, and equal grades draw unless they are allies'."""
    if ending in UNJUDGED:
        grades: dict[str, Grade] = dict.fromkeys(battle.sides, "none")
    else:
        grades = {side: grade(battle, side) for side in battle.sides}
    if ending == "concession":
        for side in battle.sides:
            if side not in battle.conceded and _is_last(battle, side):
                grades[side] = max(grades[side], GRADES[1], key=GRADES.index)
    credit = {} if ending in UNJUDGED else _credit(battle)
    scores = {side: (GRADES.index(grades[side]), credit.get(side, 0)) for side in battle.sides}
    best = max(scores.values())
    leaders = [side for side in battle.sides if scores[side] == best and side not in battle.relations.neutrals]
    if battle.relations.at_war(leaders):
        return Result(ending, None, grades, credit=credit)
    return Result(ending, leaders[0], grades, tuple(leaders[1:]), credit)


def grade(battle: Battle, side: str) -> Grade:
    """Allies share their conditions. Those who have none win by being the last with ships."""
    shared = [each for each in battle.victory if battle.relations.allied(side, each.side) and not each.credit]
    conditions = shared or [Victory(side, last_side=True)]
    earned = [each.grade for each in conditions if side not in battle.conceded and _met(battle, each)]
    return max(earned, key=GRADES.index, default=GRADES[0])


def _credit(battle: Battle) -> dict[str, int]:
    """Allies share their credit, as they do their conditions."""
    credit = {}
    for side in battle.sides:
        counted = [each for each in battle.victory if each.credit and battle.relations.allied(side, each.side)]
        kills = {ship.tag for condition in counted for ship in counted_kills(battle, condition)}
        if kills and side not in battle.conceded:
            credit[side] = len(kills)
    return credit


def _enemies(battle: Battle, condition: Victory) -> list[Ship]:
    ships = (battle.ships[tag] for tag in condition.among or battle.ships)
    return [ship for ship in ships if battle.relations.hostile(condition.side, ship.side)]


def counted_kills(battle: Battle, condition: Victory) -> list[Ship]:
    return [ship for ship in _enemies(battle, condition) if ship.lost and _counts_for(battle, condition.side, ship)]


def _met(battle: Battle, condition: Victory) -> bool:
    ships, side = battle.ships, condition.side
    lost = {tag for tag, ship in ships.items() if ship.lost}
    enemies, kills = _enemies(battle, condition), counted_kills(battle, condition)
    return (
        lost.issuperset(condition.destroy)
        and lost.isdisjoint(condition.save)
        and not (condition.save_any and lost.issuperset(condition.save_any))
        # A fleet that arrives short can still be wiped out (D20).
        and len(kills) >= min(condition.kills, len(enemies))
        and sum(ship.design.hull for ship in kills) >= condition.points
        and (not condition.last_side or _is_last(battle, side))
        and all(gets_away(battle, tag) for tag in condition.escape)
        and not any(gets_away(battle, tag) for tag in condition.stop)
    )


def gets_away(battle: Battle, tag: str) -> bool:
    """A ship with no enemy left to hinder it is as good as away."""
    return has_escaped(battle, tag) or (can_still_escape(battle, tag) and _is_last(battle, battle.ships[tag].side))


def _is_last(battle: Battle, side: str) -> bool:
    left = sides_left(battle)
    return bool(left) and all(battle.relations.allied(side, other) for other in left)


def _counts_for(battle: Battle, side: str, ship: Ship) -> bool:
    """A ship that surrendered, or was lost to a friend, a neutral, a fire or a planet, counts for every enemy."""
    killer = battle.ships[ship.killed_by].side if ship.killed_by and not ship.surrendered else ship.side
    return battle.relations.allied(side, killer) or not battle.relations.at_war((killer, ship.side))
