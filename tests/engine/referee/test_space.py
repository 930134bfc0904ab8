"""Hexes, arcs, sight lines and the table."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.model.ships import Mine
from engine.rulesets.registry import HEXES, SMALL_HEXES, TABLE
from engine.space.geometry import Arc, add
from engine.space.hexes import STEPS, Hexes, components, step
from engine.space.table import SHIP_RADIUS, SPACING, whole_inches

hexes = st.tuples(st.integers(-60, 60), st.integers(-60, 60))


@pytest.mark.parametrize(
    ("record", "netted"),
    [
        ({0: 5, 3: 4}, {0: 1}),  # E027
        ({0: 4, 2: 3}, {0: 1, 1: 3}),  # E028
        ({0: 2, 2: 2, 4: 2}, {}),  # E029
        ({0: 600, 3: 600}, {}),  # E030
    ],
)
def test_components_cancel_a4(record, netted):
    velocity = (0, 0)
    for direction, speed in record.items():
        velocity = add(velocity, step(direction * 60, speed))
    assert components(velocity) == {direction * 60: speed for direction, speed in netted.items()}


@given(hexes)
def test_any_velocity_is_two_neighbouring_components_a4(velocity):
    parts = components(velocity)
    total = (0, 0)
    for facing, speed in parts.items():
        total = add(total, step(facing, speed))
    assert total == velocity
    assert all(speed > 0 for speed in parts.values())
    assert sum(parts.values()) == HEXES.range((0, 0), velocity)


def test_odd_columns_are_half_a_hex_lower():
    around = [HEXES.coordinates(add(HEXES.point(-1, 0), STEPS[facing])) for facing in STEPS]
    assert around == [(-1, -1), (0, 0), (0, 1), (-1, 1), (-2, 1), (-2, 0)]


@given(hexes, hexes)
def test_a_line_is_a_chain_of_neighbours_a6(a, b):
    line = HEXES.line(a, b)
    assert (line[0], line[-1]) == (a, b)
    assert [HEXES.range(a, at) for at in line] == list(range(HEXES.range(a, b) + 1))
    assert all(HEXES.range(line[i], line[i + 1]) == 1 for i in range(len(line) - 1))


@pytest.mark.parametrize("facing", STEPS)
def test_the_forward_arc_is_three_wide_without_the_neighbours_k6(facing):
    centre = {step(facing, k) for k in range(7)}
    flanks = {add(step(facing, k), STEPS[(facing + side) % 360]) for k in range(1, 6) for side in (60, -60)}
    disc = [(q, r) for q in range(-6, 7) for r in range(-6, 7) if HEXES.range((0, 0), (q, r)) <= 6]
    assert {at for at in disc if HEXES.arc((0, 0), facing, at) is Arc.HEAD_ON} == centre
    assert {at for at in disc if HEXES.arc((0, 0), facing, at) is Arc.FORWARD} == flanks


def test_vector_lanes_are_nine_and_three_wide_a10():
    arcs = [SMALL_HEXES.arc((0, 0), 0, SMALL_HEXES.point(column, -20)) for column in range(-5, 6)]
    assert arcs == [0, 1, 1, 1, 2, 2, 2, 1, 1, 1, 0]


def test_a_planet_blocks_only_when_every_shortest_path_crosses_it():
    assert HEXES.hides((0, 0), (0, 2), (0, -2))
    assert not HEXES.hides((0, 0), (0, 2), (1, -3))
    assert SMALL_HEXES.hides((0, 0), (0, 5), (1, -6))
    assert not SMALL_HEXES.hides((0, 0), (2, 4), (2, -6))


def test_inches_round_halves_up_e097():
    assert [whole_inches(x) for x in (0.5, 2.5, 8.49, 8.5, 20.49, 20.5)] == [1, 3, 8, 9, 20, 21]


@pytest.mark.parametrize(
    ("x", "off_bow", "arc"),
    [(0.8, 4.57, Arc.HEAD_ON), (0.9, 5.14, Arc.FORWARD), (5.7, 29.68, Arc.FORWARD), (5.8, 30.11, Arc.OUTSIDE)],
)
def test_table_arcs_e104_to_e107(x, off_bow, arc):
    assert round(TABLE.angle((0, 0), (x, -10)), 2) == off_bow
    assert TABLE.arc((0, 0), 0, (x, -10)) is arc


def test_two_ships_half_an_inch_apart_are_a_wall_d6():
    wall = [Mine("", "", (-SPACING / 2, -5)), Mine("", "", (SPACING / 2, -5))]
    assert TABLE.first_in_the_way((0, 0), (0, -10), wall, SHIP_RADIUS + 1e-6)


@given(st.sampled_from([1, 3]), st.tuples(*[st.integers(-7, 7)] * 4))
def test_a_planet_hides_only_what_every_shortest_path_must_cross_it_to_reach(scale, places):
    grid, a, b = Hexes(scale), places[:2], places[2:]
    assume(min(grid.range(a, (0, 0)), grid.range(b, (0, 0))) > grid.close)
    front = {a}
    for left in reversed(range(grid.range(a, b))):
        onward = {(q + dq, r + dr) for q, r in front for dq, dr in STEPS.values()}
        front = {at for at in onward if grid.range(at, b) == left and grid.range(at, (0, 0)) > grid.close}
    assert grid.hides((0, 0), a, b) == (not front)
