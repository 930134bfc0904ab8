"""The XP that a ship's people earn in a battle."""

from typing import NamedTuple

from engine.model.battle import Battle
from engine.model.ships import Ship


class XpRates(NamedTuple):
    battle: int = 3
    kill: int = 2
    victory: int = 2


def xp_earned(battle: Battle, ship: Ship, rates: XpRates) -> int:
    if ship.fate == "due" or not battle.result or battle.result.ending == "called off":
        return 0
    kills = kills_of(battle, ship)
    return rates.battle + kills * rates.kill + (rates.victory if ship.side in battle.result.winners else 0)


def kills_of(battle: Battle, ship: Ship) -> int:
    return sum(
        other.killed_by == ship.tag and battle.relations.is_enemy(ship.side, other) for other in battle.ships.values()
    )
