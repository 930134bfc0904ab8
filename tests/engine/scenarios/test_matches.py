"""A match as people type it, and the battle that it sets up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import referee
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.computer.simulate import give_sheets
from engine.model.ship_classes import standard_classes
from engine.model.tables import standard_tables
from engine.orders.grammar import vocabulary
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.fleets import read_fleet, read_match, read_terrain, write_fleet
from engine.scenarios.match_words import match_words
from engine.scenarios.matches import match_scenario
from engine.scenarios.setup import set_up

SCOUT = "assault scout"


def battle_of(text, rules=None, options=(), **more):
    return set_up(match_scenario(read_match(text), None, rules, options), secret="matches", **more)


@pytest.mark.parametrize(
    "text",
    [
        "destroyer, 2 scouts vs light cruiser",
        "Destroyer + 2x Assault Scout VS. Light-Cruiser",
        "my destroyer and two scouts against your light cruiser",
        "1 DD, AS x2 v CL",
        "a destroyer with a pair of scouts versus one lt. cruiser.",
        "DD; scouts (2) vs LC",
        "destroyer 2×scout vs lightcruiser",
        "UPF: destroyer & scout & scout vs Sathar: light cruiser",
        "destr, 2 AS’s vs light",
        "destroyer x1 scout x 2 vs\u00a0light cruiser",
    ],
)
def test_a_match_reads_the_same_however_it_is_spelt(text):
    assert read_match(text) == ([["destroyer", SCOUT, SCOUT], ["light cruiser"]], set())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("destroyer, frigate", "vs between"),
        ("destroyer vs", "needs a ship"),
        ("destoryer vs frigate", "Did you mean destroyer"),
        ("cruiser vs frigate", "light cruiser or heavy cruiser"),
        ("damaged frigate vs frigate", "damaged"),
        ("2, frigate vs frigate", "no ship to go with"),
        ("2 frigates x3 vs frigate", "no ship to go with"),
        ("0 frigates vs frigate", "from 1"),
        ("-2 frigates vs frigate", "from 1"),
        ("1.5 frigates vs frigate", "from 1"),
        ("99999999999 fighters vs frigate", "at most 400"),
        ("Sathar frigate vs UPF destroyer", "in that order"),
        ("frigate vs " * 8 + "frigate", "2 to 8"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_match(text)


def test_a_design_may_have_any_name():
    designs = ["Fire and Ice", "Mk 2", "Scout"]
    assert read_fleet("2 fire and ice, mk2 and 2 Mk 2s, scout", designs) == [
        *["Fire and Ice"] * 2,
        *["Mk 2"] * 3,
        "Scout",
    ]


@given(st.lists(st.sampled_from(list(standard_classes())), min_size=1))
def test_a_written_fleet_reads_back(fleet):
    assert sorted(read_fleet(write_fleet(fleet))) == sorted(fleet)


def test_terrain_comes_from_its_option_or_from_the_match():
    assert read_terrain("A planet and asteroids") == {"planet", "asteroids"}
    assert read_match("frigate vs station, in an asteroid field") == ([["frigate"], ["armed station"]], {"asteroids"})
    with pytest.raises(Refusal, match="nebula"):
        read_terrain("nebula")


def test_the_ships_are_tagged_in_order_and_named_and_the_briefing_fits():
    battle = battle_of("destroyer, 2 scouts vs light cruiser by a planet")
    assert [(tag, ship.side, ship.class_name) for tag, ship in battle.ships.items()] == [
        ("U1", "UPF", "destroyer"), ("U2", "UPF", SCOUT), ("U3", "UPF", SCOUT), ("S1", "Sathar", "light cruiser"),
    ]  # fmt: skip
    assert len({ship.name for ship in battle.ships.values()} - set(battle.ships)) == 4
    assert all(words in battle.briefing for words in ("2 assault scouts", "a light cruiser", battle.planets[0].name))
    assert "cruiser" not in battle_of("frigate vs light cruiser", options=["sensors"]).briefing


def test_no_ship_is_named_with_a_word_of_an_order():
    names = [fold(name) for names in match_words().names.values() for name in names]
    assert len(set(names)) == len(names) and not set(names) & set(vocabulary(standard_tables()))


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(
    "text", ["destroyer, 2 scouts vs light cruiser", "2 frigates vs heavy cruiser by a planet", "frigate vs station"]
)
def test_the_first_shot_comes_by_the_second_press(text, rules):
    """The UPF only presses Ready, against the cadet."""
    battle, presses = battle_of(text, rules), 0
    referee.advance(battle)
    while not battle.shots_fired:
        presses += "UPF" in battle.awaited
        if "UPF" not in battle.awaited:
            give_sheets(battle, {"Sathar": "cadet"})
        referee.advance(battle)
    assert presses <= 2


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("fleets", ["freighter vs freighter", "7 freighters vs 4 freighters"])
def test_the_opening_courses_miss_every_rock_and_well(fleets, rules):
    battle = battle_of(f"{fleets} by an orbiting station among asteroids", rules)
    geometry = referee.rules_of(battle).geometry
    assert battle.ships.pop("T1").orbit and battle.relations.neutrals == ("Traders",) and len(battle.planets) == 5
    for ship in battle.ships.values():
        end = geometry.ahead(ship.at, ship.facing, 30 * geometry.scale)
        for body in battle.planets:
            assert not geometry.reaches(ship.at, end, body.at, geometry.well if body.gravity else geometry.close)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_eight_fleets_each_have_a_place(rules):
    battle = battle_of(" vs ".join(["6 fighters, carrier"] * 8) + " by a planet", rules)
    assert len({ship.at for ship in battle.ships.values()}) == 56
