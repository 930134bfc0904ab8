"""Where `auto` pace stops in the middle of a turn."""

import pytest

from engine import referee
from engine.model.notes import Note
from tests.engine.referee.support import battle, far_enemy, play, ship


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
    made.ships["S1"].hull = hull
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


def harm(made, tag, **figures):
    """Changes a ship just after play has gone on from a stop."""
    referee.advance_one_step(made)
    for name, value in figures.items():
        setattr(made.ships[tag], name, value)


def test_the_last_stop_is_kept_for_a_hull_and_there_is_no_third():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -200)), pace="auto")
    harm(made, "U1", adf=0)
    play(made)
    assert (made.round, made.news) == (2, Note("drive-lost", {"ship": "U1"}))
    harm(made, "U1", mr=0)
    assert stops_in_turn(made) == []
    for minute, tag in enumerate(("S1", "U1"), 1):
        harm(made, tag, hull=29)
        play(made)
        assert (made.round, made.news) == (minute, Note("hull-failing", {"ship": tag}))
    harm(made, "S1", mr=0)
    assert stops_in_turn(made) == []


@pytest.mark.parametrize(("ships", "stops"), [(5, [(1, "hull-failing")]), (6, [])])
def test_a_ship_that_is_under_a_fifth_of_its_side_stops_nothing(ships, stops):
    made = battle("vector", *(ship(f"U{n + 1}", at=(n, 0)) for n in range(ships)), far_enemy(), pace="auto")
    harm(made, "U1", hull=29)
    assert stops_in_turn(made) == stops


def test_what_a_side_cannot_see_stops_nothing():
    made = battle("vector", ship("U1"), ship("S1", at=(0, -90000)), pace="auto", options=("sensors",))
    harm(made, "U1", hull=29)
    assert stops_in_turn(made) == []
