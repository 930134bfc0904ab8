"""The booklet's Basic scenarios, and the evacuation that one of them turns on (K13)."""

import pytest

import data
from engine import referee
from engine.advice.victory import standing
from engine.common.refusal import Refusal
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.setup import set_up
from tests.engine.referee.support import Loaded, play_turn

FILE = data.read("scenarios/surprise-attack.toml").decode()
HARMLESS = "all: hold fire"


def opened(rules="classic", text=FILE):
    made = set_up(read_scenario(text.encode()), secret="test", rules=rules, pace="turn")
    for tag in ("S1", "S2"):
        made.ships[tag].speed, made.ships[tag].velocity = 0, (0, 0)
    referee.advance(made, Loaded())
    play_turn(made, UPF=HARMLESS, Sathar=HARMLESS)
    return made


def test_the_fleets_have_the_booklets_hull_points_k13():
    for name, hulls in (("surprise-attack", (80, 130)), ("fortress-kdikit", (356, 385))):
        made = set_up(bundled()[name], secret="test")
        totals = [sum(ship.hull for ship in made.ships.values() if ship.side == side) for side in ("UPF", "Sathar")]
        assert (made.rules, made.order_of_play[0], tuple(totals)) == ("classic", "Sathar", hulls)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_three_turns_at_the_dock_and_a_run_win_it_k13(rules):
    made = opened(rules)
    play_turn(made)
    assert "after 1 more turn at the dock" in standing(referee.view(made, None))[0].lines[0]
    assert not made.ships["U3"].weapons[0].out
    play_turn(made)
    assert made.ships["U3"].weapons[0].out
    play_turn(made, UPF="U1: flee")
    while not made.result:
        play_turn(made)
    assert made.result.winner == "UPF" and made.turn < 15


def test_a_frigate_that_leaves_the_people_behind_loses():
    made = opened()
    play_turn(made, UPF="U1: flee")
    while not made.result:
        play_turn(made)
    assert made.result.winner == "Sathar" and made.errands["U1"].turns_left == 2


def test_the_turns_need_not_be_in_a_row_and_the_turn_of_docking_is_not_whole():
    made = opened()
    play_turn(made, UPF="U1: goto 0,-3")
    assert not made.ships["U1"].docked_at
    play_turn(made, UPF="U1: dock U3")
    while not made.ships["U1"].docked_at:
        play_turn(made)
    assert made.errands["U1"].turns_left == 2
    play_turn(made)
    assert made.errands["U1"].turns_left == 1


@pytest.mark.parametrize("tag", ["U1", "U3"])
def test_it_is_lost_at_once_with_the_frigate_or_the_unrescued_station(tag):
    made = opened()
    made.ships[tag].fate = "destroyed"
    for ship in made.ships.values():
        ship.docked_at = None
    play_turn(made)
    assert made.result.winner == "Sathar" and made.turn == 2


def test_with_no_enemy_left_the_people_are_safe():
    made = opened()
    referee.concede(made, "Sathar")
    assert made.result.winner == "UPF" and made.result.grades["UPF"] == "decisive"


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [("safe_after = 25", "", "needs safe_after"), ('base = "U3"', 'base = "S1"', "cannot evacuate S1")],
)
def test_an_impossible_evacuation_is_refused(old, new, why):
    with pytest.raises(Refusal, match=why):
        opened(text=FILE.replace(old, new))
