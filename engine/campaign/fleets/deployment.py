"""What a side settles before the war begins: where its free ships go, its retreat condition and its drones.

Free ships are placed in round 0, in which no time passes, so that the other sides see them before they move."""

from msgspec.structs import replace

from engine.campaign.model.state import CampaignView, Fleet
from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.common.user_input import in_range
from engine.vessels.vessel import Vessel, bays_of


def can_deploy(view: CampaignView) -> bool:
    return any(vessel.free for vessel in view.own.vessels())


def is_free(fleet: Fleet) -> bool:
    return all(vessel.free for vessel in fleet.ships)


def deploy(view: CampaignView, fleet: Fleet, system: str) -> None:
    if not can_deploy(view):
        raise Refusal("You have no ship left to deploy. Use jump.")
    if not is_free(fleet):
        raise Refusal(f"{fleet.name} has ships whose place is fixed. Split off the unattached ones, and deploy those.")
    if view.world.stars.systems[system].start_circle:
        raise Refusal("No fleet can be deployed in a start circle.")
    fleet.at, fleet.reserve, fleet.orders = system, False, []
    ships = view.own.present(system)
    fighters = sum(vessel.is_fighter for vessel in ships)
    if view.world.settings.fighter_bases and fighters > sum(map(bays_of, ships)):
        raise Refusal(f"Fighters need a carrier or a station, and {system} has no room for them.")


def is_open(view: CampaignView) -> bool:
    """Secret choices can be changed until the first round is played."""
    return view.world.round <= 1


def choose_retreat(view: CampaignView, number: int) -> None:
    if not (conditions := view.world.special(view.own.name).retreats):
        raise Refusal("Your side has no retreat condition to choose.")
    if not is_open(view):
        raise Refusal("The retreat condition was fixed when the war began.")
    view.own.retreat = in_range(number, 1, len(conditions), "The condition's number")


def drone_hulls(view: CampaignView) -> list[Vessel]:
    """Returns the ships that could be its shatter drones."""
    tally = view.world.special(view.own.name).drones
    if not (tally and view.world.settings.shatter_drones):
        return []
    return [vessel for vessel in view.own.vessels() if tally.covers(vessel.model.name, vessel.model.design.kind)]


def drones_allowed(view: CampaignView) -> int:
    tally = view.world.special(view.own.name).drones
    return min(tally.count, len(drone_hulls(view))) if tally else 0


def choose_drones(view: CampaignView, chosen: list[Vessel]) -> None:
    hulls = drone_hulls(view)
    if not hulls:
        raise Refusal("Your side has no shatter drones in this campaign.")
    if not is_open(view):
        raise Refusal("The shatter drones were chosen when the war began.")
    if len(chosen) > drones_allowed(view) or any(vessel not in hulls for vessel in chosen):
        names = listing(vessel.name for vessel in hulls)
        raise Refusal(f"Choose at most {count(drones_allowed(view), 'ship')} from {names}.")
    for vessel in hulls:
        design = replace(vessel.model.design, shatter=any(vessel is each for each in chosen))
        vessel.model = replace(vessel.model, design=design)
