"""Scenario files, reinforcements, carriers, endings and victory."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import data
from engine import referee
from engine.common.refusal import Refusal
from engine.model.events import Arrived, Gone, Launched
from engine.model.ship_classes import standard_classes
from engine.model.tables import read_tables
from engine.rules.endings import grade
from engine.rulesets.registry import RULE_SETS, rules_for
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.setup import set_up
from tests.engine.referee.support import Loaded, battle, far_enemy, of, place, play, play_turn, ship

PICKET = """name = "Picket duty"
rules = "vector"

[[ship]]
tag = "U1"
name = "Pelor"
class = "frigate"
side = "UPF"
at = [0, 0]
facing = "N"
velocity = { N = 6, NE = 3 }

[[ship]]
tag = "S1"
class = "destroyer"
side = "Sathar"
at = [0, -30]
speed = 9
"""


def opened(name, rules=None):
    made = set_up(bundled()[name], secret="test", rules=rules, pace="turn")
    referee.advance(made, Loaded())
    return made


def from_file(text, **terms):
    return set_up(read_scenario(text.encode()), secret="test", **terms)


def graded(name, side, dead):
    made = opened(name)
    for tag in dead.split():
        made.ships[tag].fate = "destroyed"
    return grade(made, side)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("fighter", (8, 5, 5, 30)),
        ("assault scout", (15, 5, 4, 50)),
        ("frigate", (40, 4, 3, 70)),
        ("destroyer", (50, 3, 3, 75)),
        ("minelayer", (50, 1, 2, 75)),
        ("light cruiser", (70, 3, 2, 100)),
        ("heavy cruiser", (80, 2, 1, 120)),
        ("assault carrier", (75, 2, 1, 150)),
        ("battleship", (120, 2, 2, 200)),
        ("fortress", (300, 0, 0, 200)),
    ],
)
def test_the_ship_classes(name, figures):
    design = standard_classes()[name]
    assert (design.hull, design.adf, design.mr, design.dcr) == figures


@pytest.mark.parametrize(
    ("rules", "enemy_at", "motion"),
    [
        ("vector", (0, -30), {"velocity": {"N": 9}}),
        ("classic", (0, -10), {"speed": 3}),
        ("newtonian", (0, -10), {"velocity": {"N": 4}}),  # even, by B2
        ("miniatures", (0, -20), {"speed": 6}),
    ],
)
def test_lengths_convert_g5(rules, enemy_at, motion):
    made = from_file(PICKET, rules=rules)
    assert (place(made, "S1"), referee.rules_of(made).movement.motion(made.ships["S1"])) == (enemy_at, motion)


def test_a_file_as_people_save_it_is_the_same_battle():
    untidy = PICKET.replace('"frigate"', '"Frigate "').replace('"U1"', '"u1"').replace('"N"', '"north"')
    assert from_file("\ufeff\r\n" + untidy.replace("\n", "\r\n")) == from_file(PICKET)


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"destroyer"', '"destoyer"', r"ship 2, S1.*Did you mean destroyer"),
        ('"destroyer"', '"Kestrel"', "Choose from: fighter"),
        ("speed = 9", 'speed = "9"', r"whole number.*ship 2, speed"),
        ("speed = 9", "sped = 9", r"unknown key sped.*ship 2.*Did you mean speed"),
        ("speed = 9", '[[victory]]\nside = "UPF"\ngrade = "Tactical"', "victory 1, grade.*Did you mean tactical"),
        ("speed = 9", '[[victory]]\nside = "UPF"\nkills = 1\namong = ["U1"]', "U1 is on its own side"),
        ("speed = 9", '[[victory]]\nside = "UPF"\namong = ["S1"]', "Give it kills or points"),
        ("speed = 9", "[class.raider]\nhull = 5", "missing key adf .in class raider"),
        ("speed = 9", "speed = 9\nvelocity = { N = 1 }", "not both"),
        ('"S1"', '"U1"', "Two ships have the tag U1"),
        ('"S1"', '"M2"', "part of an order"),
        ('"Sathar"', '"upf"', "2 to 8 sides"),
        ("at = [0, -30]", "at = [0.5, -30]", "whole numbers"),
        ("at = [0, -30]", "at = [nan, 0]", "ship 2, at"),
        ("at = [0, -30]", 'aboard = "U1"', "moves and arrives with it"),
        ("at = [0, -30]", "clock = 3", "needs of"),
        ('"Pelor"', "“Pelor”", "line 6.*straight quotes"),
        ('"vector"', '"vektor"', "Did you mean vector"),
        ("speed = 9", 'speed = 9\n[[victory]]\nside = "UPF"\ndestroy = ["S2"]', "victory 1.*no ship tagged"),
        ("speed = 9", "damage = { hull = 99 }", "its class has 50"),
    ],
)
def test_a_wrong_file_gets_the_place_and_the_cause(right, wrong, said):
    with pytest.raises(Refusal, match=said):
        from_file(PICKET.replace(right, wrong))


@given(st.sampled_from(list(bundled())), st.sampled_from(list(RULE_SETS)), st.data())
def test_any_damaged_file_gives_a_battle_or_a_refusal(name, rules, draw):
    lines = data.read(f"scenarios/{name}.toml").decode().splitlines()
    values = ["0", "-1", "1e9", "inf", '""', '"U1"', '"S1"', "[0, 0]", '["U1"]', "true", "{}", "{ N = 1 }"]
    for place_ in draw.draw(st.lists(st.integers(0, len(lines) - 1), max_size=3)):
        key = lines[place_].partition("=")[0]
        lines[place_] = draw.draw(st.sampled_from([*lines, "", *(f"{key}= {value}" for value in values)]))
    try:
        made = from_file("\n".join(lines), rules=rules)
    except Refusal as refusal:
        assert "scenario" in str(refusal) or "There is no" in str(refusal)
    else:
        referee.advance(made)
        assert made.awaited or made.result


@pytest.mark.parametrize(
    ("rules", "option", "why"),
    [
        ("vector", "path-fire", "one moving side"),
        ("segmented", "path-fire", "classic or newtonian"),
        ("miniatures", "path-fire", "land at once"),
        ("classic", "guessed-ranges", "miniatures"),
        ("classic", "reactor-signature", "needs the sensors"),
    ],
)
def test_impossible_mixes_g8(rules, option, why):
    with pytest.raises(Refusal, match=why):
        rules_for(rules, [option])


def test_clock_positions_e114():
    ships = [ship(f"S{hour}", clock=hour, of=["U1"], range=24) for hour in (2, 4, 6, 8, 10, 12)]
    made = battle("miniatures", ship("U1"), *ships)
    expected = [(20.78, 12.0), (20.78, -12.0), (0.0, -24.0), (-20.78, -12.0), (-20.78, 12.0), (0.0, 24.0)]
    assert [place(made, each["tag"]) for each in ships] == [(x, -y) for x, y in expected]
    assert made.ships["S4"].facing == 300


@pytest.mark.parametrize(
    ("name", "side", "dead", "level"),
    [
        ("convoy", "Sathar", "U3 U4 U5 U2 U1 U7 U8", "none"),  # E115
        ("convoy", "Sathar", "U3 U4 U5 U6 U1 U7 U8", "marginal"),
        ("convoy", "Sathar", "U3 U4 U5 U6 U2 U1 U7", "tactical"),
        ("convoy", "Sathar", "U3 U4 U5 U6 U2 U1 U7 U8", "decisive"),
        ("ambush", "Sathar", "U1", "marginal"),  # E117
        ("ambush", "Sathar", "U1 U2 U3", "decisive"),
        ("ambush", "Sathar", "U2 U3 U4 U5 U6 U7", "none"),
        ("ambush", "Sathar", "U1 U4", "marginal"),  # E118
        ("ambush", "Sathar", "U1 U3", "tactical"),
        ("ambush", "Sathar", "U1 U4 U5", "decisive"),
        ("ambush", "UPF", "", "tactical"),  # E119
        ("ambush", "UPF", "S1", "decisive"),
        ("ambush", "UPF", "U1 S1", "none"),
        ("zebulon", "Pirates", "U1 U2 U3 U4", "tactical"),  # exactly 225 (D19)
    ],
)
def test_victory(name, side, dead, level):
    assert graded(name, side, dead) == level


@pytest.mark.parametrize(("name", "letter"), [("convoy", "S"), ("zebulon", "P"), ("false-sos", "S")])
def test_the_upf_scores_each_kill_e116(name, letter):
    dead = [" ".join(f"{letter}{n + 1}" for n in range(kills)) for kills in range(4)]
    assert [graded(name, "UPF", each) for each in dead] == ["none", "marginal", "tactical", "decisive"]


def test_ambush_b_halves_torpedoes_and_rockets_e120():
    frigate = opened("ambush-b").ships["U3"]
    assert [frigate.systems(code)[0].rounds for code in ("T", "RB")] == [1, 2]


def test_pirate_points_e121_d19():
    levels = []
    for points in (69, 70, 174, 175, 225, 226):
        prize = {"hull": points, "adf": 1, "mr": 1, "dcr": 1}
        made = set_up(
            bundled()["zebulon"], secret="test", classes={"battleship": type(standard_classes()["frigate"])(**prize)}
        )
        made.ships["U1"].fate = "destroyed"
        levels.append(grade(made, "Pirates"))
    assert levels == ["none", "marginal", "marginal", "tactical", "tactical", "decisive"]


def test_sathar_kills_in_the_false_sos_e122():
    tags = ["U1", "U2", "U3", "U4", "U6"]
    levels = [graded("false-sos", "Sathar", " ".join(tags[:kills])) for kills in range(6)]
    assert levels == ["none", "none", "marginal", "tactical", "decisive", "decisive"]


def test_play_skips_to_the_scouts_if_the_convoy_dies_d16():
    made = opened("convoy")
    for number in range(1, 7):
        made.ships[f"U{number}"].fate = "destroyed"
    events = play(made)
    assert [(e.tag, e.turn) for e in of(events, Arrived)] == [("U7", 9), ("U8", 9)]
    assert (made.turn, made.awaited) == (9, ["UPF", "Sathar"])


def test_the_cruiser_comes_the_turn_after_the_pirate_or_on_turn_eleven_d18():
    made = opened("ambush")
    made.ships["P1"].fate = "destroyed"
    assert [e.turn for e in of(play(made), Arrived)] == [2]
    made = opened("ambush")
    assert [e.turn for _ in range(10) for e in of(play_turn(made), Arrived)] == [11]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_stand_starts_with_a_secret_set_up(rules):
    made = opened("the-stand", rules)
    assert (made.asking, made.awaited) == ("set-up", ["UPF"])
    with pytest.raises(Refusal, match="must be within"):
        referee.give_orders(made, "UPF", "U3: place 0,90")
    referee.give_orders(made, "UPF", "U3: place 12,7 facing NE speed 4; U2: mine 10,7")
    assert place(made, "U3") != (12, 7)
    play(made)
    assert (place(made, "U3"), made.ships["U3"].facing, len(made.secrets["UPF"].mines)) == ((12, 7), 60, 1)
    assert referee.view(made, "Sathar").ships["U2"].systems("M")[0].rounds == 20


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_fighter_launches_docks_and_rearms_g3(rules):
    fighter = ship("U2", "fighter", aboard="U1", damage={"rounds": {"AR": 0}})
    made = battle(rules, ship("U1", "assault carrier", facing="NE"), fighter, far_enemy())
    assert [e.tag for e in of(play_turn(made, UPF="U1: launch fighters"), Launched)] == ["U2"]
    assert (made.ships["U2"].docked_at, made.ships["U2"].facing) == (None, 60)
    play_turn(made, UPF="U2: dock U1")
    assert (made.ships["U2"].docked_at, made.ships["U2"].weapons[0].rounds) == ("U1", 0)
    play_turn(
        made, UPF="U1: burn" if "velocity" in RULE_SETS[rules].movement.motion(made.ships["U1"]) else "U1: speed 2"
    )
    assert made.ships["U2"].weapons[0].rounds == 3
    assert made.ships["U2"].at == made.ships["U1"].at != (0, 0)


def test_an_attack_on_the_base_spoils_rearming():
    fighter = ship("U2", "fighter", aboard="U1", damage={"rounds": {"AR": 0}})
    made = battle("classic", ship("U1", "assault carrier"), fighter, ship("S1", at=(0, 5)))
    play_turn(made)
    play_turn(made)
    assert made.ships["U2"].weapons[0].rounds == 0


@pytest.mark.parametrize(
    ("wear", "sheet", "turn"), [({"adf": 0}, "flee", 4), ({"adf": 0, "mr": 0}, "", 4), ({"adf": 0}, "", None)]
)
def test_disengaging_g4(wear, sheet, turn):
    made = battle("classic", ship("U1", speed=9, damage=wear), ship("S1", at=(0, 30)), turn_limit=6)
    referee.give_orders(made, "UPF", sheet)
    events = [e for _ in range(6) for e in play_turn(made)]
    assert [e.turn for e in of(events, Gone, fate="disengaged")] == ([turn] if turn else [])
    assert (made.result.ending, made.result.winner) == (("last side", "Sathar") if turn else ("turn limit", None))


def test_it_is_a_draw_if_only_the_freighter_gets_away():
    made = opened("close-escort", "classic")
    for tag in ("U1", "U2", "U3"):
        made.ships[tag].fate = "destroyed"
    while not made.result:
        play_turn(made)
    assert (made.turn, made.ships["U4"].fate, made.result.winner) == (11, "safe", None)


def test_three_sides_play_on_after_one_concedes():
    made = battle("classic", ship("U1"), ship("S1", at=(50, 0)), ship("P1", at=(99, 0)))
    referee.concede(made, "Sathar")
    play(made)
    assert (made.result, made.awaited) == (None, ["Pirates"])
    referee.concede(made, "UPF")
    assert (made.result.ending, made.result.winner) == ("concession", "Pirates")


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("range = 12", 'range = "12"', "in weapons PB, range"),
        ('kind = "beam"', 'kind = "BEAM"', "in weapons LC, kind.*Did you mean beam"),
        ('kind = "beam"', 'kind = "mine"', "LC must be beam or rocket"),
        ("{ T = 2,", "{ torpedo = 2,", "take the codes.*not torpedo"),
        ('["LC", "LB", "RB"]', '["LC", "lb"]', "take the codes.*not lb"),
    ],
)
def test_a_wrong_tables_file_gets_the_place_and_the_cause(right, wrong, said):
    with pytest.raises(Refusal, match=said):
        read_tables(data.read("tables.toml").decode().replace(right, wrong).encode())
