import copy
import re
from fractions import Fraction
from itertools import product

import pytest

from engine import referee
from engine.advice.shot_odds import odds_lines, prospect
from engine.advice.why import explain, shot_meant, shots_in
from engine.common.refusal import Refusal
from engine.model.battle import Hit, Shot
from engine.model.events import Odds
from engine.rules.combat.damage import land_hits
from engine.rules.combat.odds import assess
from engine.rules.play import Play
from tests.engine.advice.positions import position, upf


class Scripted:
    """Rolls by the end of their keys, and 100 or the die's top face for the rest."""

    def __init__(self, rolls):
        self.rolls = rolls

    def roll(self, key, sides):
        return next((value for ending, value in self.rolls.items() if key.endswith(ending)), sides)


def test_a_line_for_each_weapon_starts_with_its_code_and_gives_the_chance_first():
    lines = odds_lines(upf(position("U1 frigate 0,0 N", "S1 frigate 0,-4 S")), "U1", "S1")
    chances = {line.split()[0]: (found := re.search(r"(\d+)%", line)) and int(found[1]) for line in lines}
    # 60 and 50 against a reflective hull, +10 head-on for the cannon, and -5 a hex for beams.
    assert chances == {"LC": 50, "LB": 30, "RB": None, "T": 50}
    assert "60 against reflective hull, +10 head-on, -20 range = 50" in lines[0]
    assert "out of range (4; it reaches 3)" in lines[2]
    assert "-10 for each ICM" in lines[3]


def test_expected_damage_counts_the_rows_that_fall_through():
    view = upf(position("U1 frigate 0,0 N", "S1 freighter 0,-2 S"))
    odds = assess(view, view.ships["U1"], 1, view.ships["S1"])
    # 1-10 is doubled and 11-45 plain. The ten weapon rows, 61-70, fall through on an unarmed ship.
    assert prospect(view.tables, "LB", odds, view.ships["S1"]).damage == Fraction(55 * 65, 100 * 100) * Fraction(11, 2)


@pytest.mark.parametrize(("halved", "diffusion"), [(False, 0), (True, 3)])
def test_expected_damage_and_kills_match_every_roll_that_the_referee_could_make(halved, diffusion):
    battle = position("U1 frigate 0,0 N", "S1 assault scout 0,-2 S")
    scout = battle.ships["S1"]
    scout.mr, scout.faults, scout.weapons[0].out = 0, ["control"], True
    odds, lost = Odds(40, None, 2, {}, halved, diffusion), []
    for table, die in product(range(1, 101), range(1, 11)):
        battle.ships["S1"] = copy.deepcopy(scout)
        battle.ships["S1"].hull = 1000
        battle.hits = [Hit(1, Shot("shot", "U1", "PB", "S1", (0, 0), (0, 0), odds))]
        land_hits(Play(battle, referee.rules_of(battle), Scripted({"table": table, "die 1": die})))
        lost.append(1000 - battle.ships["S1"].hull)
    scout.hull = 4
    found = prospect(battle.tables, "PB", odds, scout)
    assert found.damage == Fraction(sum(lost), 1000) * Fraction(40, 100)
    assert found.kill == Fraction(sum(points >= 4 for points in lost), 1000) * Fraction(40, 100)


def test_odds_are_withheld_where_ranges_are_guessed():  # D13
    battle = position("U1 frigate 0,0 N", "S1 frigate 0,-8 S", rules="miniatures", options=["guessed-ranges"])
    with pytest.raises(Refusal, match="guessed"):
        odds_lines(upf(battle), "U1", "S1")


def fired(rolls, options=()):
    battle = position("U1 frigate 0,0 N", "S1 freighter 0,-5 S", options=options)
    events = referee.advance(battle, Scripted(rolls)).events
    return referee.view(battle, None), events


def test_why_follows_a_hit_through_the_table_to_the_hull():
    view, events = fired({"LC1": 7, "LC1 table": 61, "die 1": 3, "die 2": 8})
    assert explain(view, events, shot_meant(view, shots_in(events), "#1")).lines[1:] == [
        "Chance: 75 against a bare hull, +10 head-on, -25 range = 60.",
        "To hit: rolled 7, needing 60 or under. A hit.",
        "Damage table: rolled 61: the first that works of LC, LB, PB, EB, AR and RB.",
        "S1 had none of that left to lose, so it is a hull hit.",
        "Damage, 2d10: rolled 3 + 8 = 11.",
        f"S1 lost 11 hull, leaving {view.ships['S1'].design.hull - 11}.",
    ]


def test_why_shows_diffusion_before_doubling():  # C6
    view, events = fired({"LC1": 7, "LC1 table": 4, "die 1": 3, "die 2": 8}, ["damage-diffusion"])
    assert "rolled 3 + 8 = 11, less 2 for range = 9, doubled = 18" in str(explain(view, events, shots_in(events)[0]))


@pytest.mark.parametrize(("typed", "number"), [("", 2), ("1", 1), (" #01 ", 1), ("#1 U1 laser cannon", 1), ("u1", 2)])
def test_a_shot_is_named_by_its_number_or_its_ship(typed, number):
    view, events = fired({})
    assert shot_meant(view, shots_in(events), typed).number == number
