"""Flat-topped hexes, held as axial coordinates and shown as column and row."""

from collections.abc import Iterator
from math import inf, sqrt

from engine.common.refusal import Refusal
from engine.space.geometry import DIRECTIONS, FASTEST, Arc, Geometry, Point, add, sub

STEPS: dict[int, Point] = {0: (0, -1), 60: (1, -1), 120: (1, 0), 180: (0, 1), 240: (-1, 1), 300: (-1, 0)}
NAMES = {facing: name for name, facing in DIRECTIONS.items()}
COLUMN = sqrt(3) / 2


def step(facing: int, hexes: int = 1) -> Point:
    q, r = STEPS[facing]
    return q * hexes, r * hexes


def components(velocity: Point) -> dict[int, int]:
    """A vector as speeds in at most two neighbouring directions (A4)."""
    q, r = int(velocity[0]), int(velocity[1])
    s = -q - r
    if q >= 0 and s >= 0:
        pair = (0, s), (60, q)
    elif q >= 0 and r <= 0:
        pair = (60, -r), (120, -s)
    elif q >= 0:
        pair = (120, q), (180, r)
    elif s <= 0:
        pair = (180, -s), (240, -q)
    elif r >= 0:
        pair = (240, r), (300, s)
    else:
        pair = (0, -r), (300, -q)
    return {facing: speed for facing, speed in pair if speed}


def nearest_hex(q: float, r: float) -> Point:
    # The nudge settles a point on an edge the same way every time (A6).
    q, r = q + 1e-6, r + 2e-6
    whole_q, whole_r, whole_s = round(q), round(r), round(-q - r)
    off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s + q + r)
    if off_q > off_r and off_q > off_s:
        return -whole_r - whole_s, whole_r
    return (whole_q, -whole_q - whole_s) if off_r > off_s else (whole_q, whole_r)


class Hexes(Geometry):
    facing_step = 60
    unit_name, units = "hex", "hexes"
    facing_hint = "a facing is N, NE, SE, S, SW or NW"
    turn_steps = (-60, 60)

    def __init__(self, scale: int) -> None:
        self.scale = scale
        self.contact = self.close = scale // 2

    def range(self, a: Point, b: Point) -> int:
        q, r = b[0] - a[0], b[1] - a[1]
        # This is the largest of |q|, |r| and |q + r|. It is spelled out because nothing is called more often.
        if q * r >= 0:
            hexes = q + r
        elif q * q > r * r:
            hexes = q
        else:
            hexes = r
        return int(hexes if hexes > 0 else -hexes)

    distance = range

    def xy(self, at: Point) -> tuple[float, float]:
        return at[0] * COLUMN, at[1] + at[0] / 2

    def from_xy(self, x: float, y: float) -> Point:
        q = x / COLUMN
        return nearest_hex(q, y - q / 2)

    def point(self, first: float, second: float) -> Point:
        if first % 1 or second % 1:
            raise Refusal(f"A hex is two whole numbers, column and row, not {first:g},{second:g}.")
        return int(first), int(second) - int(first) // 2

    def coordinates(self, at: Point) -> Point:
        return at[0], at[1] + at[0] // 2

    def heading(self, facing: int) -> str:
        return NAMES[facing]

    def typed_heading(self, facing: int) -> str:
        return NAMES[facing]

    def direction(self, facing: int) -> str:
        return NAMES[facing]

    def typed_turn(self, degrees: int) -> str:
        return "right" if degrees > 0 else "left"

    def turn_label(self, degrees: int) -> str:
        return self.typed_turn(degrees).capitalize()

    def read_turn(self, amount: float) -> float:
        if amount not in (1, 2, 3, 60, 120, 180):
            raise Refusal("on hexes a turn is 1 to 3 hexsides, and a distance needs fwd before it")
        return amount if amount >= 60 else 60 * amount

    def read_speed(self, speed: float) -> float:
        return speed

    def read_distance(self, distance: float) -> float:
        if distance % 1 or not 0 <= distance <= FASTEST:
            raise Refusal(f"it needs a whole number from 0 to {FASTEST}")
        return int(distance)

    def at_range(self, at: Point, bearing: float, distance: float) -> Point:
        straight = self.ahead(at, bearing, distance)
        # Between the rows, a count of hexes is longer than the straight line.
        hexes = self.distance(at, straight)
        return self.ahead(at, bearing, distance**2 / hexes) if hexes else straight

    def arc(self, at: Point, facing: int, target: Point) -> Arc:
        q, r = target[0] - at[0], target[1] - at[1]
        for _ in range(facing // 60):
            q, r = q + r, -q
        # Seen as if facing north. Hexes 60 degrees off the bow are outside (K6).
        if r >= 0 or q + r >= 0:
            return Arc.OUTSIDE if q or r else Arc.HEAD_ON
        if abs(q) <= self.close:
            return Arc.HEAD_ON
        return Arc.FORWARD if abs(q) <= self.close + self.scale else Arc.OUTSIDE

    def half_width(self, ahead: float) -> float:
        return (self.close + self.scale) * COLUMN

    def line(self, a: Point, b: Point) -> list[Point]:
        return list(self._stretch(a, b, 0, inf))

    def _stretch(self, a: Point, b: Point, first: float, last: float) -> Iterator[Point]:
        """The hexes of a line that lie from `first` to `last` hexes along it."""
        hexes = self.range(a, b)
        q, r = b[0] - a[0], b[1] - a[1]
        for i in range(int(max(0, first)), int(min(hexes, last)) + 1):
            yield add(a, nearest_hex(q * i / hexes, r * i / hexes)) if i else a

    def reaches(self, a: Point, b: Point, centre: Point, radius: float) -> Point | None:
        if self._too_far(a, b, centre, radius):
            return None
        along = self.range(a, centre)
        stretch = self._stretch(a, b, along - radius, along + radius)
        return next((at for at in stretch if self.range(at, centre) <= radius), None)

    def hides(self, planet: Point, a: Point, b: Point) -> bool:
        """A planet hides one hex from another only if every shortest path crosses it."""
        if self._too_far(a, b, planet, self.close):
            return False
        # The shortest paths fill a parallelogram, which a planet cuts only by touching both ways round it.
        corners = [add(a, step(facing, hexes)) for facing, hexes in components(sub(b, a)).items()]
        return bool(corners) and all(self.passes((a, corner, b), planet, self.close) for corner in corners)

    def _too_far(self, a: Point, b: Point, centre: Point, radius: float) -> bool:
        return self.range(a, centre) + self.range(centre, b) > self.range(a, b) + 2 * radius
