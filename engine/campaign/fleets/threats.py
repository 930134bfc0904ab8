"""Where the enemy's fleets will be, and when, in a war without fog. It is all drawn from one side's view."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from engine.campaign.fleets import boxes, militias
from engine.campaign.fleets.forces import points
from engine.campaign.fleets.sight import enemies_known
from engine.campaign.model.state import CampaignView, Fleet, FleetSighting, Obstacle
from engine.vessels.vessel import stranded


class Threat(NamedTuple):
    """These enemy fleets are in a system, or will reach it in one round."""

    system: str
    due: int  # the round of their arrival, or the present one
    fleets: list[FleetSighting]

    @property
    def ships(self) -> int:
        return sum(len(seen.classes) for seen in self.fleets)

    @property
    def points(self) -> int:
        return sum(seen.points for seen in self.fleets)


class Trip(NamedTuple):
    due: int  # the round of its arrival; the last one, if the fleet is there now
    turns_back: bool
    rate: int  # boxes a day, once it has finished the route that it is on
    stops: list[str]  # the first is where it is, or where it next arrives


def threats(view: CampaignView) -> list[Threat]:
    """Returns the enemy's fleets, soonest first, but for those that only guard their own systems."""
    found = defaultdict[tuple[int, str], list[FleetSighting]](list)
    for seen in enemies_known(view):
        if seen.voyage:
            found[seen.voyage.due, seen.voyage.to].append(seen)
        elif not (seen.reserve or seen.garrison):
            found[view.world.round, seen.system].append(seen)
    circles = {name for name, system in view.world.stars.systems.items() if system.start_circle}
    return [Threat(system, due, fleets) for (due, system), fleets in sorted(found.items()) if system not in circles]


def days_from(view: CampaignView, origin: str) -> dict[str, int]:
    return {to: view.length_of(origin, way) for to, way in view.ways(origin).items()}


def trips(view: CampaignView, fleet: Fleet, rate: int = 1) -> dict[str, Trip]:
    """Returns how soon a fleet could be at each system that it may go to, on a map in days."""
    now, voyage, stars = view.world.round, fleet.voyage, view.world.stars
    if fleet.reserve or stranded(fleet.ships):
        return {fleet.at: Trip(now - 1, False, 1, [fleet.at])} if fleet.system else {}
    starts = [(voyage.to, voyage.due, False) if voyage else (fleet.at, now - 1, False)]
    if voyage and fleet.at in view.routes()[voyage.to] and not stars.systems[fleet.at].start_circle:
        starts.append((fleet.at, now - 1 + voyage.box, True))
    found: dict[str, Trip] = {}
    for start, due, turns_back in starts:
        for to, way in view.ways(start).items():
            with suppress(Obstacle):
                militias.require_leave(view, fleet, to)
                days = sum(boxes.days_left(stars.light_years(*leg), 0, rate) for leg in pairwise([start, *way]))
                trip = Trip(due + days, turns_back, rate, [start, *way])
                found[to] = min(found.get(to, trip), trip)
    return found


def bound_for(fleet: Fleet) -> str | None:
    """Returns the system in which its orders will leave it."""
    last = next((order.to for order in reversed(fleet.orders) if order.leads_on), None)
    return last or (fleet.voyage.to if fleet.voyage else fleet.system)


def defenders(view: CampaignView, threat: Threat) -> Iterator[Fleet]:
    """Yields the fleets that will be there in time, as their orders stand."""
    for fleet in view.own.fleets:
        trip = trips(view, fleet).get(threat.system) if bound_for(fleet) == threat.system else None
        if trip and trip.due <= threat.due:
            yield fleet


def points_of(view: CampaignView, fleets: list[Fleet]) -> int:
    return points(view.world, (vessel for fleet in fleets for vessel in fleet.ships))
