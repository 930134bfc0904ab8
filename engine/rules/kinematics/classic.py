"""Speed and heading on hexes, as the classic and segmented rules have them."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.model.orders import Face, Order, Speed, Steady, Turn
from engine.model.tables import Tables
from engine.rules.kinematics.gravity import side_of, well_of
from engine.rules.kinematics.motion import Motion, Move, at_speed, rotated, rotation, step_of, turned
from engine.space.geometry import Geometry, Planet, Point
from engine.space.hexes import STEPS


def segment(tables: Tables, speed: int, minute: int) -> int:
    """The hexes that a speed moves in one minute of the segmented rules (C1)."""
    tens, rest = divmod(speed, 10)
    return tens + (int(tables.combat.segments[rest - 1][minute - 1]) if rest else 0)


def hexes_by(tables: Tables, speed: int, minute: int) -> int:
    return sum(segment(tables, speed, each) for each in range(1, minute + 1))


def gravity(geometry: Geometry, planets: Sequence[Planet], at: Point, facing: int) -> int | None:
    """What entering a hex does: None for a crash, or the swing that a well would give there.

    The swing comes once the planet is abaft the beam. A hex sooner it would aim the ship at the planet.
    """
    if any(planet.at == at for planet in planets):
        return None
    if (well := well_of(geometry, planets, at)) is None:
        return 0
    off_bow = side_of(geometry, at, facing, planets[well].at)
    if off_bow == 0:
        return None
    return off_bow // 2 if abs(off_bow) == 120 else 0


def wanted_speed(motion: Motion, plot: Sequence[Order]) -> int:
    """A ship that has evaded needs a hex for each turn of its zigzag."""
    order = step_of(plot, Speed)
    speed = order.speed if order else motion.speed
    return max(speed, motion.mr) if motion.dodged else speed


def set_out(motion: Motion, plot: Sequence[Order]) -> Motion:
    """Sets the speed, and the facing of a ship that is stopped or moored."""
    motion = at_speed(motion, wanted_speed(motion, plot))
    if motion.evading:
        motion = replace(motion, evading=False)
    if not motion.speed:
        return face_freely(motion, plot)
    return face_freely(motion, [step for step in plot if isinstance(step, Face)]) if motion.moored else motion


def face_freely(motion: Motion, plot: Sequence[Order]) -> Motion:
    """Turns on the spot. A moored ship keeps all its MR for the move."""
    if not (motion.mr and (degrees := rotation(motion.facing, plot))):
        return motion
    motion = rotated(motion, degrees, abs(degrees) // 60)
    return replace(motion, turns_used=0) if motion.moored else motion


def ahead(motion: Motion, hexes: int = 1) -> Motion:
    """Runs straight on through open space."""
    (q, r), (dq, dr) = motion.at, STEPS[motion.facing]
    return replace(motion, at=(q + dq * hexes, r + dr * hexes), flown=motion.flown + hexes, swung=False)


def enter_hex(geometry: Geometry, planets: Sequence[Planet], motion: Motion, steady: bool = False) -> Motion:
    """Moves one hex, where a planet may wreck the ship or swing it. A `steady` ship spends 1 MR not to be swung."""
    moved = ahead(motion)
    q, r = moved.at
    # Only a planet's own hex and those next to it can change a course, and most hexes are far from any.
    for planet in planets:
        if -1 <= planet.at[0] - q <= 1 and -1 <= planet.at[1] - r <= 1:
            break
    else:
        return moved
    swing = gravity(geometry, planets, moved.at, moved.facing)
    if swing is None:
        return replace(moved, crashed=True, swung=motion.swung)
    if motion.swung:
        return replace(moved, swung=well_of(geometry, planets, moved.at) is not None)
    if not swing:
        return moved
    moved = replace(moved, swung=True)
    return turned(moved, 0, 1) if steady and moved.has_mr else turned(moved, swing, 0)


def turn_due(motion: Motion, plot: Sequence[Order]) -> int:
    """The degrees that a ship tries to turn in the hex that it has just entered."""
    if motion.lost:
        return motion.swerve if motion.has_mr else 0
    for step in plot:
        if isinstance(step, Turn) and step.after == motion.flown:
            return step.degrees
    # An evasion's price is a turn in every hex until the MR is gone.
    if motion.dodged and not motion.evading and motion.has_mr:
        return 60 if motion.turns_used % 2 else -60
    return 0


def fly(geometry: Geometry, planets: Sequence[Planet], motion: Motion, plot: Sequence[Order], hexes: int) -> Move:
    """Flies so many hexes of a plot, or fewer if the ship crashes."""
    path, bent = [motion.at], False
    steady = bool(planets and step_of(plot, Steady))
    for _ in range(hexes):
        facing, motion = motion.facing, enter_hex(geometry, planets, motion, steady)
        path.append(motion.at)
        if motion.crashed:
            break
        bent = bent or motion.facing != facing
        if motion.has_mr and (degrees := turn_due(motion, plot)):
            motion = turned(motion, degrees, 1)
    return Move(path, motion, bent)


def opening_steps(plot: Sequence[Order], minute: int) -> list[Order]:
    """The steps that come before a minute's hexes. After minute 1, only a stopped ship has any."""
    due = [step for step in plot if not step.minutes or step.minutes[0] == minute or (minute == 1 and step.after)]
    return due if minute == 1 else [step for step in due if step.minutes or isinstance(step, Face)]
