"""The base game's movement and sequence, the segmented rules, and path fire."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Fired, Gone, Launched, Moved, Warned
from engine.model.tables import standard_tables
from engine.rules.kinematics.classic import segment
from tests.engine.referee.support import battle, far_enemy, of, place, planet, play, play_turn, ship


def alone(kind="frigate", rules="classic", pace="turn", **entry):
    return battle(rules, ship("U1", kind, **entry), far_enemy(), pace=pace)


@pytest.mark.parametrize(("speed", "legal"), [(2, False), (3, True), (7, True), (8, False)])
def test_speed_changes_by_at_most_adf_example_3(speed, legal):
    made = alone("battleship", speed=5)
    if legal:
        play(made, UPF=f"speed {speed}")
        assert place(made, "U1") == (0, -speed)
    else:
        with pytest.raises(Refusal, match="2 ADF"):
            play(made, UPF=f"speed {speed}")


@pytest.mark.parametrize("rules", ["classic", "segmented"])
def test_seven_hexes_and_three_turns_example_4(rules):
    made = alone(rules=rules, speed=7)
    play(made, UPF="fwd 3, left, fwd 2, left, fwd 1, left, fwd 1")
    assert (made.ships["U1"].at, made.ships["U1"].facing) == ((-3, -1), 180)


@pytest.mark.parametrize(
    ("plot", "why"),
    [
        ("left", "forward 1 before each turn"),
        ("fwd 1, left, left", "forward 1 before each turn"),
        ("fwd 1, left 2", "60 degrees at a time"),
        ("fwd 1 left fwd 1 left fwd 1 left fwd 1 left", "3 MR"),
        ("fwd 8", "moves 7 hexes"),
        ("face S", "Only a stopped ship"),
        ("burn", "speed 7; fwd 3"),
        ("m2 left", "no minutes"),
        ("fwd 2, fire at S9, fwd 2", "path-fire"),
    ],
)
def test_illegal_plots(plot, why):
    with pytest.raises(Refusal, match=why):
        referee.give_orders(alone(speed=7), "UPF", plot)


def test_a_stopped_ship_faces_any_way_unless_its_mr_is_gone():
    made = alone("heavy cruiser")
    play(made, UPF="face S")
    assert made.ships["U1"].facing == 180
    with pytest.raises(Refusal, match="no MR"):
        play(alone(damage={"mr": 0}), UPF="face S")


def test_defensive_fire_takes_the_best_hex_of_the_path_and_no_torpedoes():
    made = battle("classic", ship("U1", at=(2, 12), speed=24), ship("S1", facing="S"))
    shots = of(play(made), Fired)
    assert {(e.tag, e.weapon, e.odds.range) for e in shots} == {("S1", "LB", 2), ("S1", "RB", 2)}


def test_defensive_damage_lands_before_offensive_fire():
    made = battle("classic", ship("U1", damage={"hull": 1}), ship("S1", at=(0, -2)))
    assert not of(play(made, {"S1 LB2": 1, "table": 20}), Fired, tag="U1")


def test_beams_and_rocket_batteries_fire_in_both_halves_k3():
    events = play_turn(battle("classic", ship("U1"), ship("S1", at=(0, -2), facing="S")))
    assert [len(of(events, Fired, tag="S1", weapon=code)) for code in ("LC", "LB", "RB", "T")] == [2, 2, 2, 1]


@pytest.mark.parametrize(("facing", "replies"), [("S", True), ("N", False)])
def test_forward_weapons_in_the_same_hex(facing, replies):
    events = play(battle("classic", ship("U1", at=(0, 1), speed=1), ship("S1", facing=facing)))
    assert of(events, Fired, tag="U1", weapon="LC")[0].chance == 70
    assert bool(of(events, Fired, tag="S1", weapon="LC")) == replies


def test_heading_straight_into_a_well_is_fatal():
    made = battle("classic", ship("U1", at=(0, 3), speed=3), far_enemy(), planet=planet())
    assert of(play(made, UPF="fwd 2, left"), Gone)[0].cause == "planet"


@pytest.mark.parametrize(("plot", "facing"), [("", 300), ("steady", 0)])
def test_a_pass_swings_the_ship_once_unless_it_spends_mr(plot, facing):
    made = battle("classic", ship("U1", at=(1, 3), speed=8), far_enemy(), planet=planet())
    play(made, UPF=plot)
    assert (made.ships["U1"].fate, made.ships["U1"].facing) == ("present", facing)


@pytest.mark.parametrize("rules", ["classic", "segmented", "newtonian", "miniatures"])
def test_an_orbit_takes_six_turns_and_a_mask_one_lap_example_15(rules):
    start = (0, -2) if rules == "miniatures" else (0, -1)
    made = battle(rules, ship("U1", at=start), far_enemy(), planet=planet())
    referee.give_orders(made, "UPF", "orbit; mask")
    laps = [play_turn(made) and (place(made, "U1"), made.ships["U1"].masked) for _ in range(7)]
    assert (laps[5][0], len({at for at, _ in laps})) == (start, 6)
    assert (laps[4][1], laps[6][1]) == (True, False)


def test_a_ship_leaves_orbit_facing_any_way():
    made = battle("classic", ship("U1", at=(0, -1), facing="S", orbit="Hentz"), far_enemy(), planet=planet())
    play(made, UPF="face N, speed 3")
    assert (place(made, "U1"), made.ships["U1"].orbit) == ((0, -4), None)


def test_mines_wait_for_enemies_and_take_all_that_cross():
    layers = ship("U1", "minelayer", speed=2), ship("U2", "freighter", (0, 2), speed=4)
    raiders = [ship(f"S{n}", "freighter", (0, -6 - n), speed=9, facing="S") for n in (1, 2)]
    made = battle("classic", *layers, *raiders)
    events = play_turn(made, UPF="U1: fwd 1, mine; hold fire")
    assert [(e.weapon, e.target) for e in of(events, Fired)] == [("M", "S1"), ("M", "S2")]


@pytest.mark.parametrize(("rules", "scale"), [("classic", 1), ("segmented", 1), ("miniatures", 2)])
def test_a_seeker_flies_faster_for_six_turns_e111(rules, scale):
    made = battle(rules, ship("U1", "minelayer", speed=100), far_enemy())
    play_turn(made, UPF="drop seeker")
    referee.give_orders(made, "UPF", "U1a: wake")
    turns = [of(play_turn(made), Moved, tag="U1a") for _ in range(7)]
    assert [sum(e.path[0][1] - e.path[-1][1] for e in moves) for moves in turns] == [
        hexes * scale for hexes in (2, 4, 6, 8, 10, 12, 0)
    ]
    assert not made.seekers


def test_a_seeker_takes_the_largest_ship_in_the_nearest_hex_even_a_friend():
    friends = ship("U2", "frigate", (0, 2)), ship("U3", "destroyer", (0, 2)), ship("U4", "armed station", (0, 1))
    made = battle("classic", ship("U1", "minelayer", speed=9), *friends, far_enemy())
    play_turn(made, UPF="U1: drop seeker")
    assert [e.target for e in of(play_turn(made, UPF="U1: wake"), Fired)] == ["U3"]


def test_a_woken_seekers_tag_does_not_betray_a_dormant_one():
    made = battle("classic", ship("U1", "minelayer", speed=30), far_enemy())
    play_turn(made, UPF="drop seeker, fwd 5, drop seeker")
    assert [(e.tag, e.at) for e in of(play(made, UPF="U1b: wake"), Launched)] == [("U1a", (0, -5))]
    assert {tag: seeker.at for tag, seeker in made.secrets["UPF"].dormant.items()} == {"U1b": (0, 0)}


def test_evasion_is_paid_for_with_a_zig_zag():
    made = battle("classic", ship("U1"), ship("S1", "assault scout", (0, 3)))
    assert of(play(made, Sathar="evade"), Fired, weapon="T")[0].chance == 30
    (move,) = of(play(made), Moved, tag="S1")
    assert move.path == [(0, 3), (0, 2), (-1, 2), (-1, 1), (-2, 1)]


def test_a_pilots_evasion_adds_to_the_ships_example_16():
    made = battle("classic", ship("U1"), ship("S1", "fighter", (0, 3)))
    made.ships["S1"].crew = type(made.ships["S1"].crew)(evasion=6)
    assert of(play(made, Sathar="evade"), Fired, weapon="T")[0].odds.modifiers["evasion"] == -31


def test_a_navigation_hit_turns_the_ship_until_its_mr_is_gone():
    made = alone(speed=5, damage={"out": ["navigation"]})
    play(made, {"navigation": 5}, UPF="fwd 4, right")
    assert (made.ships["U1"].at, made.ships["U1"].facing) == ((-2, 2), 180)


def test_a_mask_is_left_behind_by_any_manoeuvre():
    made = alone(speed=3)
    play_turn(made, UPF="mask")
    assert made.ships["U1"].masked
    play_turn(made, UPF="fwd 1, left")
    assert not made.ships["U1"].masked


def test_a_sheet_sent_early_waits_for_its_half():
    made = battle("classic", ship("U1"), ship("S1", at=(50, 0)))
    play(made, Sathar="speed 2")
    play(made, UPF="speed 3")
    play(made)
    assert (place(made, "U1"), place(made, "S1")) == ((0, -3), (50, -2))


def test_at_live_pace_each_decision_is_asked():
    made = battle("classic", ship("U1"), ship("S1", at=(0, -2)), pace="live")
    asked = []
    while made.round == 0:
        asked.append((made.asking, made.awaited))
        play(made)
    assert asked == [
        ("orders", ["UPF"]),
        ("defensive fire", ["Sathar"]),
        ("defence", ["UPF"]),
        ("offensive fire", ["UPF"]),
        ("defence", ["Sathar"]),
    ]


@pytest.mark.parametrize(
    ("speed", "hexes"),
    [
        (7, "0110110111"),  # E082, example 22
        (1, "0000010000"),  # E084
        (6, "0101110101"),  # E085
        (11, "1111121111"),  # E083, E086, example 22
        (12, "1111211112"),  # E087
        (25, "2323232323"),
        (37, "3443443444"),  # E088
    ],
)
def test_the_segment_table_c1(speed, hexes):
    assert "".join(str(segment(standard_tables(), speed, minute)) for minute in range(1, 11)) == hexes


def test_a_ship_that_loses_mr_after_using_it_can_still_plot_straight_on():
    made = alone(rules="segmented", pace="live", speed=10)
    play(made, UPF="fwd 1, left")
    made.ships["U1"].mr = 0
    with pytest.raises(Refusal, match="no MR left"):
        referee.give_orders(made, "UPF", "fwd 1, left")
    play(made, UPF="fwd 1")
    assert (made.ships["U1"].at, made.ships["U1"].facing) == ((-1, -1), 300)


def test_a_chase_by_segments_e089():
    made = battle("segmented", ship("U1", "freighter", (0, 4), speed=11), ship("S1", "freighter", speed=7), pace="live")
    gaps = []
    for _ in range(10):
        play(made)
        gaps.append(place(made, "U1")[1] - place(made, "S1")[1])
    assert gaps == [3, 3, 3, 2, 2, 1, 0, 0, 0, 0]


def test_segmented_shots_are_rationed_and_saved_for_the_closest_range_c3():
    made = battle("segmented", ship("U1", speed=5), ship("S1", "freighter", (0, -8)))
    events = play(made)
    assert [e.minute for e in of(events, Fired, weapon="LB")] == [9, 10]
    assert [len(of(events, Fired, weapon=code)) for code in ("RB", "T")] == [1, 1]


def test_under_segments_a_ship_can_turn_in_mid_turn_but_not_change_speed_c3():
    made = alone(rules="segmented", pace="live", speed=10)
    play(made)
    with pytest.raises(Refusal, match="before minute 1"):
        play(made, UPF="speed 9")
    play_turn(made, UPF="m4 right")
    assert made.ships["U1"].at == (6, -10)


def path_fire(**wear):
    runner = ship("U1", at=(2, 12), speed=24, damage=wear)
    return battle("classic", runner, ship("S1", "armed freighter"), far_enemy(), options=["path-fire"])


def test_path_fire_lets_the_mover_shoot_on_the_way_and_the_defender_first_c7():
    shots = of(play(path_fire()), Fired)
    assert [(e.tag, e.weapon) for e in shots] == [("S1", "LB"), ("U1", "LB"), ("U1", "RB"), ("U1", "T")]
    assert {e.odds.range for e in shots} == {2}


def test_fire_as_a_step_of_the_plot_c7():
    (shot,) = of(play(path_fire(), UPF="fwd 6, LB at S1, fwd 18"), Fired, tag="U1", weapon="LB")
    assert shot.origin == (2, 5)


def test_a_kill_stops_the_move_where_it_falls_c8():
    made = path_fire(hull=1)
    play(made, {"S1 LB1": 1, "table": 20})
    assert (made.ships["U1"].fate, place(made, "U1")) == ("destroyed", (2, 0))


def test_lost_mr_cancels_the_remaining_turns_c8():
    made = path_fire()
    events = play(made, {"S1 LB1": 1, "table": 60}, UPF="fwd 20, left")
    assert (place(made, "U1"), len(of(events, Warned))) == ((2, -12), 1)


def test_the_defender_cannot_read_the_rest_of_the_plot():
    straight, turning = (of(play(path_fire(), UPF=plot), Fired, tag="S1") for plot in ("", "fwd 13, left"))
    assert straight == turning != []
