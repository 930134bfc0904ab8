"""Travel on a map in days, where a route is a row of boxes and one box a day is safe."""

from math import ceil

from msgspec.structs import replace

from engine.campaign.model.state import Fleet, Obstacle, Voyage, World
from engine.vessels.vessel import Vessel, stranded
from engine.vessels.yard import hull_lost

# A faster rate is a risk jump with so many hours of plotting for each light-year.
RISK_HOURS_AT = {2: 5, 3: 3}


def jump_box(length: int) -> int:
    """A fleet crosses the void half-way along, and brakes for the rest."""
    return length - length // 2


def days_left(length: int, box: int, rate: int) -> int:
    """A fleet stops for the day in the jump box."""
    before = max(0, jump_box(length) - box)
    return ceil(before / rate) + ceil((length - box - before) / rate)


def has_jumped(voyage: Voyage) -> bool:
    return voyage.box >= jump_box(voyage.jump.light_years)


def _rate_of(vessel: Vessel) -> int:
    """A starship makes as many boxes a day as it has ADF, and only one with a damaged hull."""
    return 1 if hull_lost(vessel) else max(1, min(max(RISK_HOURS_AT), int(vessel.ship().adf)))


def fastest_rate(fleet: Fleet) -> int:
    return min((_rate_of(vessel) for vessel in fleet.ships if vessel.model.starship), default=1)


def slow_ships(fleet: Fleet) -> list[Vessel]:
    """Returns the ships that keep a fleet from any risk jump, if the rest could make one without them."""
    slow = [vessel for vessel in fleet.ships if vessel.model.starship and _rate_of(vessel) == 1]
    rest = [vessel for vessel in fleet.ships if vessel not in slow]
    return slow if fleet.system and len(rest) > len(slow) and not stranded(rest) else []


def less_slow_ships(fleet: Fleet) -> Fleet:
    slow = slow_ships(fleet)
    return replace(fleet, ships=[vessel for vessel in fleet.ships if vessel not in slow])


def require_rate(fleet: Fleet, rate: int) -> None:
    if rate > (most := fastest_rate(fleet)):
        raise Obstacle("too-slow", boxes=most)


def advanced(world: World, voyage: Voyage, *, coasting: bool) -> Voyage:
    """Returns the voyage as this day leaves it."""
    length = voyage.jump.light_years
    stop = length if has_jumped(voyage) else jump_box(length)
    box = voyage.box if coasting else min(stop, voyage.box + voyage.rate)
    return replace(voyage, box=box, coasting=coasting, due=world.round + days_left(length, box, voyage.rate))


def turn_back(world: World, fleet: Fleet) -> None:
    """It goes back over the boxes that it has covered, at one a day."""
    voyage = fleet.voyage
    if not voyage:
        raise Obstacle("not-under-way")
    start, box = world.stars.systems[voyage.to].at, voyage.jump.light_years - voyage.box
    fleet.voyage = Voyage(start, fleet.at, replace(voyage.jump, hurry=None), world.round + voyage.box - 1, box)
    fleet.at = voyage.to
