"""Keeping ships apart on the table, where nobody may ram on purpose (D7)."""

from collections.abc import Iterator, Sequence
from math import dist

from engine.model.orders import Speed, Turn
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules import effort
from engine.rules.kinematics import table as kinematics
from engine.rules.kinematics.motion import Move
from engine.rules.kinematics.table import collision
from engine.rules.movement.manoeuvres import steering
from engine.rules.standing_orders import goal_of
from engine.space.geometry import Point
from engine.space.table import HAIR, SPACING

SWERVES = (15, -15, 30, -30, 45, -45, 60, -60)
TURNING_ROOM = 2.1  # inches: the two before a first turn, and what a turn of 60° then needs to clear a ship
TOO_NEAR = SPACING - 3 * HAIR


def can_steer(ship: Ship) -> bool:
    return ship.mr > 0 and "navigation" not in ship.faults


def forced_run(view: View, ship: Ship, speed: int, moves: int = 1) -> float:
    """The inches that a ship at this speed must fly straight on, however it brakes and turns."""
    braking = int(ship.adf) * view.geometry.scale
    if ship.mr:
        return min(TURNING_ROOM, max(0, speed - braking))
    return sum(max(0, speed - braking * move) for move in range(1, moves + 1))


def forced_track(view: View, ship: Ship, moves: int) -> list[Point]:
    """The part of its next moves that a ship cannot help flying."""
    if "navigation" not in ship.faults:
        run = forced_run(view, ship, ship.speed, moves)
        return [ship.at, view.geometry.ahead(ship.at, ship.facing, run)] if run else []
    movement = view.rules.movement
    track, motion = [ship.at], movement.state(view, ship)
    for _ in range(moves):
        move = movement.step(view, motion, ())
        track, motion = track + move.path[1:], move.end
    return track


def sets_up_a_ram(view: View, ship: Ship, at: Point, facing: int, speed: int, others: Sequence[Ship]) -> Ship | None:
    """The ship that could not miss this one if it ended its move here, or that this one could then not miss."""
    if ship.design.kind == "fighter":
        return None
    geometry, run = view.geometry, forced_run(view, ship, speed)
    near = max(run, TURNING_ROOM) + SPACING
    for other in others:
        gap = dist(at, other.at)
        # Most of a great fleet fails this cheaper test.
        if gap > near and gap > 2 * other.speed + SPACING:
            continue
        if gap > max(run, TURNING_ROOM if can_steer(other) else 2 * other.speed) + SPACING or other.tag == ship.tag:
            continue
        # A friend under way makes room, since the ship in front moves first.
        stays = other.side != ship.side or not other.speed
        if run and stays and geometry.passes((at, geometry.ahead(at, facing, run)), other.at, TOO_NEAR):
            return other
        if other.speed and geometry.passes(
            forced_track(view, other, _moves_before(view, ship, speed, other)), at, TOO_NEAR
        ):
            return other
    return None


def _moves_before(view: View, ship: Ship, speed: int, other: Ship) -> int:
    """How often another ship may move before the mover, which ends at this speed, can get out of its way."""
    if other.side == ship.side:
        return int(not (other.flown and speed))
    return 2 if other.side in view.order_of_play[view.round :] else 1


def hazard(view: View, ship: Ship, move: Move, others: Sequence[Ship]) -> Ship | None:
    """The ship that a move would hit, now or as the next move begins."""
    if met := collision(view.geometry, ship, move.path, others):
        return met[1]
    return sets_up_a_ram(view, ship, move.end.at, move.end.facing, move.end.speed, others)


def known_obstacles(view: View) -> list[Ship]:
    """The ships that a plot must allow for. Any other friend's move is not known until the whole sheet is flown."""
    return [ship for ship in view.obstacles if ship.side != view.side or not (ship.adf or ship.speed)]


def way_round(view: View, ship: Ship, wanted: Move, others: Sequence[Ship]) -> Move | None:
    """The safe course that ends nearest to an unsafe one."""
    return next((move for move in detours(view, ship, wanted) if not hazard(view, ship, move, others)), None)


def detours(view: View, ship: Ship, wanted: Move) -> Iterator[Move]:
    """Legal moves that miss the planets, nearest to the wanted one first. None turns before two inches (D5)."""
    if "navigation" in ship.faults:
        return
    geometry, motion = view.geometry, view.rules.movement.state(view, ship)
    as_plotted = [Turn(degrees, after=after) for after, degrees in wanted.end.last_turns]
    swerves = [[Turn(degrees, after=geometry.scale)] for degrees in SWERVES]
    choices = [as_plotted, [], *swerves] if ship.mr else [[]]
    most = motion.thrust_left * geometry.scale
    speeds = effort.speeds(view.size, range(max(0, ship.speed - most), ship.speed + most + 1), ship.speed)
    plots = ([Speed(speed), *turns] for speed in speeds for turns in (choices if speed else [[]]))
    moves = [kinematics.fly(geometry, view.planets, motion, plot) for plot in plots]
    yield from sorted(
        (move for move in moves if not move.end.crashed), key=lambda move: dist(move.end.at, wanted.end.at)
    )


def front_first(view: View, ships: list[Ship]) -> list[Ship]:
    """Ships keep their order, but each waits for any friend that stands in its path.

    Where two stand in each other's path, the one that can steer goes first.
    """
    solid = [ship for ship in ships if ship.solid]
    ordered: dict[str, Ship] = {}
    seen: set[str] = set()

    def add(ship: Ship) -> None:
        if ship.tag in seen:
            return
        seen.add(ship.tag)
        path = _likely_path(view, ship) if ship.solid else [ship.at]
        reach = sum(map(dist, path, path[1:])) + SPACING
        for other in solid:
            if dist(ship.at, other.at) <= reach and view.geometry.passes(path, other.at, TOO_NEAR):
                add(other)
        ordered[ship.tag] = ship

    for ship in sorted(ships, key=lambda ship: not (ship.solid and ship.speed and not can_steer(ship))):
        add(ship)
    return list(ordered.values())


def _likely_path(view: View, ship: Ship) -> list[Point]:
    """A pilot has yet to choose its move, so it is taken to speed straight on."""
    movement, plot = view.rules.movement, steering(view, ship)
    if not plot and goal_of(view, ship):
        plot = [Speed(ship.speed + int(ship.adf) * view.geometry.scale)]
    return movement.step(view, movement.state(view, ship), plot).path
