"""Travel on a map in days, where a route is a row of boxes and one box a day is safe."""

from math import ceil

from msgspec.structs import replace

from engine.campaign.state import Fleet, Obstacle, Voyage, World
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


def fastest_rate(fleet: Fleet) -> int:
    """A fleet makes as many boxes a day as its slowest starship has ADF, and only one with a damaged hull."""
    starships = [vessel for vessel in fleet.ships if vessel.model.starship]
    rates = [1 if hull_lost(vessel) else int(vessel.ship().adf) for vessel in starships]
    return max(1, min([max(RISK_HOURS_AT), *rates]))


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
