"""The vector rules, minute by minute."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Fired, Gone, Moved, Noted, Stressed, Warned
from engine.rules.kinematics.vector import chart, hexsides_a_minute
from engine.rulesets.registry import SMALL_HEXES
from engine.space.hexes import components
from tests.engine.referee.support import battle, codes, far_enemy, odds, of, place, planet, play, play_turn, ship

# The printed chart: a row for each minute, with speeds 20 down to 1.
PRINTED = """
2 1 1 1 1 1 1 1 1 1 1 0 0 0 0 0 0 0 0 0
2 2 2 2 2 2 1 1 1 1 1 1 1 1 1 1 0 0 0 0
2 2 2 2 1 1 2 1 1 1 1 1 1 1 0 0 1 0 0 0
2 2 2 1 2 2 1 2 1 1 1 1 1 0 1 1 0 1 0 0
2 2 2 2 2 1 2 1 2 1 1 1 1 1 1 0 1 0 1 0
2 2 1 2 1 2 1 1 1 1 1 1 0 1 0 1 0 0 0 0
2 2 2 1 2 1 1 2 1 1 1 1 1 0 1 0 0 1 0 0
2 2 2 2 1 2 2 1 1 1 1 1 1 1 0 1 1 0 0 0
2 2 2 2 2 1 1 1 1 1 1 1 1 1 1 0 0 0 0 0
2 2 2 2 2 2 2 2 2 2 1 1 1 1 1 1 1 1 1 1
"""


def alone(kind="frigate", pace="turn", **entry):
    return battle("vector", ship("U1", kind, **entry), far_enemy(), pace=pace)


def test_the_formula_gives_the_printed_chart_a3():
    rows = [[int(cell) for cell in row.split()] for row in PRINTED.strip().splitlines()]
    assert [[chart(speed, minute) for speed in range(20, 0, -1)] for minute in range(1, 11)] == rows


@pytest.mark.parametrize(
    ("speed", "hexes"),
    [
        (1, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]),
        (3, [0, 0, 0, 1, 0, 0, 1, 0, 0, 1]),
        (7, [0, 1, 1, 0, 1, 1, 0, 1, 1, 1]),
        (13, [1, 1, 1, 2, 1, 1, 2, 1, 1, 2]),
        (16, [1, 2, 1, 2, 2, 1, 2, 1, 2, 2]),
        (20, [2] * 10),
        (21, [2] * 9 + [3]),
        (40, [4] * 10),
        (63, [6, 6, 6, 7, 6, 6, 7, 6, 6, 7]),  # example 24
        (600, [60] * 10),
    ],
)
@pytest.mark.parametrize("way", ["N", "SW"])
def test_hexes_moved_each_minute_e001_to_e011(speed, hexes, way):
    moved = {e.minute: SMALL_HEXES.range(e.path[0], e.path[-1]) for e in of(play(alone(velocity={way: speed})), Moved)}
    assert [moved.get(minute, 0) for minute in range(1, 11)] == hexes


def test_two_components_e012():
    ends = {e.minute: e.path[-1] for e in of(play(alone(velocity={"N": 7, "NE": 4})), Moved)}
    assert [ends[3], ends[5], ends[10]] == [(1, -3), (2, -5), (4, -11)]


@pytest.mark.parametrize(
    ("speed", "facing", "plot", "hexes", "final"),
    [
        (0, "N", "m1", 1, 1),
        (0, "N", "m9", 1, 1),
        (0, "N", "m10", 0, 1),
        (0, "N", "m1-5", 5, 5),
        (0, "N", "m6-10", 1, 5),
        (2, "N", "m5", 3, 3),
        (3, "N", "m4", 4, 4),
        (4, "S", "m3", 4, 3),
        (3, "N", "m7", 4, 4),
    ],
)
def test_thrust_counts_from_the_next_minute_e013_to_e021(speed, facing, plot, hexes, final):
    made = alone("fighter", velocity={"N": speed}, facing=facing)
    play(made, UPF=f"U1: {plot} burn")
    assert (made.ships["U1"].at, made.ships["U1"].velocity) == ((0, -hexes), (0, -final))


def test_rotation_rates_e022():
    assert [hexsides_a_minute(mr) for mr in range(6)] == [0, 1, 1, 2, 2, 3]


def test_thrust_limits_e023():
    made = alone("destroyer")
    referee.give_orders(made, "UPF", "U1: m1-3 burn")
    with pytest.raises(Refusal, match="3 ADF"):
        referee.give_orders(made, "UPF", "U1: m1-4 burn")
    with pytest.raises(Refusal, match="once in minute 2"):
        referee.give_orders(made, "UPF", "U1: m2 burn; m2 burn")


def test_rotation_comes_before_thrust_a12_and_is_limited():
    made = alone()
    with pytest.raises(Refusal, match="120 degrees a minute"):
        referee.give_orders(made, "UPF", "U1: m1 face S burn")
    play(made, UPF="U1: m1 face SE burn")
    assert components(made.ships["U1"].velocity) == {120: 1}


def test_a_plot_without_minutes_is_flown_as_soon_as_it_can_be():
    made = alone()
    assert referee.give_orders(made, "UPF", "U1: face S, burn 2") == ["U1: minutes 1-2 face S; minutes 2-3 burn 1."]
    play(made)
    assert components(made.ships["U1"].velocity) == {180: 2}


@pytest.mark.parametrize(("weapon", "reach"), [("RB", 9), ("T", 12), ("LB", 27), ("EB", 36), ("PB", 36)])
def test_ranges_are_tripled_e024(weapon, reach):
    made = battle("vector", ship("U1", "battleship"), ship("S1", at=(0, reach)), ship("S2", at=(0, reach + 1)))
    assert isinstance(odds(made, "U1", weapon, "S1"), int)
    assert "out of range" in odds(made, "U1", weapon, "S2")


def test_rates_of_fire_e025_and_the_cooldown_across_turns_e026():
    made = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -5)))
    events = play(made)
    assert [e.minute for e in of(events, Fired, weapon="T")] == [1, 3, 5, 7, 9]
    assert [len(of(events, Fired, weapon=code)) for code in ("DC", "RB")] == [10, 10]
    play(made, UPF="U1: hold torpedo; m10 torpedo at S1")
    assert of(play(made, UPF="U1: torpedo at S1"), Fired, weapon="T")[0].minute == 2


@pytest.mark.parametrize(("hexes", "penalty"), [(0, 0), (1, 5), (3, 5), (4, 10), (27, 45), (30, 50)])
def test_diffusion_counts_old_hexes_e037(hexes, penalty):
    made = battle("vector", ship("U1", "battleship"), ship("S1", at=(0, hexes)))
    assert odds(made, "U1", "PB", "S1") == 60 - penalty


@pytest.mark.parametrize(("adf", "turns"), [(1, 600), (2, 300), (3, 200), (4, 150), (5, 120)])
def test_turns_to_jump_speed_e036(adf, turns):
    made = alone("fighter", damage={"adf": adf})
    play(made, UPF=f"U1: burn {adf}")
    assert 600 / components(made.ships["U1"].velocity)[0] == turns


def test_fractional_adf_comes_free_in_whole_points_e048():
    made = alone(damage={"adf": 0.75})
    assert [made.ships["U1"].thrust_left(turn) for turn in range(1, 9)] == [0, 1, 1, 1, 0, 1, 1, 1]


def test_a_mine_is_swept_along_the_whole_path_e038():
    made = battle("vector", ship("U1", "minelayer", (1, -6)), ship("S1", "freighter", (0, 20), velocity={"N": 20}))
    play(made, UPF="U1: m1 mine; hold fire")
    events = play(made)
    # The field reaches hex 5, where the ship ends no minute.
    assert (0, -5) not in [e.path[-1] for e in of(events, Moved)]
    assert [(e.minute, e.target, e.chance) for e in of(events, Fired)] == [(3, "S1", 60)]
    assert made.secrets["UPF"].mines == []
    assert made.ships["U1"].systems("M")[0].rounds == 19


def test_a_fast_ship_cannot_tunnel_through_a_planet_a6():
    made = battle("vector", ship("U1", velocity={"N": 600}), far_enemy(), planet=planet((1, -30)))
    assert [(e.minute, e.cause) for e in of(play(made), Gone)] == [(1, "planet")]


def test_a_rocket_is_spent_if_its_target_leaves_range_a11():
    made = battle("vector", ship("U1"), ship("S1", "freighter", (0, 12), velocity={"S": 10}))
    events = play(made)
    assert not of(events, Fired, weapon="T")
    assert "shot-short" in codes(events, Noted)
    assert made.ships["U1"].systems("T")[0].rounds == 1


def test_a_ship_killed_by_beams_still_fires_and_its_rockets_arrive_g1_a11():
    made = battle("vector", ship("U1", damage={"hull": 1}), ship("S1", at=(0, -3), facing="S"))
    events = play(made, {"S1 LB2": 1, "table": 20})
    assert made.ships["U1"].fate == "destroyed"
    assert {e.weapon for e in of(events, Fired, tag="U1")} == {"LC", "LB", "T", "RB"}


def test_no_ammunition_follows_a_dead_target_and_its_owner_is_told():
    made = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -3), damage={"hull": 1}), far_enemy())
    events = play(made, {"1.3 U1 DC1": 1, "table": 1}, UPF="U1: m1-10 RB at S1")
    assert made.ships["U1"].systems("RB")[0].rounds == 7
    assert [e.audience for e in of(events, Warned)] == [("UPF",)]


@pytest.mark.parametrize(("facing", "velocity"), [("NE", {0: 10, 60: 4}), ("S", {0: 6})])
def test_a_seeker_leaves_its_tube_at_four_e031_e032(facing, velocity):
    made = alone("battleship", "live", velocity={"N": 10}, facing=facing)
    play(made, UPF="U1: launch seeker at S9")
    assert components(made.seekers["U1a"].velocity) == velocity
    assert made.seekers["U1a"].at == (0, 0)  # it first moves next minute (A15)


def test_a_seeker_has_six_turns_of_fuel_e033():
    made = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -5000)), pace="live")
    play(made, UPF="U1: launch seeker at S1")
    with pytest.raises(Refusal, match="60 degrees a minute"):
        referee.give_orders(made, "UPF", "U1a: m2 face SE")
    for _ in range(6):
        play_turn(made, UPF="U1a: burn 2")
    assert (made.seekers["U1a"].fuel, components(made.seekers["U1a"].velocity)) == (0, {0: 16})


@pytest.mark.parametrize(("damage", "destroyed"), [(3, False), (4, True)])
def test_shooting_a_seeker_down_e034_e035(damage, destroyed):
    made = battle("vector", ship("U1", "battleship"), ship("S1", "armed freighter"), pace="live")
    events = play(
        made, {"LB1": 35, "die 1": damage}, UPF="U1: hold fire; launch seeker at S1", Sathar="shoot seekers first"
    )
    assert [(e.target, e.chance) for e in of(events, Fired)] == [("U1a", 35)]
    assert ("U1a" not in made.seekers) == destroyed


def test_a_seeker_is_swept_against_its_targets_motion_and_can_be_evaded_and_intercepted():
    scout = ship("S1", "assault scout", (0, -300), velocity={"S": 400})
    made = battle("vector", ship("U1", "battleship"), scout)
    events = play(made, UPF="U1: hold fire; m1 launch seeker at S1", Sathar="S1: hold fire; evade if risk >= 70")
    assert [(e.weapon, e.chance) for e in of(events, Fired)] == [("S", 75 - 20)]


def test_a_dry_seeker_that_cannot_close_is_removed_a15():
    made = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -100), velocity={"N": 90}))
    events = play(made, UPF="U1: launch seeker at S1")
    for _ in range(7):
        events += play(made)
    assert [e.cause for e in of(events, Gone, tag="U1a")] == ["spent"]


def test_evading_forfeits_the_next_minute_a16():
    made = battle("vector", ship("U1", "assault scout"), ship("S1", at=(0, -5), damage={"rounds": {"T": 1}}))
    events = play(made, UPF="U1: evade; m2-3 burn")
    assert of(events, Fired, weapon="T")[0].chance == 30
    assert components(made.ships["U1"].velocity) == {0: 1}


def test_a_mask_lasts_until_the_ship_thrusts_a16():
    made = alone(pace="live")
    play(made, UPF="U1: mask; m2 face NE; m3 burn")
    play(made)
    assert made.ships["U1"].masked
    play(made)
    assert (made.ships["U1"].masked, made.ships["U1"].defences["MS"].rounds) == (False, 1)


def test_a_navigation_hit_spins_the_ship_each_minute_a16():
    made = alone(damage={"out": ["navigation"]})
    play(made, {"navigation": 6}, UPF="U1: m1 face NW")
    assert made.ships["U1"].facing == 600 % 360


def test_at_most_mr_rotations_strain_the_hull_a13():
    made = alone(damage={"hull": 18})
    assert of(play(made, UPF="U1: m1-10 right; m1 burn"), Stressed)[0].chance == 2 * (3 + 1)


def test_a_well_pulls_and_an_orbit_takes_six_turns_a14():
    made = battle("vector", ship("U1", at=(0, 4)), ship("U2", at=(0, -3)), far_enemy(), planet=planet())
    play(made, UPF="U2: orbit")
    assert (made.ships["U1"].velocity, made.ships["U2"].orbit is not None) == ((0, -1), True)
    start = place(made, "U2")
    laps = [play(made) and place(made, "U2") for _ in range(6)]
    assert (laps[-1], len(set(laps))) == (start, 6)
