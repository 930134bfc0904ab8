"""How victory stands: what each side needs, and how far it has come."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.common.text import Labelled, Section, count, listing
from engine.model.battle import Battle, Victory
from engine.model.view import View, imagine
from engine.rules.endings import counted_kills, judge

MOST_NAMED = 6


def standing(view: View) -> list[Section]:
    """There is none once the battle has its result."""
    if view.result:
        return []
    if not view.victory:
        return [Section("Victory", ["The last side with ships wins. If it ended now, it would be a draw."])]
    battle = imagine(view)
    for ship in battle.ships.values():
        if ship.killed_by not in battle.ships:
            ship.killed_by = None
    found: list[str] = [
        Labelled(f"{each.side}, {'credit' if each.credit else each.grade}", f"{'; '.join(_needs(battle, each))}.")
        for each in view.victory
    ]
    teams = {view.relations.team(each.side) for each in view.victory if not each.credit}
    others = [side for side in view.sides if view.relations.team(side) not in teams]
    if others := [side for side in others if side not in view.relations.neutrals]:
        found.append(Labelled(listing(others), "be the last with ships."))
    found.append("This counts only what you can see." if view.hides_ships else _verdict(battle))
    return [Section("Victory", found)]


def _verdict(battle: Battle) -> str:
    result = judge(battle, "turn limit")
    if not result.winner:
        return "If it ended now, it would be a draw."
    grade = result.grades[result.winner]
    return f"If it ended now, {listing(result.winners)} would win: {'on credit' if grade == 'none' else grade}."


def _needs(battle: Battle, condition: Victory) -> Iterator[str]:
    if condition.destroy:
        yield f"destroy {_named(battle, condition.destroy)} ({_lost(battle, condition.destroy)} down)"
    if condition.save:
        yield f"keep {_named(battle, condition.save)} ({'failed' if _lost(battle, condition.save) else 'so far kept'})"
    if condition.save_any:
        yield f"keep one of {_named(battle, condition.save_any)} ({_lost(battle, condition.save_any)} lost)"
    seen = replace(condition, among=tuple(tag for tag in condition.among if tag in battle.ships))
    kills = counted_kills(battle, seen) if seen.among or not condition.among else []
    among = f" among {_named(battle, condition.among)}" if condition.among else ""
    if condition.credit:
        yield f"each kill{among} helps to break a tie ({len(kills)} so far)"
    if condition.kills:
        yield f"destroy {count(condition.kills, 'ship')}{among} ({len(kills)} down)"
    if condition.points:
        points = sum(ship.design.hull for ship in kills)
        yield f"destroy ships{among} worth {condition.points} hull ({points} so far)"
    if condition.escape:
        yield f"get {_named(battle, condition.escape)} away{_errands(battle, condition.escape)}"
    if condition.stop:
        yield f"keep {_named(battle, condition.stop)} from getting away"
    if condition.last_side:
        yield "be the last with ships"


def _errands(battle: Battle, tags: Sequence[str]) -> str:
    turns = max((battle.errands[tag].turns_left for tag in tags if tag in battle.errands), default=0)
    return f", after {count(turns, 'more turn')} at the dock" if turns else ""


def _lost(battle: Battle, tags: Sequence[str]) -> int:
    return sum(battle.ships[tag].lost for tag in tags if tag in battle.ships)


def _named(battle: Battle, tags: Sequence[str]) -> str:
    """A ship that is out of sight is neither named nor counted."""
    seen = [tag for tag in tags if tag in battle.ships]
    if len(seen) == len(tags):
        return listing(seen, MOST_NAMED)
    return f"{listing(seen, MOST_NAMED)}, and more out of sight" if seen else "what is out of sight"
