"""One bad order costs a computer captain only that order."""

import pytest

from engine import referee
from engine.computer import admiral
from engine.computer.levels import LEVELS
from engine.computer.salvage import acceptable_sheets
from engine.model.battle import load, save
from engine.model.condition import ShipChange
from engine.model.events import Fired, Moved
from engine.rulesets.registry import RULE_SETS
from games.battles.playing import play_on
from games.records.battles import StopRecord
from tests.engine.referee.support import battle, of, play, ship

FLAWED = "all: clear\nU1, U2: fire at S2; speed 4; T at S2\nU3: speed 2000; fire at S2"


def fleets(rules="classic"):
    ours = ship("U1"), ship("U2", "assault scout", (1, 0)), ship("U3", at=(-1, 0))
    return battle(rules, *ours, ship("S1", at=(0, -5)), ship("S2", "fortress", (0, -6)))


def test_a_sheet_loses_only_its_bad_orders_and_only_for_the_ships_that_cannot_obey():
    assert acceptable_sheets(referee.view(fleets(), "UPF"), FLAWED) == [
        "all: clear",
        "U1: fire at S2; speed 4; T at S2",
        "U2: fire at S2; speed 4",
        "U3: fire at S2",
    ]


def test_a_battle_is_played_with_the_rest_of_the_sheet(monkeypatch):
    monkeypatch.setitem(LEVELS, "admiral", lambda view, lot: FLAWED)
    played = play_on(save(fleets()), StopRecord(), {"UPF": "admiral"}, set(), set(), watched=False)
    assert {move.tag for move in of(played.stop.events, Moved)} == {"U1", "U2"}
    assert {shot.target for shot in of(played.stop.events, Fired, tag="U3")} == {"S2"}
    assert load(played.state).awaited == ["Sathar"]


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(
    ("tag", "change"), [("U2", ShipChange(at=(5, 5))), ("U3", ShipChange(at=(5, 5))), ("U4", ShipChange(speed=1000))]
)
def test_the_admirals_sheet_is_taken_whole_after_a_gms_edit(rules, tag, change):
    fighters = ship("U2", "fighter", aboard="U1"), ship("U3", "fighter", aboard="U1")
    made = battle(rules, ship("U1", "assault carrier"), *fighters, ship("U4", at=(4, 0)), ship("S1", at=(0, -12)))
    if made.awaited == ["Sathar"]:
        play(made)
    referee.edit_ship(made, tag, change)
    view = referee.view(made, "UPF")
    sheet = admiral.sheet(view)
    assert acceptable_sheets(view, sheet) == [sheet]
