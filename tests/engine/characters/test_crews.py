import json

import pytest
from msgspec.structs import replace

from engine import referee
from engine.characters.character import Character
from engine.characters.crews import crew_for, relieve, seat, stations, veterans, without
from engine.characters.tables import TABLES
from engine.common.dice import KeyedDice
from engine.common.refusal import Refusal
from engine.model.battle import save
from engine.model.events import Fired, Repaired, Stressed
from engine.model.ships import Crew
from engine.model.upgrades import UPGRADES
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import read_scenario
from engine.scenarios.setup import set_up
from tests.tabletop import scenario

# Level 6 in everything, and +15 from every ability (B10).
ACE = Character("Ace", "Human", "military", dict.fromkeys(TABLES.abilities, 80), dict.fromkeys(TABLES.skills, 6))
NOVICE = Character("Novice", "Human", "military", dict.fromkeys(TABLES.abilities, 30), dict.fromkeys(TABLES.skills, 1))
FAR = "S1 freighter 0,-200 S"

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS)


class Fifties:
    """Every d100 is a 50. Other dice vary, or initiative would tie for ever."""

    def roll(self, key, sides):
        return 50 if sides == 100 else KeyedDice("crews").roll(key, sides)


def battle_of(*ships, rules="classic", aboard=None, options=()):
    battle = set_up(
        read_scenario(scenario(*ships, rules="classic")), secret="crews", rules=rules, pace="turn", options=options
    )
    for station, character in (aboard or {}).items():
        seat(battle, battle.ships["U1"], station, character)
    return battle


def play(battle, kind, turns=1, **sheets):
    referee.advance(battle, Fifties())
    for side, sheet in sheets.items():
        referee.give_orders(battle, side, sheet)
    events = []
    while battle.turn <= turns and not battle.result:
        events += referee.advance(battle, Fifties()).events
    return [event for event in events if isinstance(event, kind)]


def test_b11_a_certified_crew_keeps_its_whole_bonus():
    aboard = dict.fromkeys(["pilot", "engineer", "LB gunner"], ACE)
    crew = battle_of("U1 frigate 0,0 N", FAR, aboard=aboard).ships["U1"].crew
    assert (crew.evasion, crew.forward, crew.repair, crew.stress) == (18 + 15, 30 + 15, 60 + 15, 30 + 15)
    assert (crew.extra_mr, crew.gunners[0].accuracy) == (60 + 15 - 30, 30 + 15)


@pytest.mark.parametrize(("level", "dcr"), [(3, 100), (6, 70 + 60)])
def test_the_better_of_crew_and_character_counts(level, dcr):
    battle = battle_of("U1 frigate 0,0 N", FAR)
    ship = battle.ships["U1"]
    ship.crew = veterans(3)
    engineer = replace(ACE, abilities=dict.fromkeys(TABLES.abilities, 50), skills={"engineering": level})
    seat(battle, ship, "engineer", engineer)
    assert ship.dcr == dcr
    relieve(battle, ship, "engineer")
    assert (ship.dcr, ship.crew.stress) == (100, 15)


def test_a_poor_astrogator_leaves_the_search_to_the_lookouts():
    assert battle_of("U1 frigate 0,0 N", FAR, aboard={"astrogator": NOVICE}).ships["U1"].crew.search == 70


@pytest.mark.parametrize(
    ("crew", "level"),
    [
        ({"forward": 15, "repair": 30}, 3),
        ({"names": {"pilot": "Ace"}, "forward": 25, "repair": 20}, 2),
        ({"names": {"pilot": "Ace"}, "forward": 25}, None),
    ],
)
def test_a_crew_of_the_first_release_keeps_its_level(crew, level):
    stored = json.loads(save(battle_of("U1 frigate 0,0 N", FAR)))
    stored["ships"]["U1"]["crew"] = crew
    UPGRADES[1].battle(stored)
    assert crew.get("level") == level


def test_b10_b11_figures_on_an_assault_scout_under_harsh_crews():
    aboard = dict.fromkeys(["pilot", "astrogator", "engineer", "LB gunner"], ACE)
    crew = battle_of("U1 assault scout 0,0 N", FAR, aboard=aboard, options=["harsh-crews"]).ships["U1"].crew
    # Hull size 3 is certification 2 for a pilot and 3 for an engineer, and a laser battery's MHS of 3 is 2.
    assert (crew.evasion, crew.forward, crew.extra_mr) == (18 + 15 - 20, 30 + 15 - 20, 60 + 15 - 20)
    assert (crew.repair, crew.stress, crew.search) == (60 + 15 - 30, 30 + 15 - 30, 95)
    assert [(gunner.mount, gunner.accuracy) for gunner in crew.gunners] == [(1, 30 + 15 - 20)]


def test_a_fighter_is_a_system_ship():
    assert battle_of("U1 fighter 0,0 N", FAR, aboard={"pilot": ACE}).ships["U1"].crew.extra_mr == 60 + 15 - 10


def test_b11_every_bonus_stops_at_zero():
    crew = battle_of("U1 battleship 0,0 N", FAR, aboard={"pilot": NOVICE, "engineer": NOVICE}).ships["U1"].crew
    assert replace(crew, names={}) == Crew()


def test_a_station_can_be_handed_over_and_emptied():
    battle = battle_of("U1 frigate 0,0 N", FAR, aboard={"pilot": ACE, "LC gunner": ACE})
    ship = battle.ships["U1"]
    ship.crew = crew_for(ship, battle.tables, {"lc": NOVICE})
    assert [gunner.name for gunner in ship.crew.gunners] == ["Novice"]
    for station in ("pilot", "LC gunner"):
        ship.crew = without(ship, battle.tables, station)
    assert ship.crew == Crew()


def test_b8_each_array_has_a_gunner_and_seekers_have_none():
    battle = battle_of("U1 battleship 0,0 N", FAR, rules="newtonian")
    names = stations(battle.ships["U1"], battle.tables)
    assert [name for name in names if name.startswith("RB")] == ["RB gunner", "RB gunner 2", "RB gunner 3"]
    assert "S gunner" not in names


def test_a_station_needs_its_own_skill():
    beams_only = replace(ACE, skills={"energy gunnery": 6})
    for station, skill in (("T gunner", "rocket gunnery"), ("pilot", "piloting")):
        with pytest.raises(Refusal, match=f"needs {skill}"):
            battle_of("U1 frigate 0,0 N", FAR, aboard={station: beams_only})


def first_shot(rules, weapon, aboard, sheet="U1: fire at S1"):
    battle = battle_of("U1 frigate 0,0 N", "S1 freighter 0,-2 S", rules=rules, aboard=aboard)
    return next(shot for shot in play(battle, Fired, UPF=sheet) if shot.weapon == weapon)


@every_rule_set
def test_a_pilot_aims_forward_weapons(rules):
    # A frigate needs certification 3.
    aboard = {"pilot": replace(ACE, skills={"piloting": 2})}
    assert first_shot(rules, "LC", aboard).chance == first_shot(rules, "LC", {}).chance + (10 + 15 - 10)


@every_rule_set
@pytest.mark.parametrize("sheet", ["U1: fire at S1", "U1: LB at S1 aim drive"])
def test_a_gunner_improves_plain_and_aimed_shots_and_a_poor_one_leaves_them_to_the_computer(rules, sheet):
    alone, ace, novice = (first_shot(rules, "LB", crew, sheet) for crew in ({}, {"LB": ACE}, {"LB": NOVICE}))
    # The gunner's column is 10 lower.
    assert (ace.chance, novice.chance) == (alone.chance - 10 + 45, alone.chance)
    assert bool(ace.aim) == ("aim" in sheet)


@every_rule_set
def test_a_pilot_evades_better(rules):
    def chance(aboard):
        battle = battle_of("U1 assault scout 0,0 N", "S1 frigate 0,-2 S", rules=rules, aboard=aboard)
        evade = "evade" if rules == "miniatures" else "evade if risk >= 1"
        shots = play(battle, Fired, UPF=f"U1: hold fire; {evade}", Sathar="S1: hold fire; torpedo at U1")
        return next(shot.chance for shot in shots if shot.weapon == "T")

    pilot = replace(ACE, skills={"piloting": 2})
    assert (chance({}), chance({"pilot": pilot})) == (50 - 20, 50 - 20 - (6 + 15))


ONE_TURN_TOO_MANY = {
    "vector": "m1 face SE",
    "newtonian": "face SE, burn 1",
    "classic": "speed 3; fwd 1, right, fwd 1, right, fwd 1",
    "segmented": "speed 3; fwd 1, right, fwd 1, right, fwd 1",
    "miniatures": "speed 6; fwd 2, right 60, fwd 2, right 60, fwd 2",
}


@every_rule_set
@pytest.mark.parametrize(("pilot", "facing"), [(ACE, 120), (replace(ACE, skills={"piloting": 5}), 60)])
def test_a_pilot_who_makes_the_roll_turns_once_beyond_the_mr(rules, pilot, facing):
    battle = battle_of("U1 assault scout 0,0 N", FAR, rules=rules, aboard={"pilot": pilot})
    battle.ships["U1"].mr = 1
    # Level 6 needs 55 and level 5 needs 45.
    play(battle, Fired, UPF=f"U1: {ONE_TURN_TOO_MANY[rules]}")
    assert battle.ships["U1"].facing == facing


@every_rule_set
def test_an_engineer_repairs_more(rules):
    def attempt(aboard):
        battle = battle_of("U1 fighter 0,0 N", FAR, rules=rules, aboard=aboard)
        battle.ships["U1"].mr -= 1
        first, *_ = play(battle, Repaired, turns=3)
        return first.points, first.success

    engineer = replace(ACE, skills={"engineering": 4})
    assert (attempt({}), attempt({"engineer": engineer})) == ((30, False), (30 + 40 + 15, True))


ONE_POINT = {
    "vector": "m1 burn",
    "newtonian": "burn 1",
    "classic": "speed 1",
    "segmented": "speed 1",
    "miniatures": "speed 2",
}


@every_rule_set
def test_an_engineer_holds_the_hull_together(rules):
    def fate(aboard):
        battle = battle_of("U1 battleship 0,0 N", FAR, rules=rules)
        ship = battle.ships["U1"]
        ship.hull = 5
        ship.design = replace(ship.design, hull_size=3)
        ship.crew = crew_for(ship, battle.tables, aboard)
        [check] = play(battle, Stressed, UPF=f"U1: {ONE_POINT[rules]}")
        return check.chance, ship.fate

    assert (fate({}), fate({"engineer": ACE})) == ((115 - 60, "destroyed"), (115 - 60 - 45, "present"))
