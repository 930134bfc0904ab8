"""The moves that a ship could make. Each pattern is flown once by the shared step, then turned to fit any ship.

Places, velocities and headings are complex numbers: east and south, in drawing coordinates.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, fields, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.autopilot.tactics import Tactics
from engine.autopilot.waypoints import plane
from engine.model.orders import Burn, Face, Order, Relative, Speed, Turn
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.kinematics.motion import Motion, place, thrust_for
from engine.rules.kinematics.vector import minutes_to_turn
from engine.rules.timing import MINUTES
from engine.space.geometry import Arc, turn_between

Places = NDArray[np.complexfloating]
Indexes = NDArray[np.intp]

MOMENTS = 5  # places sampled along a move
MOST_TURNS = 3  # in one pattern, before the last
MOST_PATTERNS = 600  # kept in memory
MOST_THRUST = 6
SLIGHTEST_TURN = 3  # degrees
FACINGS = range(0, 360, 60)

Pattern = tuple[list[Order], int]  # a plot for a ship that faces north, and the degrees of a last turn left over


@dataclass
class Courses:
    """Each array has a row for each course."""

    plots: NDArray[np.object_]  # a plot, or else just the goal that the helm flies
    places: Places  # at each moment of the move, of which the last is its end
    facings: Indexes  # at the same moments
    watching: NDArray[np.bool_]  # whether the bow is then free to follow a target
    drift: Places
    strain: Indexes
    swing: Indexes  # the degrees that its last turn may take, or once it is aimed, does take
    masked: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.plots)

    def goal(self, row: int) -> Relative | None:
        return next((order for order in self.plots[row] if isinstance(order, Relative)), None)

    def only(self, rows: Indexes | NDArray[np.bool_]) -> "Courses":
        return Courses(*(getattr(self, column.name)[rows] for column in fields(self)))


def joined(parts: Sequence[Courses]) -> Courses:
    return Courses(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(Courses)))


def clockwise(degrees: Indexes | int) -> Places:
    """What a vector is multiplied by, to turn it this far."""
    return np.asarray(np.exp(1j * np.radians(degrees)), np.complex64)


def moments(view: View) -> NDArray[np.float32]:
    """The share of a turn that has passed at each sample, from now."""
    left = (MINUTES + 1 - max(1, view.minute)) / MINUTES
    return np.linspace(left / MOMENTS, left, MOMENTS, dtype=np.float32)


def coasting(view: View, ship: Ship) -> Courses:
    """The one course of a ship whose moves are not weighed."""
    geometry = view.geometry
    track = view.rules.movement.expected(view, ship)
    start, end = plane(geometry, track[0]), plane(geometry, track[-1])
    places = start + (end - start) * moments(view)
    row = _Row([], list(places), [ship.facing] * MOMENTS, [False] * MOMENTS, 0j if ship.orbit else end - start, 0, 0)
    return replace(_gathered([row]), masked=np.array([ship.masked]))


def open_to(view: View, tactics: Tactics, ship: Ship, aims: list[complex]) -> Courses:
    """The ship's courses through open space, each ending with its bow as near to one of these places as it can come."""
    geometry, mr = view.geometry, min(ship.mr, MOST_TURNS + 1)
    thrust = min(MOST_THRUST, _thrust(view, ship))
    if tactics.moves == "speed and turns":
        speeds = {max(0, ship.speed + points * geometry.scale) for points in range(-thrust, thrust + 1)}
        parts = [_flown(view, _turning, speed, mr, speed) for speed in sorted(speeds)]
        ways = joined(parts)
        ways.strain += np.repeat(
            [thrust_for(speed - ship.speed, geometry.scale) for speed in sorted(speeds)], list(map(len, parts))
        )
        velocity = 0j
    else:
        ways = _flown(view, _one_burn if tactics.moves == "one burn" else _burns, 0, mr, thrust)
        velocity = plane(geometry, ship.velocity)
    turn = clockwise(ship.facing)
    ways = replace(
        ways,
        places=ways.places * turn + velocity * moments(view) + plane(geometry, ship.at),
        facings=ways.facings + ship.facing,
        drift=ways.drift * turn + velocity,
    )
    return _with_masks(tactics, ship, joined([_aimed(view, tactics, ways, aim) for aim in aims]))


def helmed(view: View, ship: Ship, goals: Sequence[Relative]) -> Courses:
    """The course that the helm would fly for each goal, if its target coasted."""
    rows = [(_helmed_by_the_minute if view.minute else _helmed_at_one_go)(view, ship, goal) for goal in goals]
    ways = _gathered(rows)
    return replace(ways, masked=(ways.strain == 0) & ship.masked)


def _thrust(view: View, ship: Ship) -> int:
    """The thrust for a ship's next move. Where sides alternate, one that has moved gets a fresh turn's."""
    return ship.thrust_left(view.turn) if view.mover in (None, ship.side) else int(ship.adf)


def _aimed(view: View, tactics: Tactics, ways: Courses, foe: complex) -> Courses:
    step = view.geometry.facing_step
    bearing = np.degrees(np.angle((foe - ways.places[:, -1]) * 1j))
    wanted = np.rint(((bearing - ways.facings[:, -1] + 180) % 360 - 180) / step).astype(np.intp) * step
    swing = np.clip(wanted, -ways.swing, ways.swing)
    swing[abs(swing) < SLIGHTEST_TURN] = 0
    facings = ways.facings.copy()
    facings[:, -1] += swing
    drift = ways.drift * clockwise(swing) if tactics.moves == "speed and turns" else ways.drift
    return replace(ways, facings=facings, swing=swing, drift=drift, strain=ways.strain + (abs(swing) + 59) // 60)


def _with_masks(tactics: Tactics, ship: Ship, ways: Courses) -> Courses:
    """A course that would keep a mask is tried with one too (G9)."""
    if not (ship.masked or ship.can_use("MS")):
        return ways
    if tactics.moves == "speed and turns":
        steady = ways.strain == 0
    else:
        steady = np.array([not any(isinstance(step, Burn) for step in plot) for plot in ways.plots])
    if ship.masked:
        return replace(ways, masked=steady)
    return joined([ways, replace(ways, masked=steady).only(steady)])


@dataclass
class _Row:
    plot: list[Order]
    places: list[complex]
    facings: list[int]
    watching: list[bool]
    drift: complex
    strain: int
    swing: int


def _gathered(rows: list[_Row]) -> Courses:
    return Courses(
        np.fromiter((row.plot for row in rows), object),
        np.array([row.places for row in rows], np.complex64),
        np.array([row.facings for row in rows]),
        np.array([row.watching for row in rows]),
        np.array([row.drift for row in rows], np.complex64),
        np.array([row.strain for row in rows]),
        np.array([row.swing for row in rows]),
        np.zeros(len(rows), bool),
    )


_known: dict[Hashable, Courses] = {}


def _flown(
    view: View, patterns: Callable[[View, int, int], Iterator[Pattern]], speed: int, mr: int, pace: int
) -> Courses:
    """The patterns for a pace, which is a speed or a thrust, as flown from the origin."""
    key = view.rules.movement, view.tables.combat.segments, view.minute, mr, pace
    if key not in _known:
        if len(_known) >= MOST_PATTERNS:
            _known.clear()
        space, start = replace(view, planets=[]), Motion((0, 0), speed=speed, mr=mr, thrust_left=MOST_THRUST)
        fly = _by_the_minute if view.minute else _at_one_go
        _known[key] = _gathered([fly(space, start, plot, swing) for plot, swing in patterns(view, mr, pace)])
    return _known[key]


def _drift(view: View, motion: Motion) -> complex:
    return plane(view.geometry, motion.velocity) - 1j * motion.speed * complex(clockwise(motion.facing))


def _at_one_go(view: View, start: Motion, plot: list[Order], swing: int) -> _Row:
    move = view.rules.movement.predict(view, start, plot)
    path, end = view.geometry.along(move.path), move.end
    places = [plane(view.geometry, path[round((len(path) - 1) * share)]) for share in moments(view)]
    return _Row(plot, places, [end.facing] * MOMENTS, [False] * MOMENTS, _drift(view, end), end.strain, swing)


def _by_the_minute(view: View, motion: Motion, plot: list[Order], swing: int) -> _Row:
    states = []
    for minute in range(view.minute, MINUTES + 1):
        motion = view.rules.movement.step(view, motion, plot, minute).end
        # A ship that coasts or stands still can turn its bow whenever its plot has no use for it.
        busy = motion.speed or any(step.minutes and step.minutes[0] <= minute <= step.minutes[1] for step in plot)
        states.append((plane(view.geometry, motion.at), motion.facing, bool(motion.mr) and not busy))
    return _sampled(view, plot, states, motion, swing)


def _sampled(view: View, plot: list[Order], states: list[tuple[complex, int, bool]], end: Motion, swing: int) -> _Row:
    """`states` has the place, facing and freedom to watch of each minute that is left."""
    places, facings, watching = zip(
        *(states[max(0, round(share * MINUTES) - 1)] for share in moments(view)), strict=True
    )
    return _Row(plot, list(places), list(facings), list(watching), _drift(view, end), end.strain, swing)


def _helmed_at_one_go(view: View, ship: Ship, goal: Relative) -> _Row:
    row = _at_one_go(view, view.rules.movement.state(view, ship), view.rules.pilot(view, ship, goal), 0)
    return replace(row, plot=[goal])


def _helmed_by_the_minute(view: View, ship: Ship, goal: Relative) -> _Row:
    movement, ship, foe = view.rules.movement, copy(ship), copy(view.ships[goal.target])
    scratch = replace(view, ships=view.ships | {ship.tag: ship, foe.tag: foe})
    motion, its, states = movement.state(view, ship), movement.state(view, foe), []
    for minute in range(view.minute, MINUTES + 1):
        scratch.round, before = minute - 1, motion
        motion = movement.step(view, motion, view.rules.pilot(scratch, ship, goal), minute).end
        its = movement.step(view, its, (), minute).end
        place(ship, motion)
        place(foe, its)
        ship.thrust_used += before.thrust_left - motion.thrust_left
        # The helm follows its target wherever that really goes.
        watching = bool(motion.mr) and view.geometry.arc(ship.at, ship.facing, foe.at) is not Arc.OUTSIDE
        states.append((plane(view.geometry, motion.at), motion.facing, watching))
    return _sampled(view, [goal], states, motion, 0)


def _turning(view: View, mr: int, speed: int) -> Iterator[Pattern]:
    """Straight on, a curve begun early or late, or a side-step. Each may end with one more turn."""
    leg = view.geometry.scale
    yield [Speed(speed)], 0
    if not mr or 0 < speed < leg:
        return
    yield [Speed(speed)], 60 if speed else 180
    legs = speed // leg
    angles = (60,) if view.geometry.facing_step == 60 else (30, 60)
    shapes: dict[tuple[tuple[int, int], ...], None] = {}
    for count, side, angle in product(range(1, min(mr, MOST_TURNS, legs) + 1), (1, -1), angles):
        for first in (1, 2, legs // 2, legs - count - 1, legs - count, legs - count + 1):
            if 1 <= first <= legs - count + 1:
                shapes[tuple((first + turn, side * (60 if turn else angle)) for turn in range(count))] = None
        for back in (2, legs // 2 + 1, legs - 1) if count == 2 else ():
            if 1 < back <= legs:
                shapes[(1, side * angle), (back, -side * 60)] = None
    for shape in shapes:
        spare = len(shape) < mr and shape[-1][0] < legs
        yield [Speed(speed), *(Turn(degrees, after=at * leg) for at, degrees in shape)], 60 if spare else 0


def _one_burn(view: View, mr: int, thrust: int) -> Iterator[Pattern]:
    yield [], 0
    yield [], 60 * mr
    for facing, points in product(FACINGS, range(1, thrust + 1)):
        if abs(turn_between(0, facing)) <= 60 * mr:
            yield [Face(facing, after=0), Burn(points)], 60 * mr


def _burns(view: View, mr: int, thrust: int) -> Iterator[Pattern]:
    """A burn of all or half the thrust, at once or at the turn's end."""
    yield [], 0
    for facing in FACINGS if mr else [0]:
        turning = minutes_to_turn(mr, turn_between(0, facing)) - 1
        most = min(thrust, MINUTES + 1 - view.minute - turning)
        if most < 1:
            continue
        now, late = view.minute + turning, MINUTES + 1 - most
        for first, points in dict.fromkeys([(now, most), (now, (most + 1) // 2), (late, most)]):
            yield [Face(facing, minutes=(first - turning, first)), Burn(minutes=(first, first + points - 1))], 0
