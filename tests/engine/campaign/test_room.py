"""However many ships meet, a campaign's battle stays within the limits, and the round goes on."""

import pytest

from engine.campaign.battles.results import apply_result
from engine.campaign.setup.edits import edit
from engine.campaign.setup.library import ready_campaigns
from engine.common.refusal import Refusal
from engine.model.ship_classes import ShipClass, standard_classes
from engine.rulesets import limits
from tests.campaigning import WAR, War

# Under salvos, 99 rounds are 25 arrays of up to four, so each ship has 1,000 mounts, and 7,920 dice in a volley.
DREAD = "\n[class.dread]\nhull = 100\nadf = 3\nmr = 3\ndcr = 100\nweapons = [" + '"RB99", ' * 40 + "]\n"
SALVOS = WAR.replace("build_days = 2", 'options = ["salvos"]') + DREAD


def test_a_file_whose_sides_could_not_meet_is_refused():
    with pytest.raises(Refusal, match=r"1,600 weapon mounts.*Sathar has 2,000"):
        War(SALVOS.replace('name = "Viper", class = "destroyer"', 'class = "dread", count = 2'))


@pytest.mark.parametrize("name", [name for name, design in standard_classes().items() if design.kind != "station"])
def test_two_full_sides_of_any_stock_ship_meet_whole(name):
    text = SALVOS.replace('name = "Viper", class = "destroyer"', f'class = "{name}", count = 60')
    text = text.replace('{ name = "Pelor", class = "frigate" }, { name = "Dagger", class = "assault scout" }', "X")
    war = War(text.replace("X]", f'{{ class = "{name}", count = 59 }}, {{ class = "frigate" }}]'))
    war.fleet("Fang").at = "Home"
    assert len(war.meet()["Home"].ships) == 120


def test_ships_past_the_limits_wait_in_reserve():
    war = War(SALVOS)
    for number in range(5):
        edit(war.campaign, "add ship", "Sathar", "Home", f"dread named D{number}", {})
    [battle] = war.meet().values()
    assert [ship.name for ship in battle.ships.values()] == ["Pelor", "Dagger", "D0", "D1"]
    assert any("In reserve: D2, D3 and D4" in item.text for item in war.sathar.news)


def test_a_series_keeps_its_reserve_for_later():
    war = War(file=ready_campaigns()["admiral-kraal"])
    war.world.round, chapter = next(each for each in enumerate(war.world.chapters, 1) if each[1].carry)
    war.world.classes["layer"] = ShipClass(hull=50, adf=1, mr=1, dcr=50, weapons=("S99", "S99"))
    for side in chapter.carry:
        for _ in range(8):
            edit(war.campaign, "add ship", side, chapter.at, "layer", {})
    [battle] = war.meet().values()
    limits.check(limits.totals(battle))
    assert sum(ship.class_name == "layer" for ship in battle.ships.values()) == 2 * len(chapter.carry)
    assert len(list(war.campaign.sides[chapter.carry[0]].vessels())) == 8


def test_the_wear_of_the_largest_ship_can_be_stored():
    war = War(SALVOS.replace('class = "destroyer"', 'class = "dread"'))
    war.fleet("Fang").at = "Home"
    [battle] = war.meet().values()
    for mount in battle.ships["S1"].weapons[:150]:
        mount.out, mount.rounds = True, 0
    apply_result(war.campaign, "Home", battle)
    war.close()
    assert war.vessel("Viper").condition.rounds == {"RB": 34 * 99}


def test_an_aim_that_repeats_a_system_can_be_stored():
    war = War()
    edit(war.campaign, "victory", "UPF", "", "hold " + ", ".join(["Mid"] * 61), {})
    war.close()
    assert war.world.victory[-1].hold == ("Mid",)
