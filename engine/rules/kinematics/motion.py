"""The state that every movement step takes and gives, and the arithmetic that all rule sets share."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.model.orders import Face, Order, Turn
from engine.model.ships import Craft, Orbiting, Ship
from engine.space.geometry import FASTEST, Point, turn_between

Kind = TypeVar("Kind", bound=Order)


class Motion(Struct, frozen=True, gc=False):
    """All that decides how a craft moves. It is cheap to copy, and can key a cache."""

    at: Point
    facing: int = 0
    velocity: Point = (0, 0)
    speed: int = 0
    mr: int = 0
    thrust_left: int = 0
    turns_used: int = 0
    flown: int = 0  # hexes or inches so far this turn
    swung: bool = False  # gravity has had its turn on this pass
    orbit: Orbiting | None = None
    moored: bool = False  # it starts the turn in an orbit or a dock, and may leave on any heading
    lost: bool = False  # its navigation is out
    swerve: int = 0  # the way that a die throws a lost ship, in degrees
    dodged: bool = False  # it owes the price of an evasion
    evading: bool = False
    last_turns: tuple[tuple[float, int], ...] = ()  # how far into a move on the table, and degrees
    anchored: bool = False  # it is a station, which no well pulls from its place
    strain: int = 0  # the ADF and MR points that count toward break-up, since this state was read from its craft
    crashed: bool = False

    @property
    def has_mr(self) -> bool:
        return self.turns_used < self.mr

    @property
    def veers(self) -> bool:
        """Whether a die steers it. A lost ship with no MR just flies straight."""
        return self.lost and self.mr > 0


class Move(Struct, frozen=True, gc=False):
    """What a step comes to."""

    path: list[Point]  # each hex of a move that is flown hex by hex, or else its corners; the start comes first
    end: Motion
    bent: bool = False  # gravity changed its course


def motion_of(craft: Craft, turn: int) -> Motion:
    thrust = craft.thrust_left(turn)
    if not isinstance(craft, Ship):
        return Motion(craft.at, craft.facing, craft.velocity, craft.speed, craft.mr, thrust, craft.turns_used)
    return Motion(
        craft.at,
        craft.facing,
        craft.velocity,
        craft.speed,
        craft.mr,
        thrust,
        craft.turns_used,
        craft.flown,
        craft.swung,
        craft.orbit,
        craft.orbit is not None or craft.docked_in > 0,
        "navigation" in craft.faults,
        craft.swerve,
        craft.dodged,
        craft.evading,
        tuple(craft.last_turns),
        craft.design.kind == "station",
    )


def place(craft: Craft, motion: Motion) -> None:
    """Copies a motion back to its craft, without charging for the thrust or the strain."""
    craft.at, craft.facing, craft.velocity, craft.speed = motion.at, motion.facing, motion.velocity, motion.speed
    craft.turns_used = motion.turns_used
    if isinstance(craft, Ship):
        craft.flown, craft.swung = motion.flown, motion.swung


def next_turn(motion: Motion, thrust: int) -> Motion:
    """The state in which the next turn starts, with this much thrust to use."""
    return replace(
        motion,
        thrust_left=thrust,
        turns_used=0,
        flown=0,
        strain=0,
        swerve=0,
        dodged=False,
        moored=motion.orbit is not None,
    )


def step_of(plot: Sequence[Order], kind: type[Kind]) -> Kind | None:
    for step in plot:
        if isinstance(step, kind):
            return step
    return None


def rotation(facing: int, steps: Sequence[Order]) -> int:
    """The degrees that some `face`, `left` and `right` steps come to."""
    degrees = 0
    for step in steps:
        if isinstance(step, Face):
            degrees = turn_between(facing, step.facing)
        elif isinstance(step, Turn):
            degrees += step.degrees
    return degrees


def turn_strain(craft: Craft | Motion, points: int) -> int:
    """At most MR points a turn strain the hull, however often the ship turns (A13)."""
    spare = craft.mr - craft.turns_used
    return points if points <= spare else max(0, spare)


def turned(motion: Motion, degrees: int, points: int) -> Motion:
    """The state after a turn that costs this many MR points."""
    return replace(
        motion,
        facing=(motion.facing + degrees) % 360,
        turns_used=motion.turns_used + points,
        strain=motion.strain + turn_strain(motion, points),
    )


def rotated(motion: Motion, degrees: int, most: int) -> Motion:
    """The state after turning as much of the way as `most` hexsides allow."""
    hexsides = min(abs(degrees) // 60, most)
    return turned(motion, hexsides * (60 if degrees > 0 else -60), hexsides) if hexsides else motion


def thrusted(motion: Motion, points: int, at: Point, velocity: Point, speed: int = 0) -> Motion:
    """The state after spending ADF points to reach this place and pace. Any thrust breaks an orbit."""
    return replace(
        motion,
        at=at,
        velocity=velocity,
        speed=speed,
        thrust_left=motion.thrust_left - points,
        strain=motion.strain + points,
        orbit=None if points else motion.orbit,
    )


def thrust_for(change: int, scale: int) -> int:
    """The ADF points that a change of speed takes, where one point is worth `scale`."""
    return -(-abs(change) // scale)


def at_speed(motion: Motion, wanted: int, scale: int = 1) -> Motion:
    """The state after coming as near to a speed as its thrust allows."""
    if wanted == motion.speed <= FASTEST:
        return motion
    most = motion.thrust_left * scale
    speed = max(0, motion.speed - most, min(wanted, motion.speed + most, FASTEST))
    return thrusted(motion, thrust_for(speed - motion.speed, scale), motion.at, motion.velocity, speed)
