"""Finds room for labels, so that none overlaps another or leaves the picture."""

from functools import cache
from math import atan2, ceil, pi
from typing import NamedTuple

XY = tuple[float, float]

_CELL = 4
# Clockwise from east. A corner is drawn in along the side, to stay as near as the others.
_HALF = ((1, 0), (1, 0.5), (0.7, 1), (0.35, 1), (0, 1), (-0.35, 1), (-0.7, 1), (-1, 0.5))
_WAYS: list[XY] = [*_HALF, *((-dx, -dy) for dx, dy in _HALF)]
_DISTANCES = (0, 28, 60, 100, 150, 210, 280, 360, 450)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: XY, width: float, height: float) -> "Box":
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> XY:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, at: XY) -> bool:
        return self.left <= at[0] <= self.right and self.top <= at[1] <= self.bottom

    def nearest(self, at: XY) -> XY:
        return min(max(at[0], self.left), self.right), min(max(at[1], self.top), self.bottom)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


class Placer:
    """Keeps the taken cells of each row as the bits of one number, so a test costs the same however full it is."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._rows = [0] * (ceil(height / _CELL) + 1)

    def copy(self) -> "Placer":
        twin = Placer(self.width, self.height)
        twin._rows = self._rows.copy()
        return twin

    def reserve(self, box: Box) -> None:
        """Keeps later labels off a box, which may itself overlap anything."""
        left, right = int(max(box.left, 0)) // _CELL, int(min(box.right, self.width)) // _CELL
        if left <= right:
            bits, rows = (2 << right) - (1 << left), self._rows
            for row in range(int(max(box.top, 0)) // _CELL, int(min(box.bottom, self.height)) // _CELL + 1):
                rows[row] |= bits

    def claim(self, box: Box) -> bool:
        """Reserves a box if it is free and inside the picture."""
        if free := self._is_free(*box):
            self.reserve(box)
        return free

    def place(self, width: float, height: float, near: XY, gap: float = 0, towards: XY = (1, 0)) -> Box | None:
        """The nearest free box at least `gap` from a point, on the side `towards` if it can be. None if all is full."""
        ways = _ways_from(round(atan2(towards[1], towards[0]) / (pi / 4)) % 8)
        half_width, half_height, gap = width / 2, height / 2, gap + _CELL + 1
        for distance in _DISTANCES:
            across, down = gap + distance + half_width, gap + distance + half_height
            for dx, dy in ways:
                x, y = near[0] + dx * across, near[1] + dy * down
                if self._is_free(x - half_width, y - half_height, x + half_width, y + half_height):
                    self.reserve(box := Box.around((x, y), width, height))
                    return box
        return None

    def _is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        if left < 0 or top < 0 or right > self.width or bottom > self.height:
            return False
        bits = (2 << int(right) // _CELL) - (1 << int(left) // _CELL)
        return not any(map(bits.__and__, self._rows[int(top) // _CELL : int(bottom) // _CELL + 1]))


@cache
def _ways_from(first: int) -> list[XY]:
    """The eight main ways, and then those between them."""
    turns = (0, 2, -2, 4, -4, 6, -6, 8, 1, -1, 3, -3, 5, -5, 7, -7)
    return [_WAYS[(2 * first + turn) % 16] for turn in turns]
