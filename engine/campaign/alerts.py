"""What calls for a side's attention in a war without fog, where the movements of fleets are public news (W1)."""

from engine.campaign import reserves
from engine.campaign.forces import is_idle
from engine.campaign.state import CampaignView
from engine.model.notes import CampaignCode

ENEMY_MOVES: set[CampaignCode] = {"fleet-set-out", "fleet-turned-back", "fleet-reached", "reserve-entered"}
OWN_TROUBLES: set[CampaignCode] = {"fleet-lost-in-jump", "replacements-arrived"}


def wakes(view: CampaignView) -> bool:
    """Every side is asked as any retreat's period ends, so that being asked does not give a secret condition away."""
    world, own, played = view.world, view.own, view.world.round - 1
    periods = (each.every for special in world.special_rules.values() for each in special.retreats if each.every)
    if any(played % period == 0 for period in periods):
        return True
    idle = [fleet for fleet in own.fleets if is_idle(fleet)]
    if any(fleet.reserve and reserves.refit_due(fleet) == world.round for fleet in idle):
        return True
    for note in (item.note for item in world.news if item.round == played):
        side = note.figures.get("side")
        if note.code in ENEMY_MOVES and world.relations.hostile(own.name, str(side)):
            return True
        ran_out = note.code != "fleet-refitting" and any(fleet.name == note.figures.get("fleet") for fleet in idle)
        if side == own.name and (note.code in OWN_TROUBLES or ran_out):
            return True
    return False
