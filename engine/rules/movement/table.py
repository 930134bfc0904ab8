"""Movement on the miniatures table: legs and turns, with ships that can collide."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from engine.common.refusal import Refusal
from engine.model.orders import Drop, Evade, Face, Forward, Order, Speed, Steady, Turn
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules import effort
from engine.rules.combat.defence import evade_order
from engine.rules.combat.mines import lay
from engine.rules.combat.odds import unaimed
from engine.rules.losses import lose
from engine.rules.movement.base import BySpeed, WholeMove
from engine.rules.movement.legs import check_turns, plotted_speed, reachable_speed, stamp_legs, thrust_for
from engine.rules.movement.manoeuvres import (
    push,
    release_mask,
    rotation,
    shed_mask,
    spend_thrust,
    spend_turns,
    step_of,
    tell_move,
)
from engine.rules.movement.planets import first_crash, side_of
from engine.rules.play import Play
from engine.rules.standing_orders import orders_of
from engine.space.geometry import Planet, Point
from engine.space.table import HAIR, SPACING, crossing, part_way

SWERVES = (15, -15, 30, -30, 45, -45, 60, -60)


class TableCourse(NamedTuple):
    corners: list[Point]
    facing: int
    speed: int
    turns: list[tuple[float, int]]  # inches flown, and degrees
    mr_used: int
    bent: bool  # by gravity
    crashed: bool  # into a planet, at the last corner


def evades(view: View, ship: Ship) -> bool:
    """Evasion is declared with the move (D12), so its risk is that of any torpedo that could come in reach."""
    if not (ship.small and orders_of(view, ship, Evade)):
        return False
    reach = view.tables.weapons["T"].range * view.geometry.scale + ship.speed
    threatened = any(
        any(tube.rounds and not tube.out for tube in enemy.systems("T"))
        and dist(ship.at, enemy.at) <= reach + enemy.speed + enemy.adf * view.geometry.scale
        for enemy in view.enemies
    )
    return evade_order(view, ship, unaimed(view.tables, "T", ship).total if threatened else 0) is not None


def inches_flown(view: View, ship: Ship, speed: int) -> int:
    return (speed + 1) // 2 if evades(view, ship) else speed


def trace(view: View, ship: Ship, plot: Sequence[Order], mr: int | None = None) -> TableCourse:
    """Where a plot takes a ship, other ships aside."""
    mr = ship.mr if mr is None else mr
    if "navigation" in ship.faults:  # it repeats its last move (D11)
        plot = [Turn(degrees, after=after) for after, degrees in ship.last_turns]
    order = step_of(plot, Speed)
    speed = reachable_speed(view, ship, order.speed) if order else ship.speed
    distance, facing = inches_flown(view, ship, speed), ship.facing
    if not distance:
        degrees = rotation(facing, plot) if mr else 0
        return TableCourse(
            [ship.at], (facing + degrees) % 360, speed, [], min(mr, -(-abs(degrees) // 60)), False, False
        )
    if mr and (ship.orbit or ship.docked_in) and (face := step_of(plot, Face)):
        facing = face.facing
    turns = [(step.after or 0, step.degrees) for step in plot if isinstance(step, Turn)]
    turns = [turn for turn in turns if turn[0] <= distance + HAIR][:mr]
    steady = step_of(plot, Steady) is not None and len(turns) < mr
    planets = [planet for planet in view.planets if dist(ship.at, planet.at) <= distance + view.geometry.well + 1]
    corners, flown, bent, steadied = [ship.at], 0.0, False, False
    for after, degrees in [*turns, (distance, 0)]:
        end = view.geometry.ahead(corners[-1], facing, after - flown)
        bend = None if bent or steadied or ship.orbit else _leaving_well(view, planets, corners[-1], end, facing)
        if bend and steady:
            steadied = True
        elif bend:
            bent, left = True, dist(bend[0], end)
            corners.append(bend[0])
            facing = (facing + bend[1]) % 360
            end = view.geometry.ahead(bend[0], facing, left)
        if end != corners[-1]:
            corners.append(end)
        facing, flown = (facing + degrees) % 360, after
    for corner, leg in enumerate(pairwise(corners if planets else ())):
        if crash := first_crash(view.geometry, planets, leg):
            return TableCourse([*corners[: corner + 1], crash], facing, speed, turns, len(turns), bent, True)
    return TableCourse(corners, facing, speed, turns, len(turns) + steadied, bent, False)


def _leaving_well(view: View, planets: Sequence[Planet], a: Point, b: Point, facing: int) -> tuple[Point, int] | None:
    """A pass is bent as it leaves the well (G7). Any sooner, and the bend could aim it at the planet."""
    for planet in planets:
        span = crossing(a, b, planet.at, view.geometry.well) if planet.gravity and a != b else None
        if span and HAIR < span[1] <= dist(a, b):
            edge = view.geometry.from_xy(*part_way(a, b, span[1]))
            off_bow = side_of(view.geometry, edge, facing, planet.at)
            return (edge, 60 if off_bow > 0 else -60) if off_bow != 180 else None
    return None


def collision(view: View, ship: Ship, corners: list[Point], others: Sequence[Ship]) -> tuple[list[Point], Ship] | None:
    """The track up to its first contact, and the ship that it meets (D7).

    A turn counts as simultaneous, so a friend under way is in the way only where both come to rest.
    """
    if ship.design.kind == "fighter" or len(corners) < 2:
        return None
    across, down = zip(*corners, strict=True)
    left, right, top, bottom = min(across) - SPACING, max(across) + SPACING, min(down) - SPACING, max(down) + SPACING
    boxed = [other for other in others if left <= other.at[0] <= right and top <= other.at[1] <= bottom]
    near = [other for other in boxed if other is not ship and dist(ship.at, other.at) >= SPACING - HAIR]
    fixed = [other for other in near if other.side != ship.side or not other.speed]
    for corner, (a, b) in enumerate(pairwise(corners)):
        east, south, margin = b[0] - a[0], b[1] - a[1], SPACING * dist(a, b)
        in_lane = [
            other for other in fixed if abs((other.at[0] - a[0]) * south - (other.at[1] - a[1]) * east) <= margin
        ]
        met = [(at, other) for other in in_lane if (at := view.geometry.reaches(a, b, other.at, SPACING - 3 * HAIR))]
        if met:
            at, other = min(met, key=lambda contact: dist(a, contact[0]))
            return [*corners[: corner + 1], at], other
    for other in near:
        if other.flown and dist(corners[-1], other.at) < SPACING - HAIR:
            return corners, other
    return None


def way_round(view: View, ship: Ship, wanted: TableCourse, others: Sequence[Ship]) -> TableCourse | None:
    """The safe course that ends nearest to an unsafe one."""
    as_plotted = [Turn(degrees, after=after) for after, degrees in wanted.turns]
    swerves = [[Turn(degrees, after=view.geometry.scale)] for degrees in SWERVES]
    return _nearest_safe(view, ship, wanted, others, [as_plotted, [], *swerves])


def _sheer_off(view: View, ship: Ship, wanted: TableCourse, others: Sequence[Ship]) -> TableCourse | None:
    """A turn at once, which no plot may make. Without it, stopping under a ship's bow would be a way to ram (D7)."""
    return _nearest_safe(view, ship, wanted, others, [[Turn(degrees, after=0)] for degrees in (*SWERVES, 90, -90)])


def _nearest_safe(
    view: View, ship: Ship, wanted: TableCourse, others: Sequence[Ship], choices: list[list[Turn]]
) -> TableCourse | None:
    if "navigation" in ship.faults:
        return None
    most = ship.thrust_left(view.turn) * view.geometry.scale
    speeds = effort.speeds(view.size, range(max(0, ship.speed - most), ship.speed + most + 1), ship.speed)
    courses = [
        trace(view, ship, [Speed(speed), *turns]) for speed in speeds for turns in (choices if ship.mr else [[]])
    ]
    near = [other for other in others if dist(ship.at, other.at) <= speeds[-1] + SPACING]
    courses.sort(key=lambda course: dist(course.corners[-1], wanted.corners[-1]))
    return next((c for c in courses if not c.crashed and not collision(view, ship, c.corners, near)), None)


def point_along(corners: list[Point], inches: float) -> Point:
    for a, b in pairwise(corners):
        if inches <= dist(a, b):
            return part_way(a, b, inches)
        inches -= dist(a, b)
    return corners[-1]


class Miniatures(BySpeed, WholeMove):
    words = (Speed, Forward, Turn, Face, Steady, Drop)
    example = "speed 10; fwd 4, right 35, fwd 6"

    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        speed = plotted_speed(view, craft, plot)
        distance = inches_flown(view, craft, speed) if isinstance(craft, Ship) else speed
        stamped = stamp_legs(view, craft, plot, distance)
        check_turns(view, craft, stamped, distance)
        steers = any(not isinstance(step, Drop) for step in plot)
        if steers and isinstance(craft, Ship) and (view.mover, view.asking) == (view.side, "orders"):
            course, enemies = trace(view, craft, stamped), [s for s in view.obstacles if s.side != craft.side]
            if (met := collision(view, craft, course.corners, enemies)) and way_round(view, craft, course, enemies):
                raise Refusal(f"That plot takes {craft.tag} within half an inch of {met[1].tag}. Steer round it (D7).")
        return stamped

    def expected(self, view: View, craft: Craft) -> list[Point]:
        if isinstance(craft, Ship) and "navigation" in craft.faults and not craft.orbit:
            return trace(view, craft, ()).corners
        return super().expected(view, craft)

    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        view = play.view(ship.side)
        extra = sum(isinstance(step, Turn | Steady) for step in plot) > ship.mr and push(play, ship)
        course = trace(view, ship, plot, ship.mr + extra)
        others = [other for other in play.battle.ships.values() if other.solid]
        met = collision(view, ship, course.corners, others)
        if met and (safe := way_round(view, ship, course, others) or _sheer_off(view, ship, course, others)):
            if met[1].tag in view.ships:
                play.warn(ship, "swerved", ship=met[1].tag)
            else:
                play.warn(ship, "swerved-blind")
            course, met = safe, None
        _follow(play, ship, course, met[0] if met else course.corners)
        if met or course.crashed:
            tell_move(play, ship)
            lose(play, ship, "destroyed", "collision" if met else "planet")
        if met:
            lose(play, met[1], "destroyed", "collision")
        yield from ()


def _follow(play: Play, ship: Ship, course: TableCourse, corners: list[Point]) -> None:
    view = play.view(ship.side)
    ship.evading = evades(view, ship)
    if ship.evading:
        play.note(ship, "evaded-slowly")
    if "navigation" in ship.faults:
        play.note(ship, "move-repeated")
    if course.bent:
        play.note(ship, "gravity-bend")
    spend_thrust(play, ship, thrust_for(view, ship.speed, course.speed))
    spend_turns(ship, course.mr_used)
    if course.speed == ship.speed and (ship.orbit or not (course.mr_used or course.bent)):
        release_mask(play, ship)
    else:
        shed_mask(play, ship)
    for order in orders_of(view, ship, Drop):
        lay(play, ship, order.weapon, play.geometry.from_xy(*point_along(corners, order.after or 0)))
    ship.track += corners[1:]
    ship.at, ship.facing, ship.speed, ship.last_turns = corners[-1], course.facing, course.speed, course.turns
    ship.flown = course.speed
