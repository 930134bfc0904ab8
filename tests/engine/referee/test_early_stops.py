"""Where `auto` pace stops in the middle of a turn."""

import pytest

from engine.model.notes import Note
from tests.engine.referee.support import battle, far_enemy, play, play_turn, ship


def stops_in_turn(made, dice=None, **sheets):
    """The minutes that have been played at each early stop, with its reason."""
    stops, turn = [], made.turn
    play(made, dice, **sheets)
    while made.turn == turn and not made.result:
        stops.append((made.round, made.news.code))
        play(made, dice)
    return stops


@pytest.mark.parametrize(("hull", "stops"), [(31, [(2, "hull-failing")]), (40, []), (29, [])])
def test_a_hull_that_falls_under_three_quarters_stops_play_at_once(hull, stops):
    """The battery hits for 1 in each minute, and a hull that was already low is no news."""
    made = battle("vector", ship("U1"), ship("S1", at=(0, -20)), pace="auto")
    play_turn(made, UPF="U1: hold fire", Sathar="S1: hold fire")
    made.ships["S1"].hull = hull
    play_turn(made)
    assert stops_in_turn(made, {"table": 30, "U1": 1}, UPF="U1: fire; hold LC") == stops


def test_torpedo_range_stops_play_before_the_first_launch_and_beam_range_does_not():
    made = battle("vector", ship("U1", velocity={"N": 30}), ship("S1", "freighter", (0, -33)), pace="auto")
    play(made)
    # At 3 hexes a minute, the 33 are down to a torpedo's 12 after 7 minutes.
    assert (made.round, made.news) == (7, Note("torpedo-range"))
    assert made.ships["U1"].systems("T")[0].rounds == 2
    assert stops_in_turn(made) == []


def test_a_seeker_stops_play_as_it_closes_and_not_at_its_launch():
    far = battle("vector", ship("U1", "battleship"), far_enemy(), pace="auto")
    assert stops_in_turn(far, UPF="U1: m1 launch seeker at S9") == []
    near = battle("vector", ship("U1", "battleship"), ship("S1", "freighter", (0, -9)), pace="auto")
    assert [code for _, code in stops_in_turn(near, UPF="U1: m1 launch seeker at S1")] == ["seeker-closing"]


def test_the_last_stop_is_kept_for_a_hull_and_there_is_no_third():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -200)), pace="auto")
    made.ships["U1"].adf = 0
    play(made)
    assert (made.round, made.news) == (2, Note("drive-lost", {"ship": "U1"}))
    made.ships["U1"].mr = 0
    assert stops_in_turn(made) == []
    made.ships["S1"].hull = 29
    play(made)
    made.ships["U1"].hull = 29
    play(made)
    made.ships["S1"].mr = 0
    assert (made.round, made.news, stops_in_turn(made)) == (2, Note("hull-failing", {"ship": "U1"}), [])


def test_one_ship_of_a_large_fleet_stops_nothing():
    made = battle("vector", *(ship(f"U{n}", at=(n, 0)) for n in range(1, 7)), far_enemy(), pace="auto")
    made.ships["U1"].hull = 29
    assert stops_in_turn(made) == []


def test_what_a_side_cannot_see_stops_nothing():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -90000)), pace="auto", options=("sensors",))
    made.ships["U1"].hull = 29
    assert stops_in_turn(made) == []
