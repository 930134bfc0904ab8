"""Close in keeps its bow guns bearing, and a fleet can close together."""

from itertools import combinations

import pytest

from engine import referee
from engine.advice import menus
from engine.model.events import Fired
from engine.rulesets.registry import RULE_SETS
from tests.engine.referee.support import battle, of, play_turn, ship


@pytest.mark.parametrize("kind", ["frigate", "destroyer"])
def test_a_ship_too_fast_to_stop_fires_its_cannon_every_minute_of_the_approach_a7(kind):
    made = battle("vector", ship("U1", kind, speed=20), ship("S1", at=(0, -28), facing="S"))
    shots = of(play_turn(made, UPF="intercept S1"), Fired, tag="U1", weapon="LC")
    assert [shot.minute for shot in shots] == list(range(1, 11))


def test_it_brakes_before_the_guns_are_in_range():
    made = battle("vector", ship("U1", speed=30), ship("S1", at=(0, -120), facing="S"))
    play_turn(made, UPF="intercept S1")
    assert made.ships["U1"].velocity == (0, -26)


def test_a_ship_that_turns_slowly_ends_a_newtonian_move_with_its_bow_on_the_target_b3():
    made = battle("newtonian", ship("U1", "heavy cruiser", speed=6), ship("S1", at=(0, -12), facing="S"))
    play_turn(made, UPF="intercept S1")
    assert made.ships["U1"].facing == 0


def fleet(rules):
    scale = RULE_SETS[rules].geometry.scale
    ships = [
        ship(f"U{n + 1}", kind, (n * scale, 0)) for n, kind in enumerate(("assault scout", "frigate", "heavy cruiser"))
    ]
    return battle(rules, *ships, ship("S1", "armed station", (0, -70 * scale)))


def spread_on_contact(rules, goal):
    """How far apart the fleet is, in base hexes, at the end of the first turn that brings a ship within 20."""
    made, geometry = fleet(rules), RULE_SETS[rules].geometry
    *ours, foe = made.ships.values()
    play_turn(made, UPF=f"all: {goal}")
    while min(geometry.range(each.at, foe.at) for each in ours) > 20 * geometry.scale:
        assert made.turn < 15
        play_turn(made)
    return max(geometry.distance(a.at, b.at) for a, b in combinations(ours, 2)) / geometry.scale


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_fleet_that_closes_together_arrives_together(rules):
    assert spread_on_contact(rules, "intercept S1 together") <= 6
    assert spread_on_contact(rules, "intercept S1") > 12


def test_close_together_is_one_pick_for_several_ships():
    made = fleet("vector")
    view, tags = referee.view(made, "UPF"), ["U1", "U2", "U3"]
    assert "Close together" not in [pick.label for pick in menus.offered(menus.manoeuvres, view, ["U1"])]
    (pick,) = [pick for pick in menus.offered(menus.manoeuvres, view, tags) if pick.label == "Close together"]
    referee.give_orders(made, "UPF", menus.sheet_for(menus.manoeuvres, view, tags, pick.key))
    assert [orders[0].written() for orders in made.secrets["UPF"].orders.values()] == ["intercept S1 together"] * 3
