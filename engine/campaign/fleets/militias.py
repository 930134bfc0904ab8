"""A militia stays within one jump of its home, and hurries back when that is in danger."""

from msgspec.structs import replace

from engine.campaign.fleets import boxes
from engine.campaign.fleets.forces import unused_name
from engine.campaign.fleets.sight import enemies_known, enemy_systems
from engine.campaign.model.state import CampaignView, Fleet, FleetOrder, Obstacle


def homes(view: CampaignView, fleet: Fleet) -> list[str]:
    """Returns the homes that bind ships of this fleet. A militia is free once every station of its home is gone."""
    named = dict.fromkeys(vessel.home for vessel in fleet.ships if vessel.home)
    return [home for home in named if any(vessel.is_station for vessel in view.own.present(home))]


def is_invaded(view: CampaignView, home: str) -> bool:
    """An enemy counts from the day that it comes out of the void there."""
    voyages = (seen.voyage for seen in enemies_known(view) if seen.voyage)
    return home in enemy_systems(view) or any(each.to == home and boxes.has_jumped(each) for each in voyages)


def must_stand(view: CampaignView, fleet: Fleet) -> bool:
    """A militia at home may not leave before it has fired."""
    return fleet.system in homes(view, fleet)


def require_leave(view: CampaignView, fleet: Fleet, to: str) -> None:
    for home in homes(view, fleet):
        if to != home and to not in view.routes()[home]:
            raise Obstacle("too-far-for-militia", home=home)
        if to != home and is_invaded(view, home):
            raise Obstacle("militia-needed", home=home)


def recall(view: CampaignView) -> None:
    for fleet in list(view.own.fleets):
        for home in homes(view, fleet):
            if is_invaded(view, home) and not fleet.reserve and fleet.system != home:
                _send_home(view, _parted(view, fleet, home), home)


def _parted(view: CampaignView, fleet: Fleet, home: str) -> Fleet:
    """Returns the fleet if it is all that militia's, or else parts the militia from it."""
    called = [vessel for vessel in fleet.ships if vessel.home == home]
    if len(called) == len(fleet.ships):
        return fleet
    fleet.ships = [vessel for vessel in fleet.ships if vessel.home != home]
    name = unused_name(f"{home} Militia", (each.name for each in view.own.fleets), 0)
    view.own.fleets.append(replace(fleet, name=name, ships=called, orders=[]))
    return view.own.fleets[-1]


def _send_home(view: CampaignView, fleet: Fleet, home: str) -> None:
    """It is never made to risk a jump, but may."""
    if fleet.voyage and fleet.voyage.to == home:
        fleet.orders = []
    elif not (fleet.orders and fleet.orders[0].to == home):
        turns = fleet.voyage and fleet.at == home and view.world.in_days
        fleet.orders = [FleetOrder("turn" if turns else "jump", home)]
        view.tell("militia-recalled", fleet=fleet.name, home=home)
