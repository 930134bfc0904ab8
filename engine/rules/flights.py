"""On the table, fighters fly in flights that share one plot (D13)."""

from itertools import groupby

from engine.model.battle import Battle
from engine.rules.play import Play

FLIGHT = 5


def form_flights(battle: Battle) -> None:
    """Fighters that start together fly in fives."""
    fighters = [ship for ship in battle.ships.values() if ship.design.kind == "fighter"]
    for _, together in groupby(fighters, lambda ship: (ship.side, ship.at, ship.docked_at, ship.fate)):
        group = list(together)
        if len(group) > 1:
            for place, ship in enumerate(group):
                ship.flight = group[place - place % FLIGHT].tag


def close_ranks(play: Play) -> None:
    """A fighter that can no longer fly its flight's plot drops out of it."""
    leaders: dict[str, str] = {}
    for ship in play.present():
        if ship.flight:
            sound = (ship.adf, ship.mr) == (ship.design.adf, ship.design.mr) and "navigation" not in ship.faults
            ship.flight = leaders.setdefault(ship.flight, ship.tag) if sound else None
