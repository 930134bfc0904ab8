"""What a report says, as data. Tests check each claim against the position and the events; `telling.py` words it."""

from dataclasses import dataclass, field
from typing import Literal

from engine.model.events import Gone
from engine.model.notes import Note
from engine.reports.credits import Credit

Foil = Literal["ICMs", "evasion", "luck"]
Trend = Literal["closing", "opening", "steady"]


@dataclass(frozen=True)
class Credited:
    """Something in which the skill of some characters may have counted."""

    credits: tuple[Credit, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Lost(Credited):
    """A ship was destroyed, or a seeker shot down."""

    gone: Gone
    icms: int = 0  # that failed to stop the last shot
    risk: int = 0  # of the break-up


@dataclass(frozen=True)
class Left:
    """Ships or seekers left the battle in the same way, and not by a shot."""

    tags: tuple[str, ...]
    first: Gone


@dataclass(frozen=True)
class Struck(Credited):
    """Some hits on one ship, and what came of them."""

    tag: str
    shots: tuple[int | None, ...]  # by number; a fire or a blast has none
    firers: tuple[str, ...]  # empty unless all are known
    causes: tuple[str, ...]
    points: int
    broken: tuple[str, ...]  # as repair jobs, and only those that are still to do
    icms: int = 0  # that failed to stop a lone shot
    earlier: bool = False  # whether some were fired before this report, and landed only now


@dataclass(frozen=True)
class Pending(Credited):
    """A ship was hit, and the damage waits for the turn's end."""

    tag: str
    hits: int
    firers: tuple[str, ...]


@dataclass(frozen=True)
class Foiled(Credited):
    """Rockets, mines or seekers missed a ship. A defence has the credit only where the roll would have hit."""

    tag: str
    shots: tuple[int, ...]
    firer: str | None
    weapon: str
    thanks_to: Foil


@dataclass(frozen=True)
class AllMissed:
    sides: tuple[str, ...]


@dataclass(frozen=True)
class HeldTogether(Credited):
    tag: str
    risk: int


@dataclass(frozen=True)
class Mended(Credited):
    """Repairs that no later hit has undone, of damage that an earlier report could show."""

    tag: str
    jobs: tuple[str, ...]
    hull: int


@dataclass(frozen=True)
class Sent:
    by: str
    what: str
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Came:
    tags: tuple[str, ...]
    at_set_up: bool


@dataclass(frozen=True)
class Did(Credited):
    """The last note on a topic, for the ships that share it. An announcement has no ships."""

    tags: tuple[str, ...]
    note: Note


@dataclass(frozen=True)
class Initiative:
    turn: int
    side: str
    moves_first: bool | None  # None until it has chosen


@dataclass(frozen=True)
class AlsoLost:
    """The losses that there was no room to tell."""

    tags: tuple[str, ...]


@dataclass(frozen=True)
class ShipState:
    tag: str
    hull: int
    full: int


@dataclass(frozen=True)
class FleetState:
    """A side's ships, as far as they are in sight."""

    side: str
    present: int
    lost: int
    hull_percent: int  # of what those present and those lost had when new
    worst: tuple[ShipState, ...]


@dataclass(frozen=True)
class Gap:
    """The range between the two nearest enemies, and how it changes if both coast."""

    tags: tuple[str, str]
    range: int
    trend: Trend
    torpedo_range: bool  # for one of the two that has a torpedo to fire


@dataclass(frozen=True)
class SeekersLoose:
    """Seekers are in flight. Their targets are secret, so the report gives the one that is nearest to an enemy."""

    tags: tuple[str, ...]
    nearest: tuple[str, str, int] | None  # the seeker, the ship and the range


@dataclass(frozen=True)
class Fragile:
    """These ships can manoeuvre, and would risk breaking up."""

    tags: tuple[str, ...]


Happening = Lost | Left | Struck | Pending | Foiled | AllMissed | HeldTogether | Mended | Sent | Came | Did | Initiative
Claim = Happening | AlsoLost | ShipState | FleetState | Gap | SeekersLoose | Fragile
