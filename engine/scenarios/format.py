"""What a scenario file may hold."""

from typing import Annotated, Literal

from msgspec import Meta, field

from engine.model.battle import Victory
from engine.model.condition import ShipCondition
from engine.model.ship_classes import ShipClass
from engine.model.tables import Figures
from engine.rulesets.limits import MOST_SHIPS
from engine.scenarios.sides import Allies, Sides
from engine.space.geometry import FARTHEST, FASTEST, MOST_PLANETS

DEFAULT_RULES = "vector"

Name = Annotated[str, Meta(min_length=1, max_length=40)]
Length = Annotated[float, Meta(ge=0, le=FARTHEST)]
Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Speed = Annotated[int, Meta(ge=0, le=FASTEST)]
TurnNumber = Annotated[int, Meta(ge=1, le=500)]


class Evacuation(Figures, frozen=True):
    base: Name
    turns: TurnNumber


class ShipEntry(Figures, frozen=True, kw_only=True):
    tag: Name
    name: Name | None = None
    class_name: Name = field(name="class")
    side: Name
    at: tuple[Coordinate, Coordinate] | None = None
    facing: str | int | None = None
    velocity: dict[str, Speed] | None = None
    speed: Speed | None = None
    clock: Annotated[float, Meta(gt=0, le=12)] | None = None  # in place of `at`: a bearing from `of` (D14)
    of: tuple[Name, ...] = ()
    range: Length | None = None
    turn: TurnNumber | None = None
    after: Name | None = None
    aboard: Name | None = None
    orbit: Name | None = None
    damage: ShipCondition = ShipCondition()
    holds_course: bool = False
    window: bool = False
    safe_after: Length | None = None
    evacuates: Evacuation | None = None
    reloads: Annotated[int, Meta(ge=0)] | None = None


class PlanetEntry(Figures, frozen=True):
    name: Name
    at: tuple[Coordinate, Coordinate]
    gravity: bool = True


class SetUpEntry(Figures, frozen=True):
    side: Name
    within: Length
    of: tuple[Coordinate, Coordinate] = (0, 0)


class Scenario(Figures, frozen=True, kw_only=True):
    format: Literal[1] = 1
    name: Annotated[str, Meta(min_length=1, max_length=80)]
    briefing: Annotated[str, Meta(max_length=1500)] = ""
    rules: str = DEFAULT_RULES
    units: str | None = None  # the rule set whose units the figures are in, if not `rules`
    options: tuple[str, ...] = ()
    turn_limit: TurnNumber = 30
    stand_off: TurnNumber | None = None
    allies: Allies = ()
    neutrals: Sides = ()
    first: Name | None = None  # a side, or "dice"
    speeds: dict[str, Speed] = {}  # for every moving ship, by rule set, in that rule set's units (G5)
    classes: Annotated[dict[Name, ShipClass], Meta(max_length=100)] = field(name="class", default_factory=dict)
    ships: Annotated[tuple[ShipEntry, ...], Meta(min_length=2, max_length=MOST_SHIPS)] = field(name="ship")
    planets: Annotated[tuple[PlanetEntry, ...], Meta(max_length=MOST_PLANETS)] = field(name="planet", default=())
    set_ups: Annotated[tuple[SetUpEntry, ...], Meta(max_length=8)] = field(name="setup", default=())
    victory: Annotated[tuple[Victory, ...], Meta(max_length=100)] = ()

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(entry.side for entry in self.ships))
