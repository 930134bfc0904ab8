"""Rulings that no worked example covers."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import Result
from engine.model.events import Damaged, Fired, Moved
from engine.rules.endings import grade
from engine.rulesets.registry import RULE_SETS, rules_for
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from engine.travel.jumps import HEX, TURN, G
from tests.engine.referee.support import battle, far_enemy, odds, of, play, play_turn, ship

MINIATURES_SCENARIOS = ("convoy", "ambush", "ambush-b", "zebulon", "false-sos")


def test_one_adf_for_a_turn_is_nearly_one_g_a1():
    made = battle("vector", ship("U1"), far_enemy())
    play_turn(made, UPF="U1: m1 burn")
    geometry = referee.rules_of(made).geometry
    metres_a_second = geometry.distance((0, 0), made.ships["U1"].velocity) * HEX / geometry.scale / TURN
    assert round(metres_a_second / TURN / G, 3) == 0.944


def test_a_burn_in_the_last_minute_moves_the_ship_only_in_the_next_turn_a5():
    made = battle("vector", ship("U1", speed=9), far_enemy())
    play_turn(made, UPF="U1: m10 burn")
    assert made.ships["U1"].at == (0, -9)
    play_turn(made)
    assert made.ships["U1"].at == (0, -19)


def test_beams_and_rocket_batteries_fire_every_minute_a7():
    made = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -3)))
    events = play_turn(made, UPF="U1: hold fire; PB at S1; RB at S1")
    for weapon in ("PB", "RB"):
        assert [shot.minute for shot in of(events, Fired, weapon=weapon)] == list(range(1, 11))


def test_an_assault_rocket_launcher_rests_for_a_minute_a8():
    made = battle("vector", ship("U1", "assault scout"), ship("S1", "freighter", (0, -6)))
    assert [shot.minute for shot in of(play_turn(made, UPF="U1: AR at S1"), Fired, weapon="AR")] == [1, 3, 5, 7]


@pytest.mark.parametrize(("hexes", "chance"), [(6, 65 - 10), (7, 65 - 15), (9, 65 - 15)])
def test_a_beam_loses_accuracy_for_each_three_hexes_or_part_a9(hexes, chance):
    assert odds(battle("vector", ship("U1"), ship("S1", "freighter", (0, hexes))), "U1", "LB", "S1") == chance


def test_stealth_is_a_mask_that_never_runs_out_a18():
    classes = {"ghost": {"hull": 40, "adf": 2, "mr": 2, "dcr": 50, "defences": ["MS"]}}
    made = battle("classic", ship("U1", "ghost"), far_enemy(), **{"class": classes})
    for speed in range(1, 6):
        play_turn(made, UPF="U1: mask")
        assert made.ships["U1"].masked
        play_turn(made, UPF=f"U1: speed {speed}")
        assert not made.ships["U1"].masked


@pytest.mark.parametrize(("options", "seen"), [(["sensors"], False), (["sensors", "reactor-signature"], True)])
def test_a_running_reactor_alone_gives_nothing_away_b1(options, seen):
    made = battle("classic", ship("U1", at=(0, 40)), ship("S1", "freighter"), options=options)
    play_turn(made)
    assert ("U1" in referee.view(made, "Sathar").ships) == seen


def test_a_navigation_hit_replaces_both_rotations_with_one_hexside_b21():
    ends = set()
    for die in (1, 10):
        made = battle("newtonian", ship("U1", damage={"out": ["navigation"]}), far_enemy())
        play_turn(made, {"U1": die}, UPF="U1: face S, burn 1, face N")
        ends.add((made.ships["U1"].facing, made.ships["U1"].velocity))
    assert ends == {(60, (2, -2)), (300, (-2, 0))}


def test_a_segment_is_a_minute_c2():
    made = battle("segmented", ship("U1", speed=10), far_enemy())
    moves = of(play_turn(made), Moved, tag="U1")
    assert [(move.turn, move.minute, move.path[-1]) for move in moves] == [(1, n, (0, -n)) for n in range(1, 11)]


@pytest.mark.parametrize("rules", ["vector", "segmented", "miniatures"])
def test_path_fire_needs_one_moving_side_and_damage_that_lands_at_once_c9(rules):
    with pytest.raises(Refusal, match="one moving side"):
        rules_for(rules, ["path-fire"])
    assert rules_for(rules, ["damage-diffusion"]).options == ("damage-diffusion",)


@pytest.mark.parametrize(
    ("kind", "figures"),
    [
        ("assault scout", (15, 5, 4)),
        ("frigate", (40, 4, 3)),
        ("destroyer", (50, 3, 3)),
        ("light cruiser", (70, 3, 2)),
        ("heavy cruiser", (80, 2, 1)),
        ("battleship", (120, 2, 2)),
        ("freighter", (75, 1, 1)),
    ],
)
def test_ships_on_the_table_have_the_advanced_figures_d1(kind, figures):
    fielded = battle("miniatures", ship("U1", kind), far_enemy()).ships["U1"]
    assert (fielded.hull, fielded.adf, fielded.mr) == figures


@pytest.mark.parametrize(("inches", "chance"), [(2.49, 65 - 5), (2.5, 65 - 10)])
def test_positions_are_exact_and_ranges_round_halves_up_d4(inches, chance):
    made = battle("miniatures", ship("U1"), ship("S1", "freighter", (0, inches)))
    assert (made.ships["S1"].at, odds(made, "U1", "LB", "S1")) == ((0, inches), chance)


def test_a_navigation_hit_before_any_move_sends_a_ship_straight_on_d11():
    made = battle("miniatures", ship("U1", speed=8, damage={"out": ["navigation"]}), far_enemy())
    play_turn(made, UPF="U1: goto 20,0")
    assert (*made.ships["U1"].at, made.ships["U1"].facing) == pytest.approx((0, -8, 0))


@pytest.mark.parametrize(("upf", "winner"), [("marginal", "Sathar"), ("tactical", None), ("decisive", "UPF")])
def test_both_sides_are_graded_and_the_higher_grade_wins_d15(upf, winner):
    victory = [{"side": "UPF", "grade": upf, "save": ["U1"]}, {"side": "Sathar", "grade": "tactical", "save": ["S9"]}]
    made = battle("classic", ship("U1"), far_enemy(), victory=victory, turn_limit=1)
    play_turn(made)
    assert made.result == Result("turn limit", winner, {"UPF": upf, "Sathar": "tactical"})


def test_the_miniatures_scenarios_place_no_planet_or_base_d21():
    for name in MINIATURES_SCENARIOS:
        made = set_up(bundled()[name], secret="test")
        assert not made.planets and all(each.design.kind != "station" for each in made.ships.values())


def test_segmented_mines_attack_in_the_minute_that_they_are_crossed_g6():
    made = battle("segmented", ship("U1", "minelayer", speed=1), ship("S1", "freighter", (0, 15), speed=10))
    events = play_turn(made, UPF="U1: hold fire; mine") + play_turn(made, {"mine": 1, "table": 40})
    assert [(each.turn, each.minute) for each in of(events, Fired, weapon="M")] == [(2, 5)]
    assert [(each.turn, each.minute) for each in of(events, Damaged, cause="M")] == [(2, 5)]


def test_segmented_seekers_spread_their_move_by_the_same_table_g6():
    made = battle("segmented", ship("U1", "minelayer"), far_enemy())
    play_turn(made, UPF="U1: drop seeker")
    made.ships["U1"].at = (0, -200)
    moves = of(play_turn(made, UPF="U1a: wake"), Moved, tag="U1a")
    assert [move.minute for move in moves if move.path[0] != move.path[-1]] == [5, 10]


def test_a_mask_order_waits_for_a_move_that_holds_the_course_g9():
    made = battle("classic", ship("U1", speed=2), far_enemy())
    frigate = made.ships["U1"]
    play_turn(made, UPF="U1: mask; speed 3")
    assert (frigate.masked, frigate.defences["MS"].rounds) == (False, 2)
    play_turn(made)
    assert (frigate.masked, frigate.defences["MS"].rounds) == (True, 1)


def test_a_ship_with_no_gunner_may_take_an_aimed_shot_g10():
    made = battle("classic", ship("U1"), ship("S1", "freighter"))
    [shot] = of(play(made, {"U1 LB": 35}, UPF="U1: hold fire; LB at S1 aim steering"), Fired)
    assert (shot.chance, made.ships["S1"].mr) == (65 - 30, 0)


def test_a_carrier_holds_ten_fighters_k9():
    def launched(fighters):
        aboard = [ship(f"U{number + 2}", "fighter", aboard="U1") for number in range(fighters)]
        return battle("classic", ship("U1", "assault carrier"), *aboard, far_enemy())

    assert len(launched(10).ships) == 12
    with pytest.raises(Refusal, match="bay"):
        launched(11)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_space_has_no_edge_k12(rules):
    made = battle(rules, ship("U1", speed=100), ship("S1", "freighter", (0, 20)))
    for _ in range(5):
        play_turn(made, UPF="U1: hold fire")
    assert (made.ships["U1"].fate, made.ships["U1"].at) == ("present", pytest.approx((0, -500)))


@pytest.mark.parametrize(
    ("lost", "earned"),
    [("U1 U4", "marginal"), ("U1 U3", "tactical"), ("U1 U4 U5", "decisive"), ("U2 U3 U4 U5", "none")],
)
def test_the_freighter_and_any_two_ships_are_decisive_in_the_ambush_d17(lost, earned):
    """U1 is the freighter, U2 and U3 are the destroyer and the frigate, and the rest are scouts."""
    made = set_up(bundled()["ambush"], secret="test")
    for tag in lost.split():
        made.ships[tag].fate = "destroyed"
    assert grade(made, "Sathar") == earned
