"""Who is friend, neutral or enemy to whom (G11, G12). No other module compares sides to find out."""

from collections.abc import Collection, Iterable
from itertools import combinations
from typing import Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.model.ships import Craft

C = TypeVar("C", bound=Craft)
Stance = Literal["friend", "neutral", "enemy"]


class Relations(Struct, frozen=True, omit_defaults=True):
    """Sides are enemies unless this says otherwise. Everyone knows all of it."""

    alliances: tuple[tuple[str, ...], ...] = ()
    neutrals: tuple[str, ...] = ()
    provoked: tuple[tuple[str, str], ...] = ()  # a neutral, and a side that has fired on it

    def team(self, side: str) -> tuple[str, ...]:
        """A side together with its allies."""
        for alliance in self.alliances:
            if side in alliance:
                return alliance
        return (side,)

    def between(self, side: str | None, other: str) -> Stance:
        """How one side regards another. A provoked neutral has an enemy, but is still nobody's enemy itself."""
        if side == other or (self.alliances and side in self.team(other)):
            return "friend"
        if side in self.neutrals:
            return "enemy" if (side, other) in self.provoked else "neutral"
        return "neutral" if other in self.neutrals else "enemy"

    def allied(self, side: str | None, other: str) -> bool:
        return self.between(side, other) == "friend"

    def hostile(self, side: str | None, other: str) -> bool:
        return self.between(side, other) == "enemy"

    def stance(self, side: str | None, craft: Craft) -> Stance:
        """How a side regards a craft. A ship that has surrendered is neutral to all."""
        return "neutral" if craft.surrendered else self.between(side, craft.side)

    def is_friend(self, side: str | None, craft: Craft) -> bool:
        return self.stance(side, craft) == "friend"

    def is_enemy(self, side: str | None, craft: Craft) -> bool:
        """Whether a side's gunners and mines attack a craft without being told to."""
        return self.stance(side, craft) == "enemy"

    def enemies(self, side: str | None, sides: Iterable[str], crafts: Iterable[C]) -> list[C]:
        """The same test for many crafts, which belong to these sides."""
        hostile = [other for other in sides if self.hostile(side, other)]
        return [craft for craft in crafts if craft.side in hostile and not craft.surrendered]

    def bystanders(self, side: str | None, crafts: Iterable[C]) -> list[C]:
        """The crafts that a side regards as neutral."""
        if not self.neutrals:
            return [craft for craft in crafts if craft.surrendered]
        return [craft for craft in crafts if self.stance(side, craft) == "neutral"]

    def after_attack(self, side: str, victim: str) -> Self:
        """A neutral turns on a side that fires on it, and on no other."""
        if victim not in self.neutrals or self.between(victim, side) != "neutral":
            return self
        return replace(self, provoked=(*self.provoked, (victim, side)))

    def with_stance(self, side: str, *, ally: str | None = None, neutral: bool = False) -> Self:
        """The side gives up its old allies and grudges. With no new stance, it fights all who are not neutral."""
        teams = [tuple(each for each in team if each != side) for team in self.alliances]
        if ally:
            joined = (*(each for each in self.team(ally) if each != side), side)
            teams = [*(team for team in teams if ally not in team), joined]
        neutrals = tuple(each for each in self.neutrals if neutral or each != side)
        if neutral and side not in neutrals:
            neutrals += (side,)
        provoked = tuple(pair for pair in self.provoked if pair[0] != side and pair[1] not in neutrals)
        return type(self)(tuple(team for team in teams if len(team) > 1), neutrals, provoked)

    def among(self, sides: Collection[str]) -> Self:
        """The alliances and the neutrals that are left when only these sides meet."""
        teams = (tuple(side for side in alliance if side in sides) for alliance in self.alliances)
        alliances = tuple(team for team in teams if len(team) > 1)
        return type(self)(alliances, tuple(side for side in self.neutrals if side in sides))

    def at_war(self, sides: Iterable[str]) -> bool:
        """Whether any two of these sides have a fight to finish. A neutral never has."""
        return any(self.hostile(a, b) and self.hostile(b, a) for a, b in combinations(sides, 2))
