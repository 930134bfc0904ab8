"""Who is fired at, how often, and with what: the places where the rules of gunnery meet."""

from collections import Counter

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.computer import admiral
from engine.model.events import Fired, Gone, Launched
from engine.model.ships import Crew
from engine.reports.summary import summary
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.engine.referee.support import battle, far_enemy, odds, of, planet, play, play_turn, ship

EVERY_RULE_SET = pytest.mark.parametrize("rules", RULE_SETS)
HOLD = "all: hold fire"
ION = {"hull": 100, "adf": 1, "mr": 2, "dcr": 0, "drive": "ion", "weapons": ["DC", "PB", "EB", "LC"]}


def shots(events, weapon, tag="U1"):
    return Counter(shot.target for shot in of(events, Fired, tag=tag, weapon=weapon))


def between_fortresses(rules):
    ships = ship("U1", "battleship"), ship("S1", "fortress", (0, -3)), ship("S2", "fortress", (0, 3))
    return battle(rules, *ships, options=["salvos"])


@EVERY_RULE_SET
def test_b8_each_array_fires_at_the_target_named_for_it(rules):
    events = play_turn(between_fortresses(rules), UPF="U1: T at S1 salvo 4; T at S2 salvo 4", Sathar=HOLD)
    assert shots(events, "T") == {"S1": 4, "S2": 4}


@EVERY_RULE_SET
def test_b8_three_batteries_are_shared_between_two_targets(rules):
    fired = shots(play_turn(between_fortresses(rules), UPF="U1: LB at S1; LB at S2", Sathar=HOLD), "LB")
    assert fired["S1"] == 2 * fired["S2"] > 0


def test_b8_a_salvo_too_large_for_one_array_gets_two():
    events = play(between_fortresses("newtonian"), UPF="U1: RB at S1 salvo 2; RB at S2 salvo 6", Sathar=HOLD)
    assert shots(events, "RB") == {"S1": 2, "S2": 6}


def test_an_array_waits_for_its_own_target_and_a_battery_does_not():
    made = between_fortresses("newtonian")
    made.ships["S2"].at = (0, 30)
    events = play(made, UPF="U1: T LB at S1; T LB at S2", Sathar=HOLD)
    assert (shots(events, "T"), shots(events, "LB")) == ({"S1": 4}, {"S1": 3})


def test_the_first_target_keeps_a_mount_when_another_is_lost():
    made = between_fortresses("newtonian")
    made.ships["U1"].systems("T")[0].out = True
    assert shots(play(made, UPF="U1: T at S1; T at S2", Sathar=HOLD), "T") == {"S1": 4}


def test_b8_an_array_with_no_orders_takes_the_next_target_once_the_first_has_enough():
    launcher = {"x": {"hull": 100, "adf": 1, "mr": 1, "dcr": 0, "weapons": ["T8"]}}
    scouts = ship("S1", "sathar scout", (0, -2)), ship("S2", "sathar scout", (0, 2))
    made = battle("newtonian", ship("U1", "x"), *scouts, **{"class": launcher})
    assert shots(play(made), "T") == {"S1": 1, "S2": 1}


@pytest.mark.parametrize(("hexes", "expected"), [(12, 5), (13, "out of range")])
def test_k1_an_electron_battery_reaches_twelve_hexes(hexes, expected):
    made = battle("classic", ship("U1", "destroyer"), ship("S1", "freighter", (0, -hexes)))
    assert odds(made, "U1", "EB", "S1") == expected


@pytest.mark.parametrize("rules", ["classic", "segmented", "miniatures"])
def test_k3_c3_a_rocket_battery_fires_twice_a_turn_and_a_torpedo_once(rules):
    events = play_turn(battle(rules, ship("U1"), ship("S1", "freighter", (0, -2))))
    assert (shots(events, "RB"), shots(events, "T")) == ({"S1": 2}, {"S1": 1})


def test_a15_a_planet_stops_a_seeker():
    ships = ship("U1", "heavy cruiser"), ship("S1", "freighter", (0, -24))
    made = battle("vector", *ships, planet=planet((0, -12)))
    events = play_turn(made, UPF="U1: launch seeker at S1; hold fire")
    events += play_turn(made, UPF="U1a: coast") + play_turn(made)
    assert [gone.cause for gone in of(events, Gone, tag="U1a")] == ["planet"]
    assert not of(events, Fired)


def under_a_seeker(**scenario):
    ships = ship("U1", "heavy cruiser", damage={"hull": 1}), ship("S1", at=(0, -9), facing="S", damage={"hull": 1})
    return battle("vector", *ships, **scenario)


def test_a15_a_battle_goes_on_while_a_dead_ships_seeker_can_reach_its_target():
    made, hits = under_a_seeker(), {"table": 20, "S1 LC1": 1, "on S1": 1}
    play(made, hits, UPF="U1: launch seeker at S1; hold fire", Sathar="S1: shoot seekers never")
    assert (made.ships["U1"].fate, made.result, made.awaited) == ("destroyed", None, ["Sathar"])
    play(made, hits)
    assert (made.ships["S1"].fate, made.result.winner) == ("destroyed", None)


def test_a15_the_turn_limit_waits_for_a_seeker():
    made = under_a_seeker(turn_limit=1)
    play(made, UPF="U1: launch seeker at S1")
    assert not made.result
    assert of(play(made), Fired, weapon="S")
    assert made.result.ending == "turn limit"


def test_a15_a_seeker_that_is_steered_away_holds_no_battle_open():
    made = under_a_seeker(turn_limit=2)
    play(made, UPF="U1: m1-3 face S; m10 launch seeker at S1")
    play(made, UPF="U1a: coast")
    assert made.result.ending == "turn limit"


def test_item_21_a_seeker_leaves_along_a_tube_that_points_astern():
    layer = {"x": {"hull": 50, "adf": 1, "mr": 1, "dcr": 0, "weapons": ["S2"], "seeker_tube": 180}}
    made = battle("vector", ship("U1", "x", velocity={"N": 10}), far_enemy(), pace="live", **{"class": layer})
    assert of(play(made, UPF="U1: launch seeker at S9"), Launched)
    assert (made.seekers["U1a"].facing, made.seekers["U1a"].velocity) == (180, (0, -6))


def ion_battle(piles, **plant):
    design = ION | {"defences": ["SS"], "plant": {"fuel": 900, "parabatteries": 45, "piles": piles, **plant}}
    ships = ship("U1", "ion"), ship("S1", "freighter", (0, -3))
    return battle("classic", *ships, options=["ion-power"], **{"class": {"ion": design}})


@pytest.mark.parametrize(("piles", "fired"), [(1, {"LC"}), (2, {"DC", "PB", "EB", "LC"})])
def test_b17_heavy_beams_need_a_second_pile(piles, fired):
    assert {shot.weapon for shot in of(play(ion_battle(piles)), Fired)} == fired


@pytest.mark.parametrize(("parabatteries", "screen"), [(0, None), (1, "SS")])
def test_b17_no_screen_rises_on_an_empty_bank(parabatteries, screen):
    made = ion_battle(0, parabatteries=parabatteries)
    play(made, UPF="U1: raise stasis")
    assert made.ships["U1"].screen == screen


def test_the_half_adf_hit_takes_half_the_original_figure():
    made = battle("classic", ship("U1"), ship("S1", at=(0, -5), damage={"adf": 2}))
    play(made, {"table": 51, "U1 LC1": 1}, Sathar=HOLD)
    assert made.ships["S1"].adf == 0


def test_a_disastrous_fire_takes_drive_steering_damage_control_and_combat_control():
    made = battle("classic", ship("U1", "light cruiser"), ship("S1", at=(0, -5)))
    play(made, {"table": 98, "U1 DC1": 1}, Sathar=HOLD)
    target = made.ships["S1"]
    assert (target.adf, target.mr, set(target.faults)) == (0, 0, {"DCR", "control", "fire"})


@pytest.mark.parametrize(("berth", "icms"), [({"aboard": "S2"}, 0), ({"at": (0, -3)}, 2)])
def test_k5_a_docked_ship_launches_no_icms(berth, icms):
    made = battle("classic", ship("U1"), ship("S1", **berth), ship("S2", "fortress", (0, -3)))
    assert [shot.icms for shot in of(play(made, UPF="U1: T at S1"), Fired, weapon="T")] == [icms]


@pytest.mark.parametrize(("at", "icms"), [((0, -3), 2), ((0, -4), 0)])
def test_cover_reaches_only_a_ship_in_the_same_hex(at, icms):
    made = battle("classic", ship("U1"), ship("S1", "freighter", (0, -3)), ship("S2", at=at))
    events = play(made, UPF="U1: T at S1", Sathar="S2: cover S1")
    assert [shot.icms for shot in of(events, Fired, weapon="T")] == [icms]


@pytest.mark.parametrize("rules", ["vector", "newtonian"])
@pytest.mark.parametrize(("speed", "base"), [(0, "U2"), (2, None)])
def test_g3_docking_takes_the_same_velocity(rules, speed, base):
    drifter = ship("U1", "fighter", (0, speed), speed=speed, damage={"adf": 0})
    made = battle(rules, drifter, ship("U2", "assault carrier"), far_enemy())
    play(made, UPF="U1: dock U2")
    assert (made.ships["U1"].at, made.ships["U1"].docked_at) == ((0, 0), base)


def test_a_pilots_accuracy_counts_for_the_disruptor_and_not_for_a_battery():
    made = battle("classic", ship("U1", "light cruiser"), ship("S1", "freighter", (0, -2)))
    referee.set_crew(made, "U1", Crew(forward=15))
    assert (odds(made, "U1", "DC", "S1"), odds(made, "U1", "PB", "S1")) == (60 + 10 - 10 + 15, 60 - 10)


def lurking(*options, drive="ion"):
    ships = ship("U1", "ion", window=True), ship("S1", "freighter", (0, 20))
    return battle("newtonian", *ships, options=options, **{"class": {"ion": ION | {"drive": drive}}})


def test_b13_a_scenario_can_start_a_ship_behind_its_window():
    made = lurking("sensors")
    assert "U1" not in referee.view(made, "Sathar").ships
    play_turn(made, UPF=admiral.sheet(referee.view(made, "UPF")))
    assert made.ships["U1"].window
    play_turn(made, UPF="U1: window off")
    assert "U1" in referee.view(made, "Sathar").ships


@pytest.mark.parametrize(("options", "drive", "cause"), [((), "ion", "sensors"), (["sensors"], "atomic", "ion drive")])
def test_a_window_that_cannot_work_is_refused(options, drive, cause):
    with pytest.raises(Refusal, match=cause):
        lurking(*options, drive=drive)


@pytest.mark.parametrize("name", ["ambush", "ambush-b"])
def test_d17_item_167_six_dead_escorts_earn_credit_but_not_the_battle(name):
    made = set_up(bundled()[name], secret="test")
    for number in range(2, 8):
        made.ships[f"U{number}"].fate, made.ships[f"U{number}"].killed_by = "destroyed", "S1"
    referee.end(made, "turn limit")
    assert (made.result.winner, made.result.grades["Sathar"], made.result.credit) == ("UPF", "none", {"Sathar": 6})
    assert "credit for 6 kills" in str(summary(referee.view(made, None), []))


@pytest.mark.parametrize(("fate", "winner"), [("present", None), ("destroyed", "Sathar")])
def test_d17_credit_breaks_a_tie(fate, winner):
    ships = ship("U1"), ship("U2", at=(2, 0)), ship("S1", at=(0, -50))
    made = battle("classic", *ships, victory=[{"side": "Sathar", "credit": True}])
    made.ships["U2"].fate = fate
    referee.end(made, "turn limit")
    assert made.result.winner == winner
