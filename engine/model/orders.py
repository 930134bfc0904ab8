"""Every order that a captain can give."""

from typing import TYPE_CHECKING, ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from engine.space.geometry import Point

Subject = Literal["hull", "range", "odds", "risk", "speed", "turn", "adf", "mr", "ammo"]
Sign = Literal["<", "<=", "=", ">=", ">"]


class Condition(Struct, frozen=True, omit_defaults=True):
    subject: Subject
    sign: Sign
    value: int | float
    percent: bool = False
    of: str | None = None  # another ship's tag
    weapon: str | None = None  # whose `ammo` is counted, or else that of all rockets and torpedoes

    @property
    def awaits_loss(self) -> bool:
        """`S1 hull = 0` is the one test that outlives its ship, and it holds once that ship is out of the battle."""
        return self.subject == "hull" and self.sign in ("=", "<=") and self.value == 0


Conditions = tuple[Condition, ...]


class Order(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True):
    kind: ClassVar[str]  # a new order replaces older ones of its kind

    text: str = ""  # as it would be typed, without its minutes or trigger
    minutes: tuple[int, int] | None = None
    trigger: Conditions = ()
    after: int | float | None = None  # a plot step's place: hexes or inches into this turn's move
    explained: tuple[str, ...] = ()  # the obstacles to it that its owner has been told of

    def ships_named(self) -> tuple[str, ...]:
        """Returns the tags of the ships that it is about. It lapses when one of them leaves the battle."""
        return ()

    def conditions(self) -> Conditions:
        return self.trigger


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
    """The ship spends 1 MR to hold course through a gravity well."""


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

    verb: ClassVar[str]

    target: str

    def ships_named(self) -> tuple[str, ...]:
        return (self.target,)

    def redirected(self, old: str, new: str) -> Self:
        """Returns the same goal with another ship in the place of one that it names."""
        goal = replace(self, **{field: new for field in self.__struct_fields__ if getattr(self, field) == old})
        return replace(goal, text=goal.written())

    def written(self) -> str:
        return f"{self.verb} {self.target}"


class Intercept(Relative, frozen=True, tag="Intercept"):
    range: int | float | None = None
    together: bool = False  # it keeps to the pace of the slowest ship that has such an order

    def written(self) -> str:
        distance = "" if self.range is None else f" at {self.range}"
        return f"intercept {self.target}{distance}" + (" together" if self.together else "")


class HoldRange(Relative, frozen=True, tag="HoldRange"):
    range: int | float

    def written(self) -> str:
        return f"hold range {self.range} from {self.target}"


class Match(Relative, frozen=True, tag="Match"):
    verb = "match"


class FaceShip(Relative, frozen=True, tag="FaceShip"):
    verb = "face"


class Dock(Relative, frozen=True, tag="Dock"):
    verb = "dock"


class Follow(Relative, frozen=True, tag="Follow"):
    verb = "follow"


class Screen(Relative, frozen=True, tag="Screen"):
    threat: str

    def ships_named(self) -> tuple[str, ...]:
        return self.target, self.threat

    def written(self) -> str:
        return f"screen {self.target} from {self.threat}"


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

    def conditions(self) -> Conditions:
        return self.trigger + self.when

    def limits(self) -> dict[str, object]:
        """Returns the limits that it sets, each under its word."""
        limits = {"when": conditions_text(self.when) or None, "keep": self.keep, "salvo": self.salvo, "aim": self.aim}
        return {word: value for word, value in limits.items() if value is not None}


class Fire(Gunnery, frozen=True, tag="Fire"):
    kind = "fire"
    weapon: str | None = None
    targets: tuple[str, ...] = ()
    hold: bool = False
    rest: bool = False  # it leaves each weapon's own order standing
    fired: bool = False  # it has led to a shot

    def ships_named(self) -> tuple[str, ...]:
        return self.targets

    def rewritten(self) -> Self:
        """Returns the order with its text made from its fields."""
        words = ["hold"] if self.hold else []
        words.append("everything else" if self.rest else self.weapon or "fire")
        if self.targets:
            words += ["at", " else ".join(self.targets)]
        words += [f"{word} {value}" for word, value in self.limits().items()]
        return replace(self, text=" ".join(words))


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

    def ships_named(self) -> tuple[str, ...]:
        return (self.target,)


class Evade(Order, frozen=True, tag="Evade"):
    kind = "evade"
    when: Conditions = ()  # with none, it is for this move only
    flown: bool = False

    def conditions(self) -> Conditions:
        return self.trigger + self.when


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

    def ships_named(self) -> tuple[str, ...]:
        return (self.target,)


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


class Surrender(Order, frozen=True, tag="Surrender"):
    kind = "surrender"


class Shatter(Order, frozen=True, tag="Shatter"):
    kind = "shatter"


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
    | Surrender
    | Shatter
    | Initiative
    | Clear
)
if TYPE_CHECKING:
    AnyOrder = Order
else:
    AnyOrder = StoredOrder


def in_plot(order: Order) -> bool:
    """Fire in mid-move is a step of the plot too."""
    return isinstance(order, PlotStep) or order.after is not None


def steers(order: Order) -> bool:
    return in_plot(order) and not (order.trigger or isinstance(order, Drop))


def conditions_text(conditions: Conditions) -> str:
    return " and ".join(map(_condition_text, conditions))


def _condition_text(condition: Condition) -> str:
    subject: str = f"ammo {condition.weapon}" if condition.weapon else condition.subject
    if condition.of:
        subject = f"range to {condition.of}" if subject == "range" else f"{condition.of} {subject}"
    unit = "%" if condition.percent else ""
    return f"{subject} {condition.sign} {condition.value}{unit}"
