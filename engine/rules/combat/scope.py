"""A quick, generous sieve for targets, so that gunners work out exact odds only against the likely ones."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from math import dist, inf
from operator import sub

from engine.model.ships import Ship
from engine.model.view import View
from engine.rules import effort
from engine.space.geometry import Point, unit

SHORTLIST = 3  # how many of the nearest enemies are weighed against each other
RANGE_PADDING, HULL_PADDING = 4, 20


class Scope:
    """One side's targets in one phase. A target that can be fired at along its path is the circle round that path."""

    def __init__(self, view: View, paths: Mapping[str, Sequence[Point]] | None) -> None:
        self.geometry = view.geometry
        self.most_weighed = effort.targets(view.size)
        self.radii = None
        if paths is None:
            self.targets, self.centres = view.enemies, view.enemy_xy
        else:
            self.targets = [
                ship for tag in paths if (ship := view.ships.get(tag)) and ship.targetable and view.is_enemy(ship)
            ]
            drawn = [list(map(self.geometry.xy, paths[ship.tag])) for ship in self.targets]
            self.centres = [path[len(path) // 2] for path in drawn]
            self.radii = [max(map(dist, repeat(mid), path)) for mid, path in zip(self.centres, drawn, strict=True)]


class Sweep:
    """The scope as one ship sees it. A straight line is never longer than a count of hexes, so nothing is missed."""

    def __init__(self, scope: Scope, ship: Ship) -> None:
        self.scope, self.facing = scope, ship.facing
        self.here = scope.geometry.xy(ship.at)
        gaps = map(dist, repeat(self.here), scope.centres)
        self.gaps: list[float] = list(map(sub, gaps, scope.radii) if scope.radii else gaps)
        self.nearest = min(self.gaps, default=inf)
        self._ranked: list[int] | None = None

    def best_first(self, reach: float, forward: bool) -> Iterator[Ship]:
        """The weakest of the nearest few come first, and then the rest by range."""
        gaps, scope = self.gaps, self.scope
        if self._ranked is None:
            self._ranked = ranked = sorted(range(len(gaps)), key=gaps.__getitem__)
            ranked[:SHORTLIST] = sorted(ranked[:SHORTLIST], key=self._cost_to_kill)
        ahead = unit(self.facing) if forward else None
        for place, index in enumerate(self._ranked):
            if gaps[index] > reach:
                if place >= SHORTLIST:
                    return
            elif not ahead or self._near_the_bow(index, *ahead):
                yield scope.targets[index]

    def _cost_to_kill(self, index: int) -> float:
        """The cost grows with hull, and faster with range. The padding stops either from deciding alone."""
        hexes = max(0, self.gaps[index]) / self.scope.geometry.scale
        return (hexes + RANGE_PADDING) ** 2 * (self.scope.targets[index].hull + HULL_PADDING)

    def _near_the_bow(self, index: int, east: float, south: float) -> bool:
        scope = self.scope
        x, y = scope.centres[index][0] - self.here[0], scope.centres[index][1] - self.here[1]
        margin = (scope.radii[index] if scope.radii else 0) + 0.01
        ahead = x * east + y * south + margin
        return ahead >= 0 and abs(x * south - y * east) - margin <= scope.geometry.half_width(ahead)
