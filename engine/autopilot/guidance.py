"""A steered seeker's default guidance, which leads a moving target."""

from itertools import product

from engine.autopilot.inertia import BOWS, OFF_AXIS, WORTH_A_BURN
from engine.autopilot.waypoints import plane, whereabouts
from engine.model.ships import Seeker
from engine.model.view import View
from engine.space.geometry import Point
from engine.space.hexes import components

RESERVE = 4  # thrust points held back for late corrections
HORIZON = 300  # minutes
CAUTION = 0.5  # the share of its thrust that it plans on, so that an error can still be made good
LAST_MINUTES = 20  # it turns slowly, so this near the end it corrects at once
TURNS_EARLY = 7  # from this round on, a seeker with its thrust spent turns for the next turn's burn
LEAST_MISS = 3  # tenths of a hex; a smaller miss is not worth a burn


def guide(view: View, seeker: Seeker, target: str) -> complex:
    """The change of velocity that meets the target soonest, or 0 when it is on course."""
    if not seeker.fuel or not (found := whereabouts(view, target)):
        return 0
    if not seeker.thrust_left(view.turn) and view.round < TURNS_EARLY:
        return 0
    geometry, (at, drift) = view.geometry, found
    offset = plane(geometry, at) - plane(geometry, seeker.at) - _part_hexes(seeker.velocity, view.minute)
    if ship := view.craft(target):
        offset += _part_hexes(ship.velocity, view.minute - 1)
    closing = (drift - plane(geometry, seeker.velocity)) / 10
    if seeker.fuel <= RESERVE and (correction := _correction(seeker, offset, closing)) is not None:
        return correction
    for fuel, share in product(range(max(1, seeker.fuel - RESERVE), seeker.fuel + 1), (CAUTION, OFF_AXIS)):
        if minutes := _soonest(view, seeker, offset, closing, fuel, share):
            change = (offset + closing * minutes) * 10 / minutes
            return change if abs(change) > WORTH_A_BURN and abs(change) * minutes > LEAST_MISS else 0
    return offset + closing * 20


def _correction(seeker: Seeker, offset: complex, closing: complex) -> complex | None:
    """The sideways thrust that cancels the coming miss, once a whole point is not too much. None if that won't do."""
    minutes = -(offset / closing).real if closing else 0
    if not 0 < minutes < HORIZON:
        return None
    change = (offset + closing * minutes) * 10 / minutes
    if abs(change) > min(seeker.fuel, seeker.adf * (1 + minutes / 20)) * OFF_AXIS + 0.5:
        return None
    enough = OFF_AXIS if minutes > LAST_MINUTES else WORTH_A_BURN
    return change if abs(change) > enough and abs(change) * minutes > LEAST_MISS else 0


def _part_hexes(velocity: Point, minute: int) -> complex:
    """The travel that the speed chart still owes after this minute (A3)."""
    return sum((BOWS[facing] * (speed * minute % 10 / 10) for facing, speed in components(velocity).items()), 0j)


def _soonest(view: View, seeker: Seeker, offset: complex, closing: complex, fuel: int, share: float) -> float:
    """The minutes to the first meeting that this much thrust can bring about, or 0."""
    gained = seeker.thrust_left(view.turn)
    start, end, reach = 0, 10 - view.round, 0.0
    while start < HORIZON:
        # Over this stretch the reachable circle grows steadily, so the meeting solves a quadratic.
        growth = min(gained * share, fuel * OFF_AXIS) / 10
        miss = offset + closing * start
        radius = reach + 0.5
        a = abs(closing) ** 2 - growth**2
        b = (miss * closing.conjugate()).real - radius * growth
        c = abs(miss) ** 2 - radius**2
        if c <= 0:
            return max(1, start)
        if (square := b * b - a * c) >= 0 and (root := square**0.5 - b) > 0 and c / root <= end - start:
            return float(start + c / root)
        reach += growth * (end - start)
        gained = gained + int(seeker.adf)
        start, end = end, end + 10
    return 0
