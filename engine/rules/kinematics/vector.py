"""A velocity that is flown and changed minute by minute, as the vector rules have it."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from engine.model.orders import Burn, Order, Turn
from engine.rules.kinematics.gravity import first_crash, well_of
from engine.rules.kinematics.motion import Motion, rotated, rotation, step_of, thrusted
from engine.rules.timing import MINUTES
from engine.space.geometry import Geometry, Planet, Point, add
from engine.space.hexes import STEPS, components, step


def chart(speed: int, minute: int) -> int:
    """The hexes that a speed moves in one minute (A3)."""
    return speed * minute // MINUTES - speed * (minute - 1) // MINUTES


@lru_cache(maxsize=16384)
def travel(velocity: Point, minute: int) -> Point:
    moved: Point = (0, 0)
    for facing, speed in components(velocity).items():
        moved = add(moved, step(facing, chart(speed, minute)))
    return moved


def hexsides_a_minute(mr: int) -> int:
    return (mr + 1) // 2


def minutes_to_turn(mr: int, degrees: int) -> int:
    """Even no turn at all takes up the minute that it is ordered in."""
    return 1 + max(0, abs(degrees) // 60 - 1) // max(1, hexsides_a_minute(mr))


def in_minute(plot: Sequence[Order], minute: int) -> list[Order]:
    return [order for order in plot if not order.minutes or order.minutes[0] <= minute <= order.minutes[1]]


def coast(geometry: Geometry, planets: Sequence[Planet], at: Point, velocity: Point, minute: int) -> tuple[Point, bool]:
    """Where a minute's travel ends, and whether it ends on a planet."""
    q, r = travel(velocity, minute)
    end = at[0] + q, at[1] + r
    if planets and (q or r) and (crash := first_crash(geometry, planets, (at, end))):
        return crash, True
    return end, False


def as_flown(motion: Motion, steps: Sequence[Order]) -> Sequence[Order]:
    """What an evasion or a navigation hit leaves of a minute's steps (A16)."""
    if motion.dodged:
        return ()
    if motion.veers:
        return [Turn(motion.swerve), *(order for order in steps if isinstance(order, Burn))]
    return steps


def manoeuvre(motion: Motion, steps: Sequence[Order], extra: int = 0) -> Motion:
    """One minute's rotation, and then its thrust (A12). A skilled pilot may have won an `extra` hexside."""
    if degrees := rotation(motion.facing, steps):
        motion = rotated(motion, degrees, hexsides_a_minute(motion.mr) + extra)
    if motion.thrust_left and step_of(steps, Burn):
        return thrusted(motion, 1, motion.at, add(motion.velocity, STEPS[motion.facing]), motion.speed)
    return replace(motion, dodged=False, evading=False) if motion.dodged else motion


def pull(geometry: Geometry, planets: Sequence[Planet], at: Point) -> tuple[Planet, Point] | None:
    """The planet whose well holds a place, and the velocity that it adds at the end of a turn (A14)."""
    if (well := well_of(geometry, planets, at)) is None:
        return None
    return planets[well], STEPS[geometry.bearing(at, planets[well].at)]
