"""The miniatures rules. The examples have y northward; the table has it southward."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Damaged, Fired, Gone, Launched, Noted, Warned
from tests.engine.referee.support import battle, codes, far_enemy, odds, of, place, planet, play, play_turn, ship


def table(*ships, **terms):
    """The UPF wins the initiative and, having no orders, goes last."""
    return battle("miniatures", *ships, **terms)


def alone(kind="frigate", **entry):
    return table(ship("U1", kind, **entry), far_enemy())


@pytest.mark.parametrize(("weapon", "inches"), [("RB", 6), ("T", 8), ("LB", 18), ("EB", 24), ("PB", 24)])
def test_ranges_are_doubled_and_rounded_e096_e098(weapon, inches):
    made = table(ship("U1", "battleship"), ship("S1", at=(inches + 0.49, 0)), ship("S2", at=(0, inches + 0.5)))
    assert isinstance(odds(made, "U1", weapon, "S1"), int)
    assert "out of range" in odds(made, "U1", weapon, "S2")


def test_each_adf_point_is_two_inches_e099():
    made = alone("destroyer", speed=10)
    for speed in (4, 16):
        referee.give_orders(made, "UPF", f"speed {speed}")
    for speed in (3, 17):
        with pytest.raises(Refusal, match="3 ADF"):
            referee.give_orders(made, "UPF", f"speed {speed}")


def test_evasion_halves_the_move_and_keeps_the_speed_e100_d12():
    made = table(ship("U1", "assault scout", speed=14), ship("S1", at=(3, -7)))
    play_turn(made, UPF="evade")
    assert (place(made, "U1"), made.ships["U1"].speed) == ((0, -7), 14)
    assert odds(made, "S1", "T", "U1") == 30


@pytest.mark.parametrize(("inches", "mr", "most"), [(1, 3, 0), (3, 3, 1), (5, 3, 2), (12, 2, 2)])
def test_most_facing_changes_e101(inches, mr, most):
    made = alone(speed=inches, damage={"mr": mr})
    referee.give_orders(made, "UPF", "fwd 2 right 10 " * most)
    with pytest.raises(Refusal):
        referee.give_orders(made, "UPF", "fwd 2 right 10 " * (most + 1))


def test_legs_and_turns_e102_and_a_navigation_hit_repeats_them_e103():
    made = alone(speed=10)
    frigate = made.ships["U1"]
    play_turn(made, UPF="fwd 4, right 60, fwd 2, right 30, fwd 4")
    assert (*frigate.at, frigate.facing) == pytest.approx((5.732, -5.0, 90), abs=0.001)
    frigate.faults.append("navigation")
    shown = referee.rules_of(made).movement.expected(referee.view(made, None), frigate)
    play_turn(made, UPF="speed 8")
    assert (*frigate.at, frigate.facing) == pytest.approx((10.732, 0.732, 180), abs=0.001)
    assert shown[-1] == frigate.at  # D7


@pytest.mark.parametrize(("aside", "victim"), [(0.4, "U2"), (0.6, "S1")])
def test_a_torpedo_hits_a_bystander_e108_d8(aside, victim):
    made = table(ship("U1"), ship("U2", "freighter", (aside, -4)), ship("S1", "freighter", (0, -8)))
    assert [e.target for e in of(play_turn(made, UPF="U1: torpedo at S1"), Fired, weapon="T")] == [victim]


def test_gunners_do_not_torpedo_a_friend_unless_told():
    made = table(ship("U1"), ship("U2", "freighter", (0.4, -4)), ship("S1", "freighter", (0, -8)))
    assert not of(play_turn(made), Fired, weapon="T")


@pytest.mark.parametrize(
    ("kind", "aside", "blocked"), [("frigate", 0.2, True), ("frigate", 0.3, False), ("fighter", 0, False)]
)
def test_ships_block_beams_e109_d6(kind, aside, blocked):
    made = table(ship("U1"), ship("U2", kind, (aside, -5)), ship("S1", at=(0, -10)))
    assert (odds(made, "U1", "LB", "S1") == "blocked by U2") == blocked


@pytest.mark.parametrize(("aside", "wakes"), [(1.9, True), (2.6, False)])
def test_a_passing_ship_wakes_a_seeker_but_its_layer_does_not_e110_d9(aside, wakes):
    made = table(ship("U1", "minelayer", speed=30), ship("S1", "freighter", (aside, 50), speed=40))
    assert not of(play_turn(made, UPF="drop seeker"), Launched)
    assert bool(of(play_turn(made), Launched)) == wakes


def test_damage_waits_for_the_turns_end_d2_d3():
    made = table(ship("U1", damage={"hull": 1}), ship("S1", at=(0, -4), facing="S"))
    events = play_turn(made, {"S1 LB2": 1, "table": 20})
    assert of(events, Fired, tag="U1", weapon="T")
    assert events.index(of(events, Damaged)[0]) > events.index(of(events, Fired)[-1])
    assert made.result.winner == "Sathar"


def test_only_the_listed_weapons_fire_defensively_d10():
    made = table(ship("U1", "battleship"), ship("S1", "freighter", (0, -4)))
    assert {e.weapon for e in of(play(made), Fired)} == {"LB", "RB"}


def test_the_winner_of_the_initiative_chooses_d2():
    made = table(ship("U1"), far_enemy(), pace="live")
    assert (made.asking, made.awaited) == ("initiative", ["UPF"])
    play(made, UPF="first")
    assert made.order_of_play == ["UPF", "Sathar"]
    play_turn(made, {"UPF the initiative 1": 4, "Sathar the initiative 1": 4, "Sathar the initiative 2": 9, "2": 3})
    assert made.awaited == ["Sathar"]


def test_a_plot_that_rams_is_refused_d7():
    made = table(ship("U1", at=(0, -5)), ship("S1", speed=10))
    with pytest.raises(Refusal, match="half an inch of U1"):
        referee.give_orders(made, "Sathar", "fwd 10")
    assert of(play(made), Warned)  # with no plot it steers round
    assert {each.fate for each in made.ships.values()} == {"present"}


def test_a_ship_that_cannot_steer_collides_d7():
    made = table(ship("U1", at=(0.4, -5)), ship("S1", speed=10, damage={"adf": 0, "mr": 0}))
    assert [(e.tag, e.cause) for e in of(play(made), Gone)] == [("S1", "collision"), ("U1", "collision")]


def test_a_line_astern_moves_as_one():
    made = table(ship("U1", at=(0, 2), speed=8), ship("U2", speed=8), far_enemy())
    assert not of(play_turn(made), Warned)
    assert [place(made, tag) for tag in ("U1", "U2")] == [(0, -6), (0, -8)]


def test_a_flight_of_five_shares_one_plot_d13():
    made = table(*(ship(f"U{n}", "fighter") for n in range(1, 8)), far_enemy())
    play_turn(made, UPF="U2: speed 6")
    assert [made.ships[f"U{n}"].speed for n in range(1, 8)] == [6] * 5 + [0] * 2


@pytest.mark.parametrize(
    ("aside", "plot", "outcome"), [(0.9, "", "destroyed"), (2, "", 300), (2, "steady", 0), (3.5, "", 0)]
)
def test_planets_on_the_table_g7(aside, plot, outcome):
    made = table(ship("U1", at=(aside, 8), speed=16), far_enemy(), planet=planet())
    play_turn(made, UPF=plot)
    assert outcome == (made.ships["U1"].facing if made.ships["U1"].fate == "present" else "destroyed")


def test_a_guess_that_falls_short_wastes_the_shot():
    made = table(ship("U1"), ship("S1", "freighter", (0, -9)), options=["guessed-ranges"])
    with pytest.raises(Refusal, match="nobody may measure"):
        referee.give_orders(made, "UPF", "torpedo when range <= 8")
    events = play_turn(made, UPF="torpedo at S1")
    assert "shot-short" in codes(events, Noted)
    assert made.ships["U1"].systems("T")[0].rounds == 1


def test_a_drop_is_no_plot_so_a_goal_may_still_steer_clear_d7():
    made = table(ship("U1", at=(0, -5)), ship("S1", "minelayer", speed=10))
    assert referee.give_orders(made, "Sathar", "flee; mine")


@pytest.mark.parametrize("turn", [1, 2])
def test_fighters_that_come_in_by_the_clock_form_a_flight_d13(turn):
    wing = [ship(f"S{n}", "fighter", clock=3, of=["U1"], turn=turn) for n in (1, 2, 3)]
    made = table(ship("U1"), *wing, far_enemy())
    play_turn(made)
    assert {(made.ships[each["tag"]].flight, place(made, each["tag"])) for each in wing} == {("S1", (20, 0))}
