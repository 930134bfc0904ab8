"""Sheets and a GM's changes are held to a battle's limits, and a refusal changes nothing."""

import pytest

from engine.common.refusal import Refusal
from games.battles import gm
from games.battles.ship_edits import ShipEdit
from tests.tabletop import ANN, GM, Game

FLEET = (*(f"U{number} frigate {number},0 N" for number in range(1, 14)), "S1 frigate 0,-200 S")


def triggers(count):
    return "all: " + "; ".join(f"if turn = {turn + 1} then flee" for turn in range(count))


def test_a_sheet_may_hold_only_so_many_conditions(store):
    game = Game(store, FLEET)
    game.order(ANN, triggers(92))
    before = game.state
    with pytest.raises(Refusal, match=r"1,200 conditions.* 1,209.*clear triggers"):
        game.order(ANN, triggers(93))
    assert game.state == before
    game.order(ANN, "all: clear triggers")
    assert not game.battle.secrets["UPF"].orders


def test_a_free_set_up_has_its_share_of_the_speed(store):
    game = Game(store, FLEET, extra='[[setup]]\nside = "UPF"\nwithin = 50')
    with pytest.raises(Refusal, match=r"4,000 points of speed.* 13,000"):
        game.order(ANN, "all: place 0,0 facing N speed 1000")


def test_a_gm_cannot_pass_the_limit_on_speeds(store):
    game = Game(store, FLEET)
    for number in range(1, 9):
        game.do(gm.edit, GM, f"U{number}", ShipEdit(speed=1000))
    before = game.state
    with pytest.raises(Refusal, match=r"8,000 points of speed.* 8,001"):
        game.do(gm.edit, GM, "U11", ShipEdit(speed=1))
    with pytest.raises(Refusal, match=r"8,000 points of speed.* 8,005"):
        game.do(gm.spawn, GM, "frigate", "UPF", None, None, ShipEdit(at="9,9", speed=5))
    assert game.state == before
