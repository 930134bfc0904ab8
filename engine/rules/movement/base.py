"""What every way of moving provides, and the two families: by velocity, and by speed and heading."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

from msgspec.structs import replace

from engine.model.orders import Order, PlotStep
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.kinematics.gravity import leaves_orbit, next_in_orbit
from engine.rules.kinematics.motion import Motion, Move, motion_of
from engine.rules.play import Play
from engine.rules.timing import MINUTES
from engine.space.geometry import Geometry, Point, add
from engine.space.hexes import NAMES, components


class Movement(ABC):
    words: ClassVar[tuple[type[PlotStep], ...]]
    example: ClassVar[str]
    speed_step: ClassVar[int] = 1  # converted starting speeds are multiples of this

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    @abstractmethod
    def drift(self, craft: Craft) -> Point:
        """How far a craft travels in a turn if it coasts."""

    @abstractmethod
    def set_drift(self, craft: Craft, drift: Point) -> None: ...

    @abstractmethod
    def motion(self, craft: Craft) -> dict[str, int | dict[str, int]]: ...

    @abstractmethod
    def motion_words(self, craft: Craft) -> str: ...

    @abstractmethod
    def can_dock(self, ship: Ship, base: Ship) -> bool:
        """Whether a ship that is alongside is slow enough (G3)."""

    def can_orbit(self, view: View, ship: Ship, drift: Point) -> bool:
        """Whether a ship in a well is slow enough at this drift. The base game sets no limit."""
        return True

    @abstractmethod
    def schedule(self, view: View, craft: Craft, plot: Sequence[Order]) -> list[Order]:
        """A typed plot with each step stamped with its minute or its place; refuses one that cannot be flown."""

    def state(self, view: View, craft: Craft) -> Motion:
        """The state that `step` and `predict` start from."""
        return motion_of(craft, view.turn)

    @abstractmethod
    def step(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 0) -> Move:
        """One round of a scheduled plot: the minute given, or the whole move where turns have no minutes.

        It is pure, and reads only the view's planets and tables. What dice decide is left out: a pilot wins no
        extra turn, a lost ship veers as `motion.swerve` says, and a Newtonian evasion's random burn is not flown.
        Other ships are left out too, so nothing docks or collides.
        """

    def predict(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 1) -> Move:
        """The steps from a minute to the end of the turn, with what orbits and wells then do."""
        path, bent = [motion.at], False
        for each in range(minute, MINUTES + 1):
            move = self.step(view, motion, plot, each)
            path += move.path[1:]
            motion, bent = move.end, bent or move.bent
            if motion.crashed:
                return Move(path, motion, bent)
        if motion.orbit:
            path.append(next_in_orbit(self.geometry, view.planets, motion.at, motion.orbit))
            motion = replace(motion, at=path[-1])
        return Move(path, motion, bent)

    def expected(self, view: View, craft: Craft) -> list[Point]:
        """A craft's next turn's track, as far as anyone can tell without its orders."""
        if isinstance(craft, Ship) and craft.orbit:
            return [craft.at, next_in_orbit(self.geometry, view.planets, craft.at, craft.orbit)]
        return [craft.at, add(craft.at, self.drift(craft))]


class WholeMove(Movement):
    """A way of moving in which a ship makes its turn's move at one go."""

    def predict(self, view: View, motion: Motion, plot: Sequence[Order], minute: int = 1) -> Move:
        if not motion.orbit or leaves_orbit(motion, plot):
            return self.step(view, motion, plot)
        carried = next_in_orbit(self.geometry, view.planets, motion.at, motion.orbit)
        move = self.step(view, replace(motion, at=carried), plot)
        return replace(move, path=[motion.at, *move.path])

    def in_order(self, view: View, ships: list[Ship]) -> list[Ship]:
        """The order in which a side's ships move, given the one that its captain asked for."""
        return ships

    @abstractmethod
    def fly(self, play: Play, ship: Ship, plot: Sequence[Order]) -> Iterator[Point]:
        """Moves the ship, pausing before each hex to give the one that it is heading for."""


class ByVelocity(Movement):
    gain: ClassVar[int] = 1  # the velocity that a point of thrust adds

    def drift(self, craft: Craft) -> Point:
        return craft.velocity

    def set_drift(self, craft: Craft, drift: Point) -> None:
        craft.velocity = drift

    def motion(self, craft: Craft) -> dict[str, int | dict[str, int]]:
        return {"velocity": {NAMES[facing]: speed for facing, speed in components(craft.velocity).items()}}

    def motion_words(self, craft: Craft) -> str:
        parts = [f"{NAMES[facing]} {speed}" for facing, speed in components(craft.velocity).items()]
        return f"velocity {' + '.join(parts)}" if parts else "at rest"

    def can_dock(self, ship: Ship, base: Ship) -> bool:
        return ship.velocity == base.velocity

    def can_orbit(self, view: View, ship: Ship, drift: Point) -> bool:
        """An orbit is no brake: one turn of the ship's thrust must be enough to cancel its velocity (A14)."""
        return self.geometry.range((0, 0), drift) <= self.gain * replace(ship, thrust_used=0).thrust_left(view.turn)


@lru_cache(maxsize=16384)
def _travel(geometry: Geometry, facing: int, speed: int) -> Point:
    return geometry.ahead((0, 0), facing, speed)


class BySpeed(Movement):
    def drift(self, craft: Craft) -> Point:
        return _travel(self.geometry, craft.facing, craft.speed)

    def set_drift(self, craft: Craft, drift: Point) -> None:
        craft.speed = self.geometry.range((0, 0), drift)
        if craft.speed:
            craft.facing = self.geometry.bearing((0, 0), drift)

    def motion(self, craft: Craft) -> dict[str, int | dict[str, int]]:
        return {"speed": craft.speed}

    def motion_words(self, craft: Craft) -> str:
        return f"speed {craft.speed}" if craft.speed else "stopped"

    def can_dock(self, ship: Ship, base: Ship) -> bool:
        return ship.speed == 0
