"""A beam search over whole turns: only the best few lines of play are followed further."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from engine.autopilot.tactics import Beam
from engine.computer.duel import Duel, Plan
from engine.computer.expected_damage import Stock
from engine.model.ships import Ship


class Line(NamedTuple):
    """Where some turns of play lead."""

    ship: Ship
    foe: Ship
    stock: Stock
    its_stock: Stock
    masked: bool
    orders: Callable[[], list[str]] | None = None  # for the first turn
    banked: float = 0  # the worth of the fire so far
    outlook: float = 0  # a guess at what follows
    weight: float = 1  # what the next turn counts for

    @property
    def worth(self) -> float:
        return self.banked + self.outlook

    def then(
        self, ship: Ship, foe: Ship, stock: Stock, its_stock: Stock, masked: bool, worth: float, outlook: float
    ) -> "Line":
        """One turn further on."""
        banked = self.banked + self.weight * worth
        return Line(ship, foe, stock, its_stock, masked, self.orders, banked, self.weight * outlook)


def search(duel: Duel, onward: Callable[[Line, int], Iterable[Line]], beam: Beam) -> Plan | None:
    """`onward` tries so many moves from a line's end."""
    ship, foe = duel.ship, duel.foe
    start = Line(ship, foe, duel.mine[0].stock, duel.theirs[0].stock, ship.masked)
    lines = list(onward(start, duel.effort))
    # A crowd, or a ship that steers at random, cannot be foreseen so far.
    foreseeable = duel.alone and not (duel.start(ship).veers or duel.start(foe).veers)
    for turn, width in enumerate(beam.widths if foreseeable else (), 1):
        best_few = (line._replace(weight=beam.discount**turn) for line in _best(duel, lines, width))
        lines = [later for line in best_few for later in onward(line, beam.moves)] or lines
    best = max(lines, key=lambda line: line.worth, default=start)
    return Plan(best.worth, best.orders()) if best.orders else None


def _best(duel: Duel, lines: list[Line], count: int) -> list[Line]:
    """No two of them in the same place and motion."""
    distinct = {(line.ship.at, duel.view.drift(line.ship)): line for line in sorted(lines, key=lambda line: line.worth)}
    return sorted(distinct.values(), key=lambda line: -line.worth)[:count]
