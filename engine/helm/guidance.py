"""A steered seeker's default guidance, which leads a moving target."""

from engine.helm.inertia import BOWS, OFF_AXIS
from engine.helm.marks import plane, whereabouts
from engine.ships import Seeker
from engine.space.geometry import Point
from engine.space.hexes import components
from engine.view import View

RESERVE = 4  # thrust points held back for late corrections
HORIZON = 300  # minutes


def guide(view: View, seeker: Seeker, target: str) -> complex:
    """The change of velocity that meets the target soonest, or 0 when it is on course."""
    if not seeker.fuel or not (found := whereabouts(view, target)):
        return 0
    if not seeker.thrust_left(view.turn) and view.round < 7:
        return 0
    geometry, (at, drift) = view.geometry, found
    offset = plane(geometry, at) - plane(geometry, seeker.at) - _part_hexes(seeker.velocity, view.minute)
    if ship := view.craft(target):
        offset += _part_hexes(ship.velocity, view.minute - 1)
    closing = (drift - plane(geometry, seeker.velocity)) / 10
    for fuel in (max(0, seeker.fuel - RESERVE), seeker.fuel):
        if minutes := _soonest(view, seeker, offset, closing, fuel):
            change = (offset + closing * minutes) * 10 / minutes
            return change if abs(change) > 0.6 and abs(change) * minutes > 3 else 0
    return offset + closing * 20


def _part_hexes(velocity: Point, minute: int) -> complex:
    """The travel that the speed chart still owes after this minute (A3)."""
    return sum((BOWS[facing] * (speed * minute % 10 / 10) for facing, speed in components(velocity).items()), 0j)


def _soonest(view: View, seeker: Seeker, offset: complex, closing: complex, fuel: int) -> float:
    """The minutes to the first meeting that this much thrust can bring about, or 0."""
    gained = min(fuel, seeker.thrust_left(view.turn))
    start, end, reach = 0, 10 - view.round, 0.0
    while start < HORIZON:
        # Over this stretch the reachable circle grows steadily, so the meeting solves a quadratic.
        growth = gained * OFF_AXIS / 10
        miss = offset + closing * start
        radius = reach + max(0.5, start / 17)
        a = abs(closing) ** 2 - growth**2
        b = (miss * closing.conjugate()).real - radius * growth
        c = abs(miss) ** 2 - radius**2
        if c <= 0:
            return max(1, start)
        if (square := b * b - a * c) >= 0 and (root := square**0.5 - b) > 0 and c / root <= end - start:
            return float(start + c / root)
        reach += growth * (end - start)
        gained = min(fuel, gained + int(seeker.adf))
        start, end = end, end + 10
    return 0
