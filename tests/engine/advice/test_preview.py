import pytest

from engine import referee
from engine.advice.preview import at_risk, preview
from engine.model.battle import save
from tests.engine.advice.positions import PLANET, position, upf
from tests.staging import RULES

FAR = "S1 frigate 0,-200 S"


@pytest.mark.parametrize("rules", RULES)
def test_the_preview_is_the_move_that_is_then_flown_and_changes_nothing(rules):
    battle = position("U1 frigate 0,0 N", FAR, rules=rules, U1=4)
    view, before = upf(battle, "U1: goto 20,-10"), save(battle)
    planned = preview(view, ["U1"]).end.ships["U1"]
    assert save(battle) == before
    referee.advance(battle)
    assert (planned.at, planned.facing) == (battle.ships["U1"].at, battle.ships["U1"].facing)
    assert planned.at != (0, 0)


@pytest.mark.parametrize("rules", RULES)
def test_it_knows_neither_the_dice_nor_the_enemys_orders(rules):
    previews = []
    for secret, sheet in (("one", "S1: flee; hold fire"), ("two", "S1: intercept U1; mine")):
        battle = position("U1 frigate 0,0 N", "S1 minelayer 0,-20 S", rules=rules, U1=6, S1=6)
        battle.secret = secret
        referee.give_orders(battle, "Sathar", sheet)
        seen = preview(upf(battle, "U1: intercept S1"), ["U1"])
        previews.append((seen.events, seen.dangers, seen.cautions, seen.courses))
    assert previews[0] == previews[1]


@pytest.mark.parametrize("rules", RULES)
def test_a_crash_is_foreseen(rules):  # A6, G7
    view = upf(position("U1 frigate 0,0 N", FAR, rules=rules, extra=PLANET.format("0,-8"), U1=10))
    assert at_risk(view, ["U1"])
    assert preview(view, ["U1"]).dangers[0].startswith("U1 will crash into Rock")


def test_a_move_that_ends_pointing_at_a_planet_is_flagged():
    view = upf(position("U1 frigate 0,0 N", FAR, extra=PLANET.format("0,-8"), U1=5))
    assert "on course for Rock" in preview(view, ["U1"]).dangers[0]


def test_break_up_risk_is_exact():
    battle = position("U1 frigate 0,0 N", FAR, U1=2)
    assert not at_risk(upf(battle), ["U1"])
    battle.ships["U1"].hull = 15
    # Five points past half its hull, times two ADF and one MR.
    assert "15%" in preview(upf(battle, "U1: speed 4; fwd 1, left"), ["U1"]).dangers[0]


@pytest.mark.parametrize(
    ("ships", "sheet", "warning"),
    [
        (["S1 frigate 0,-60 S"], "", "U1: no shot, as S1 is out of range."),
        (["S1 frigate 0,-6 S"], "U1: hold fire", "U1: no shot, under orders to hold fire."),
        (["S1 frigate 0,-12 S", "U2 freighter 0,-5 N"], "U1: fire at S1", "U1: no shot, as S1 is blocked by U2."),  # D6
        (["S1 frigate 0,-7 S", "U2 freighter 0.4,-4 N"], "U1: T at S1", "U2 was in its path"),  # D8
        (["S1 frigate 0,-7 S", "U2 freighter 0.4,-4 N"], "", "blocked by U2, which would take the torpedo"),
    ],
)
def test_shots_that_will_go_wrong(ships, sheet, warning):
    view = upf(position("U1 frigate 0,0 N", *ships, rules="miniatures"), sheet)
    assert warning in " ".join(preview(view, ["U1"]).cautions)


def test_a_pass_too_fast_for_a_shot():  # A6
    view = upf(position("U1 frigate 0,0 N", "S1 freighter 2,-150 S", rules="vector", U1=500, S1=500))
    assert "too fast" in preview(view, ["U1"]).cautions[0]


def test_guessed_ranges_are_not_given_away():  # D13
    for row in (-6, -60):
        battle = position("U1 frigate 0,0 N", f"S1 frigate 0,{row} S", rules="miniatures", options=["guessed-ranges"])
        seen = preview(upf(battle, "U1: LC at S1"), ["U1"])
        assert (seen.cautions, seen.courses) == ([], ["U1 ends facing 0°, stopped."])


def test_a_whole_turn_is_shown_with_no_enemy_in_sight():
    view = upf(position("U1 frigate 0,0 N", "S1 frigate 0,-900 S", rules="vector", options=["sensors"], U1=10))
    assert list(view.ships) == ["U1"]
    assert preview(view, ["U1"]).courses == ["U1 ends at 0,-10, facing N, velocity N 10."]


def test_an_enemy_seekers_secret_target_is_not_needed():  # A15
    battle = position("U1 frigate 0,0 N", "S1 battleship 0,-90 S", rules="vector")
    referee.give_orders(battle, "Sathar", "S1: launch seeker at U1")
    referee.advance(battle)
    assert "S1a" in upf(battle).seekers
    assert preview(upf(battle), ["U1"]).courses == ["U1 ends at 0,0, facing N, at rest."]


def test_waking_a_seeker_beside_its_own_layer_is_flagged():
    battle = position("U1 minelayer 0,0 N", FAR, U1=2)
    upf(battle, "U1: drop seeker")
    for _ in battle.sides:
        referee.advance(battle)
    view = upf(battle, "U1: wake; icm 0")
    assert at_risk(view, ["U1"])
    assert preview(view, ["U1"]).dangers == ["A seeker will reach U1, and hit it at 75%."]
