"""The manual's examples for scenario writers and contributors."""

import re
from pathlib import Path

import pytest

from engine import referee
from engine.rulesets import registry
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.setup import set_up

DOCS = Path(__file__).parents[3] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def plays_to_its_end(scenario, rules):
    battle = set_up(scenario, secret="manual", rules=rules)
    for _ in range(200):
        referee.advance(battle)
    return battle.result is not None


@pytest.mark.parametrize("rules", registry.RULE_SETS)
def test_the_example_scenario_plays(rules):
    assert plays_to_its_end(read_scenario(example("scenarios.md", "toml").encode()), rules)


def test_every_rule_set_option_and_scenario_is_in_the_manual():
    for name in registry.RULE_SETS:
        assert (DOCS / "rules" / f"{name}.md").exists()
    for page, names in (("rules/options.md", registry.OPTIONS), ("scenarios.md", bundled())):
        assert [name for name in names if f"`{name}`" not in (DOCS / page).read_text("utf-8")] == []
