"""A scenario is written once: its lengths convert to whichever rule set plays it (G5)."""

from typing import NamedTuple

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold
from engine.orders.grammar import HEADINGS
from engine.rules.parts import Rules
from engine.space.geometry import Point, unit


def heading(typed: str | int) -> int:
    if isinstance(typed, int):
        return typed % 360
    if fold(typed) not in HEADINGS:
        raise Refusal(f"{quote(typed)} is not a direction. Use N, NE, SE, S, SW, NW, or degrees without quotes.")
    return HEADINGS[fold(typed)]


class Units(NamedTuple):
    written: Rules
    played: Rules

    def length(self, length: float) -> float:
        return length * self.played.geometry.scale / self.written.geometry.scale

    def place(self, at: tuple[float, float]) -> Point:
        x, y = self.written.geometry.xy(self.written.geometry.point(*at))
        return self.played.geometry.from_xy(self.length(x), self.length(y))

    def facing(self, typed: str | int) -> int:
        degrees = heading(typed)
        if degrees % self.written.geometry.facing_step:
            raise Refusal(f"On hexes a facing is N, NE, SE, S, SW or NW, not {degrees}.")
        return self.played.geometry.nearest_facing(degrees)

    def speed(self, speed: int) -> int:
        if self.written.name == self.played.name:
            return speed
        step = self.played.movement.speed_step
        return int(self.length(speed) / step + 0.5) * step

    def velocity(self, components: dict[str, int]) -> Point:
        parts = [(unit(heading(direction)), self.speed(speed)) for direction, speed in components.items()]
        return self.played.geometry.from_xy(*(sum(way[axis] * speed for way, speed in parts) for axis in (0, 1)))
