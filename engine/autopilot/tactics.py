"""What a rule set tells the computer about looking ahead: the moves to try, how many, and how to weigh them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.autopilot import candidates
from engine.autopilot.candidates import Manoeuvre
from engine.model.ships import Ship
from engine.model.view import View


class Temper(NamedTuple):
    """How a look-ahead weighs what it sees, in hull points."""

    own_ordnance: float = 0.6  # a round not fired now can be fired later, so firing it gains only a share
    its_ordnance: float = 1.0
    caution: float = 1.0  # for each point of damage taken
    mask: float = 2.0  # the price of a charge
    distance: float = 0.05  # for each hex from the foe at the end, so that equal courses close
    speed: float = 0.0  # for each hex of speed, both ships': a fast foe cannot choose its range
    strain: float = 3.0  # for the risk of breaking up
    inertia: bool = False  # whether to weigh where the two velocities lead
    next_turn: float = 0.8  # the share that shots just past the horizon count for


class Beam(NamedTuple):
    """How far a search goes past the first turn."""

    widths: tuple[int, ...] = ()  # the lines that go on to each later turn
    moves: int = 0  # tried from each
    discount: float = 1  # the share that each turn counts for, of the one before


class Tactics(NamedTuple):
    # The whole-turn moves to try. With none, goals are tried minute by minute, and afresh whenever play stops.
    manoeuvres: Callable[[View, Ship, Ship, int], Iterator[Manoeuvre]] | None
    temper: Temper
    effort: int  # moves tried for a lone ship
    beam: Beam = Beam()
    in_melee: bool = True  # whether to look ahead among several warships. Where it is off, the pilot fought better
    stride: int | None = None  # where a path is only corners, the half inches between the points that draw fire


VECTOR = Tactics(None, Temper(own_ordnance=0.5, its_ordnance=1.5, caution=1.2, mask=6), effort=90)
CLASSIC = Tactics(candidates.on_hexes, Temper(its_ordnance=1.5, caution=1.6, speed=0.5), effort=120, in_melee=False)
SEGMENTED = Tactics(candidates.on_hexes, Temper(caution=2.2, next_turn=0.6), effort=56, beam=Beam((4,), 36, 0.9))
NEWTONIAN = Tactics(
    candidates.by_thrust,
    Temper(own_ordnance=0.9, caution=2.6, inertia=True, next_turn=1),
    effort=100,
    beam=Beam((8, 7, 6), 18, 0.8),
)
TABLE = Tactics(
    candidates.on_the_table, Temper(its_ordnance=1.5, caution=1.5, speed=0.5), effort=70, in_melee=False, stride=3
)
