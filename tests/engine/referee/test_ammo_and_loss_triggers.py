"""Conditions on ammunition, and on another ship's loss."""

import pytest

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import load, save
from engine.model.events import Fired
from engine.model.orders import Flee
from engine.orders.describe import sheet_text
from engine.rules.standing_orders import goal_of
from tests.engine.referee.support import battle, far_enemy, of, play_turn, ship


def flees(made, tag="U1"):
    view = referee.view(made, made.ships[tag].side)
    return isinstance(goal_of(view, view.ships[tag]), Flee)


def test_an_ammo_trigger_takes_over_when_the_last_round_is_fired():
    made = battle("classic", ship("U1"), ship("S1", "freighter", (0, 2)))
    play_turn(made, UPF="hold fire; T at S1; if ammo torpedo = 0 then flee")
    assert not flees(made)
    play_turn(made)
    assert (made.ships["U1"].systems("T")[0].rounds, flees(made)) == (0, True)


@pytest.mark.parametrize(
    ("test", "holds"), [("ammo = 6", True), ("ammo < 6", False), ("ammo ICM = 4", True), ("S1 ammo RB = 4", True)]
)
def test_bare_ammo_counts_a_frigates_four_rockets_and_two_torpedoes(test, holds):
    made = battle("classic", ship("U1"), ship("S1", at=(0, 20)))
    referee.give_orders(made, "UPF", f"if {test} then flee")
    assert flees(made) == holds


@pytest.mark.parametrize(("test", "why"), [("ammo LB = 0", "no ammunition"), ("hull T = 0", "only ammo")])
def test_only_ammunition_can_be_counted(test, why):
    with pytest.raises(Refusal, match=why):
        referee.give_orders(battle("classic", ship("U1"), far_enemy()), "UPF", f"if {test} then flee")


def test_a_hidden_mine_is_counted_only_by_its_owner():
    made = battle("classic", ship("U1", "minelayer", speed=2), ship("S1", at=(0, 40)))
    aboard = sum(rack.rounds for rack in made.ships["U1"].systems("M"))
    play_turn(
        made, UPF=f"fwd 1, mine; if ammo mine < {aboard} then flee", Sathar=f"if U1 ammo mine < {aboard} then flee"
    )
    assert (flees(made, "U1"), flees(made, "S1")) == (True, False)


def test_a_trigger_on_a_loss_outlives_the_ship_and_is_obeyed():
    made = battle("classic", ship("U1"), ship("S1", "freighter", (0, 2)), ship("S2", "freighter", (0, 3)))
    events = play_turn(made, UPF="hold fire; if S1 hull = 0 then LB at S2")
    assert not of(events, Fired, tag="U1")
    referee.destroy_ship(made, "S1")
    assert {shot.target for shot in of(play_turn(made), Fired, tag="U1")} == {"S2"}


@pytest.mark.parametrize("test", ["S1 hull = 0", "S1 ammo >= 0"])
def test_a_ship_out_of_sight_tells_nothing_of_its_loss_or_its_rounds(test):
    made = battle("classic", ship("U1"), ship("S1", at=(0, 29), facing="S", speed=20), far_enemy(), options=["sensors"])
    play_turn(made, UPF=f"if {test} then flee")
    assert "S1" not in referee.view(made, "UPF").ships
    assert not flees(made)
    referee.destroy_ship(made, "S1")
    assert not flees(made)
    play_turn(made)
    assert not flees(made)


def test_both_conditions_are_stored_and_written_back():
    made = battle("classic", ship("U1"), ship("S1", at=(0, 20)), far_enemy())
    referee.give_orders(made, "UPF", "if ammo torpedo <= 2 and S1 hull = 0 then flee")
    referee.destroy_ship(made, "S1")
    stored = load(save(made))
    assert flees(stored)
    written = sheet_text(referee.view(stored, "UPF"), ["U1"])
    assert written == "U1: if ammo T <= 2 and S1 hull = 0 then flee"
    referee.give_orders(stored, "UPF", written)
    assert flees(stored)
