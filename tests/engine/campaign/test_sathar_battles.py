"""Who fights in the Second Sathar War, and what comes of it."""

import pytest

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.fleets import replacements
from engine.common.refusal import Refusal
from tests.campaigning import Rolls
from tests.sathar_war import SatharWar


def lost(side):
    return [loss.name for loss in side.losses]


def test_w9_a_lone_station_that_is_outranged_is_destroyed_without_a_battle_one_planet_a_day():
    war = SatharWar(quiet=True)
    war.place("Task Force Cassidine", "Athor")
    war.place("Fang", "Cassidine", "attack")
    war.order("Fang: attack Rupert's Hole", "Sathar")
    for destroyed in (["Rupert's Hole Station"], ["Rupert's Hole Station", "Triad Station"]):
        assert not war.meet()
        war.close()
        assert (lost(war.upf), lost(war.sathar)) == (destroyed, [])


def test_w1_a_fleet_told_to_withdraw_leaves_with_no_battle_but_a_militia_at_home_stands():
    war = SatharWar(quiet=True)
    war.place("Unattached", "Kizk-Kar", "withdraw")
    war.order("Kizk-Kar Militia: withdraw, fight")
    war.order("Fang: split 1 frigate as Raider", "Sathar")
    war.place("Raider", "Kizk-Kar", "attack")
    [battle] = war.meet().values()
    assert sorted(ship.class_name for ship in battle.ships.values() if ship.side == "UPF") == [
        "armed station",
        "assault scout",
        "assault scout",
    ]
    referee.concede(battle, "Sathar")
    apply_result(war.campaign, "Kizk-Kar", battle)
    war.close()
    assert (war.fleet("Unattached").voyage.box, lost(war.upf)) == (1, [])


def test_w6_after_a_defeat_in_deep_space_the_station_is_attacked_the_next_day():
    war = SatharWar(quiet=True)
    war.order("Kizk-Kar Militia: defend in deep space, fight")
    war.place("Fang", "Kizk-Kar", "attack")
    [battle] = war.meet().values()
    assert not battle.planets
    referee.concede(battle, "UPF")
    apply_result(war.campaign, "Kizk-Kar", battle)
    war.close()
    assert (war.world.holders["Kizk-Kar"], "Zik-Kit Station" in lost(war.upf)) == ("UPF", False)
    war.order("Fang: attack", "Sathar")
    war.play()
    assert "Zik-Kit Station" in lost(war.upf)


def test_a_drone_that_explodes_is_no_loss_and_is_not_replaced():
    war = SatharWar(quiet=True, shatter_drones=True, replacements=True)
    with pytest.raises(Refusal, match="at most 2 ships"):
        war.order("drones Perdition", "Sathar")
    war.order("drones Frigate 2; Fang: fight", "Sathar")
    war.place("Fang", "Kizk-Kar", "attack")
    [battle] = war.meet().values()
    [drone] = [ship for ship in battle.ships.values() if ship.design.shatter]
    drone.fate, drone.killed_by = "destroyed", drone.tag
    referee.concede(battle, "UPF")
    apply_result(war.campaign, "Kizk-Kar", battle)
    assert [(loss.name, loss.how) for loss in war.sathar.losses] == [("Frigate 2", "drone")]
    war.world.round = 20
    replacements.send(war.campaign.view("Sathar"), Rolls(1))
    assert len(war.sathar.fleets) == 4


@pytest.mark.parametrize(
    ("typed", "classes"),
    [("2 frigates, Glory", ["light cruiser", "frigate", "frigate"]), ("ALL scouts", ["assault scout"] * 5)],
)
def test_ships_are_split_off_by_number_and_class(typed, classes):
    war = SatharWar()
    war.order(f"prenglar: split {typed} as Van")
    assert [vessel.model.name for vessel in war.fleet("Van").ships] == classes
    for wrong, cause in (("9 destroyers", "only 2"), ("2 fighters", "classes")):
        with pytest.raises(Refusal, match=cause):
            war.order(f"prenglar: split {wrong}")
