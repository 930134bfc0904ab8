"""The computer in the Second Sathar War."""

import pytest

from engine.campaign.fleets import reserves
from engine.campaign.play.rounds import _ask_computer
from engine.campaign.reports import menus, wording
from engine.campaign.setup import integrity
from tests.sathar_war import SatharWar

BOTH = {"UPF": "captain", "Sathar": "captain"}


def test_the_raider_enters_within_the_half_rule_however_its_fleets_are_grouped():
    war = SatharWar()
    war.order("Coil, Venom, Maw: join Fang; Fang: hold", "Sathar")
    war.destroy("Sathar", "frigate", 1)
    _ask_computer(war.campaign, "Sathar", "captain")
    assert sorted(reserves.wave(war.campaign.view("Sathar")).values()) == [20, 20]


def test_the_raider_leaves_a_condition_that_one_bad_tenday_would_meet():
    war = SatharWar()
    war.order("condition 4", "Sathar")
    _ask_computer(war.campaign, "Sathar", "captain")
    assert war.sathar.retreat in (1, 2, 3)


def test_the_defender_hurries_to_a_fortress_that_it_can_save():
    war = SatharWar(quiet=True)
    war.place("Fang", "White Light", "attack")
    war.sink("Fortress Redoubt")
    war.order("Fang: jump Madderly's Star", "Sathar")
    war.play(2)
    _ask_computer(war.campaign, "UPF", "captain")
    [order] = war.fleet("Task Force Cassidine").orders
    assert (order.verb, order.to, war.fleet("Snare").orders[0].verb) == ("risk", "Madderly's Star", "jump")


@pytest.mark.parametrize("rules", ["classic", "vector"])
def test_two_computers_play_a_tenday_with_no_order_refused(rules):
    war = SatharWar(day=0, secret="5ec2e7", rules=rules, battle_turns=4, shatter_drones=True)
    war.play(11, computers=BOTH)
    assert not {"computer-refused", "fleet-order-failed"} & {*war.codes("UPF"), *war.codes("Sathar")}
    assert any(loss.kind == "station" for loss in war.upf.losses)
    assert integrity.first_fault(war.campaign) is None


@pytest.mark.parametrize("settings", [{"fog": True}, {"travel": "jumps", "round_days": 12}, {"money": True}])
def test_each_part_of_the_war_can_be_changed_alone(settings):
    war = SatharWar(day=0, secret="5ec2e7", battle_turns=1, **settings)
    for side, sheet in (("UPF", "nova: enter"), ("Sathar", "Fang: jump Dramune")):
        war.order(sheet, side)
    war.play(2)
    assert not any(fleet.reserve for side in (war.upf, war.sathar) for fleet in side.fleets)
    war.play(2, computers=BOTH)
    for view in map(war.campaign.view, war.world.sides):
        assert wording.status(view, {})
        assert all(list(menus.fleet_options(view, fleet, {})) for fleet in view.own.fleets[:4])
    assert integrity.first_fault(war.campaign) is None


def test_a_later_wave_gets_a_wing_of_its_own():
    war = SatharWar(day=2, quiet=True)
    war.order("Coil: rename Fang Wing", "Sathar")
    for name in ("Fang Wing", "Venom", "Maw"):
        war.place(name, "Zebulon" if name == "Fang Wing" else "Athor")
    _ask_computer(war.campaign, "Sathar", "captain")
    assert "computer-refused" not in war.codes("Sathar")
    assert sorted(reserves.wave(war.campaign.view("Sathar")).values()) == [5, 5]
