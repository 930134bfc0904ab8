"""How the Second Sathar War is won."""

import pytest

from engine.campaign.reports import wording
from engine.common.refusal import Refusal
from tests.sathar_war import SatharWar


def war_on(condition):
    war = SatharWar(quiet=True)
    war.order(f"condition {condition}", "Sathar")
    return war


def test_the_sathar_win_on_twelve_stations_with_all_four_fortresses():
    war = war_on(3)
    war.destroy("UPF", "armed station")
    war.destroy("UPF", "fortress", 3)
    war.play()
    assert not war.world.outcome
    war.destroy("UPF", "fortress")
    war.play()
    assert wording.verdict(war.world) == "Sathar wins: by destroying 12 stations and 4 fortresses."


@pytest.mark.parametrize(
    ("condition", "losses"),
    [(1, {"assault carrier": 2}), (2, {"heavy cruiser": 5}), (3, {"fighter": 25, "destroyer": 15})],
)
def test_the_sathar_retreat_on_the_last_loss_of_their_condition(condition, losses):
    war = war_on(condition)
    *others, (last, number) = losses.items()
    for name, many in (*others, (last, number - 1)):
        war.destroy("Sathar", name, many)
    war.play()
    assert not war.world.outcome
    war.destroy("Sathar", last, 1)
    war.play()
    assert war.world.outcome.winner == "UPF"


@pytest.mark.parametrize(("fortresses", "winner"), [(2, "UPF"), (1, None), (0, "Sathar")])
def test_w2_a_retreat_is_judged_by_the_fortresses_that_are_left(fortresses, winner):
    war = war_on(1)
    war.destroy("UPF", "fortress", 4 - fortresses)
    war.destroy("Sathar", "assault carrier", 2)
    war.play()
    assert war.world.outcome.winner == winner
    assert "retreated on losing 2 assault carriers" in wording.verdict(war.world)
    assert ("marginal" in wording.verdict(war.world)) == (winner == "Sathar")


def test_w3_each_tenday_is_counted_afresh():
    war = war_on(4)
    war.destroy("UPF", "armed station", 5)
    war.play(10)
    war.destroy("UPF", "fortress", 1)
    assert war.days_until(lambda: war.world.outcome) == 9
    assert war.world.round == 20


@pytest.mark.parametrize(("regulars", "retreats"), [(1, True), (2, False)])
def test_w3_only_regular_starships_lost_in_battle_are_set_against_each_other(regulars, retreats):
    war = war_on(5)
    war.destroy("Sathar", "destroyer", 2)
    war.destroy("Sathar", "fighter", 3)
    war.destroy("Sathar", "frigate", 5, "jump")
    war.destroy("UPF", "light cruiser", regulars)
    war.sink("Hentz Station", *(vessel.name for vessel in war.fleet("Araks Militia").ships))
    war.play(9)
    assert not war.world.outcome
    war.play()
    assert bool(war.world.outcome) == retreats


def test_w7_on_day_100_the_sathar_retreat():
    war = war_on(3)
    war.world.round = 99
    war.play()
    assert not war.world.outcome
    war.play()
    assert wording.verdict(war.world) == "UPF wins: Sathar retreated, with 4 fortresses left against it."


def test_the_condition_can_be_changed_until_the_first_day_is_played():
    war = SatharWar(day=0)
    with pytest.raises(Refusal, match="from 1 to 5"):
        war.order("condition 6", "Sathar")
    with pytest.raises(Refusal, match="no retreat condition"):
        war.order("condition 1")
    war.play(2)
    with pytest.raises(Refusal, match="fixed when the war began"):
        war.order("condition 1", "Sathar")
