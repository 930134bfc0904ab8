"""Fleets that are drawn by their price."""

from statistics import fmean

import pytest

from engine.model.events import Fired
from engine.model.ship_classes import standard_classes
from engine.referee import advance
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.matches import match_scenario
from engine.scenarios.setup import set_up
from engine.scenarios.skirmish import MOST_BOUGHT, budgets, draw_fleet, draw_skirmish, fleet_price, skirmish_layout

each_rule_set = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)


@each_rule_set
def test_skirmishes_are_fair_unlike_and_varied(rules):
    matches, classes = [draw_skirmish(str(seed), rules) for seed in range(100)], standard_classes()
    for ours, theirs in (match.fleets for match in matches):
        assert fleet_price(ours, rules) == pytest.approx(fleet_price(theirs, rules), rel=0.031)
        assert 5 <= len(ours + theirs) <= 7 and not set(ours) & set(theirs)
        assert abs(fmean(classes[name].adf for name in ours) - fmean(classes[name].adf for name in theirs)) > 0.5
    assert len({repr(match.fleets) for match in matches}) > 60
    seekers = {name for name, design in classes.items() if any(code.startswith("S") for code in design.weapons)}
    assert sum(bool(seekers & {*match.fleets[0], *match.fleets[1]}) for match in matches) > 33
    assert 33 < sum("planet" in match.terrain for match in matches) < 67
    assert draw_skirmish("7", rules) == matches[7]


@each_rule_set
def test_a_drawn_fleet_spends_most_of_any_budget_and_never_more(rules):
    allowed = budgets(rules)
    for budget in (allowed[0], allowed[0] * 9, allowed[-1] // 10, allowed[-1] // 2, allowed[-1]):
        fleet = draw_fleet("seed", rules, budget)
        assert 0.8 * budget <= fleet_price(fleet, rules) <= budget and len(fleet) <= MOST_BOUGHT


@each_rule_set
def test_two_captains_who_only_press_ready_see_a_shot_by_their_second_press(rules):
    for seed in "abcd":
        scenario = match_scenario(draw_skirmish(seed, rules), rules=rules.name, layout=skirmish_layout(rules))
        battle, presses = set_up(scenario, secret=seed, pace="auto"), []
        while not any(isinstance(event, Fired) for event in advance(battle).events):
            presses += battle.awaited
            assert not battle.result and all(presses.count(side) <= 2 for side in battle.sides)
