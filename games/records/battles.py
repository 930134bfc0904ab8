"""All that is ever done to a battle, as data, so that it can be done again to check it."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.common.dice import Roll
from engine.model.battle import Battle, Pace
from engine.model.events import AnyEvent
from engine.model.relations import Relations
from engine.model.ship_classes import ShipClass
from engine.scenarios.format import Scenario
from engine.scenarios.layout import Layout
from engine.space.geometry import Planet

KIND = "battle"


class Purchase(Struct, frozen=True, omit_defaults=True):
    """What one side has bought with its points."""

    fleet: list[str]  # the class of each ship
    designs: dict[str, ShipClass] = {}
    done: bool = False


class Buying(Struct, frozen=True):
    """The terms on which a battle's fleets were bought, for a rematch."""

    budget: int
    stations: dict[str, list[str]]  # the classes that each side had in orbit for nothing


class BattlePlan(Struct, omit_defaults=True):
    """What a battle is set up from."""

    scenario: Scenario
    rules: str | None = None
    options: tuple[str, ...] = ()
    pace: Pace = "auto"
    classes: dict[str, ShipClass] = {}  # saved designs
    layout: Layout | None = None  # lines the fleets up again after each change; None keeps the scenario's places
    shared: bool = False  # someone other than the GM has changed it
    budget: int | None = None  # in points, for each side
    purchases: dict[str, Purchase] = {}  # by side, and secret until the start
    bought: Buying | None = None  # takes the budget's place at the start

    @property
    def chosen(self) -> set[str]:
        """Returns the sides that have finished buying. This much is no secret."""
        return {side for side, bought in self.purchases.items() if bought.done}


class Sheet(Struct, tag="Sheet", omit_defaults=True):
    side: str
    text: str
    ships: list[str] | None = None  # a team captain's own


class Advanced(Struct, tag="Advanced"):
    pass


class Conceded(Struct, tag="Conceded"):
    side: str


class Ended(Struct, tag="Ended"):
    ending: Literal["agreement", "called off", "turn limit"]


class Destroyed(Struct, tag="Destroyed"):
    ship: str


class PlanetAdded(Struct, tag="PlanetAdded"):
    planet: Planet


class Realigned(Struct, tag="Realigned"):
    relations: Relations


class Awarded(Struct, tag="Awarded"):
    winner: str | None  # None for a draw


class Rekeyed(Struct, tag="Rekeyed"):
    secret: str


class Paced(Struct, tag="Paced"):
    pace: Pace


class Upgraded(Struct, tag="Upgraded"):
    """A new revision of the rules took the battle over. Earlier rules are not kept, so a replay starts here."""

    revision: int
    battle: Battle  # as the earlier rules left it


class Amended(Struct, tag="Amended"):
    """A change from outside the rules, such as a GM's edit. Its battle leaves out the ships that did not change."""

    note: str
    battle: Battle

    @classmethod
    def between(cls, before: Battle, after: Battle, note: str) -> "Amended":
        changed = {tag: ship for tag, ship in after.ships.items() if ship != before.ships.get(tag)}
        return cls(note, replace(after, ships=changed))

    def applied_to(self, before: Battle) -> Battle:
        return replace(self.battle, ships=before.ships | self.battle.ships)


Ruling = Destroyed | PlanetAdded | Realigned | Awarded
Step = Sheet | Advanced | Conceded | Ended | Rekeyed | Paced | Upgraded | Ruling
Entry = Sheet | Paced | Amended


class Heading(Struct, omit_defaults=True):
    number: int
    turn: Annotated[int, Meta(ge=1, le=1000)]
    moment: Annotated[str, Meta(max_length=200)]
    at: Annotated[datetime, Meta(tz=True)]
    undone: bool = False  # by a rewind


class StopRecord(Struct, omit_defaults=True):
    """How play came to a stop."""

    previous: int = 0  # the stop that it was played from
    steps: list[Step] = []
    events: list[AnyEvent] = []
    rolls: list[Roll] = []
    copy_of: int | None = None  # after a rewind: the stop that this one stands in for

    @property
    def source(self) -> int:
        """Returns the stop whose position this one grew from."""
        return self.previous if self.copy_of is None else self.copy_of

    @property
    def upgrade(self) -> Upgraded | None:
        """An upgrade is always a stop's first step."""
        return self.steps[0] if self.steps and isinstance(self.steps[0], Upgraded) else None


class RecordedStop(Struct):
    heading: Heading
    stop: StopRecord
    entries: list[Entry]  # while play waited here


class StopLink(Struct):
    """The start of a stored Stop. Reading only what is wanted of one is several times quicker."""

    previous: int = 0


class StopEvents(StopLink):
    events: list[AnyEvent] = []
