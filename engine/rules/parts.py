"""What a rule set is made of. An option swaps one part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.model.battle import Battle
from engine.model.certification import LevelsCharged, levels_above_own
from engine.model.orders import Goal, Order
from engine.model.ships import Craft
from engine.model.tables import EvadedAs
from engine.rules.combat.gunnery import Fading, Launchers, MoveFire, Ranging, lose_accuracy
from engine.rules.detection import Detection
from engine.rules.power import PowerSupply
from engine.rules.seekers.kinds import DroppedSeekers, SeekerKind
from engine.rules.timing import Halves, Timing
from engine.space.geometry import Geometry

if TYPE_CHECKING:
    from engine.autopilot.tactics import Tactics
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
    rockets: int  # the same, for moving-player-only weapons; rocket batteries keep up with beams
    cooldown: int = 1  # minutes between moving-player-only shots (A8)


class Evasion(NamedTuple):
    against: tuple[EvadedAs, ...]
    with_move: bool = False  # declared when the ship moves, not when it is attacked


@dataclass(frozen=True)
class Rules:
    """Other code asks a part, or tells it, and never tests which one it is. The defaults are the base game's."""

    name: str
    summary: str
    geometry: Geometry
    movement: Movement
    pilot: Pilot
    rate: RateOfFire
    evasion: Evasion
    opening: tuple[Step, ...]
    round: tuple[Step, ...]  # played once in each of the timing's rounds
    closing: tuple[Step, ...]
    timing: Timing = field(default_factory=Halves)
    seekers: SeekerKind = field(default_factory=DroppedSeekers)
    detection: Detection = field(default_factory=Detection)
    power: PowerSupply = field(default_factory=PowerSupply)
    launchers: Launchers = field(default_factory=Launchers)
    ranging: Ranging = field(default_factory=Ranging)
    move_fire: type[MoveFire] = MoveFire
    fading: Fading = lose_accuracy
    certification: LevelsCharged = levels_above_own  # against a character's bonuses
    forming_up: tuple[Callable[[Battle], None], ...] = ()  # run once, when the fleets have been placed
    tactics: Tactics | None = None  # with none, the computer fights with goals alone
    repair_every: int = 3
    options: tuple[str, ...] = ()

    def takes(self, kind: type[Order]) -> bool:
        """Whether one of the parts brings this kind of order. Orders that all rule sets share are not asked about."""
        return kind in self._orders

    @cached_property
    def _orders(self) -> frozenset[type[Order]]:
        parts = self.timing, self.seekers, self.detection, self.power
        return frozenset(self.movement.words).union(*(part.orders for part in parts))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.opening + self.round + self.closing

    @cached_property
    def places(self) -> dict[str, int]:
        return {step.name: place for place, step in enumerate(self.steps)}
