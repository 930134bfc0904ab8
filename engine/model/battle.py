"""The whole state of a battle, secrets and all. Only the referee reads it; everyone else gets a view."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from engine.model.events import Odds
from engine.model.notes import Note
from engine.model.orders import AnyOrder
from engine.model.relations import Relations
from engine.model.ships import Mine, Seeker, Ship
from engine.model.tables import Figures, Tables
from engine.model.upgrades import FORMAT, Format
from engine.space.geometry import Planet, Point

# A release raises this if the same orders and dice could lead to anything else than they did in the last one.
REVISION = 2

Pace = Literal["live", "turn", "auto"]
Grade = Literal["none", "marginal", "tactical", "decisive"]
SideResult = Literal["won", "lost", "drawn"]
# What play has stopped for. All but "set-up" and "orders" come up only at live pace.
Question = Literal["set-up", "orders", "initiative", "defensive fire", "offensive fire", "defence"]
Ending = Literal[
    "last side", "concession", "agreement", "turn limit", "called off", "escape settled", "stand-off", "ruling"
]


class Victory(Figures, frozen=True):
    """A side earns the grade if all that is given here holds at the end."""

    side: str
    grade: Grade = "decisive"
    destroy: tuple[str, ...] = ()
    save: tuple[str, ...] = ()
    save_any: tuple[str, ...] = ()
    kills: Annotated[int, Meta(ge=0)] = 0
    among: tuple[str, ...] = ()  # the ships that count as kills; by default every enemy
    points: Annotated[int, Meta(ge=0)] = 0  # hull points of enemies destroyed
    last_side: bool = False
    escape: tuple[str, ...] = ()  # all of these get away
    stop: tuple[str, ...] = ()  # none of these gets away
    credit: bool = False  # in place of a grade, each kill earns credit, which breaks a tie (D17)


class Arrival(Struct, omit_defaults=True):
    """A reinforcement comes on `turn`, or the turn after the ship `after` is gone, whichever is sooner."""

    turn: int | None = None
    after: str | None = None
    clock: int | float | None = None  # its bearing from the first survivor of `of`
    of: tuple[str, ...] = ()
    range: float = 0
    extreme: bool = False  # it comes at the longest beam range of the ships then present or arriving (D14)


class Errand(Struct, omit_defaults=True):
    """A ship that is safe once it has come this far from its start, after any turns that it must spend at a base."""

    start: Point
    distance: float
    base: str | None = None  # whose people it takes off (K13)
    turns_left: int = 0
    docked: bool = False  # at that base when this turn began


class Zone(Struct):
    """Where a side with a free set-up may place things."""

    centre: Point
    radius: float


class Lull(NamedTuple):
    """How a battle stood as the last turn ended."""

    shots: int
    gap: float  # between the nearest enemies
    idle_turns: int  # since the last shot, those in which the gap did not close


class Result(Struct, frozen=True):
    ending: Ending
    winner: str | None
    grades: dict[str, Grade]
    allies: tuple[str, ...] = ()  # who win together with the winner (G11)
    credit: dict[str, int] = {}  # kills, for the sides whose scenario counts them

    @property
    def winners(self) -> tuple[str, ...]:
        return (self.winner, *self.allies) if self.winner else ()

    def for_side(self, side: str, against: str | None = None) -> SideResult | None:
        """Returns None for a battle that was called off. Two sides that both lost to a third have drawn."""
        if self.ending == "called off":
            return None
        if side in self.winners:
            return "won"
        beaten = against in self.winners if against else bool(self.winners)
        return "lost" if beaten else "drawn"


class Sighting(Struct, frozen=True):
    """Where a ship was last seen."""

    tag: str
    name: str
    side: str
    class_name: str
    at: Point
    facing: int
    drift: Point
    turn: int


class Secrets(Struct, omit_defaults=True):
    """What one side alone knows."""

    orders: dict[str, list[AnyOrder]] = {}  # by tag, in the order that the ships move
    mines: list[Mine] = []
    dormant: dict[str, Seeker] = {}
    targets: dict[str, str] = {}  # of its seekers
    sees: dict[str, Sighting | None] = {}  # under `sensors`; each enemy ship as it is now
    sightings: dict[str, Sighting] = {}  # ships seen once and since lost
    spotted: list[str] = []  # by eye, this turn
    warned: dict[str, list[str]] = {}  # by tag, what it has been warned of this turn


class Shot(Struct, omit_defaults=True):
    """A shot that has been declared, and not yet rolled."""

    key: str  # for its dice
    firer: str
    weapon: str
    target: str
    origin: Point
    spot: Point
    odds: Odds
    aim: str | None = None
    icms: int = 0


class Hit(Struct, omit_defaults=True):
    """A hit that has been rolled, and not yet applied."""

    number: int
    shot: Shot


class Battle(Struct, kw_only=True):
    format: Format = FORMAT
    revision: int = REVISION  # of the rules that last played it
    title: str
    briefing: str
    rules: str
    options: tuple[str, ...]
    pace: Pace
    secret: str
    tables: Tables
    sides: list[str]
    relations: Relations = Relations()
    ships: dict[str, Ship]
    seekers: dict[str, Seeker] = {}  # in flight
    planets: list[Planet] = []
    secrets: dict[str, Secrets]
    victory: list[Victory] = []
    arrivals: dict[str, Arrival] = {}
    errands: dict[str, Errand] = {}
    zones: dict[str, Zone] = {}
    turn_limit: int = 30
    stand_off: int | None = None  # so many idle turns end the battle (G13)
    dice_for_first_move: bool = False

    turn: int = 1
    round: int = 0  # which minute or side's half, from 0
    step: str = "set-up"  # the next to run
    order_of_play: list[str]
    initiative: str | None = None
    awaited: list[str] = []
    asking: Question = "orders"
    volley: list[Shot] = []
    hits: list[Hit] = []
    shots_fired: int = 0
    launches: dict[str, int] = {}  # seekers revealed, by ship
    news: Note | None = None  # why `auto` pace stops early
    early_stops: int = 0  # this turn
    stopped_at: int = 0  # the round of the last stop
    alarms: list[str] = []  # those that stood at the last stop
    gaps: dict[str, tuple[float, int]] = {}  # each ship's range to the enemy, and the turns that it has opened (G4)
    lull: Lull | None = None
    conceded: list[str] = []
    result: Result | None = None

    @property
    def clock(self) -> int:
        """Counts minutes or halves, across turns."""
        return self.turn * 10 + self.round


_encoder, _decoder = msgspec.json.Encoder(), msgspec.json.Decoder(Battle)


def save(battle: Battle) -> bytes:
    return _encoder.encode(battle)


def load(snapshot: bytes) -> Battle:
    return _decoder.decode(snapshot)
