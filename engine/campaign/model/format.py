"""What a campaign file may hold."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from engine.campaign.model.special_rules import Level, SpecialRules, Tally
from engine.model.battle import Pace
from engine.model.condition import ShipCondition
from engine.model.ship_classes import ShipClass
from engine.model.tables import Count, Figures
from engine.scenarios.sides import Allies, Sides
from engine.shipyard.catalogue import Credits, YardClass
from engine.travel.stars import MOST_SYSTEMS, MapFile

MOST_SIDES = 6
MOST_SHIPS = 150  # for each side
MOST_FLEETS = 60
MOST_ROUNDS = 500
FASTEST_APPROACH = 15  # in the base game's hexes a turn

Stance = Literal["attack", "hold", "withdraw"]
Ground = Literal["planet", "deep space"]
Approach = Annotated[int, Meta(ge=0, le=FASTEST_APPROACH)]
Systems = Annotated[tuple[str, ...], Meta(max_length=MOST_SYSTEMS)]


class Settings(Figures, frozen=True):
    rules: str = "vector"
    options: Annotated[tuple[str, ...], Meta(max_length=20)] = ()
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = 30
    round_days: Annotated[int, Meta(ge=1, le=400)] = 12
    year: Annotated[int, Meta(ge=0, le=9999)] = 61
    g: Annotated[float, Meta(ge=0.1, le=28.3)] = 1
    build_days: Count | None = None  # for each hull size, in place of the shipyard's figure
    probe_days: Count | None = None  # for each light-year, in place of a year
    slips: Annotated[int, Meta(ge=0, le=20)] | None = None  # ships at once, in place of a yard's limits on hull sizes
    trade: Annotated[int, Meta(ge=0, le=1000)] = 0  # the percentage that a freighter adds to a system's income
    stock_builds: bool = True
    keep_damage: bool = False  # between the chapters of a series (D20)
    pace: Pace = "auto"  # of its battles
    battle_turns: Annotated[int, Meta(ge=1, le=500)] = 30
    free_leaving: bool = False  # a fleet that withdraws pays no price, however slow it is
    settle_at: Annotated[int, Meta(ge=50, le=100)] = 90  # the forecast from which a battle is settled at once
    settle_ratio: Annotated[float, Meta(ge=1, le=10)] = 1.75  # the points that the favourite needs for each enemy's
    idle_rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = 3  # before a side with idle means is asked again
    xp_battle: Count = 3
    xp_kill: Count = 2
    xp_victory: Count = 2
    travel: Literal["jumps", "days"] = "jumps"  # on a map in days, a route is a row of boxes
    fog: bool = True
    money: bool = True  # without it nothing is built, and ships depend on supply lines and the yards' daily points
    fighter_bases: bool = False  # a fighter that ends a round with no carrier or station is lost
    replacements: bool = False
    shatter_drones: bool = False


class SideEntry(Figures, frozen=True):
    name: str
    credits: Credits = 0
    holds: Systems = ()
    astrogator: Level = 4
    special: SpecialRules = SpecialRules()


class FleetShipEntry(Figures, frozen=True, kw_only=True):
    name: str | None = None
    class_name: str = field(name="class")
    count: Annotated[int, Meta(ge=1, le=MOST_SHIPS)] = 1
    damage: ShipCondition = ShipCondition()
    xp: Count = 0
    free: bool = False  # its side may deploy it anywhere
    orbits: str = ""  # a station's planet, if not its fleet's


class FleetEntry(Figures, frozen=True):
    side: str
    name: str
    at: str  # a system, a planet or `reserve`
    ships: Annotated[tuple[FleetShipEntry, ...], Meta(min_length=1, max_length=MOST_SHIPS)]
    planet: str = ""  # that its stations orbit; by default the one that `at` names, or the system's first
    stance: Stance = "attack"
    approach: Approach | None = None
    ground: Ground = "planet"
    militia: bool = False
    orders: Annotated[str, Meta(max_length=200)] = ""  # that it starts with


class ProbeEntry(Figures, frozen=True):
    """This probe was sent before the campaign began."""

    side: str
    between: tuple[str, str]
    answers: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)]  # the round


class WarAim(Figures, frozen=True):
    """A side wins if all that is given here holds as a round ends. With no side, it is open to any."""

    side: str | None = None
    hold: Systems = ()
    systems: Count = 0
    credits: Credits = 0
    from_round: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = 1
    destroy: Annotated[tuple[Tally, ...], Meta(max_length=10)] = ()

    def __post_init__(self) -> None:
        if not (self.hold or self.systems or self.credits or self.destroy):
            raise ValueError("a victory needs hold, systems, credits or destroy")

    @property
    def demands(self) -> dict[str, Any]:
        """Returns what it asks for, as a note's figure."""
        demands: dict[str, Any] = {"credits": self.credits, "hold": list(self.hold), "systems": self.systems}
        return demands | ({"destroy": [tally.figure for tally in self.destroy]} if self.destroy else {})


class Chapter(Figures, frozen=True):
    scenario: str
    at: str
    plays: dict[str, str] = {}  # the campaign's side for a side of the scenario, if their names differ
    carry: Annotated[tuple[str, ...], Meta(max_length=MOST_SIDES)] = ()  # sides that bring what they have left
    replace: Annotated[tuple[str, ...], Meta(max_length=MOST_SIDES)] = ()  # sides that get new ships for their dead


class CampaignFile(MapFile, frozen=True, kw_only=True):
    format: Literal[1] = 1
    name: Annotated[str, Meta(min_length=1, max_length=60)] = "Campaign"
    briefing: Annotated[str, Meta(max_length=1200)] = ""
    settings: Settings = Settings()
    allies: Allies = ()
    neutrals: Sides = ()
    sides: Annotated[tuple[SideEntry, ...], Meta(max_length=MOST_SIDES)] = field(name="side", default=())
    fleets: Annotated[tuple[FleetEntry, ...], Meta(max_length=MOST_SIDES * MOST_FLEETS)] = field(
        name="fleet", default=()
    )
    probes: Annotated[tuple[ProbeEntry, ...], Meta(max_length=50)] = field(name="probe", default=())
    classes: Annotated[dict[str, ShipClass], Meta(max_length=50)] = field(name="class", default_factory=dict)
    yards: Annotated[dict[str, YardClass], Meta(max_length=MOST_SYSTEMS)] = {}  # in place of the map's
    incomes: Annotated[dict[str, Credits], Meta(max_length=MOST_SYSTEMS)] = {}  # likewise
    prices: Annotated[dict[str, Credits], Meta(max_length=100)] = {}  # by class
    scenarios: Annotated[dict[str, str], Meta(max_length=20)] = {}  # the text of each one's file, by name
    victory: Annotated[tuple[WarAim, ...], Meta(max_length=20)] = ()
    chapters: Annotated[tuple[Chapter, ...], Meta(max_length=20)] = field(name="chapter", default=())
