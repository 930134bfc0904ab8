"""Fleets that refuse a battle or are beaten in one: the price of getting away, and where they go."""

from msgspec.structs import replace

from engine.campaign.battles.meetings import attackers_of, fleets_at, hunters
from engine.campaign.fleets import militias, voyages
from engine.campaign.fleets.forces import lose
from engine.campaign.model.state import Campaign, CampaignView, Fleet
from engine.common.dice import Dice
from engine.vessels.vessel import Vessel, stranded

CHASE_DIE = 10


def withdraw(campaign: Campaign, system: str, dice: Dice) -> None:
    """Each fleet that is under attack and has the stance leaves, if it can jump and has somewhere to go."""
    world, there = campaign.world, fleets_at(campaign, system)
    for side, fleets in there.items():
        leaving = [fleet for fleet in fleets if fleet.stance == "withdraw"]
        pursuers = [each for fleet in attackers_of(world, there, side) for each in hunters(fleet)] if leaving else []
        view = campaign.view(side)
        for fleet in leaving if pursuers else ():
            if stranded(fleet.ships) or militias.must_stand(view, fleet) or not voyages.refuge(view, system):
                view.tell("fleet-trapped", fleet=fleet.name, system=system)
                continue
            fleet.retreating = True
            world.tell("side-withdrew", side=side, system=system)
            if not world.settings.free_leaving:
                _chase(view, fleet, pursuers, dice)


def chase_dice(ships: list[Vessel], pursuers: list[Vessel]) -> int:
    """Each pursuer has a die for each whole point of ADF that it has over the fleet's slowest starship."""
    slowest = _rearguard(ships)[0].ship().adf
    return sum(int(max(0, vessel.ship().adf - slowest)) for vessel in pursuers)


def _rearguard(ships: list[Vessel]) -> list[Vessel]:
    return sorted((vessel for vessel in ships if vessel.model.starship), key=lambda vessel: vessel.ship().adf)


def _chase(view: CampaignView, fleet: Fleet, pursuers: list[Vessel], dice: Dice) -> None:
    """The slowest ship takes all the damage. If it dies, so do any fighters that are left with no bay."""
    world, last = view.world, _rearguard(fleet.ships)[0]
    key = f"{world.round}/{view.own.name}/{fleet.name}/chase"
    rolls = [dice.roll(f"{key}/{die}", CHASE_DIE) for die in range(chase_dice(fleet.ships, pursuers))]
    if not rolls:
        return
    left = last.ship().hull - sum(rolls)
    view.tell("fleet-chased", fleet=fleet.name, ship=last.name, dice=len(rolls), damage=sum(rolls))
    if left > 0:
        last.condition = replace(last.condition, hull=left)
        return
    lost = [last, *stranded([vessel for vessel in fleet.ships if vessel is not last])]
    world.tell("ships-run-down", side=view.own.name, system=fleet.at, ship_names=[vessel.name for vessel in lost])
    lose(view, lost, "battle")


def fall_back(campaign: Campaign) -> None:
    """It comes after the round's captures, so that no fleet makes for a system that has just been lost.

    A stand-off is forgotten once either side has gone."""
    world = campaign.world
    for view in map(campaign.view, world.playing):
        for fleet in [fleet for fleet in view.own.fleets if fleet.retreating]:
            fleet.retreating = False
            voyages.fall_back(view, fleet)
    for fleet in (fleet for side in campaign.sides.values() for fleet in side.fleets if fleet.stood_off):
        if fleet.system != fleet.stood_off or not world.relations.at_war(fleets_at(campaign, fleet.at)):
            fleet.stood_off = ""
