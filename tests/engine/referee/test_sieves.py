"""Each shortcut gives what measuring to everything would."""

from random import Random

import pytest

from engine.model.ships import Mine
from engine.rules import effort
from engine.rulesets.registry import HEXES, SMALL_HEXES, TABLE
from engine.space.places import Places


def somewhere(rng, geometry):
    return geometry.from_xy(rng.randint(-16, 16) / 2, rng.randint(-16, 16) / 2)


@pytest.mark.parametrize("geometry", [HEXES, SMALL_HEXES, TABLE])
def test_places_miss_nothing_and_keep_their_order(geometry):
    rng = Random(1)
    mines = [Mine("UPF", f"U{number}", somewhere(rng, geometry)) for number in range(60)]
    places = Places(geometry, mines)
    for _ in range(100):
        track, radius = [somewhere(rng, geometry) for _ in range(3)], rng.randrange(4)
        gaps = {mine.launcher: geometry.distance(track[0], mine.at) for mine in mines}
        assert places.nearest(track[0]) == [mine for mine in mines if gaps[mine.launcher] == min(gaps.values())]
        assert list(places.within(track[0], radius)) == [mine for mine in mines if gaps[mine.launcher] <= radius]
        assert places.passed(track, radius) == [mine for mine in mines if geometry.passes(track, mine.at, radius)]


def test_a_move_first_reaches_a_place_at_the_first_near_hex_of_its_line():
    rng = Random(2)
    for _ in range(2000):
        a, b, centre, radius = *(somewhere(rng, HEXES) for _ in range(3)), rng.randrange(4)
        near = [at for at in HEXES.line(a, b) if HEXES.range(at, centre) <= radius]
        assert HEXES.reaches(a, b, centre, radius) == (near[0] if near else None)


def test_the_cheapest_is_the_first_of_the_least_costly():
    rng = Random(3)
    for _ in range(300):
        options = [(rng.randrange(4), rng.randrange(3), number) for number in range(8)]
        found = effort.cheapest(options, lambda option: option[0], lambda option: option[0] + option[1])
        assert found == min(options, key=lambda option: option[0] + option[1])


def test_a_battle_of_30_ships_searches_in_full():
    assert min(effort.targets(30), effort.watchers(30)) >= 30
    assert effort.turns(30, speed=60, mr=10) == 10
    assert effort.speeds(30, range(41), 20) == list(range(41))
