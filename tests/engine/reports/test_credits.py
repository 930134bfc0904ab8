"""A report names a character only where their skill counted."""

import pytest
from msgspec.structs import replace

from engine import referee
from engine.characters.crews import veterans
from engine.model.events import Damaged, Fired, Noted, Odds, Repaired, Stressed
from engine.model.notes import Note
from engine.model.ships import Crew
from engine.reports.stops import recap, report
from engine.scenarios.library import read_scenario
from games.battles.lobby.drafts import set_up_plan
from games.records.battles import BattlePlan
from tests.tabletop import scenario

ABOARD = {"pilot": "Ace", "engineer": "Mira", "LB gunner": "Rell"}
SKILLED = Crew(ABOARD, evasion=20, forward=20, extra_mr=30, repair=40, stress=10)


def hit(weapon, modifiers, note=None):
    shot = Fired("U1", 1, weapon, "S1", (0, 0), (0, -3), Odds(50, None, 3, modifiers, note=note), 70, 5, True, turn=1)
    return [shot, Damaged("S1", 1, weapon, "hull", 35, points=5, turn=1)]


def dodge():
    return [Fired("S1", 1, "T", "U1", (0, -3), (0, 0), Odds(50, None, 3, {"evasion": -40}), 10, 30, False, turn=1)]


def told(crew, events, tell=report):
    battle = set_up_plan(BattlePlan(read_scenario(scenario("U1 frigate 0,0 N", "S1 frigate 0,-3 S"))), None, "secret")
    referee.set_crew(battle, "U1", crew)
    [line] = tell(referee.view(battle, None), events).headlines
    return line


GUNNER = hit("LB", {"gunner": 30}, Note("gunner-fires", {"gunner": "Rell", "base": 40}))
REPAIR = [Repaired("U1", "hull", 80, 10, True, hull=4, turn=1)]


@pytest.mark.parametrize(
    ("events", "credit"),
    [
        (GUNNER, "Rell as gunner"),
        (hit("LC", {"pilot": 20}), "Ace as pilot"),
        (dodge(), "Ace as pilot"),
        ([Noted("U1", Note("extra-turn-made", {"roll": 9, "chance": 30}), turn=1)], "Ace as pilot"),
        (REPAIR, "Mira as engineer"),
        ([Stressed("U1", 15, 60, turn=1)], "Mira as engineer"),
    ],
)
def test_a_skill_that_counted_is_credited(events, credit):
    assert told(SKILLED, events).endswith(f", with {credit}.")


@pytest.mark.parametrize(
    ("crew", "events"),
    [
        (SKILLED, hit("LB", {}, Note("computer-fires", {"gunner": "Rell", "base": 40}))),
        (SKILLED, hit("T", {})),
        (replace(veterans(3), names=ABOARD), REPAIR),
        (replace(veterans(3), names=ABOARD), hit("LC", {"pilot": 15})),
    ],
)
def test_the_computers_work_and_the_ships_own_crews_are_not(crew, events):
    assert ", with" not in told(crew, events)


def test_a_recap_names_only_gunners_since_the_officers_may_have_changed():
    assert "Mira" not in told(SKILLED, REPAIR, recap)
    assert "Rell" in told(SKILLED, GUNNER, recap)
