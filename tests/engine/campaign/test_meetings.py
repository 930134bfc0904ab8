"""Stances, withdrawal, the ground of a battle, forecasts, settling and stand-offs."""

import pytest

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.model.state import FleetOrder
from engine.campaign.reports import menus, wording
from engine.campaign.setup.integrity import first_fault
from engine.common.refusal import Refusal
from engine.computer.simulate import give_sheets
from tests.campaigning import War, fight

MAP = """
system = [
    { name = "Home", at = [0, 0], planets = ["Terra", "Luna"] },
    { name = "Back", at = [-5, 0] },
    { name = "Rear", at = [-10, 0] },
    { name = "Hive", at = [5, 0] },
]
route = [{ between = ["Rear", "Back"] }, { between = ["Back", "Home"] }, { between = ["Home", "Hive"] }]
side = [{ name = "UPF", holds = ["Home", "Back", "Rear"] }, { name = "Sathar", holds = ["Hive"] }]
"""


def fleet(side, name, classes, at="Home", **keys):
    ships = ", ".join(f'{{ class = "{each}" }}' for each in classes.split(", "))
    more = "".join(f"{key} = {value!r}\n" for key, value in keys.items())
    return f'[[fleet]]\nside = "{side}"\nname = "{name}"\nat = "{at}"\nships = [{ships}]\n{more}'


def war(*fleets, settings="settle_at = 100", secret="ab" * 16):
    return War(f"{MAP}[settings]\n{settings}\n{''.join(fleets)}", secret=secret)


def news(keeper):
    return " ".join(item.text for item in keeper.news)


def speed(battle, tag):
    rules = referee.rules_of(battle)
    return rules.geometry.range((0, 0), rules.movement.drift(battle.ships[tag])) / rules.geometry.scale


@pytest.mark.parametrize(
    ("ours", "theirs", "fights"),
    [("attack", "hold", True), ("hold", "attack", True), ("hold", "hold", False), ("withdraw", "hold", False)],
)
def test_there_is_a_battle_only_if_someone_attacks(ours, theirs, fights):
    made = war(fleet("UPF", "A", "frigate", stance=ours), fleet("Sathar", "B", "frigate", stance=theirs))
    assert bool(made.meet()) == fights


def test_a_fleet_that_holds_stays_out_of_an_attack_that_is_not_returned():
    upf = fleet("UPF", "A", "frigate"), fleet("UPF", "C", "destroyer", stance="hold")
    battle = war(*upf, fleet("Sathar", "B", "frigate", stance="hold")).meet()["Home"]
    assert [ship.class_name for ship in battle.ships.values()] == ["frigate", "frigate"]
    assert not battle.planets


@pytest.mark.parametrize(
    ("runner", "pursuers", "settings", "hull"),
    [
        ("assault scout", "destroyer", "", None),
        ("destroyer", "destroyer, destroyer", "", None),
        # ADF 4 and 5 against 2 give five dice, and every die shows 7.
        ("battleship", "frigate, assault scout", "", 120 - 35),
        ("battleship", "frigate, assault scout", "free_leaving = true", None),
    ],
)
def test_only_a_slower_fleet_pays_to_withdraw(runner, pursuers, settings, hull):
    made = war(fleet("UPF", "A", runner, stance="withdraw"), fleet("Sathar", "B", pursuers), settings=settings)
    assert not made.meet(roll=7)
    made.close()
    assert made.fleet("A").ships[0].condition.hull == hull
    assert (made.fleet("A").orders, made.world.holders["Home"]) == ([FleetOrder("jump", "Back")], "Sathar")


def test_the_slowest_ship_can_be_run_down_with_its_fighters_while_the_rest_get_away():
    runners = fleet("UPF", "A", "frigate, assault carrier, fighter", stance="withdraw")
    made = war(runners, fleet("Sathar", "B", "assault scout, assault scout, assault scout"))
    made.play(roll=10)
    assert [vessel.model.name for vessel in made.upf.vessels()] == ["frigate"]
    assert "UPF lost Assault carrier 1 and Fighter 1 to the pursuit" in news(made.world)


def test_a_fleet_that_cannot_jump_cannot_withdraw():
    made = war(fleet("UPF", "A", "frigate, fighter", stance="withdraw"), fleet("Sathar", "B", "frigate"))
    assert made.meet() and "could not withdraw" in news(made.upf)


def test_a_beaten_fleet_does_not_fall_back_on_a_system_lost_in_the_same_round():
    made = war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate"), fleet("Sathar", "C", "frigate", "Back"))
    battle = made.meet()["Home"]
    battle.ships["U1"].fate = "disengaged"
    apply_result(made.campaign, "Home", fight(battle))
    made.close()
    assert made.fleet("A").orders == [FleetOrder("jump", "Rear")]


def test_fleets_that_swap_systems_do_not_meet():
    made = war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate", "Hive"))
    made.order("jump Hive")
    made.order("jump Home", "Sathar")
    assert not made.meet()


STATIONS = fleet("UPF", "T", "fortress", "Terra"), fleet("UPF", "L", "armed station", planet="Luna")


@pytest.mark.parametrize("rules", ["classic", "vector", "miniatures"])
@pytest.mark.parametrize(
    ("order", "planet", "station"), [("attack", "Luna", "armed station"), ("attack terra", "Terra", "fortress")]
)
def test_an_attack_falls_on_one_planet_with_its_station_in_orbit(order, planet, station, rules):
    fleets = *STATIONS, fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "destroyer")
    made = war(*fleets, settings=f'settle_at = 100\nrules = "{rules}"')
    made.order(order, "Sathar")
    battle = made.meet()["Home"]
    assert [each.name for each in battle.planets] == [planet]
    assert [(ship.class_name, bool(ship.orbit)) for ship in battle.ships.values()] == [
        (station, True),
        ("frigate", False),
        ("destroyer", False),
    ]
    assert (speed(battle, "U2"), speed(battle, "S1") > 0, battle.zones) == (0, True, {})


def test_w6_a_win_in_deep_space_leaves_the_stations_holding_the_system():
    made = war(*STATIONS, fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "destroyer"))
    made.order("A: defend deep space")
    battle = made.meet()["Home"]
    assert (battle.planets, list(battle.ships)) == ([], ["U1", "S1"])
    referee.concede(battle, "UPF")
    apply_result(made.campaign, "Home", battle)
    made.close()
    assert made.world.holders["Home"] == "UPF" and made.meet()["Home"].planets


def test_a_defenders_mines_are_laid_beforehand_and_in_secret():
    battle = war(fleet("UPF", "A", "minelayer"), fleet("Sathar", "B", "minelayer")).meet()["Home"]
    referee.advance(battle)
    assert (battle.asking, battle.awaited) == ("set-up", ["UPF"])
    give_sheets(battle, {"UPF": "captain"})
    referee.advance(battle)
    assert len(referee.view(battle, "UPF").own.mines) == 20
    assert referee.view(battle, "Sathar").ships["U1"].systems("M")[0].rounds == 20


def test_each_fleet_comes_in_at_its_own_speed_and_ships_of_one_name_are_told_apart():
    made = war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate"), fleet("Sathar", "C", "destroyer"))
    made.order("B: approach at speed 9", "Sathar")
    battle = made.meet()["Home"]
    assert [speed(battle, tag) for tag in battle.ships] == [0, 9, 1]
    assert [ship.name for ship in battle.ships.values()] == ["UPF Frigate 1", "Sathar Frigate 1", "Destroyer 1"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("approach 16", "0 to 15"),
        ("approach fast", "0 to 15"),
        ("stance sulk", "stance"),
        ("attack deep space", "Only a defender"),
        ("attack Nowhere", "no system"),
        ("fight Hive", "attack Zebulon"),
    ],
)
def test_a_bad_stance_is_refused(sheet, cause):
    with pytest.raises(Refusal, match=cause):
        war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate", "Hive")).order(sheet)


def test_a_stance_keeps_the_fleets_orders_and_may_name_where_to_go():
    made = war(fleet("UPF", "A", "frigate", "Back"), fleet("Sathar", "B", "frigate", "Hive"))
    made.order("jump Rear")
    assert made.order("withdraw") == ["A withdraws if it is attacked."]
    assert made.fleet("A").orders == [FleetOrder("jump", "Rear")]
    made.order("attack Luna", "Sathar")
    assert (made.fleet("B").orders, made.fleet("B").target) == ([FleetOrder("jump", "Home")], "Luna")


def test_every_stance_on_the_menu_is_an_order_that_changes_the_fleet():
    def made():
        return war(fleet("UPF", "A", "frigate", "Back"), fleet("Sathar", "B", "frigate", stance="hold"))

    offered = list(menus.stance_options(made().campaign.view("Sathar"), made().fleet("B")))
    assert {"Attack Terra", "Withdraw", "Fight every battle"} <= {choice.label for choice in offered}
    for choice in offered:
        ordered = made()
        ordered.order(choice.sheet, "Sathar")
        assert ordered.fleet("B") != made().fleet("B"), choice


def test_equal_fleets_are_told_that_their_chances_are_even():
    made = war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate"), settings="")
    assert "The forecast: UPF 50%, Sathar 50%." in made.meet()["Home"].briefing
    assert wording.news(made.campaign.view("Sathar")) == ["A battle opens at Home. The forecast gives you 50%."]


def test_under_sensors_no_forecast_is_public():
    made = war(fleet("UPF", "A", "frigate"), fleet("Sathar", "B", "frigate"), settings='options = ["sensors"]')
    assert "forecast" not in made.meet()["Home"].briefing


HOPELESS = fleet("UPF", "A", "freighter"), fleet("Sathar", "B", "destroyer, destroyer")


def test_a_hopeless_battle_is_settled_at_once_and_counts_in_full():
    made = war(fleet("UPF", "A", "corvette"), fleet("Sathar", "B", "battleship"), settings="")
    assert not made.meet()
    made.close()
    assert "settled at once" in news(made.world) and "UPF lost Corvette 1" in news(made.world)
    assert (made.world.holders["Home"], made.vessel("Battleship 1").xp) == ("Sathar", 3 + 2 + 2)
    assert first_fault(made.campaign) is None


def test_a_battle_that_is_nearly_certain_but_no_rout_is_fought():
    made = war(
        fleet("UPF", "A", ", ".join(["frigate"] * 12)), fleet("Sathar", "B", ", ".join(["frigate"] * 8)), settings=""
    )
    assert made.meet() and made.upf.news[-1].note.figures["chance"] >= 90


@pytest.mark.parametrize("side", ["UPF", "Sathar"])
def test_either_captain_can_choose_to_fight_it(side):
    made = war(*HOPELESS, settings="")
    made.order("fight", side)
    assert made.meet()


def test_a_character_is_not_lost_without_a_battle():
    made = war(*HOPELESS, settings="")
    made.vessel("Freighter 1").officers["pilot"] = 7
    assert made.meet()


def test_ships_with_nothing_to_fire_start_no_battle():
    made = war(fleet("UPF", "A", "freighter"), fleet("Sathar", "B", "sathar scout"))
    assert not made.meet()


@pytest.mark.parametrize(("attacker", "destroyed"), [("destroyer", True), ("assault scout", False)])
def test_w9_a_lone_station_that_is_outranged_is_destroyed_without_a_battle(attacker, destroyed):
    made = war(fleet("UPF", "T", "fortified station"), fleet("Sathar", "B", attacker), settings="")
    made.meet()
    assert ("from beyond the range of any reply" in news(made.world)) == destroyed
    assert bool(made.upf.fleets) != destroyed


def test_g13_a_stand_off_ends_and_does_not_repeat_until_a_captain_says_so():
    made = war(fleet("UPF", "T", "fortress"), fleet("Sathar", "B", "assault scout", approach=0))
    battle = made.meet()["Home"]
    while not battle.result:
        referee.advance(battle)
    assert (battle.result.ending, battle.result.winner, battle.turn <= 6) == ("stand-off", None, True)
    apply_result(made.campaign, "Home", battle)
    made.close()
    assert not made.meet()
    made.close()
    made.order("attack", "Sathar")
    assert made.meet()


@pytest.mark.parametrize("rules", ["classic", "vector"])
@pytest.mark.parametrize("at", ["Home", "Hive"])
@pytest.mark.parametrize("runner", ["assault scout", "frigate"])
def test_a_faster_ship_that_flees_at_once_gets_away(rules, at, runner):
    fleets = fleet("UPF", "A", runner, at), fleet("Sathar", "B", "destroyer, destroyer", at)
    battle = war(*fleets, settings=f'settle_at = 100\nrules = "{rules}"').meet()[at]
    referee.advance(battle)
    referee.give_orders(battle, "UPF", "U1: flee")
    while not battle.result:
        if "Sathar" in battle.awaited:
            battle.awaited = ["Sathar"]
            give_sheets(battle, {"Sathar": "admiral"})
        referee.advance(battle)
    assert not battle.ships["U1"].lost
