"""Every order that a captain can give."""

from typing import TYPE_CHECKING, ClassVar, Literal

from msgspec import Struct

from engine.space.geometry import Point

Subject = Literal["hull", "range", "odds", "risk", "speed", "turn", "adf", "mr"]
Sign = Literal["<", "<=", "=", ">=", ">"]


class Condition(Struct, frozen=True, omit_defaults=True):
    subject: Subject
    sign: Sign
    value: int | float
    percent: bool = False
    of: str | None = None  # another ship's tag


Conditions = tuple[Condition, ...]


class Order(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True):
    kind: ClassVar[str]  # a new order replaces older ones of its kind

    text: str = ""  # as it would be typed, without its minutes or trigger
    minutes: tuple[int, int] | None = None
    trigger: Conditions = ()
    after: int | float | None = None  # a plot step's place: hexes or inches into this turn's move


class PlotStep(Order, frozen=True):
    kind = "plot"


class Speed(PlotStep, frozen=True, tag="Speed"):
    speed: int


class Forward(PlotStep, frozen=True, tag="Forward"):
    distance: int | float


class Turn(PlotStep, frozen=True, tag="Turn"):
    degrees: int  # right is positive


class Face(PlotStep, frozen=True, tag="Face"):
    facing: int


class Burn(PlotStep, frozen=True, tag="Burn"):
    points: int = 1


class Trim(PlotStep, frozen=True, tag="Trim"):
    pass


class Skim(PlotStep, frozen=True, tag="Skim"):
    pass


class Steady(PlotStep, frozen=True, tag="Steady"):
    """Spends 1 MR to hold course through a gravity well."""


class Drop(PlotStep, frozen=True, tag="Drop"):
    weapon: Literal["M", "S"]


class SetUp(Order, frozen=True):
    kind = "set-up"


class Place(SetUp, frozen=True, tag="Place"):
    at: Point
    facing: int | None = None
    speed: int | None = None


class Sow(SetUp, frozen=True, tag="Sow"):
    weapon: Literal["M", "S"]
    at: Point


class Goal(Order, frozen=True):
    kind = "goal"


class Relative(Goal, frozen=True):
    """A goal that is about another ship."""

    target: str


class Intercept(Relative, frozen=True, tag="Intercept"):
    range: int | float | None = None


class HoldRange(Relative, frozen=True, tag="HoldRange"):
    range: int | float


class Match(Relative, frozen=True, tag="Match"):
    pass


class FaceShip(Relative, frozen=True, tag="FaceShip"):
    pass


class Dock(Relative, frozen=True, tag="Dock"):
    pass


class Follow(Relative, frozen=True, tag="Follow"):
    pass


class Screen(Relative, frozen=True, tag="Screen"):
    threat: str


class Goto(Goal, frozen=True, tag="Goto"):
    at: Point


class Stop(Goal, frozen=True, tag="Stop"):
    pass


class Orbit(Goal, frozen=True, tag="Orbit"):
    pass


class Flee(Goal, frozen=True, tag="Flee"):
    pass


class Coast(Goal, frozen=True, tag="Coast"):
    until_contact: bool = False


class Gunnery(Order, frozen=True):
    when: Conditions = ()
    keep: int | None = None
    salvo: int | None = None
    aim: str | None = None


class Fire(Gunnery, frozen=True, tag="Fire"):
    kind = "fire"
    weapon: str | None = None
    targets: tuple[str, ...] = ()
    hold: bool = False


class Limits(Gunnery, frozen=True, tag="Limits"):
    """`when`, `keep`, `salvo` or `aim` on its own, for all of a ship's fire."""

    kind = "limits"


class Icm(Order, frozen=True, tag="Icm"):
    kind = "icm"
    count: int
    against: str | None = None
    keep: int = 0


class Cover(Order, frozen=True, tag="Cover"):
    kind = "cover"
    target: str


class Evade(Order, frozen=True, tag="Evade"):
    kind = "evade"
    when: Conditions = ()  # with none, it is for this move only
    flown: bool = False


class Raise(Order, frozen=True, tag="Raise"):
    kind = "screen"
    screen: str | None


class Mask(Order, frozen=True, tag="Mask"):
    kind = "mask"


class ShootSeekers(Order, frozen=True, tag="ShootSeekers"):
    kind = "seekers"
    priority: Literal["first", "last", "never"]


class LaunchSeeker(Order, frozen=True, tag="LaunchSeeker"):
    kind = "launch"
    target: str


class LaunchFighters(Order, frozen=True, tag="LaunchFighters"):
    kind = "fighters"


class Wake(Order, frozen=True, tag="Wake"):
    kind = "wake"


class Repair(Order, frozen=True, tag="Repair"):
    kind = "repair"
    jobs: tuple[tuple[str, int | None], ...]


class Stress(Order, frozen=True, tag="Stress"):
    kind = "stress"
    limit: int


class Window(Order, frozen=True, tag="Window"):
    kind = "window"
    on: bool


class Reactor(Order, frozen=True, tag="Reactor"):
    kind = "reactor"
    on: bool


class Search(Order, frozen=True, tag="Search"):
    kind = "search"


class Initiative(Order, frozen=True, tag="Initiative"):
    kind = "initiative"
    first: bool


class Clear(Order, frozen=True, tag="Clear"):
    kind = "clear"
    what: str | None = None


# Tags are stored, so they stay as they are when a class is renamed.
StoredOrder = (
    Speed
    | Forward
    | Turn
    | Face
    | Burn
    | Trim
    | Skim
    | Steady
    | Drop
    | Place
    | Sow
    | Intercept
    | HoldRange
    | Match
    | FaceShip
    | Dock
    | Follow
    | Screen
    | Goto
    | Stop
    | Orbit
    | Flee
    | Coast
    | Fire
    | Limits
    | Icm
    | Cover
    | Evade
    | Raise
    | Mask
    | ShootSeekers
    | LaunchSeeker
    | LaunchFighters
    | Wake
    | Repair
    | Stress
    | Window
    | Reactor
    | Search
    | Initiative
    | Clear
)
if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = StoredOrder


def conditions_text(conditions: Conditions) -> str:
    return " and ".join(
        (f"range to {each.of}" if each.of and each.subject == "range" else f"{each.of or ''} {each.subject}".strip())
        + f" {each.sign} {each.value}{'%' * each.percent}"
        for each in conditions
    )


def fire_text(fire: Fire) -> str:
    parts = {
        "at": " else ".join(fire.targets) or None,
        "when": conditions_text(fire.when) or None,
        "keep": fire.keep,
        "salvo": fire.salvo,
        "aim": fire.aim,
    }
    return " ".join([fire.weapon or "fire", *(f"{word} {part}" for word, part in parts.items() if part is not None)])
