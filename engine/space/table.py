"""The miniatures table: a true plane in inches and degrees."""

from collections.abc import Iterable
from math import ceil, dist, radians, sqrt, tan

from engine.common.refusal import Refusal
from engine.space.geometry import FARTHEST, Arc, Geometry, P, Point

FORWARD_ARC = 30
HEAD_ON_ARC = 5
SHIP_RADIUS = 0.25  # D6
SPACING = 0.5
HAIR = 1e-6  # so that rounding noise never decides an exact case


def whole_inches(inches: float) -> int:
    """Halves round up (D4)."""
    return int(inches + 0.5 + HAIR)


def crossing(a: Point, b: Point, centre: Point, radius: float) -> tuple[float, float] | None:
    """The inches from `a` at which the line through `b` enters and leaves a circle."""
    length = dist(a, b)
    x, y = centre[0] - a[0], centre[1] - a[1]
    abeam = (x * (b[0] - a[0]) + y * (b[1] - a[1])) / length if length else 0
    inside = radius * radius - (x * x + y * y - abeam * abeam)
    return (abeam - sqrt(inside), abeam + sqrt(inside)) if inside >= 0 else None


def part_way(a: Point, b: Point, inches: float) -> Point:
    share = inches / dist(a, b) if inches else 0
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


class Table(Geometry):
    scale = 2
    close = 1
    contact = 0.5
    facing_step = 1
    unit_name, units = "inch", "inches"
    facing_hint = "use whole degrees"
    turn_steps = (-60, -10, 10, 60)

    def distance(self, a: Point, b: Point) -> float:
        return dist(a, b)

    def range(self, a: Point, b: Point) -> int:
        return whole_inches(dist(a, b))

    def xy(self, at: Point) -> tuple[float, float]:
        return at

    def from_xy(self, x: float, y: float) -> Point:
        # The rounding lets every machine's sine give the same battle. Adding 0.0 turns -0.0 into 0.0.
        return round(x, 9) + 0.0, round(y, 9) + 0.0

    def point(self, first: float, second: float) -> Point:
        return self.from_xy(first, second)

    def coordinates(self, at: Point) -> Point:
        return round(at[0], 2) + 0.0, round(at[1], 2) + 0.0

    def heading(self, facing: int) -> str:
        return f"{facing}°"

    def typed_heading(self, facing: int) -> int:
        return facing

    def direction(self, facing: int) -> str:
        return f"on {self.heading(facing)}"

    def typed_turn(self, degrees: int) -> str:
        return f"{'right' if degrees > 0 else 'left'} {abs(degrees)}"

    def turn_label(self, degrees: int) -> str:
        return f"{self.typed_turn(degrees).capitalize()}°"

    def read_turn(self, amount: float) -> float:
        return amount

    def read_speed(self, speed: float) -> float:
        return speed if speed < 0 else whole_inches(speed)

    def read_distance(self, distance: float) -> float:
        if not 0 <= distance <= FARTHEST:
            raise Refusal(f"a distance is from 0 to {FARTHEST:,}")
        return distance

    def arc(self, at: Point, facing: int, target: Point) -> Arc:
        off_bow = abs((self.angle(at, target) - facing + 180) % 360 - 180) - HAIR if at != target else 0
        return Arc.HEAD_ON if off_bow <= HEAD_ON_ARC else Arc.FORWARD if off_bow <= FORWARD_ARC else Arc.OUTSIDE

    def half_width(self, ahead: float) -> float:
        return ahead * tan(radians(FORWARD_ARC))

    def line(self, a: Point, b: Point) -> list[Point]:
        return [*(self.from_xy(*part_way(a, b, i / 2)) for i in range(ceil(dist(a, b) * 2 - HAIR))), b]

    def reaches(self, a: Point, b: Point, centre: Point, radius: float) -> Point | None:
        span = crossing(a, b, centre, radius + HAIR)
        if span is None or span[1] < 0 or span[0] > dist(a, b):
            return None
        return self.from_xy(*part_way(a, b, max(0, span[0])))

    def hides(self, planet: Point, a: Point, b: Point) -> bool:
        return self.reaches(a, b, planet, self.close) is not None

    def obstacles(self, ships: Iterable[P]) -> list[P]:
        return list(ships)

    def first_in_the_way(self, a: Point, b: Point, ships: Iterable[P], clearance: float) -> P | None:
        length, first, nearest = dist(a, b), None, dist(a, b)
        for ship in ships:
            if dist(a, ship.at) + dist(ship.at, b) > length + 2 * clearance + HAIR:
                continue
            if (span := crossing(a, b, ship.at, clearance)) and HAIR < (abeam := sum(span) / 2) < nearest - HAIR:
                first, nearest = ship, abeam
        return first
