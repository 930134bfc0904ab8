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
from engine.computer.courses import Courses, Indexes, Places
from engine.computer.firepower import Broadside, Numbers
from engine.computer.strategy import CLOSE_RANGE
from engine.model.orders import FaceShip, HoldRange, Intercept, Relative
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.combat.stress import risk_per_point

# These are shares of a ship's worth.
MASK = 0.07
PLAIN = 0.02  # a goal is preferred to a plot that is no better, since it is easier to follow
CRASH = 3
BREAK_UP = 1.3
SPILL = 2  # fire past a kill is not all lost, since it can go to another ship
APPROACH = 0.42  # of the speed that a ship could just stop from
A_TURN_OFF = 5  # base hexes from the range that it wants, which are as bad as a turn's thrust
CLOSING_UP = 0.28  # the share of its lead or lag that a ship makes up in a turn
FAR_OFF = 1_000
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
        hunters = [ship for ship in ships if ship.tag in quarries and ship.adf and ship.mr]
        ranges = [self.view.geometry.distance(ship.at, quarries[ship.tag][0].at) for ship in hunters]
        weights = [staff.stakes.worth[ship.tag] for ship in hunters]
        self._line = float(np.average(ranges, weights=weights)) if hunters else None
        parts = [self._choices(ship, quarries.get(ship.tag), most) for ship in ships]
        self.courses = courses.joined([ways for ways, _ in parts])
        self.costs: Numbers = np.concatenate([costs for _, costs in parts]).astype(np.float32)
        counts = [len(ways) for ways, _ in parts]
        self.owner: Indexes = np.repeat(np.arange(len(ships)), counts)
        self.firsts: Indexes = np.cumsum([0, *counts[:-1]])
        self.rows = np.split(np.arange(len(self.owner)), self.firsts[1:])
        self.points = np.array([staff.stakes.of_a_point(ship) for ship in ships], np.float32)
        worths = np.array([staff.stakes.worth[ship.tag] for ship in ships], np.float32)
        self.worth, self._limits = float(worths.sum()), SPILL * worths[self.owner] + 1e-6
        self.starts = np.array([plane(self.view.geometry, ship.at) for ship in ships], np.complex64)
        # A mask changes the fire given and taken, so a ship with one and without are two states.
        states, self.state = np.unique(self.owner * 2 + self.courses.masked, return_inverse=True)
        self.states = [structs.replace(ships[each // 2], masked=bool(each % 2)) for each in states]
        self.state_points = self.points[states // 2]

    def cheapest(self) -> Indexes:
        return np.array([rows[self.costs[rows].argmin()] for rows in self.rows])

    def plain_plans(self) -> Indexes:
        """What a captain who does not look ahead might do: leave the attack to the helm, come on, or hold course."""
        coasting = [rows[self.courses.strain[rows].argmin()] for rows in self.rows]
        return np.array([self.firsts, self.cheapest(), coasting])

    def at_most(self, fire: Numbers, targets: Indexes | slice = ALL) -> Numbers:
        """Fire on this fleet's courses, less what would be wasted on a wreck."""
        limit = self._limits[targets]
        capped: Numbers = limit * np.tanh(fire / limit)
        return capped

    def fire_on(
        self, other: "Fleet", measure: Callable[[Broadside], Numbers], only: tuple[str, ...] | None = None
    ) -> "FireTable":
        broadside = self.staff.firepower.broadside
        rounds = self.tactics.own_rounds if self.view.is_friend(self.ships[0]) else self.tactics.its_rounds
        table = np.array(
            [[measure(broadside(own, foe, only).weighted(rounds)) for foe in other.states] for own in self.states]
        )
        offsets = (self.state[:, None] * len(other.states) + other.state) * ASPECTS
        return FireTable(table * other.state_points[:, None, None], offsets)

    def _choices(self, ship: Ship, quarry: Quarry | None, most: int) -> tuple[Courses, Numbers]:
        view = self.view
        if not quarry:
            return courses.coasting(view, ship), np.zeros(1, np.float32)
        foe = quarry[0]
        there, drift = plane(view.geometry, foe.at), plane(view.geometry, view.drift(foe))
        if view.mover != ship.side:
            there += drift * float(courses.moments(view)[-1])
        aims, here = [there], plane(view.geometry, ship.at)
        if self.tactics.moves == "one burn" and ship.mr < 3:
            # A clumsy ship must choose between facing its foe and lining up its next burn.
            own = plane(view.geometry, ship.velocity)
            aims.append(here + FAR_OFF * complex(self._wanted(ship, quarry, np.array(there - here), drift) - own))
        ways = courses.open_to(view, self.tactics, ship, aims)
        if view.mover not in (None, ship.side):
            # An enemy that answers a move makes its last turn toward wherever that move has ended.
            ways = replace(ways, watching=ways.watching | _points_at(ways, there)[:, None])
        goals = self._goals(ship, quarry)
        if goals:
            ways = courses.joined([courses.helmed(view, ship, goals), ways])
        costs = self.tactics.urgency * self._delay(ship, quarry, ways, there, drift) + _dangers(view, ship, ways)
        costs[: len(goals)] -= PLAIN
        rows = np.union1d(np.arange(len(goals)), _varied(ways, costs, most))
        return ways.only(rows), costs[rows] * self.staff.stakes.worth[ship.tag]

    def _goals(self, ship: Ship, quarry: Quarry) -> list[Relative]:
        """The goals that a person would think of first. An enemy that answers a move has yet to see where to steer."""
        (foe, hexes), view = quarry, self.view
        if view.mover not in (None, ship.side):
            return []
        attack = Intercept(foe.tag) if hexes == CLOSE_RANGE else HoldRange(foe.tag, hexes * view.geometry.scale)
        return [attack, FaceShip(foe.tag)] if self.tactics.moves == "speed and turns" else [attack]

    def _gain(self) -> int:
        """The change of velocity that a point of thrust makes."""
        moves = self.tactics.moves
        return self.view.geometry.scale if moves == "speed and turns" else 2 if moves == "one burn" else 1

    def _wanted(self, ship: Ship, quarry: Quarry, toward: Places, drift: complex) -> Places:
        """The velocity that brings a ship to its range together with the fleet, and lets it stop there."""
        (foe, hexes), geometry = quarry, self.view.geometry
        lead = 0 if self._line is None else self._line - geometry.distance(ship.at, foe.at)
        gap = np.abs(toward) - hexes * geometry.scale
        braking = self._gain() * min(self._pace, max(1, ship.adf))
        closing = np.sign(gap) * APPROACH * np.sqrt(2 * braking * np.abs(gap))
        closing -= np.clip(CLOSING_UP * lead, -np.abs(closing) / 2, np.abs(closing))
        wanted: Places = drift + toward / (np.abs(toward) + 1e-6) * closing
        return wanted

    def _delay(self, ship: Ship, quarry: Quarry, ways: Courses, there: complex, drift: complex) -> Numbers:
        """Roughly the turns that each course leaves the ship from riding at the range that it wants."""
        scale, moves, toward = self.view.geometry.scale, self.tactics.moves, there - ways.places[:, -1]
        change = self._wanted(ship, quarry, toward, drift) - ways.drift
        # A ship with a heading changes its velocity by turning too.
        agility = self._gain() * max(1, ship.adf) + (ship.mr * scale if moves == "speed and turns" else 0)
        delay: Numbers = np.abs(change) / agility
        if moves != "burns by the minute" and ship.mr:
            needed = change if moves == "one burn" else toward
            hexsides = np.abs(np.angle(needed * 1j * courses.clockwise(-ways.facings[:, -1]))) * 3 / np.pi
            delay += np.maximum(0, hexsides / ship.mr - 0.7) * np.minimum(1, np.abs(needed) / agility)
        delay += np.abs(np.abs(toward) - quarry[1] * scale) / (A_TURN_OFF * scale)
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
