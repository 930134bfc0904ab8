"""Yards by hull sizes, a campaign's own prices, and freighters."""

import pytest

from engine.campaign.fleets.forces import model_named
from engine.campaign.setup.edits import edit
from engine.campaign.setup.library import ready_campaigns
from engine.common.refusal import Refusal
from engine.model.condition import ShipCondition
from engine.rulesets.registry import rules_for
from engine.scenarios.points import ship_price
from engine.vessels.vessel import Vessel
from tests.campaigning import WAR, War

RICH = WAR.replace("slips = 3", "trade = 50").replace("5000000", "90000000")


@pytest.mark.parametrize(
    ("grade", "fits", "too_much", "cause"),
    [
        ("I", "7 battleships", "fighter", "140 hull sizes at a time"),
        ("II", "8 destroyers", "assault scout", "has 48 in hand"),
        ("II", "fast freighter", "minelayer", "warships up to hull size 6"),
    ],
)
def test_a_yard_builds_by_hull_sizes(grade, fits, too_much, cause):
    war = War(f'{RICH}\n[yards]\nhome = "{grade}"')
    war.order(f"build {fits}")
    with pytest.raises(Refusal, match=cause):
        war.order(f"build {too_much}")


def test_a_class_iii_yard_builds_no_warship():
    with pytest.raises(Refusal, match="no warships"):
        War(RICH).order("build fighter", "Sathar")


def test_a_file_sets_its_own_prices():
    war = War(f"{RICH}\n[prices]\nFrigate = 1000")
    war.order("build frigate")
    assert war.upf.credits == 90_000_000 - 1000
    with pytest.raises(Refusal, match="frigate"):
        War(f"{RICH}\n[prices]\nfriggate = 1000")


def test_one_freighter_adds_to_a_systems_income_and_new_ones_keep_out_of_the_battle_line():
    war = War(RICH)
    war.order("build 2 freighters")
    war.play(3)
    before = war.upf.credits
    war.play()
    assert war.upf.credits - before == 100_000 + 50_000
    assert [(len(fleet.ships), fleet.stance) for fleet in war.upf.fleets] == [(2, "attack"), (2, "withdraw")]


def test_a_fleet_with_a_freighter_can_resupply_anywhere():
    war = War(RICH)
    war.fleet("First").at = "Far"
    war.vessel("Pelor").condition = ShipCondition(rounds={"T": 0})
    edit(war.campaign, "add ship", "UPF", "Far", "freighter", {})
    war.order("Freight: join First; First: resupply")
    war.play()
    assert war.vessel("Pelor").condition == ShipCondition()


def test_in_the_frontier_war_no_warship_costs_much_more_than_another_for_its_worth():
    world = War(file=ready_campaigns()["frontier-war"]).world
    names = "assault scout, corvette, militia corvette, frigate, destroyer, light cruiser, heavy cruiser, battleship"
    models = [model_named(world, name, {}) for name in (*names.split(", "), "assault carrier")]
    rates = [model.price / ship_price(Vessel("", model).ship(), rules_for(world.settings.rules)) for model in models]
    assert max(rates) < 1.25 * min(rates)
