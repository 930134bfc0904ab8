"""Rulings on movement where it meets other ships, planets and the scenario."""

from math import dist
from random import Random

import msgspec
import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.computer.simulate import give_sheets
from engine.model.events import Gone, Moved, Warned
from engine.scenarios.format import Scenario
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.engine.referee.support import Loaded, battle, codes, far_enemy, of, place, planet, play, play_turn, ship

UPF_FIRST = {"UPF the initiative": 1, "Sathar the initiative": 9}  # The winner goes last.
HELPLESS = {"out": ["navigation"]}


def table(*ships, **terms):
    return battle("miniatures", *ships, dice=Loaded(UPF_FIRST), **terms)


def all_present(made):
    return all(each.fate == "present" for each in made.ships.values())


def scout_beside_the_track_of(tag, at=(0, 6), speed=12, **entry):
    scout = ship("U1", "assault scout", (-6, 0), facing=90, speed=6)
    return table(scout, ship(tag, "battleship", at, speed=speed, **entry), far_enemy())


@pytest.mark.parametrize("tag", ["S1", "U2"])
@pytest.mark.parametrize("damage", [HELPLESS, {"mr": 0}])
def test_a_plot_that_stops_on_a_forced_track_is_refused_d7(tag, damage):
    made = scout_beside_the_track_of(tag, damage=damage)
    with pytest.raises(Refusal, match=f"{tag} could not miss"):
        referee.give_orders(made, "UPF", "U1: speed 6; fwd 6")
    assert referee.give_orders(made, "UPF", "U1: speed 7; fwd 7")


def test_a_ram_is_refused_while_the_other_side_is_still_choosing_to_move_first_or_last_d7():
    scout = ship("U1", "assault scout", (-6, 0), facing=90, speed=6)
    made = table(scout, ship("S1", "battleship", (0, 6), speed=12, damage=HELPLESS), pace="live")
    assert (made.asking, made.awaited) == ("initiative", ["Sathar"])
    with pytest.raises(Refusal, match="S1 could not miss"):
        referee.give_orders(made, "UPF", "speed 6; fwd 6")


def test_a_ship_may_stop_ahead_of_one_that_can_steer_round_it_d7():
    made = scout_beside_the_track_of("S1")
    play_turn(made, UPF="U1: speed 6; fwd 6; hold fire")
    assert place(made, "U1") == (0, 0)
    assert all_present(made)


def test_a_ship_with_no_plot_does_not_coast_onto_a_forced_track_d7():
    made = scout_beside_the_track_of("S1", damage=HELPLESS)
    assert "swerved" in codes(play_turn(made), Warned)
    assert all_present(made)


def test_a_forced_track_is_two_moves_long_while_the_initiative_could_give_it_both_d7():
    made = scout_beside_the_track_of("S1", at=(0, 20), damage=HELPLESS)
    with pytest.raises(Refusal, match="S1 could not miss"):
        referee.give_orders(made, "UPF", "U1: speed 6; fwd 6")


def test_nobody_may_stop_under_a_bow_that_has_no_room_to_turn_d5_d7():
    made = scout_beside_the_track_of("S1", at=(0, 1.5))
    with pytest.raises(Refusal, match="S1 could not miss"):
        referee.give_orders(made, "UPF", "U1: speed 6; fwd 6")


def test_nobody_may_end_a_move_too_fast_and_too_near_to_miss_d7():
    made = table(ship("U1", speed=20), ship("S1", "battleship", (0, -21)))
    with pytest.raises(Refusal, match="S1 could not miss"):
        referee.give_orders(made, "UPF", "fwd 20")


def test_a_ship_that_must_swerve_flies_two_inches_first_d5_d7():
    made = table(ship("U1", speed=20), ship("S1", "freighter", (0, -2.7)))
    (moved,) = of(play(made), Moved, tag="U1")
    assert moved.path[1] == (0, -2)
    assert made.ships["U1"].facing in (45, 60, 300, 315)


def test_a_ship_with_no_room_for_those_two_inches_collides_d5_d7():
    made = table(ship("U1", speed=20), ship("S1", "freighter", (0, -1.5)))
    assert [gone.cause for gone in of(play(made), Gone)] == ["collision", "collision"]


@pytest.mark.parametrize("order", [1, -1])
def test_friends_do_not_pass_through_each_other_d7(order):
    friends = [
        ship("U1", "battleship", speed=8),
        ship("U2", "battleship", (0, -8), facing=180, speed=8, damage=HELPLESS),
    ]
    made = table(*friends[::order], far_enemy())
    assert codes(play(made), Warned) == ["swerved"]
    assert all_present(made)
    assert place(made, "U2") == (0, 0)
    assert abs(place(made, "U1")[0]) >= 0.5


def test_friends_that_cannot_miss_each_other_collide_d7():
    wreck = {"speed": 8, "damage": HELPLESS}
    made = table(ship("U1", **wreck), ship("U2", at=(0, -6), facing=180, **wreck), ship("U3", at=(9, 9)), far_enemy())
    assert {gone.tag for gone in of(play(made), Gone, cause="collision")} == {"U1", "U2"}


@pytest.mark.parametrize("seed", range(6))
def test_sound_ships_in_a_melee_never_collide_d7(seed):
    random = Random(seed)
    spots = random.sample([(x, y) for x in range(-8, 9, 4) for y in range(-8, 9, 4)], 8)
    tags = [f"{side}{number}" for side in "US" for number in range(1, 5)]
    made = table(
        *(
            ship(tag, at=at, facing=random.randrange(360), speed=random.randrange(14))
            for tag, at in zip(tags, spots, strict=True)
        )
    )
    for _ in range(5):
        play_turn(made, UPF="all: intercept S1 at 0; hold fire", Sathar="all: intercept U1 at 0; hold fire")
        places = [each.at for each in made.ships.values()]
        assert all_present(made)
        assert min(dist(a, b) for n, a in enumerate(places) for b in places[:n]) > 0.499


@pytest.mark.parametrize("pace", ["turn", "auto"])
def test_the_winner_of_the_first_initiative_chooses_at_every_pace_d2(pace):
    written = msgspec.convert({"name": "Test", "rules": "miniatures", "ship": [ship("U1"), far_enemy()]}, Scenario)
    made = set_up(written, secret="test", pace=pace)
    play(made)
    assert (made.asking, made.awaited) == ("initiative", ["UPF"])
    play(made, UPF="first")
    assert made.order_of_play == ["UPF", "Sathar"]
    play_turn(made)
    assert (made.turn, made.asking, made.awaited) == (2, "orders", ["UPF"])


@pytest.mark.parametrize("rules", ["classic", "newtonian"])
def test_nobody_is_fired_on_before_their_first_sheet(rules):
    assert battle(rules, ship("U1"), far_enemy()).awaited == ["UPF"]
    made = battle(rules, ship("U1"), ship("S1", at=(0, -13)))
    assert made.awaited == ["UPF", "Sathar"]
    play_turn(made)
    assert made.awaited == ["UPF"]


def test_the_loser_of_the_initiative_has_a_sheet_before_the_winner_fires_d2():
    written = {"name": "Test", "rules": "miniatures", "ship": [ship("U1"), ship("S1", at=(0, -9))]}
    made = set_up(msgspec.convert(written, Scenario), secret="test")
    play(made)
    play(made, UPF="first")
    assert (made.order_of_play[0], made.awaited) == ("UPF", ["UPF", "Sathar"])


@pytest.mark.parametrize(
    ("rules", "speed", "adf", "orbits"),
    [
        ("vector", 60, 0, False),
        ("vector", 60, 4, False),
        ("vector", 1, 0, False),
        ("vector", 0, 0, True),
        ("vector", 3, 2, False),
        ("vector", 2, 2, True),
        ("newtonian", 60, 0, False),
        ("newtonian", 0, 0, True),
        ("newtonian", 5, 2, False),
        ("newtonian", 4, 2, True),
    ],
)
def test_an_orbit_is_no_brake_a14(rules, speed, adf, orbits):
    """With no MR it cannot turn to brake. Under vector an orbit is entered as the turn ends."""
    at = (3, speed) if rules == "vector" else (1, 0)
    wreck = ship("U1", at=at, speed=speed, damage={"adf": adf, "mr": 0})
    made = battle(rules, wreck, far_enemy(), planet=planet())
    warnings = codes(play_turn(made, UPF="orbit"), Warned)
    assert (made.ships["U1"].orbit is not None) == orbits
    assert ("too-fast-to-orbit" in warnings) != orbits


@pytest.mark.parametrize(("speed", "sheet", "jumps"), [(603, "", True), (599, "", False), (599, "burn", True)])
def test_a_ship_at_jump_speed_leaves_the_battle_a2(speed, sheet, jumps):
    made = battle("vector", ship("U1", speed=speed), ship("U2"), far_enemy())
    gone = of(play_turn(made, UPF=sheet and f"U1: {sheet}"), Gone)
    assert [(each.tag, each.fate, each.cause) for each in gone] == ([("U1", "disengaged", "jumped")] if jumps else [])


@pytest.mark.parametrize("sheet", ["face 90", "face S9"])
def test_a_stopped_ship_faces_freely_with_no_mr_d5(sheet):
    made = table(ship("U1", damage={"mr": 0}), far_enemy())
    play_turn(made, UPF=sheet)
    assert made.ships["U1"].facing == 90


@pytest.mark.parametrize(("speed", "comes_at"), [(10, (0, -40)), (0, (0, 30))])
def test_a_clock_position_follows_the_course_or_at_rest_the_bow_d14(speed, comes_at):
    late = ship("S1", clock=12, of=["U1"], range=30, turn=2)
    made = battle("vector", ship("U1", speed=speed), late, far_enemy())
    play_turn(made, UPF="face S")
    assert place(made, "S1") == comes_at


def test_extreme_range_counts_only_ships_present_or_arriving_d14():
    """A frigate's laser cannon reaches 10 hexes, and a battleship's proton battery 12."""
    clock = {"clock": 12, "of": ["U1"]}
    made = battle("classic", ship("U1"), ship("S1", **clock), ship("S2", "battleship", turn=2, **clock))
    assert place(made, "S1") == (0, -10)
    play_turn(made)
    assert place(made, "S2") == (0, -12)


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        ("miniatures", "convoy ambush ambush-b zebulon false-sos"),
        ("classic", "close-escort the-stand"),
        ("vector", "duel"),
    ],
)
def test_a_scenario_opens_under_the_rules_that_it_was_written_for_g5(rules, names):
    assert {set_up(bundled()[name], secret="test").rules for name in names.split()} == {rules}


@pytest.mark.parametrize("rules", ["vector", "classic", "segmented", "newtonian", "miniatures"])
def test_a_freighter_of_the_convoy_can_get_away_g5(rules):
    def one_escapes(secret):
        made = set_up(bundled()["convoy"], secret=secret, rules=rules, pace="turn")
        referee.give_orders(made, "UPF", "U3, U4, U5, U6: flee")
        while not made.result:
            referee.advance(made)
            give_sheets(made, dict.fromkeys(made.sides, "cadet"))
        return any(made.ships[tag].fate == "disengaged" for tag in ("U3", "U4", "U5", "U6"))

    assert any(map(one_escapes, "abcd"))
