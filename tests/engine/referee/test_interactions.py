"""Where two rules meet."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Fired, Gone, Launched, Moved, Noted, Warned, seen_by
from engine.model.view import imagine
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, codes, far_enemy, of, place, planet, play, play_turn, ship

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS)


def test_a_station_in_a_well_does_not_fall():  # A14
    made = battle("vector", ship("U1", "armed station", (0, -3)), far_enemy(), planet=planet())
    for _ in range(3):
        play_turn(made)
    assert (place(made, "U1"), made.ships["U1"].fate) == ((0, -3), "present")


@every_rule_set
def test_fighters_go_round_with_a_carrier_that_is_docked_at_a_station(rules):
    ships = [
        ship("U3", "fighter", aboard="U2"),
        ship("U2", "assault carrier", aboard="U1"),
        ship("U1", "armed station", (0, -1), orbit="Hentz"),
    ]
    made = battle(rules, *ships, far_enemy(), planet=planet(), units="classic")
    start = place(made, "U1")
    play_turn(made)
    assert place(made, "U3") == place(made, "U2") == place(made, "U1") != start
    assert made.ships["U3"].fate == "present"


@pytest.mark.parametrize("rules", ["vector", "classic", "segmented"])
def test_an_orbit_runs_into_a_mine(rules):
    ships = [ship("U1", "minelayer", (20, 0)), ship("S1", at=(0, -1), facing="NE", orbit="Hentz")]
    zone = [{"side": "UPF", "within": 30}]
    made = battle(rules, *ships, planet=planet(), units="classic", setup=zone)
    view = referee.view(made, "UPF")
    play(made, UPF=f"mine {view.geometry.place(view.rules.movement.expected(view, made.ships['S1'])[-1])}")
    assert [e.target for e in of(play_turn(made), Fired, weapon="M")] == ["S1"]


def test_a_mask_is_left_behind_on_entering_orbit():
    made = battle("classic", ship("U1", at=(1, 1), speed=1), far_enemy(), planet=planet())
    play_turn(made, UPF="mask")
    assert made.ships["U1"].masked
    play_turn(made, UPF="orbit")
    assert made.ships["U1"].orbit
    assert not made.ships["U1"].masked


@pytest.mark.parametrize("rules", ["classic", "newtonian"])
def test_a_ship_that_leaves_orbit_to_pay_for_an_evasion_is_not_carried_round_as_well(rules):
    scout = ship("U1", "assault scout", (0, -1), orbit="Hentz")
    made = battle(rules, scout, far_enemy(), planet=planet())
    made.ships["U1"].dodged = True
    assert of(play(made), Moved, tag="U1")[0].path[:2] == [(0, -1), (0, -2)]


@pytest.mark.parametrize(("rules", "plot"), [("classic", "speed 2"), ("newtonian", "burn"), ("miniatures", "speed 2")])
def test_a_ship_that_cannot_leave_orbit_after_all_still_goes_round(rules, plot):
    made = battle(rules, ship("U1", at=(0, -1), orbit="Hentz"), far_enemy(), planet=planet(), units="classic")
    start = place(made, "U1")
    referee.give_orders(made, "UPF", plot)
    made.ships["U1"].adf = 0
    play_turn(made)
    assert place(made, "U1") != start


def test_a_rocket_misses_a_fighter_that_docks_while_it_flies():
    ships = [ship("U1", "assault carrier"), ship("U2", "fighter"), ship("S1", at=(0, 5))]
    made = battle("vector", *ships, pace="live")
    events = play(made, UPF="U2: dock U1", Sathar="hold fire; torpedo at U2")
    assert made.ships["U2"].docked_at
    assert "target-docked" in codes(events, Noted)
    assert not of(events, Fired, target="U2")


def test_a_seeker_flies_no_faster_between_the_hex_rows():  # base game 1.6
    ships = [ship("U1", "minelayer", (-200, 0)), ship("S1", "freighter", (60, 0))]
    made = battle("classic", *ships, setup=[{"side": "UPF", "within": 5}])
    play(made, UPF="seeker 0,0; wake")
    flights = [e.path for _ in range(6) for e in of(play_turn(made), Moved, tag="U1a")]
    assert [referee.rules_of(made).geometry.range(*path) for path in flights] == [2, 4, 6, 8, 10, 12]


@pytest.mark.parametrize("rules", ["classic", "segmented", "newtonian"])
def test_a_seeker_dropped_and_woken_in_one_sheet_wakes_next_turn(rules):
    made = battle(rules, ship("U1", "minelayer", speed=4), far_enemy())
    assert not of(play_turn(made, UPF="drop seeker; wake"), Launched)
    assert of(play_turn(made), Launched, tag="U1a")


@pytest.mark.parametrize("order", ["fire at S1 when range to S1 <= 9", "when S1 hull < 99", "LB when S1 speed = 0"])
def test_a_limit_about_a_lost_ship_does_not_silence_the_guns(order):
    made = battle("vector", ship("U1"), ship("S1", "freighter", (0, -3)), ship("S2", "freighter", (0, -9)))
    made.ships["S1"].hull = 1
    events = play(made, {"U1 LB2": 1, "table": 20}, UPF=order)
    assert of(events, Gone, tag="S1")
    assert of(events, Fired, weapon="LB", target="S2")


def test_a_stopped_ship_turns_when_told_in_mid_turn():
    made = battle("segmented", ship("U1"), far_enemy(), pace="live")
    play(made)
    play_turn(made, UPF="left")
    assert made.ships["U1"].facing == 300


def test_a_ship_that_stops_turns_in_the_minute_named():
    made = battle("segmented", ship("U1", speed=2), far_enemy())
    assert [(e.minute, e.facing) for e in of(play(made, UPF="speed 0; m5 face S"), Moved)] == [(1, 0), (5, 180)]


def test_a_goal_given_in_mid_turn_takes_over_from_a_plot_that_has_been_flown():
    made = battle("segmented", ship("U1", speed=9), ship("S1", "freighter", (30, 0)), pace="live")
    play(made, UPF="speed 10; fwd 1, left")
    play(made)
    play_turn(made, UPF="intercept S1")
    assert made.ships["U1"].facing != 300


def test_a_reactor_can_be_lit_and_used_in_one_sheet():
    made = battle("vector", ship("U1"), far_enemy(), options=["sensors"])
    play_turn(made, UPF="reactor off")
    play_turn(made, UPF="reactor on; burn")
    assert made.ships["U1"].velocity == (0, -1)


def test_a_side_that_is_out_does_not_blind_the_channel():  # B13
    ships = [ship("U1"), ship("S1", at=(0, -20)), ship("P1", at=(20, 0)), ship("U2", at=(900, 0))]
    made = battle("classic", *ships, options=["sensors"])
    referee.concede(made, "Pirates")
    for side in (None, "Pirates"):
        assert set(referee.view(made, side).ships) == {"U1", "S1", "P1"}
    assert of(play(made, UPF="U1: speed 1"), Moved, tag="U1")[0].audience is None


def flight():
    return battle("miniatures", *(ship(f"U{n}", "fighter", speed=10) for n in (1, 2, 3)), far_enemy())


def test_a_plot_given_to_each_of_a_flight_is_flown_once():  # D13
    made = flight()
    play_turn(made, UPF="U1: fwd 2, right 30\nU2: fwd 2, right 30")
    assert [made.ships[tag].facing for tag in ("U1", "U2", "U3")] == [30, 30, 30]


def test_a_crippled_fighter_does_not_hold_its_flight_back():  # D13
    made = flight()
    made.ships["U1"].adf = 0
    play_turn(made)
    play_turn(made, UPF="U2: speed 14")
    assert [made.ships[tag].speed for tag in ("U1", "U2", "U3")] == [10, 14, 14]


def test_a_clock_position_closer_than_one_hex():
    made = battle("classic", ship("U1"), ship("S1", clock=6, of=["U1"], range=1), units="vector")
    assert referee.rules_of(made).geometry.range(made.ships["U1"].at, made.ships["S1"].at) == 1


def test_an_enemy_seeker_coasts_in_an_imagined_battle():
    made = battle("vector", ship("U1", at=(0, 90)), ship("S1", "battleship", facing="S"), pace="live")
    play(made, Sathar="launch seeker at U1")
    imagined = imagine(referee.view(made, "UPF"))
    referee.advance(imagined)
    assert place(imagined, "S1a") == (0, 4)


def test_waking_no_seeker_is_reported():
    made = battle("classic", ship("U1", "minelayer"), far_enemy())
    assert codes(play(made, UPF="wake"), Warned) == ["no-dormant-seeker"]


def test_a_docked_scout_is_no_fighter_to_launch():
    made = battle("classic", ship("U1", "armed station"), ship("U2", "assault scout", aboard="U1"), far_enemy())
    with pytest.raises(Refusal, match="no fighters aboard"):
        play(made, UPF="U1: launch fighters")


@every_rule_set
def test_a_ship_in_orbit_waits_for_the_station_that_it_is_to_dock_at(rules):
    ships = [ship("U1", "armed station", (0, -1), orbit="Hentz"), ship("U2", at=(0, 1), orbit="Hentz")]
    made = battle(rules, *ships, far_enemy(), planet=planet(), units="classic")
    for _ in range(4):
        play_turn(made, UPF="U2: dock U1")
    assert made.ships["U2"].docked_at == "U1"


@every_rule_set
def test_a_fighter_launched_from_orbit_is_in_orbit_and_can_dock_again_at_once(rules):  # G3
    ships = [ship("U1", "fortified station", (0, -1), orbit="Hentz"), ship("U2", "fighter", aboard="U1")]
    made = battle(rules, *ships, far_enemy(), planet=planet(), units="classic")
    play_turn(made, UPF="U1: launch fighters")
    for _ in range(3):
        play_turn(made)
    assert (made.ships["U2"].fate, made.ships["U2"].docked_at, place(made, "U2")) == (
        "present",
        None,
        place(made, "U1"),
    )
    play_turn(made, UPF="U2: dock U1")
    assert made.ships["U2"].docked_at == "U1"


@pytest.mark.parametrize("gap", [0.5, 1, 2.2])
def test_stopping_under_a_ships_bow_is_no_way_to_ram_it(gap):  # D7
    made = battle("miniatures", ship("U1", "battleship", speed=12), ship("S1", "assault scout", (0, -gap)))
    assert not of(play_turn(made, UPF="fwd 12"), Gone)


def test_the_latest_choice_of_first_or_last_is_the_sides():
    made = battle("miniatures", ship("U1"), ship("U2", at=(4, 0)), far_enemy(), pace="live")
    referee.give_orders(made, "UPF", "U1: last")
    play(made, UPF="U2: first")
    assert made.order_of_play[0] == "UPF"


def test_a_docked_ship_that_is_seen_shows_its_base():  # B13
    ships = [ship("U1", "armed station"), ship("U2", aboard="U1"), ship("S1", at=(0, 40))]
    made = battle("classic", *ships, options=["sensors"])
    made.ships["U2"].burned_in = made.turn
    referee.rescan(made)
    assert set(referee.view(made, "Sathar").ships) == {"U1", "U2", "S1"}


def test_a_docked_minelayer_says_that_it_dropped_nothing():
    made = battle("classic", ship("U1", "armed station"), ship("U2", "minelayer", aboard="U1"), far_enemy())
    assert codes(play(made, UPF="U2: mine"), Warned) == ["drop-while-docked"]


@pytest.mark.parametrize(("hexes", "seen"), [(20, True), (200, False)])
def test_a_mask_undoes_a_window_but_shows_nothing_beyond_radar(hexes, seen):  # B13
    ion = {"ion": {"hull": 30, "adf": 1, "mr": 2, "dcr": 40, "drive": "ion", "defences": ["MS2"]}}
    made = battle("classic", ship("U1", "ion"), ship("S1", at=(0, hexes)), options=["sensors"], **{"class": ion})
    play(made, UPF="window on; mask")
    assert ("U1" in referee.view(made, "Sathar").ships) == seen


def test_a_side_hears_of_its_own_seeker_that_wakes_and_explodes_at_once():
    ships = [ship("U1", "minelayer", (0, 9)), ship("S1", at=(0, -1))]
    made = battle("classic", *ships, options=["sensors"], setup=[{"side": "UPF", "within": 9}])
    play(made, UPF="seeker 0,0; wake")
    assert of(seen_by(play(made), "UPF"), Launched, tag="U1a")


def test_an_errand_is_measured_from_where_its_ship_arrives():
    runner = ship("U2", clock=6, of=["U1"], turn=3, safe_after=10)
    made = battle("classic", ship("U1", speed=9), runner, far_enemy())
    for _ in range(3):
        play_turn(made)
    assert made.ships["U2"].fate == "present"


def test_a_clock_position_needs_its_mark_placed_first():
    with pytest.raises(Refusal, match="List S2 first"):
        battle("classic", ship("U1"), ship("S1", clock=3, of=["S2"]), ship("S2", clock=6, of=["U1"]))


def test_a_long_wait_for_reinforcements_is_broken_for_orders():  # D16
    made = battle("vector", ship("U1"), ship("S1", at=(0, -2)), ship("S2", at=(0, 900), turn=25))
    made.ships["S1"].hull = 1
    play(made, {"U1 LB2": 1, "table": 20})
    assert (made.turn, made.awaited) == (10, ["UPF"])


@pytest.mark.parametrize(("rules", "abeam"), [("classic", 8), ("miniatures", 18)])
def test_defensive_fire_finds_the_nearest_point_of_a_very_long_move(rules, abeam):
    made = battle(rules, ship("U1", at=(0, 333), speed=1000), ship("S1", at=(abeam, 0)))
    assert [e.odds.range for e in of(play_turn(made), Fired, tag="S1")] == [abeam]
