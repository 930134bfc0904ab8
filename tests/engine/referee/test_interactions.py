"""Where two rules meet."""

import pytest

from engine import referee
from engine.events import Fired, Gone, Launched, Moved, Noted, Warned
from engine.refusal import Refusal
from engine.view import imagine
from tests.engine.referee.support import battle, far_enemy, of, place, planet, play, play_turn, ship


def test_a_station_in_a_well_does_not_fall():  # A14
    made = battle("vector", ship("U1", "armed station", (0, -3)), far_enemy(), planet=planet())
    for _ in range(3):
        play_turn(made)
    assert (place(made, "U1"), made.ships["U1"].fate) == ((0, -3), "present")


@pytest.mark.parametrize("rules", ["vector", "classic", "segmented", "newtonian", "miniatures"])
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
    assert of(events, Noted, topic="wasted")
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
    assert [e.text for e in of(play(made, UPF="wake"), Warned)] == ["had no dormant seeker to wake"]


def test_a_docked_scout_is_no_fighter_to_launch():
    made = battle("classic", ship("U1", "armed station"), ship("U2", "assault scout", aboard="U1"), far_enemy())
    with pytest.raises(Refusal, match="no fighters aboard"):
        play(made, UPF="U1: launch fighters")
