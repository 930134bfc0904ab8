"""Whole battles between computer captains. A sheet that the engine refused would raise."""

import pytest

from engine.computer.simulate import Trial, at_turn_limit, interval, wins
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled


@pytest.mark.parametrize("rules", RULE_SETS)
def test_cadets_finish_most_scenarios_before_the_turn_limit(rules):
    trials = [Trial(each, rules, (), dict.fromkeys(each.sides, "cadet"), 1) for each in bundled().values()]
    assert at_turn_limit([trial.fight(0) for trial in trials]) <= 2


@pytest.mark.parametrize(
    ("name", "rules", "options"),
    [
        ("zebulon", "vector", ("sensors",)),
        ("the-stand", "classic", ("path-fire",)),
        ("ambush", "segmented", ("salvos",)),
        ("close-escort", "newtonian", ("damage-diffusion",)),
        ("the-stand", "miniatures", ("guessed-ranges",)),
    ],
)
def test_the_admirals_sheets_are_legal_and_a_trial_repeats(name, rules, options):
    scenario = bundled()[name]
    trial = Trial(scenario, rules, options, dict(zip(scenario.sides, ("admiral", "cadet"), strict=True)), 1)
    assert trial.fight(0) == trial.fight(0)


def test_the_admiral_beats_the_cadet():
    trial = Trial(bundled()["duel"], "miniatures", (), {"UPF": "cadet", "Sathar": "admiral"}, 1)
    outcomes = [trial.fight(number) for number in range(8)]
    assert wins(outcomes, "Sathar") > wins(outcomes, "UPF")


def test_wilsons_interval():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
