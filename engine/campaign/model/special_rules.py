"""The rules that a campaign file may give to one side alone. Everyone knows them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from engine.model.tables import Count, Figures

Kind = Literal["fighter", "scout", "ship", "station"]
ClassName = Annotated[str, Meta(min_length=1, max_length=60)]
Level = Annotated[int, Meta(ge=1, le=6)]
Days = Annotated[int, Meta(ge=1, le=500)]

MOST_RETREATS = 10


class Tally(Figures, frozen=True):
    """So many ships of one class, or of some kinds. With neither, anything counts."""

    count: Annotated[int, Meta(ge=1, le=1000)] = 1
    class_name: ClassName | None = field(name="class", default=None)
    kinds: Annotated[tuple[Kind, ...], Meta(max_length=4)] = ()

    @property
    def figure(self) -> dict[str, Any]:
        """Returns it as a note keeps it."""
        return {"number": self.count, "class_name": self.class_name, "kinds": list(self.kinds)}

    def covers(self, class_name: str, kind: str) -> bool:
        return self.class_name in (None, class_name) and (not self.kinds or kind in self.kinds)


class Retreat(Figures, frozen=True):
    """A side may be bound to give up the war on this condition. With `every`, each period is counted afresh (W3)."""

    loses: Tally | None = None
    destroys_under: Tally | None = None
    outlost: Tally | None = None  # it has lost more of these than its enemies have, not counting militia
    every: Days | None = None  # rounds

    def __post_init__(self) -> None:
        if sum(map(bool, (self.loses, self.destroys_under, self.outlost))) != 1:
            raise ValueError("a retreat needs one of loses, destroys_under and outlost")
        if not (self.loses or self.every):
            raise ValueError("a retreat by destroys_under or outlost needs every, the rounds in its period")

    @property
    def figure(self) -> dict[str, Any]:
        """Returns it as a note keeps it."""
        tallies = {"loses": self.loses, "destroys_under": self.destroys_under, "outlost": self.outlost}
        test, tally = next((name, tally) for name, tally in tallies.items() if tally)
        return {"test": test, "tally": tally.figure, "every": self.every}


class Quota(Figures, frozen=True):
    """For each surviving ship of this class, the side gets back so many of those that it has lost."""

    for_each: ClassName
    back: Tally


class Replacements(Figures, frozen=True):
    every: Days = 20  # rounds
    chance: Annotated[int, Meta(ge=0, le=100)] = 0  # for each ship lost in the period
    quotas: Annotated[tuple[Quota, ...], Meta(max_length=10)] = field(name="quota", default=())


class SpecialRules(Figures, frozen=True):
    astrogators: Annotated[dict[ClassName, Level], Meta(max_length=20)] = {}  # by class, where not the side's own
    militia_astrogator: Level | None = None
    supplied_by: ClassName | None = None  # as well as by its start circles
    yard_rate: Annotated[float, Meta(ge=0, le=1)] = 1  # its share of a yard's hull points
    refit_days: Days = 6  # for a ship that leaves by a start circle
    first_wave: Count = 0  # the ships, not counting fighters, that must enter in the first round
    divided_entry: bool = False  # at most half of a round's arrivals may use one start circle
    enters_at: Annotated[tuple[str, ...], Meta(max_length=100)] = ()  # a die with these faces places its reserves
    drones: Tally | None = None
    replacements: Replacements | None = None
    retreats: Annotated[tuple[Retreat, ...], Meta(max_length=MOST_RETREATS)] = field(name="retreat", default=())
    # After a retreat its enemies win if they still have these, draw if they have some, and lose if they have none.
    beaten_by: Tally | None = None
