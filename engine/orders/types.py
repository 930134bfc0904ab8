"""Every order that a captain can give."""

from typing import TYPE_CHECKING, ClassVar, Literal

from msgspec import Struct

from engine.space.geometry import Point
from engine.unions import any_of

Subject = Literal["hull", "range", "odds", "risk", "speed", "turn", "adf", "mr"]
Sign = Literal["<", "<=", "=", ">=", ">"]


class Condition(Struct, frozen=True, omit_defaults=True):
    subject: Subject
    sign: Sign
    value: int | float
    percent: bool = False
    of: str | None = None  # another ship's tag


Conditions = tuple[Condition, ...]


class Order(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    kind: ClassVar[str]  # a new order replaces older ones of its kind

    text: str = ""  # as it would be typed, without its minutes or trigger
    minutes: tuple[int, int] | None = None
    trigger: Conditions = ()
    after: int | float | None = None  # a plot step's place: hexes or inches into this turn's move


class PlotStep(Order, frozen=True):
    kind = "plot"


class Speed(PlotStep, frozen=True):
    speed: int


class Forward(PlotStep, frozen=True):
    distance: int | float


class Turn(PlotStep, frozen=True):
    degrees: int  # right is positive


class Face(PlotStep, frozen=True):
    facing: int


class Burn(PlotStep, frozen=True):
    points: int = 1


class Trim(PlotStep, frozen=True):
    pass


class Skim(PlotStep, frozen=True):
    pass


class Steady(PlotStep, frozen=True):
    """Spends 1 MR to hold course through a gravity well."""


class Drop(PlotStep, frozen=True):
    weapon: Literal["M", "S"]


class SetUp(Order, frozen=True):
    kind = "set-up"


class Place(SetUp, frozen=True):
    at: Point
    facing: int | None = None
    speed: int | None = None


class Sow(SetUp, frozen=True):
    weapon: Literal["M", "S"]
    at: Point


class Goal(Order, frozen=True):
    kind = "goal"


class Relative(Goal, frozen=True):
    """A goal that is about another ship."""

    target: str


class Intercept(Relative, frozen=True):
    range: int | float | None = None


class HoldRange(Relative, frozen=True):
    range: int | float


class Match(Relative, frozen=True):
    pass


class FaceShip(Relative, frozen=True):
    pass


class Dock(Relative, frozen=True):
    pass


class Follow(Relative, frozen=True):
    pass


class Screen(Relative, frozen=True):
    threat: str


class Goto(Goal, frozen=True):
    at: Point


class Stop(Goal, frozen=True):
    pass


class Orbit(Goal, frozen=True):
    pass


class Flee(Goal, frozen=True):
    pass


class Coast(Goal, frozen=True):
    until_contact: bool = False


class Gunnery(Order, frozen=True):
    when: Conditions = ()
    keep: int | None = None
    salvo: int | None = None
    aim: str | None = None


class Fire(Gunnery, frozen=True):
    kind = "fire"
    weapon: str | None = None
    targets: tuple[str, ...] = ()
    hold: bool = False


class Limits(Gunnery, frozen=True):
    """`when`, `keep`, `salvo` or `aim` on its own, for all of a ship's fire."""

    kind = "limits"


class Icm(Order, frozen=True):
    kind = "icm"
    count: int
    against: str | None = None
    keep: int = 0


class Cover(Order, frozen=True):
    kind = "cover"
    target: str


class Evade(Order, frozen=True):
    kind = "evade"
    when: Conditions = ()  # with none, it is for this move only
    flown: bool = False


class Raise(Order, frozen=True):
    kind = "screen"
    screen: str | None


class Mask(Order, frozen=True):
    kind = "mask"


class ShootSeekers(Order, frozen=True):
    kind = "seekers"
    priority: Literal["first", "last", "never"]


class LaunchSeeker(Order, frozen=True):
    kind = "launch"
    target: str


class LaunchFighters(Order, frozen=True):
    kind = "fighters"


class Wake(Order, frozen=True):
    kind = "wake"


class Repair(Order, frozen=True):
    kind = "repair"
    jobs: tuple[tuple[str, int | None], ...]


class Stress(Order, frozen=True):
    kind = "stress"
    limit: int


class Window(Order, frozen=True):
    kind = "window"
    on: bool


class Reactor(Order, frozen=True):
    kind = "reactor"
    on: bool


class Search(Order, frozen=True):
    kind = "search"


class Initiative(Order, frozen=True):
    kind = "initiative"
    first: bool


class Clear(Order, frozen=True):
    kind = "clear"
    what: str | None = None


if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = any_of(Order)
