"""Whole campaigns between computer sides, for their balance and their length."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from engine.campaign.battles.battlefield import assign_crews
from engine.campaign.battles.results import apply_result
from engine.campaign.model.format import CampaignFile
from engine.campaign.model.state import Campaign
from engine.campaign.play import rounds
from engine.campaign.setup.library import set_up
from engine.computer.simulate import fight_out
from engine.scenarios import setup
from engine.shipyard.catalogue import standard_catalogue


class WarResult(NamedTuple):
    winners: tuple[str, ...]
    rounds: int
    stops: Counter[str]  # the times that each side was awaited, battles included
    battles: int  # that would have had a thread


class WarTrial(NamedTuple):
    file: CampaignFile
    levels: Mapping[str, str]  # by side
    seed: int

    def campaign(self, number: int) -> Campaign:
        return set_up(self.file, f"{self.seed}/{number}", standard_catalogue(), {})

    def fight(self, number: int) -> WarResult:
        return fight_war(self.campaign(number), self.levels)


def fight_war(campaign: Campaign, levels: Mapping[str, str]) -> WarResult:
    """Each side gives orders only when it is awaited, as a person would."""
    world, stops, battles = campaign.world, Counter[str](), 0
    while not world.outcome:
        stops.update(world.awaited)
        for system, scenario in rounds.play(campaign, levels, {}):
            battle = setup.set_up(
                scenario, secret=f"{campaign.secret}/{world.round}/{system}", pace=world.settings.pace
            )
            assign_crews(campaign, system, {}, battle)
            players = world.players_of(battle.sides)
            asked = fight_out(battle, {side: levels[player] for side, player in players.items() if player in levels})
            stops.update({players[side]: times for side, times in asked.items()})
            apply_result(campaign, system, battle)
            battles += 1
        rounds.close(campaign)
    winners = (world.outcome.winner, *world.outcome.allies) if world.outcome.winner else ()
    return WarResult(winners, world.round, stops, battles)
