"""The rule set that docs/adding-a-rule-set.md builds needs only its own part and a place in the registry."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from engine import referee
from engine.computer.simulate import give_sheets
from engine.model.battle import load, save
from engine.model.events import Fired
from engine.reports.stops import report
from engine.rulesets import registry
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.engine.referee.support import of
from tests.engine.referee.test_contract import random_battle

GUIDE = Path(__file__).parents[3] / "docs" / "adding-a-rule-set.md"


@pytest.fixture(autouse=True)
def brawl(monkeypatch):
    """Runs the guide's own code, as if it stood in the registry."""
    names = {"CLASSIC": registry.CLASSIC, "replace": replace}
    for block in re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL):
        exec(block, names)
    monkeypatch.setitem(registry.RULE_SETS, "brawl", names["BRAWL"])


def test_the_computer_fights_a_duel_under_it():
    battle = set_up(bundled()["duel"], secret="brawl", rules="brawl")
    shots = []
    while not battle.result:
        give_sheets(battle, dict.fromkeys(battle.sides, "admiral"))
        events = referee.advance(battle).events
        assert str(report(referee.view(battle, None), events))
        shots += of(events, Fired)
        battle = load(save(battle))
    beams = [shot.odds for shot in shots if battle.tables.weapons[shot.weapon].kind == "beam"]
    assert any(odds.range > 3 for odds in beams)
    assert all(odds.modifiers.get("range", 0) == -5 * max(0, odds.range - 3) for odds in beams)


def test_it_keeps_the_contract_and_never_asks_for_defensive_fire():
    assert of(random_battle("brawl", (), "live", seed=1), Fired)
    assert "defensive fire" not in registry.rules_for("brawl").places
