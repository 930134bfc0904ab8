"""The crews of a campaign's battles and fleets."""

from engine.campaign.state import Campaign, CampaignView, Fleet
from engine.model.battle import Battle
from engine.travel.jumps import Astrogator
from engine.vessels.crews import Characters, best_astrogator, put_crew_aboard


def assign_crews(campaign: Campaign, system: str, characters: Characters, battle: Battle) -> None:
    for tag, vessel in campaign.ships_in_battle(system).items():
        put_crew_aboard(battle, tag, vessel, characters)


def astrogator(view: CampaignView, fleet: Fleet, characters: Characters) -> Astrogator:
    special, usual = view.world.special(view.own.name), view.own.astrogator
    levels = [
        (special.militia_astrogator or usual) if vessel.home else special.astrogators.get(vessel.model.name, usual)
        for vessel in fleet.ships
        if vessel.model.starship
    ]
    return best_astrogator(fleet.ships, characters, max(levels, default=usual))
