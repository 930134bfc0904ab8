"""What happened, with its rolls and its audience. Reports, maps and replays are all made from these."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from engine.ships import Fate
from engine.space.geometry import Point
from engine.tables import Effect
from engine.unions import any_of

Topic = Literal[
    "screen", "mask", "evasion", "orbit", "gravity", "dock", "navigation", "laid", "wasted", "sensors", "power"
]


class Odds(Struct, omit_defaults=True):
    """The working of one shot's chance."""

    base: int
    column: str | None  # the defence whose column gave the base
    range: int
    modifiers: dict[str, int]
    halved: bool = False
    diffusion: int = 0  # damage lost on the way, under `damage-diffusion`
    note: str = ""

    @property
    def total(self) -> int:
        """Before the automatic hits and misses."""
        return self.base + sum(self.modifiers.values())


class Event(Struct, kw_only=True, tag=True, omit_defaults=True):
    turn: int = 0
    minute: int = 0  # 0 where a turn has no minutes
    audience: tuple[str, ...] | None = None  # None is everyone


class ShipEvent(Event):
    tag: str  # a ship's or a seeker's


class Moved(ShipEvent):
    path: list[Point]  # from where it was to where it is
    facing: int
    drift: Point  # a turn's travel from here


class Fired(ShipEvent):
    """For a mine or a seeker, `tag` is the ship that laid or launched it."""

    number: int
    weapon: str
    target: str
    origin: Point
    spot: Point
    odds: Odds
    chance: int
    roll: int
    hit: bool
    icms: int = 0
    aim: str | None = None


class Damaged(ShipEvent):
    shot: int | None  # None for a fire, or a blast at a dock
    cause: str  # a weapon's code, "fire" or "blast"
    effect: Effect | Literal["nothing"]  # as it fell, so a result that could not apply shows as "hull"
    hull: int  # what is left
    table_roll: int | None = None
    modifier: int = 0
    system: str | None = None
    dice: tuple[int, ...] = ()
    points: int = 0


class Gone(ShipEvent):
    """A ship or a seeker has left the battle."""

    fate: Fate
    at: Point
    cause: str  # a weapon's code, or a word such as "fire", "break-up", "planet", "collision", "spent" or "exploded"
    by: str | None = None
    seeker: bool = False


class Launched(ShipEvent):
    what: Literal["seeker", "fighter", "ship"]
    by: str
    at: Point


class Arrived(ShipEvent):
    at: Point


class Stressed(ShipEvent):
    chance: int
    roll: int


class Repaired(ShipEvent):
    job: str
    points: int
    roll: int
    success: bool
    hull: int = 0  # points restored
    ruined: bool = False


class Noted(ShipEvent):
    """A small change, in words that follow the tag: "raised its stasis screen"."""

    topic: Topic
    text: str


class Warned(ShipEvent):
    """For the owner alone: an order could not be obeyed. The words follow the tag."""

    text: str


class Announced(Event):
    text: str


if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = any_of(Event)


def seen_by(events: Iterable[Event], side: str | None) -> list[Event]:
    """The events that a side may know of; with no side, the public ones."""
    return [event for event in events if event.audience is None or side in event.audience]
