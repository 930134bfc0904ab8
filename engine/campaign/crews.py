"""The crews of a campaign's battles and fleets."""

from engine.campaign.state import Campaign, Fleet, Side
from engine.model.battle import Battle
from engine.travel.jumps import Astrogator
from engine.vessels.crews import Characters, best_astrogator, put_crew_aboard


def assign_crews(campaign: Campaign, system: str, characters: Characters, battle: Battle) -> None:
    for tag, vessel in campaign.ships_in_battle(system).items():
        put_crew_aboard(battle, tag, vessel, characters)


def astrogator(side: Side, fleet: Fleet, characters: Characters) -> Astrogator:
    return best_astrogator(fleet.ships, characters, side.astrogator)
