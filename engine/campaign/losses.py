"""Takes ships off a side's list, and keeps the record of them."""

from collections.abc import Iterable

from engine.campaign.state import CampaignView, Cause, Loss
from engine.vessels.vessel import Vessel


def lose(view: CampaignView, vessels: Iterable[Vessel], how: Cause) -> None:
    own, names = view.own, {vessel.name for vessel in vessels}
    for fleet in own.fleets:
        own.losses += [
            Loss(
                view.world.round,
                own.name,
                vessel.name,
                vessel.model.name,
                vessel.model.design.kind,
                how,
                fleet.at,
                vessel.battles,
                vessel.kills,
                militia=bool(vessel.home),
            )
            for vessel in fleet.ships
            if vessel.name in names
        ]
    own.remove_ships(names)
