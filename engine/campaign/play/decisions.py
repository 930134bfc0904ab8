"""Whether a side has anything to decide, now that a round has closed. One that has not is not awaited."""

from engine.campaign.fleets import dockyard, reserves
from engine.campaign.fleets.forces import is_idle
from engine.campaign.model.state import CampaignView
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
ENEMY_MOVES: set[CampaignCode] = {"fleet-set-out", "fleet-turned-back", "reserve-entered"}


def has_decision(view: CampaignView) -> bool:
    """A side that left a fleet or its credits idle has decided that, so it is asked again only after a while."""
    world, own = view.world, view.own
    news = [item.note for item in own.news if item.round == world.round - 1]
    idle = [fleet.name for fleet in own.fleets if is_idle(fleet)]
    if any(note.code in URGENT or note.figures.get("fleet") in idle for note in news) or _public_news_calls(view):
        return True
    if any(loss.round == world.round - 1 for loss in own.losses):
        return True
    waited = world.round - world.news_since(own.name)
    return waited >= world.settings.idle_rounds and bool(idle or dockyard.can_build(view))


def _public_news_calls(view: CampaignView) -> bool:
    """In a war without fog, the movements of fleets are public news (W1)."""
    world, own, played = view.world, view.own, view.world.round - 1
    # An arrival was known beforehand, so it matters only where the side is or is going.
    places = {place for fleet in own.fleets for place in (fleet.system, fleet.voyage and fleet.voyage.to)}
    idle = [fleet for fleet in own.fleets if is_idle(fleet)]
    if any(fleet.reserve and reserves.refit_due(fleet) == world.round for fleet in idle):
        return True
    for note in (item.note for item in world.news if item.round == played):
        side = note.figures.get("side")
        moves = note.code in ENEMY_MOVES or (note.code == "fleet-reached" and note.figures["to"] in places)
        if note.code == "period-over" or (moves and world.relations.hostile(own.name, str(side))):
            return True
        ran_out = note.code != "fleet-refitting" and any(fleet.name == note.figures.get("fleet") for fleet in idle)
        if side == own.name and (note.code == "replacements-arrived" or ran_out):
            return True
    return False
