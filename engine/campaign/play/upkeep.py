"""What happens to every side's ships as a round ends, once its battles are over."""

from collections import defaultdict

from engine.campaign.fleets import replacements, sight, supply
from engine.campaign.fleets.forces import lose
from engine.campaign.model.state import Campaign, CampaignView
from engine.common.dice import Dice
from engine.model.condition import ShipCondition
from engine.vessels.vessel import Vessel, bays_of

UNHURT = ShipCondition()


def end_round(campaign: Campaign, dice: Dice) -> None:
    world = campaign.world
    for view in map(campaign.view, world.playing):
        if not world.round:
            for vessel in view.own.vessels():
                vessel.free = False
            continue
        if world.settings.fighter_bases:
            _lose_fighters_with_no_base(view)
        if not world.settings.money:
            supply.make_field_repairs(view, [each for each in view.own.vessels() if each.condition != UNHURT], dice)
        replacements.send(view, dice)
    # Every side hears of any retreat's period, so that being asked does not give a secret condition away.
    periods = (each.every for special in world.special_rules.values() for each in special.retreats if each.every)
    if world.round and (ended := next((period for period in periods if world.round % period == 0), None)):
        world.tell("period-over", period=ended)
    sight.publish(campaign)


def _lose_fighters_with_no_base(view: CampaignView) -> None:
    """In a system any of the side's carriers and stations will do. Under way, only those of their own fleet."""
    together = defaultdict[tuple[str | None, str], list[Vessel]](list)
    for fleet in view.own.fleets:
        if not fleet.reserve:
            together[fleet.system, "" if fleet.system else fleet.name] += fleet.ships
    for ships in together.values():
        fighters = [vessel for vessel in ships if vessel.is_fighter]
        if homeless := fighters[sum(map(bays_of, ships)) :]:
            view.make_known("fighters-lost", ship_names=[vessel.name for vessel in homeless])
            lose(view, homeless, "stranded")
