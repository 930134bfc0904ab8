"""What a rule set is made of. An option swaps one part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.model.orders import Goal, Order
from engine.model.ships import Craft
from engine.space.geometry import Geometry

if TYPE_CHECKING:
    from engine.model.view import View
    from engine.rules.movement.base import Movement
    from engine.rules.play import Play

# The plot that pursues a goal, as `Movement.schedule` would return it.
Pilot = Callable[["View", Craft, Goal], list[Order]]


class Step(NamedTuple):
    name: str  # stored in snapshots, so never renamed
    run: Callable[[Play], None]


class RateOfFire(NamedTuple):
    beams: int  # shots a turn, at most one in a minute or a side's half
    rockets: int
    cooldown: int = 1  # minutes between moving-player-only shots (A8)


class Evasion(NamedTuple):
    against: tuple[str, ...]
    with_move: bool = False  # declared when the ship moves, not when it is attacked


@dataclass(frozen=True)
class Rules:
    name: str
    summary: str
    geometry: Geometry
    movement: Movement
    pilot: Pilot
    rate: RateOfFire
    evasion: Evasion
    by_minute: bool  # `round` runs once a minute, or else once for each side
    opening: tuple[Step, ...]
    round: tuple[Step, ...]
    closing: tuple[Step, ...]
    repair_every: int = 3
    steered_seekers: bool = False  # launched at a target, and open to fire
    screens_by_turn: bool = False  # chosen once, before minute 1 (G6)
    initiative: bool = False
    flights: bool = False
    options: tuple[str, ...] = ()
    salvos: bool = False
    damage_diffusion: bool = False
    path_fire: bool = False
    guessed_ranges: bool = False
    sensors: bool = False
    reactor_signature: bool = False
    ion_power: bool = False
    tough_panels: bool = False

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.opening + self.round + self.closing

    @cached_property
    def places(self) -> dict[str, int]:
        return {step.name: place for place, step in enumerate(self.steps)}
