"""The Newtonian move: thrust n moves n hexes this turn and adds 2n to the velocity."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.model.orders import Burn, Order, Trim
from engine.rules.kinematics.gravity import side_of, well_of
from engine.rules.kinematics.motion import Motion, Move, rotation, thrusted
from engine.space.geometry import Geometry, Planet
from engine.space.hexes import STEPS


def first_turn(motion: Motion, plot: Sequence[Order]) -> int:
    """The degrees that a ship tries to turn before it thrusts."""
    return motion.swerve if motion.veers else rotation(motion.facing, [step for step in plot if step.after == 0])


def last_turn(motion: Motion, plot: Sequence[Order]) -> int:
    """The degrees that a ship tries to turn once it has moved."""
    return 0 if motion.lost else rotation(motion.facing, [step for step in plot if step.after != 0])


def plotted_thrust(plot: Sequence[Order]) -> tuple[int, int]:
    """The points of burn, and of trim."""
    return sum(step.points for step in plot if isinstance(step, Burn)), sum(isinstance(step, Trim) for step in plot)


def affordable_thrust(motion: Motion, plot: Sequence[Order]) -> tuple[int, int]:
    """The points of burn and of trim that the ship can manage. The burn is served first."""
    burn, trim = plotted_thrust(plot)
    burn = min(burn, motion.thrust_left)
    return burn, min(trim, motion.thrust_left - burn)


def burned(motion: Motion, burn: int, trim: int = 0) -> Motion:
    """The end of a move through open space (B4). A point of trim adds 1 to the velocity, and moves nothing (B2)."""
    (q, r), (vq, vr), (dq, dr) = motion.at, motion.velocity, STEPS[motion.facing]
    gain = 2 * burn + trim
    at, velocity = (q + vq + dq * burn, r + vr + dr * burn), (vq + dq * gain, vr + dr * gain)
    return thrusted(motion, burn + trim, at, velocity, motion.speed)


def fly(
    geometry: Geometry, planets: Sequence[Planet], motion: Motion, burn: int, trim: int = 0, skim: bool = False
) -> Move:
    """The straight line to the end of the move, bent round a planet if the ship skims, and cut short by a crash."""
    end = burned(motion, burn)
    move = Move(geometry.line(motion.at, end.at), end)
    if skim:
        move = _skimmed(geometry, planets, move)
    path, end = move.path, move.end
    if trim:
        end = replace(burned(end, 0, trim), at=end.at)
    if crashes := [path.index(planet.at, 1) for planet in planets if planet.at in path[1:]]:
        path = path[: min(crashes) + 1]
    return Move(path, replace(end, at=path[-1], flown=motion.flown + len(path) - 1, crashed=bool(crashes)), move.bent)


def _skimmed(geometry: Geometry, planets: Sequence[Planet], move: Move) -> Move:
    """The bend comes once the planet is abeam (B7). A hex sooner, it would aim the ship at the planet."""
    start, end = move.path[0], move.end.at
    for flown, at in enumerate(move.path[1:], 1):
        if (well := well_of(geometry, planets, at)) is not None:
            off_bow = side_of(geometry, at, geometry.angle(start, end), planets[well].at)
            if 90 <= abs(off_bow) < 180:
                bend = 60 if off_bow > 0 else -60
                path = move.path[:flown] + geometry.line(at, geometry.revolve(end, at, bend))
                velocity = geometry.revolve(move.end.velocity, (0, 0), bend)
                return Move(path, replace(move.end, at=path[-1], velocity=velocity), bent=True)
    return move
