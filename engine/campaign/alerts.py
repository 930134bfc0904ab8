"""What calls for a side's attention in a war without fog, where the movements of fleets are public news (W1)."""

from engine.campaign import reserves
from engine.campaign.forces import is_idle
from engine.campaign.state import CampaignView
from engine.model.notes import CampaignCode

ENEMY_MOVES: set[CampaignCode] = {"fleet-set-out", "fleet-turned-back", "reserve-entered"}


def wakes(view: CampaignView) -> bool:
    world, own, played = view.world, view.own, view.world.round - 1
    if not world.settings.fog and any(loss.round == played for loss in own.losses):
        return True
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
