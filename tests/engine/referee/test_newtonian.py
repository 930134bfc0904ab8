"""Newtonian movement, and what drifts."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Fired, Moved
from tests.engine.referee.support import battle, far_enemy, of, planet, play, play_turn, ship


def alone(kind="frigate", **entry):
    return battle("newtonian", ship("U1", kind, **entry), far_enemy())


@pytest.mark.parametrize(
    ("speed", "thrusts", "after_each"),
    [
        (0, [3, 0], [(3, 6), (9, 6)]),
        (0, [1, 1, 1, 1], [(1, 2), (4, 4), (9, 6), (16, 8)]),
        (6, [-3], [(3, 0)]),
        (5, [-2, -1], [(3, 1), (3, -1)]),
        (0, [2, -2], [(2, 4), (4, 0)]),
    ],
)
def test_thrust_along_a_line_e060_to_e064(speed, thrusts, after_each):
    made, seen = alone(speed=speed), []
    for thrust in thrusts:
        play_turn(made, UPF=f"face {'N' if thrust > 0 else 'S'}, burn {abs(thrust)}" if thrust else "")
        seen.append((-made.ships["U1"].at[1], -made.ships["U1"].velocity[1]))
    assert seen == after_each


def test_thrust_across_the_velocity_and_a_turn_after_it_e065_b3():
    made = alone(speed=4)
    play(made, UPF="face SE, burn 2, face NW")
    assert (made.ships["U1"].at, made.ships["U1"].velocity, made.ships["U1"].facing) == ((2, -4), (4, -4), 300)


@pytest.mark.parametrize(("plot", "why"), [("face SE", "60 degrees"), ("burn, right, burn", "one way a turn")])
def test_illegal_plots_b3(plot, why):
    with pytest.raises(Refusal, match=why):
        referee.give_orders(alone("heavy cruiser"), "UPF", plot)


def test_a_trim_lets_an_odd_speed_stop_b2():
    made = alone(speed=5)
    play(made, UPF="face S, burn 2, trim")
    assert (made.ships["U1"].at, made.ships["U1"].velocity) == ((0, -3), (0, 0))


def test_a_mine_keeps_its_layers_velocity_e066():
    made = alone("minelayer", velocity={"NE": 1, "SE": 2})
    for turn in range(3):
        play_turn(made, UPF="mine, burn" if turn == 0 else "")
    assert made.secrets["UPF"].mines[0].at == (9, -3)


def test_a_drifting_mine_catches_what_it_crosses_b4():
    made = battle("newtonian", ship("U1", "minelayer", speed=10), ship("S1", "freighter", (0, -15)))
    play_turn(made, UPF="mine; hold fire")
    assert [(e.weapon, e.spot) for e in of(play(made), Fired)] == [("M", (0, -15))]


def test_a_seeker_thrusts_two_for_six_turns_e067_b5():
    made = alone("minelayer")
    play_turn(made, UPF="drop seeker")
    made.ships["U1"].at = (0, -200)
    referee.give_orders(made, "UPF", "U1a: wake")
    assert [-of(play_turn(made), Moved, tag="U1a")[0].path[-1][1] for _ in range(6)] == [2, 8, 18, 32, 50, 72]


@pytest.mark.parametrize(("plot", "velocity"), [("", (0, -8)), ("skim", (-8, 0))])
def test_skimming_bends_the_path_and_the_velocity_b7(plot, velocity):
    made = battle("newtonian", ship("U1", at=(1, 3), speed=8), far_enemy(), planet=planet())
    play(made, UPF=plot)
    assert (made.ships["U1"].fate, made.ships["U1"].velocity) == ("present", velocity)


def test_evasion_covers_all_but_beams_and_costs_a_random_burn_b6():
    made = battle("newtonian", ship("U1"), ship("S1", "assault scout", (0, 3)))
    events = play(made, Sathar="evade")
    assert {e.weapon: e.chance for e in of(events, Fired, tag="U1")} == {"LB": 35, "RB": 20, "T": 30}
    play(made, {"evasion thrust": 3, "direction 1": 3, "evasion facing": 6}, Sathar="burn 5")
    assert (made.ships["S1"].at, made.ships["S1"].velocity, made.ships["S1"].facing) == ((3, 3), (6, 0), 300)
