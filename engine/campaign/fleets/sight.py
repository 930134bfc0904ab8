"""In a war without fog, everyone sees where each fleet was as the last round ended. Its orders stay secret."""

from engine.campaign.fleets.forces import is_garrison, points, strength
from engine.campaign.model.state import Campaign, CampaignView, FleetSighting, World


def publish(campaign: Campaign) -> None:
    world = campaign.world
    if not world.settings.fog:
        world.in_sight = [
            FleetSighting(
                world.round,
                fleet.at,
                name,
                [vessel.model.name for vessel in fleet.ships],
                strength(fleet.ships),
                fleet.name,
                fleet.voyage,
                fleet.reserve,
                is_garrison(fleet),
                points(world, fleet.ships),
            )
            for name, side in campaign.sides.items()
            for fleet in side.fleets
        ]


def enemies_known(view: CampaignView) -> list[FleetSighting]:
    world = view.world
    seen = view.own.sightings if world.settings.fog else world.in_sight
    return [each for each in seen if world.relations.hostile(view.own.name, each.side)]


def enemy_systems(view: CampaignView) -> set[str]:
    """Returns the systems in which the side knows that there is an enemy."""
    return {seen.system for seen in enemies_known(view) if not (seen.voyage or seen.reserve)}


def key_class(world: World) -> str | None:
    """Returns the first class that an aim of destruction names, such as the fortress."""
    return next((tally.class_name for aim in world.victory for tally in aim.destroy if tally.class_name), None)


def key_systems(world: World) -> list[str]:
    """Returns the systems that everyone can see to be guarded by that class."""
    return [seen.system for seen in world.in_sight if seen.garrison and key_class(world) in seen.classes]
