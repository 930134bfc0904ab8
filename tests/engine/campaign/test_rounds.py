import pytest

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.model.state import FleetOrder
from engine.campaign.reports import wording
from engine.campaign.setup.library import ready_campaigns
from engine.characters.character import Character
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.model.battle import Result
from engine.model.condition import ShipCondition, apply_condition
from engine.vessels.crews import assign_station
from engine.vessels.yard import yard_days
from tests.campaigning import MAP, WAR, War

RELL = Character("Rell", "Vrusk", "technological", dict.fromkeys(TABLES.abilities, 50), {"astrogation": 6})


def news(side):
    return " ".join(item.text for item in side.news)


def test_a_jump_takes_its_plotting_and_two_burns():
    war = War()
    # 5 ly is 50 + 170 hours, within a round of 240; 14 ly is 140 + 170.
    war.order("split Dagger; Dagger: jump Far; First: jump Mid")
    war.play()
    assert (war.fleet("First").system, war.fleet("Dagger").system) == ("Mid", None)
    assert (war.world.holders["Mid"], war.upf.credits) == ("UPF", 5_000_000 - 30_000 + 150_000)
    war.play()
    assert (war.fleet("Dagger").system, wording.date(war.world)) == ("Far", "FY 61, day 25")


def test_a_risk_jump_saves_a_round():
    war = War()
    assert "10% to misjump" in war.order("risk Far")[0]
    war.play(roll=90)
    assert war.fleet("First").system == "Far"


def test_item_83_a_misjump_strands_a_fleet_until_it_finds_itself_and_plots_anew():
    war = War()
    war.order("risk Far, jump Home")
    war.play(roll=91)
    with pytest.raises(Refusal, match="is lost"):
        war.order("jump Home")
    war.play(roll=71)
    assert (war.fleet("First").lost, war.fleet("First").orders, war.fleet("First").system) == (True, [], None)
    war.play(roll=70)
    # The highest rolls put it 70% of the way, and 2 ly off on each axis: 3 ly from Far, for 50 + 40 - 15.
    assert (war.fleet("First").deep, war.fleet("First").system) == ((2, 12), None)
    assert "25% to misjump" in war.order("jump Far")[0]
    war.play(roll=75)
    assert (war.fleet("First").system, war.upf.routes) == ("Far", {})


def test_item_87_a_probe_answers_at_the_speed_of_light():
    assert "answers in 134 rounds, after the campaign's last" in War().order("probe Void")[0]


def test_a_probed_route_is_charted_one_way_for_its_finder_alone():
    war = War(WAR.replace("build_days = 2", "probe_days = 6"))
    war.order("probe Void")
    war.play()
    assert "94% to misjump" in war.order("chart Void")[0]
    war.order("hold")
    war.play()
    assert "30% to misjump" in war.order("chart Void")[0]
    war.play(roll=70)
    assert (war.upf.routes, war.sathar.routes, war.world.stars.routes["Void"]) == ({"Home": {"Void": 4}}, {}, {})


def test_a_character_aboard_plots_the_jump():
    war = War()
    war.characters[7] = RELL
    assign_station(war.upf.vessels(), war.vessel("Dagger"), "astro", 7, war.characters)
    assert "20% to misjump" in war.order("risk Far 2h")[0]
    with pytest.raises(Refusal, match="needs piloting"):
        assign_station(war.upf.vessels(), war.vessel("Pelor"), "pilot", 7, war.characters)


def test_base_example_21_a_yard_mends_a_drive_and_eight_points_in_two_days():
    war = War()
    war.vessel("Pelor").condition = ShipCondition(hull=32, adf=1)
    assert yard_days(war.vessel("Pelor"), war.world.catalogue.yards["III"]) == 2
    war.order("repair, jump Mid")
    war.play()
    assert (war.vessel("Pelor").condition, war.fleet("First").system) == (ShipCondition(), "Home")
    assert war.upf.ledger[1].credits == -2000
    war.play()
    assert war.fleet("First").system == "Mid"


def test_work_that_is_not_needed_takes_no_time():
    war = War()
    war.order("repair, resupply, jump Mid")
    war.play()
    assert war.fleet("First").system == "Mid"


def test_a_long_repair_goes_on_next_round():
    war = War(WAR.replace("build_days = 2", "round_days = 3"))
    war.vessel("Viper").condition = ShipCondition(hull=10, out=("LC",))
    war.order("repair", "Sathar")
    war.play()
    assert war.vessel("Viper").condition == ShipCondition(hull=30)
    war.play()
    assert (war.vessel("Viper").condition, war.fleet("Fang").orders) == (ShipCondition(), [])


def test_away_from_a_yard_crews_mend_systems_but_not_hulls():
    war = War()
    war.vessel("Pelor").condition = ShipCondition(hull=5, mr=1, out=("LB", "power"), rounds={"T": 0})
    war.order("jump Mid, repair")
    war.play(2)
    assert war.vessel("Pelor").condition == ShipCondition(hull=5, rounds={"T": 0})


def test_resupply_is_paid_by_the_round_as_far_as_the_credits_go():
    war = War(WAR.replace("5000000", "45000"))
    war.vessel("Pelor").condition, war.vessel("Dagger").condition = (
        ShipCondition(rounds={"T": 0, "ICM": 3}),
        ShipCondition(rounds={"AR": 3}),
    )
    war.order("resupply")
    war.play()
    assert (war.vessel("Pelor").condition, war.vessel("Dagger").condition.rounds) == (ShipCondition(), {"AR": 3})
    assert war.upf.ledger[1].credits == -42_000 and "ran out for 1" in news(war.upf)


def test_an_order_that_has_become_impossible_is_reported():
    war = War()
    war.order("jump Hive")
    war.play()
    del war.world.stars.routes["Mid"]["Hive"]
    war.play()
    assert war.fleet("First").system == "Mid" and "could not jump" in news(war.upf)


def test_new_ships_join_a_fleet_that_they_do_not_hold_back():
    war = War()
    war.order("build frigate; build fighter")
    war.play()
    assert [(fleet.name, len(fleet.ships)) for fleet in war.upf.fleets] == [("First", 3), ("Guard", 1)]


def met(text=WAR):
    war = War(text)
    war.order("jump Mid")
    war.order("jump Mid", "Sathar")
    return war


def test_a_battle_is_fought_with_those_very_ships_and_their_crews():
    war = met()
    war.vessel("Pelor").condition, war.vessel("Pelor").xp = ShipCondition(hull=22, rounds={"T": 1}, out=("LC",)), 30
    pelor = war.meet()["Mid"].ships["U1"]
    assert (pelor.name, pelor.hull, pelor.systems("T")[0].rounds, pelor.systems("LC")[0].out) == ("Pelor", 22, 1, True)
    assert (pelor.crew.forward, pelor.crew.repair) == (10, 20)


def test_losses_damage_ammunition_and_xp_come_home():
    war = met()
    war.characters[7] = RELL
    assign_station(war.upf.vessels(), war.vessel("Pelor"), "astrogator", 7, war.characters)
    battle = war.meet()["Mid"]
    referee.advance(battle)
    apply_condition(battle.ships["U1"], ShipCondition(hull=11, rounds={"RB": 1}, out=("fire", "LB")))
    battle.ships["U2"].fate = battle.ships["S1"].fate = "destroyed"
    battle.ships["S1"].killed_by = "U1"
    battle.result = Result("last side", "UPF", {"UPF": "decisive", "Sathar": "none"})
    assert apply_result(war.campaign, "Mid", battle) == {7: 3 + 2 + 2}
    war.close()
    assert [vessel.name for vessel in war.upf.vessels()] == ["Pelor"]
    assert (war.vessel("Pelor").condition, war.vessel("Pelor").xp) == (
        ShipCondition(hull=11, rounds={"RB": 1}, out=("LB",)),
        7,
    )
    assert (war.sathar.fleets, war.world.holders["Mid"], war.world.fronts) == ([], "UPF", {})


def test_a_beaten_fleet_that_got_clear_falls_back():
    war = met()
    battle = war.meet()["Mid"]
    battle.ships["S1"].fate = "disengaged"
    referee.advance(battle)
    while not battle.result:
        referee.advance(battle)
    apply_result(war.campaign, "Mid", battle)
    war.close()
    assert (war.fleet("Fang").orders, war.world.holders.get("Mid")) == ([FleetOrder("jump", "Hive")], "UPF")


def test_after_a_draw_nobody_takes_the_system():
    war = met()
    battle = war.meet()["Mid"]
    referee.end(battle, "agreement")
    apply_result(war.campaign, "Mid", battle)
    war.close()
    assert "Mid" not in war.world.holders


@pytest.mark.parametrize("rules", ["vector", "miniatures"])
def test_a_crowded_meeting_of_six_sides_sets_up_on_hexes_and_on_the_table(rules):
    ships = '{ class = "assault carrier" }, { class = "fighter", count = 12 }, { class = "frigate", count = 47 }'
    text = MAP + f'settings = {{ rules = "{rules}" }}\n'
    for side in ("Mars", "Mercury", "Σ", "UPF", "Ultra", "7"):
        text += f'[[side]]\nname = "{side}"\n[[fleet]]\nside = "{side}"\nname = "A"\nat = "Mid"\nships = [{ships}]\n'
    battle = War(text).meet()["Mid"]
    afloat = [ship.at for ship in battle.ships.values() if not ship.docked_at]
    assert (len(battle.ships), len(set(afloat))) == (360, 300)


def test_taking_a_yard_loses_what_is_on_its_slips_and_can_win():
    war = War(WAR.replace("build_days = 2", "build_days = 99"))
    war.order("jump Hive")
    war.order("build fighter", "Sathar")
    war.fleet("Fang").at = "Far"
    war.play(2)
    assert "lost on the slips" in news(war.sathar)
    assert wording.verdict(war.world) == "UPF wins: by holding Home and Hive."


@pytest.mark.parametrize(
    ("goal", "rounds", "winner"),
    [("credits = 5200000", 2, "UPF"), ("credits = 1, from_round = 3", 3, None), ("systems = 3", 4, None)],
)
def test_other_victories(goal, rounds, winner):
    war = War(WAR.replace('hold = ["Home", "Hive"]', goal).replace("build_days = 2", "rounds = 4"))
    war.play(rounds - 1)
    assert not war.world.outcome
    war.play()
    assert war.world.outcome.winner == winner


def test_a_bare_map_gets_two_sides_at_its_ends():
    war = War(MAP)
    assert sorted(war.world.holders) == ["Far", "Hive"] and war.world.stars.systems["Far"].yard == "I"
    assert war.upf.credits == war.sathar.credits and len(war.upf.fleets[0].ships) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('holds = ["Hive"]', 'holds = ["Home"]', "both hold Home"),
        ('["Mid", "Hive"]', '["Mid", "Hvie"]', "Did you mean Hive"),
        ("at = [5, 0]", "at = [0, 0]", "share a name or a place"),
        ('"destroyer"', '"destroyer", damage = { hull = 99 }', "cannot have hull 99"),
        ("build_days = 2", 'options = ["path-fire"]', "does not fit vector"),
        ('name = "Sathar"', 'name = "upf"', "its own name"),
        ('hold = ["Home", "Hive"]', "systems = 6", "the map has 5"),
    ],
)
def test_a_bad_file_names_its_cause(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        War(WAR.replace(old, new))


def test_the_computer_plays_the_frontier_war_to_a_result_with_legal_orders():
    war = War(file=ready_campaigns()["frontier-war"])
    while not war.world.outcome:
        war.play(computers={"UPF": "admiral", "Sathar": "cadet"})
    for side in (war.upf, war.sathar):
        assert "refused" not in news(side) and "is finished at" in news(side)
        assert sum(entry.credits for entry in side.ledger) == side.credits
    assert any("Battle of" in item.text for item in war.world.news)


def test_a_hold_before_another_order_waits_a_round():
    war = War()
    assert war.order("hold, jump Mid, hold")[0] == "First: wait a round"
    war.play()
    assert war.fleet("First").system == "Home"
    war.play()
    assert (war.fleet("First").system, war.fleet("First").orders) == ("Mid", [])


@pytest.mark.parametrize("level", ["cadet", "admiral"])
@pytest.mark.parametrize("probe_days", [1, 400])
def test_the_computer_charts_its_way_to_an_enemy_that_no_route_reaches(level, probe_days):
    """It waits for a probe if the answer is quick, and never stakes a fleet on a first try (B12)."""
    text = WAR.replace('{ between = ["Mid", "Hive"] }, ', "")
    war = War(text.replace("slips = 3", f"slips = 0\nprobe_days = {probe_days}"))
    war.play(3, roll=1, computers={"Sathar": level})
    charted = set(war.sathar.routes.get("Hive", ())) & {"Mid", "Home"}
    assert bool(charted) == bool(war.sathar.probes) == (probe_days == 1)
    assert "could not" not in news(war.sathar)


def test_the_computer_takes_a_probed_short_cut():
    text = WAR.replace("victory =", 'probe = [{ side = "UPF", between = ["Home", "Void"], answers = 1 }]\nvictory =')
    war = War(text.replace("[0, -4]", "[0, -4], income = 9000000"))
    war.world.round = 2
    war.play(roll=1, computers={"UPF": "admiral"})
    assert war.world.holders["Void"] == "UPF"
