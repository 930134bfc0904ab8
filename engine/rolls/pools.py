"""Throws dice and applies their modifiers, keeping the story of every die."""

from collections.abc import Callable, Sequence

from engine.common.refusal import Refusal
from engine.rolls.limits import MOST_THROWN
from engine.rolls.modifiers import Modifier
from engine.rolls.scores import Scores

Throw = Callable[[int, int], list[int]]
"""The source of randomness: given a count and the sides, that many faces."""


def thrower(random_bytes: Callable[[int], bytes]) -> Throw:
    """Returns dice from a source of random bytes. At 64 bits a die, the remainder's bias is under 1 in 10^13."""
    return lambda count, sides: [bits % sides + 1 for bits in memoryview(random_bytes(8 * count)).cast("Q")]


class Cup:
    """Throws the dice of one command, up to the limit, and holds the scores of the character who rolls."""

    __slots__ = ("_left", "_throw", "scores")

    def __init__(self, throw: Throw, scores: Scores | None) -> None:
        self.scores = scores
        self._throw = throw
        self._left = MOST_THROWN

    def throw(self, count: int, sides: int) -> list[int]:
        self._left -= count
        if self._left < 0:
            raise Refusal(f"That passes the limit of {MOST_THROWN:,} dice, with repeats, rerolls and explosions.")
        return self._throw(count, sides)


class Pool:
    """A pool holds the faces that count, and how each is shown: `1→4` was changed and `6!` exploded."""

    __slots__ = ("cup", "dropped", "faces", "shown", "sides")

    def __init__(self, cup: Cup, count: int, sides: int) -> None:
        self.cup = cup
        self.sides = sides
        self.faces = cup.throw(count, sides)
        self.shown = list(map(str, self.faces))
        self.dropped: list[str] = []

    def settle(self, modifiers: Sequence[Modifier]) -> tuple[int, str]:
        """Returns the pool's worth and its dice in words. Successes are counted last, wherever `t` and `f` stand."""
        counts = []
        for modifier in modifiers:
            action = modifier.action
            if action == "k" or action == "p":
                self._keep(modifier.kept(self.faces))
            elif action == "t" or action == "f":
                counts.append(modifier)
            elif action == "ro" or action == "rr":
                self._reroll(modifier)
            elif action == "mi" or action == "ma":
                self._clamp(modifier)
            else:
                self._explode(modifier)
        total = sum(worth(face, counts) for face in self.faces) if counts else sum(self.faces)
        return total, listed(self.shown, self.dropped)

    def _keep(self, places: set[int]) -> None:
        faces, shown = [], []
        for place, story in enumerate(self.shown):
            if place in places:
                faces.append(self.faces[place])
                shown.append(story)
            else:
                self.dropped.append(story)
        self.faces, self.shown = faces, shown

    def _reroll(self, modifier: Modifier) -> None:
        for place in sorted(modifier.select(self.faces)):
            self._change(place, self.cup.throw(1, self.sides)[0])
            while modifier.action == "rr" and modifier.matches(self.faces[place]):
                self._change(place, self.cup.throw(1, self.sides)[0])

    def _clamp(self, modifier: Modifier) -> None:
        bound, raises = modifier.selectors[0].figure, modifier.action == "mi"
        for place, face in enumerate(self.faces):
            if face < bound if raises else face > bound:
                self._change(place, bound)

    def _explode(self, modifier: Modifier) -> None:
        places = sorted(modifier.select(self.faces))[: 1 if modifier.action == "ra" else None]
        for place in places:
            [face] = self.cup.throw(1, self.sides)
            self.shown[place] += "!"
            if modifier.action == "e" and modifier.matches(face):
                places.append(len(self.faces))
            self.faces.append(face)
            self.shown.append(str(face))

    def _change(self, place: int, face: int) -> None:
        self.faces[place] = face
        self.shown[place] += f"→{face}"


def clamped(face: int, modifier: Modifier) -> int:
    bound = modifier.selectors[0].figure
    return max(face, bound) if modifier.action == "mi" else min(face, bound)


def worth(face: int, counts: Sequence[Modifier]) -> int:
    """Returns one for a success, less one for a failure."""
    return sum(1 if modifier.action == "t" else -1 for modifier in counts if modifier.matches(face))


def listed(kept: list[str], dropped: list[str]) -> str:
    return f"{', '.join(kept) or 'none'}; dropped {', '.join(dropped)}" if dropped else ", ".join(kept) or "none"
