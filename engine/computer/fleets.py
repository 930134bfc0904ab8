"""One side of a look-ahead: its ships' courses in one list, and what each costs before any shot is counted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from engine.autopilot.tactics import Tactics
from engine.autopilot.waypoints import plane
from engine.computer import courses
from engine.computer.aspects import ASPECTS, passing
from engine.computer.captain import Staff
from engine.computer.courses import Courses, Indexes
from engine.computer.firepower import Broadside, Numbers
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.stress import risk_per_point

# These are shares of a ship's worth.
MASK = 0.04
CRASH = 3
BREAK_UP = 1.3
APPROACH = 0.55  # of the speed that a ship could just stop from
A_TURN_OFF = 8  # base hexes from the range that it wants, which are as bad as a turn's thrust
ALL = slice(None)

Quarry = tuple[Ship, int]  # the ship that one is after, and the range that it wants in base hexes


@dataclass
class FireTable:
    """What one fleet's fire on another is worth."""

    worth: Numbers  # by shooter's state, target's state and aspect
    offsets: Indexes  # into it, by shooter's course and target's course

    def __call__(self, aspects: Indexes, shooters: Indexes | slice = ALL, targets: Indexes | slice = ALL) -> Numbers:
        return self.worth.take(self.offsets[shooters, targets] + aspects)


class Fleet:
    """A plan is one row of `courses` for each ship."""

    def __init__(
        self, staff: Staff, tactics: Tactics, ships: list[Ship], quarries: dict[str, Quarry], most: int
    ) -> None:
        """Each ship with a quarry has up to `most` courses. The others coast."""
        self.staff, self.view, self.tactics, self.ships = staff, staff.view, tactics, ships
        # A fleet comes on at the pace of its slowest warship, so that it arrives together.
        self._pace = max(2, min((ship.adf for ship in ships if ship.tag in quarries), default=0))
        parts = [self._choices(ship, quarries.get(ship.tag), most) for ship in ships]
        self.courses = courses.joined([ways for ways, _ in parts])
        self.costs: Numbers = np.concatenate([costs for _, costs in parts]).astype(np.float32)
        counts = [len(ways) for ways, _ in parts]
        self.owner: Indexes = np.repeat(np.arange(len(ships)), counts)
        self.firsts: Indexes = np.cumsum([0, *counts[:-1]])
        self.rows = np.split(np.arange(len(self.owner)), self.firsts[1:])
        self.points = np.array([staff.stakes.of_a_point(ship) for ship in ships], np.float32)
        self.worth = sum(staff.stakes.worth[ship.tag] for ship in ships)
        self.starts = np.array([plane(self.view.geometry, ship.at) for ship in ships], np.complex64)
        # A mask changes the fire given and taken, so a ship with one and without are two states.
        states, self.state = np.unique(self.owner * 2 + self.courses.masked, return_inverse=True)
        self.states = [structs.replace(ships[each // 2], masked=bool(each % 2)) for each in states]
        self.state_points = self.points[states // 2]

    def cheapest(self) -> Indexes:
        return np.array([rows[self.costs[rows].argmin()] for rows in self.rows])

    def fire_on(
        self, other: "Fleet", measure: Callable[[Broadside], Numbers], only: tuple[str, ...] | None = None
    ) -> "FireTable":
        broadside = self.staff.firepower.broadside
        table = np.array([[measure(broadside(own, foe, only)) for foe in other.states] for own in self.states])
        offsets = (self.state[:, None] * len(other.states) + other.state) * ASPECTS
        return FireTable(table * other.state_points[:, None, None], offsets)

    def _choices(self, ship: Ship, quarry: Quarry | None, most: int) -> tuple[Courses, Numbers]:
        view = self.view
        if not quarry:
            return courses.coasting(view, ship), np.zeros(1, np.float32)
        foe, hexes = quarry
        there, drift = plane(view.geometry, foe.at), plane(view.geometry, view.drift(foe))
        if view.mover != ship.side:
            there += drift * float(courses.moments(view)[-1])
        ways = courses.open_to(view, self.tactics, ship, there)
        if view.mover not in (None, ship.side):
            # An enemy that answers a move makes its last turn toward wherever that move has ended.
            ways = replace(ways, watching=ways.watching | _points_at(ways, there)[:, None])
        costs = self.tactics.urgency * self._delay(ship, ways, there, drift, hexes) + _dangers(view, ship, ways)
        rows = _varied(ways, costs, most)
        return ways.only(rows), costs[rows] * self.staff.stakes.worth[ship.tag]

    def _delay(self, ship: Ship, ways: Courses, there: complex, drift: complex, hexes: int) -> Numbers:
        """Roughly the turns that each course leaves the ship from riding at the range that it wants."""
        scale, moves = self.view.geometry.scale, self.tactics.moves
        gain = scale if moves == "speed and turns" else 2 if moves == "one burn" else 1
        toward = there - ways.places[:, -1]
        gap = np.abs(toward) - hexes * scale
        closing = np.sign(gap) * APPROACH * np.sqrt(2 * gain * min(self._pace, max(1, ship.adf)) * np.abs(gap))
        wanted = drift + toward / (np.abs(toward) + 1e-6) * closing
        # A ship with a heading changes its velocity by turning too.
        agility = gain * max(1, ship.adf) + (ship.mr * scale if moves == "speed and turns" else 0)
        delay: Numbers = np.abs(ways.drift - wanted) / agility + np.abs(gap) / (A_TURN_OFF * scale)
        return delay


def _points_at(ways: Courses, there: complex) -> NDArray[np.bool_]:
    ahead = (there - ways.places[:, -1]) * 1j * courses.clockwise(-ways.facings[:, -1])
    pointing: NDArray[np.bool_] = (ways.swing != 0) & (np.abs(np.angle(ahead)) < 0.6)
    return pointing


def _dangers(view: View, ship: Ship, ways: Courses) -> Numbers:
    geometry = view.geometry
    risk = (ways.strain * risk_per_point(ship) - ship.crew.stress).clip(0, 100) / 100
    cost: Numbers = BREAK_UP * risk + (0 if ship.masked else MASK) * ways.masked
    if not (view.planets or view.obstacles):
        return cost
    start, end = np.full((len(ways), 1), plane(geometry, ship.at), np.complex64), ways.places[:, -1:]
    track = np.hstack([start, ways.places, end + ways.drift[:, None]])
    for planet in view.planets:
        gaps = passing(track[:, :-1], track[:, 1:], plane(geometry, planet.at))
        cost += CRASH * ((gaps[:, :-1].min(axis=1) < geometry.well + 0.5) | (gaps[:, -1] < geometry.close + 1))
    if others := [
        plane(geometry, other.at) for other in view.obstacles if other.tag != ship.tag and view.mover == ship.side
    ]:
        gaps = passing(track[:, :-2, None], track[:, 1:-1, None], np.array(others, np.complex64))
        cost += CRASH * (gaps.min(axis=(1, 2)) < geometry.close * 0.8)
    return cost


def _varied(ways: Courses, costs: Numbers, most: int) -> Indexes:
    """Up to so many rows: those that hold course or cost least, and an even spread of the rest."""
    if len(ways) <= most:
        return np.arange(len(ways))
    ranked = costs.argsort(kind="stable")
    spread = ranked[(np.linspace(0, 1, most) ** 2 * (len(ways) - 1)).astype(np.intp)]
    return np.union1d(spread, np.flatnonzero(ways.strain == 0))
