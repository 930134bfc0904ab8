"""The part of a round in which fleets carry out their orders and travel."""

from msgspec.structs import replace

from engine.campaign.fleets import boxes, dockyard, militias, reserves, supply, voyages
from engine.campaign.model.state import Campaign, CampaignView, Fleet, FleetOrder, Obstacle
from engine.common.dice import Dice
from engine.vessels.crews import Characters

WORK = ("repair", "resupply")


def move_fleets(campaign: Campaign, dice: Dice, characters: Characters) -> None:
    world, stayed = campaign.world, {}
    for side in world.playing:
        view = campaign.view(side)
        reserves.admit(view, dice)
        militias.recall(view)
        stayed[side] = [fleet for fleet in list(view.own.fleets) if _spend_round(view, fleet, dice, characters)]
    if not world.settings.money:
        for side, fleets in stayed.items():
            supply.rest(campaign, side, fleets)
            for fleet in fleets:
                _drop_finished_work(campaign.view(side), fleet)


def _spend_round(view: CampaignView, fleet: Fleet, dice: Dice, characters: Characters) -> bool:
    """Returns whether the fleet has spent it in one system."""
    coasting = _steer(view, fleet)
    _carry_out_orders(view, fleet)
    stays = bool(fleet.system)
    if view.world.in_days:
        voyages.cross_boxes(view, fleet, dice, characters, coasting=coasting)
    else:
        voyages.travel_on(view, fleet, dice, characters)
    return stays


def _steer(view: CampaignView, fleet: Fleet) -> bool:
    """Carries out the orders that a fleet can obey between the stars. Returns whether it coasts."""
    if fleet.voyage and fleet.orders and fleet.orders[0].verb == "turn":
        del fleet.orders[0]
        boxes.turn_back(view.world, fleet)
        voyages.report_setting_out(view, fleet, "fleet-turned-back")
    if fleet.voyage and fleet.orders and fleet.orders[0].verb == "coast":
        _wait(view, fleet)
        return True
    # An order to carry on has done its work, and must not hide that the fleet arrives with nothing to do.
    if view.world.in_days and fleet.voyage and fleet.orders[:1] == [FleetOrder("jump", fleet.voyage.to)]:
        del fleet.orders[0]
    return False


def _wait(view: CampaignView, fleet: Fleet) -> None:
    order = fleet.orders[0]
    fleet.orders[:1] = [replace(order, rounds=order.rounds - 1)] if order.rounds > 1 else []
    if not (fleet.orders or fleet.voyage):
        view.tell("wait-over", fleet=fleet.name)


def _carry_out_orders(view: CampaignView, fleet: Fleet) -> None:
    """A fleet spends the round on one jump, or else on all the work that comes before its next."""
    worked = False
    while fleet.orders and (not fleet.voyage or fleet.lost):
        order = fleet.orders[0]
        try:
            if order.verb == "hold":
                if not worked:
                    _wait(view, fleet)
                return
            if fleet.reserve and order.leads_on:
                return
            if order.verb == "probe":
                voyages.send_probe(view, fleet.at, order)
            elif order.moves and not (view.world.in_days and order.to == fleet.system):
                if not worked:
                    voyages.depart(view, fleet)
                return
            elif order.verb in WORK and dockyard.needs(fleet, order.verb):
                worked = True
                if not _work(view, fleet, order.verb):
                    return
        except Obstacle as obstacle:
            view.tell("fleet-order-failed", fleet=fleet.name, verb=order.verb, note=obstacle.figure)
            fleet.orders = []
        del fleet.orders[:1]


def _work(view: CampaignView, fleet: Fleet, work: str) -> bool:
    """Returns whether it is finished. Without money the fleet has only to stay, and `supply.rest` does the work."""
    if not view.world.settings.money:
        supply.require_means(view, fleet.at, work)
        return False
    if work == "repair":
        return dockyard.repair(view, fleet)
    dockyard.resupply(view, fleet)
    return True


def _drop_finished_work(view: CampaignView, fleet: Fleet) -> None:
    while fleet.orders and fleet.orders[0].verb in WORK and not dockyard.needs(fleet, fleet.orders[0].verb):
        done = fleet.orders.pop(0)
        view.tell("fleet-repaired" if done.verb == "repair" else "fleet-resupplied", fleet=fleet.name, system=fleet.at)
