"""What cost a beaten side most. The figures are worked out by hand from each small record."""

import re
from itertools import product

import pytest

from engine import referee
from engine.advice.bearing import off_target
from engine.advice.debrief import debrief, debriefs, losers
from engine.model.battle import Result
from engine.model.events import Damaged, Fired, Gone, Noted, Odds, Stressed
from engine.model.notes import Note
from tests import staging
from tests.engine.advice.positions import position


def beaten(side=None, torpedoes=0, icms=0):
    battle = position("U1 frigate 0,0 N", "S1 frigate 0,-30 S")
    battle.ships["U1"].systems("T")[0].rounds = torpedoes
    battle.ships["U1"].systems("ICM")[0].rounds = icms
    battle.result = Result("last side", "Sathar", {"Sathar": "decisive"})
    return referee.view(battle, side)


def hit(weapon, points, roll=1, number=1):
    shot = Fired("S1", number, weapon, "U1", (0, 0), (0, 0), Odds(50, "RH", 2, {}), 50, roll, True, turn=2)
    return [shot, Damaged("U1", number, weapon, "hull", 40 - points, points=points, turn=2)]


@pytest.mark.parametrize(
    ("stores", "events", "cost", "advice"),
    [
        ({"torpedoes": 2}, hit("LB", 9), "U1 ended with 2 torpedoes unfired.", "within 4 hexes"),
        (
            {"icms": 4},
            hit("T", 30, roll=25),  # Three ICMs take 50% down to 20%.
            "In turn 2, a torpedo hit U1 for 30 hull. 3 more ICMs would have stopped it, and U1 ended with 4 unused.",
            "“U1: icm 3 v T”",
        ),
        ({"icms": 2}, hit("T", 30, roll=25), "UPF took 30 hull of damage, all of it from torpedo hits.", "4 hexes"),
        (
            {},
            [*hit("LB", 3), Noted("U1", Note("mask-lost"), turn=2), *hit("LC", 18, number=2)],
            "U1 lost its masking screen in turn 2, and lasers then took 18 hull that turn.",
            "coast",
        ),
        (
            {},
            [*hit("LC", 24), Stressed("U1", 8, 2, turn=3), Gone("U1", "destroyed", (0, 0), "break-up", turn=3)],
            "U1 broke up under the strain in turn 3, on an 8% risk.",
            "“U1: stress 0”",
        ),
    ],
)
def test_the_greatest_cost_comes_first_with_one_thing_to_try(stores, events, cost, advice):
    first, second, *_ = debrief(beaten(**stores), events, "UPF").lines
    assert first == cost and second.label == "Try" and advice in second


@pytest.mark.parametrize(("facing", "off"), [("S", [(20, 20)]), ("N", [])])
def test_minutes_off_target_are_counted_while_an_enemy_is_in_range(facing, off):
    battle = position(f"U1 frigate 0,0 {facing}", "S1 frigate 0,-8 S", rules="vector")
    referee.give_orders(battle, "UPF", "U1: hold fire")
    referee.give_orders(battle, "Sathar", "S1: hold fire")
    events = [*referee.advance(battle).events, *referee.advance(battle).events]
    events.append(Noted("S1", Note("screen-lowered"), turn=2, minute=10))
    assert [(each.off, each.in_range) for each in off_target(referee.view(battle, None), events, "UPF")] == off


def test_everyone_is_shown_the_losers_and_a_draw_has_none():
    assert [[each.title for each in debriefs(beaten(side), [])] for side in (None, "UPF", "Sathar")] == [
        ["What cost UPF most"]
    ] * 3
    view = beaten()
    view.result = Result("turn limit", None, {})
    assert losers(view) == []


def test_every_order_that_is_advised_can_be_given():
    advised = []
    for rules, secret in product(staging.RULES, "abc"):
        staged = staging.play(staging.fleets(2, gap=6), rules, turns=6, secret=secret)
        for side in ("UPF", "Sathar"):
            lines = debrief(staged.view(), staged.all_events, side).lines
            advised += [(staged.battles[0], side, order) for order in re.findall("“(.*?)”", " ".join(lines))]
    assert advised
    for battle, side, order in advised:
        referee.give_orders(battle, side, order)


def test_a_ship_that_broke_up_out_of_control_is_not_told_to_limit_its_stress():
    battle = position("U1 frigate 0,0 N", "S1 frigate 0,-30 S")
    battle.ships["U1"].faults.append("navigation")
    events = [*hit("LC", 24), Stressed("U1", 8, 2, turn=3), Gone("U1", "destroyed", (0, 0), "break-up", turn=3)]
    cost, advice, *_ = debrief(referee.view(battle, None), events, "UPF").lines
    assert cost == "U1 broke up under the strain in turn 3, out of control, on an 8% risk."
    assert "then flee" in advice and "stress" not in advice
