"""A first try at an unprobed route can lose the fleet, so its captain confirms it after seeing the odds (B12)."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from engine.campaign.fleets import voyages
from engine.campaign.model.state import CampaignView, Obstacle
from engine.campaign.orders.echoes import Step
from engine.campaign.orders.entries import echo_of, queued
from engine.vessels.crews import Characters


def unconfirmed(view: CampaignView, characters: Characters) -> list[str]:
    """Returns the echo of each order that waits for its captain's word."""
    return [f"{step.fleet.name}: {echo_of(step)}" for _, step in _waiting(view, characters)]


def confirm(view: CampaignView) -> None:
    for place, step in list(_waiting(view, {})):
        step.fleet.orders[place] = replace(step.order, confirmed=True)


def _waiting(view: CampaignView, characters: Characters) -> Iterator[tuple[int, Step]]:
    """Yields each such order with its place among its fleet's."""
    for fleet in view.own.fleets:
        for place, step in enumerate(queued(view, fleet, characters)):
            if step.order.moves and not view.world.in_days:
                with suppress(Obstacle):
                    _, jump = voyages.next_jump(view, step.origin, step.order)
                    if voyages.needs_confirming(view.world, step.order, jump):
                        yield place, step
