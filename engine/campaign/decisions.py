"""Whether a side has anything to decide, now that a round has closed. One that has not is not awaited."""

from engine.campaign import alerts, dockyard
from engine.campaign.forces import is_idle
from engine.campaign.state import CampaignView
from engine.model.notes import CampaignCode

# Such news calls for a side's attention, whatever its fleets are doing.
URGENT: set[CampaignCode] = {
    "battle-forecast",
    "battle-unseen",
    "build-finished",
    "enemy-sighted",
    "fleet-broke-off",
    "fleet-cornered",
    "fleet-misjumped",
    "fleet-order-failed",
    "fleet-vanished",
    "probe-answered",
    "system-lost",
}


def has_decision(view: CampaignView) -> bool:
    """A side that left a fleet or its credits idle has decided that, so it is asked again only after a while."""
    world, own = view.world, view.own
    news = [item.note for item in own.news if item.round == world.round - 1]
    idle = [fleet.name for fleet in own.fleets if is_idle(fleet)]
    if any(note.code in URGENT or note.figures.get("fleet") in idle for note in news) or alerts.wakes(view):
        return True
    if any(loss.round == world.round - 1 for loss in own.losses):
        return True
    waited = world.round - world.news_since(own.name)
    return waited >= world.settings.idle_rounds and bool(idle or dockyard.can_build(view))
