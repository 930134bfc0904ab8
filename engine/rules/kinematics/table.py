"""Legs and turns on the miniatures table, where ships can collide."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, dist

from msgspec.structs import replace

from engine.model.orders import Face, Order, Speed, Steady, Turn
from engine.model.ships import Ship
from engine.rules.kinematics.gravity import first_crash, side_of
from engine.rules.kinematics.motion import Motion, Move, at_speed, rotation, step_of, turn_strain, turned
from engine.space.geometry import Geometry, Planet, Point
from engine.space.table import HAIR, SPACING, crossing, part_way

Turns = tuple[tuple[float, int], ...]  # inches flown, and degrees


def inches_flown(speed: int, evading: bool) -> int:
    """An evading ship covers half the distance (D12)."""
    return (speed + 1) // 2 if evading else speed


def fly(geometry: Geometry, planets: Sequence[Planet], motion: Motion, plot: Sequence[Order], extra: int = 0) -> Move:
    """Where a plot takes a ship if no other is in the way. A skilled pilot may have won an `extra` turn."""
    if motion.lost:  # It repeats its last move (D11).
        plot = [Turn(degrees, after=after) for after, degrees in motion.last_turns]
    mr, orbiting = motion.mr + extra, motion.orbit is not None
    if order := step_of(plot, Speed):
        motion = at_speed(motion, order.speed, geometry.scale)
    distance, facing = inches_flown(motion.speed, motion.evading), motion.facing
    if not distance:
        degrees = rotation(facing, plot)
        motion = turned(motion, degrees, min(mr, ceil(abs(degrees) / 60)))
        return Move([motion.at], replace(motion, last_turns=(), flown=0))
    if mr and motion.moored and (face := step_of(plot, Face)):
        facing = face.facing
    plotted = [(step.after or 0, step.degrees) for step in plot if isinstance(step, Turn)]
    turns = tuple([turn for turn in plotted if turn[0] <= distance + HAIR][:mr])
    near = [planet for planet in planets if dist(motion.at, planet.at) <= distance + geometry.well + 1]
    steady = bool(near) and len(turns) < mr and step_of(plot, Steady) is not None
    legs = (*turns, (distance, 0))
    corners, facing, pulled = _corners(geometry, () if orbiting else near, motion.at, facing, legs, steady)
    crash = _up_to_crash(geometry, near, corners) if near else None
    points = len(turns) + (pulled and steady and not crash)
    end = replace(
        motion,
        at=(crash or corners)[-1],
        facing=facing,
        turns_used=motion.turns_used + points,
        strain=motion.strain + turn_strain(motion, points),
        flown=motion.speed,
        last_turns=turns,
        crashed=crash is not None,
    )
    return Move(crash or corners, end, pulled and not steady)


def _corners(
    geometry: Geometry, planets: Sequence[Planet], start: Point, facing: int, legs: Turns, steady: bool
) -> tuple[list[Point], int, bool]:
    """The track, the last facing, and whether a well pulled at the ship. It does so at most once a move."""
    corners, flown, pulled = [start], 0.0, False
    for after, degrees in legs:
        end = geometry.ahead(corners[-1], facing, after - flown)
        if planets and not pulled and (bend := _leaving_well(geometry, planets, corners[-1], end, facing)):
            pulled, (edge, swing) = True, bend
            if not steady:
                corners.append(edge)
                facing = (facing + swing) % 360
                end = geometry.ahead(edge, facing, dist(edge, end))
        if end != corners[-1]:
            corners.append(end)
        facing, flown = (facing + degrees) % 360, after
    return corners, facing, pulled


def _leaving_well(
    geometry: Geometry, planets: Sequence[Planet], a: Point, b: Point, facing: int
) -> tuple[Point, int] | None:
    """A pass is bent as it leaves the well (G7). Any sooner, and the bend could aim it at the planet."""
    for planet in planets:
        span = crossing(a, b, planet.at, geometry.well) if planet.gravity and a != b else None
        if span and HAIR < span[1] <= dist(a, b):
            edge = geometry.from_xy(*part_way(a, b, span[1]))
            off_bow = side_of(geometry, edge, facing, planet.at)
            return (edge, 60 if off_bow > 0 else -60) if off_bow != 180 else None
    return None


def _up_to_crash(geometry: Geometry, planets: Sequence[Planet], corners: list[Point]) -> list[Point] | None:
    for corner, leg in enumerate(pairwise(corners)):
        if crash := first_crash(geometry, planets, leg):
            return [*corners[: corner + 1], crash]
    return None


def collision(
    geometry: Geometry, ship: Ship, corners: list[Point], others: Sequence[Ship]
) -> tuple[list[Point], Ship] | None:
    """The track up to its first contact with a ship, friend or enemy, and the ship that it meets (D7)."""
    if ship.design.kind == "fighter" or len(corners) < 2:
        return None
    across, down = zip(*corners, strict=True)
    left, right, top, bottom = min(across) - SPACING, max(across) + SPACING, min(down) - SPACING, max(down) + SPACING
    boxed = [other for other in others if left <= other.at[0] <= right and top <= other.at[1] <= bottom]
    near = [other for other in boxed if other is not ship and dist(ship.at, other.at) >= SPACING - HAIR]
    for corner, (a, b) in enumerate(pairwise(corners)):
        east, south, margin = b[0] - a[0], b[1] - a[1], SPACING * dist(a, b)
        in_lane = [other for other in near if abs((other.at[0] - a[0]) * south - (other.at[1] - a[1]) * east) <= margin]
        met = [(at, other) for other in in_lane if (at := geometry.reaches(a, b, other.at, SPACING - 3 * HAIR))]
        if met:
            at, other = min(met, key=lambda contact: dist(a, contact[0]))
            return [*corners[: corner + 1], at], other
    return None


def point_along(corners: list[Point], inches: float) -> Point:
    for a, b in pairwise(corners):
        if inches <= dist(a, b):
            return part_way(a, b, inches)
        inches -= dist(a, b)
    return corners[-1]
