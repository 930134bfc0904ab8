"""What happened, with its rolls and its audience. Reports, maps and replays are all made from these."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from engine.model.notes import Note
from engine.model.ships import Fate
from engine.model.tables import Effect
from engine.space.geometry import Point


class Odds(Struct, omit_defaults=True):
    """The working of one shot's chance."""

    base: int
    column: str | None  # the defence whose column gave the base
    range: int
    modifiers: dict[str, int]
    halved: bool = False
    diffusion: int = 0  # damage lost on the way, under `damage-diffusion`
    note: Note | None = None  # who worked the weapon, if it has a gunner

    @property
    def total(self) -> int:
        """This is the chance before the automatic hits and misses are allowed for."""
        return self.base + sum(self.modifiers.values())


class Event(Struct, kw_only=True, tag_field="type", omit_defaults=True):
    turn: int = 0
    minute: int = 0  # 0 where a turn has no minutes
    audience: tuple[str, ...] | None = None  # None is everyone


class ShipEvent(Event):
    tag: str  # a ship's or a seeker's


class Moved(ShipEvent, tag="Moved"):
    path: list[Point]  # from where it was to where it is
    facing: int
    drift: Point  # a turn's travel from here


class Fired(ShipEvent, tag="Fired"):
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


class Damaged(ShipEvent, tag="Damaged"):
    shot: int | None  # None for a fire, or a blast at a dock
    cause: str  # a weapon's code, "fire" or "blast"
    effect: Effect | Literal["nothing"]  # as it fell, so a result that could not apply shows as "hull"
    hull: int  # what is left
    table_roll: int | None = None
    modifier: int = 0
    system: str | None = None
    dice: tuple[int, ...] = ()
    points: int = 0


class Gone(ShipEvent, tag="Gone"):
    """A ship or a seeker has left the battle."""

    fate: Fate
    at: Point
    cause: str  # a weapon's code, or a word such as "fire", "break-up", "planet", "collision", "spent" or "exploded"
    by: str | None = None
    seeker: bool = False


class Launched(ShipEvent, tag="Launched"):
    what: Literal["seeker", "fighter", "ship"]
    by: str
    at: Point


class Arrived(ShipEvent, tag="Arrived"):
    at: Point


class Stressed(ShipEvent, tag="Stressed"):
    chance: int
    roll: int


class Repaired(ShipEvent, tag="Repaired"):
    job: str
    points: int
    roll: int
    success: bool
    hull: int = 0  # points restored
    ruined: bool = False


class Noted(ShipEvent, tag="Noted"):
    """A small change to a ship, such as raising a screen."""

    note: Note


class Warned(ShipEvent, tag="Warned"):
    """An order could not be obeyed. Only its owner is told."""

    note: Note


class Announced(Event, tag="Announced"):
    note: Note


# Tags are stored, so they stay as they are when a class is renamed.
StoredEvent = Moved | Fired | Damaged | Gone | Launched | Arrived | Stressed | Repaired | Noted | Warned | Announced
if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = StoredEvent


def seen_by(events: Iterable[Event], side: str | None) -> list[Event]:
    """The events that a side may know of; with no side, the public ones."""
    return [event for event in events if event.audience is None or side in event.audience]
