from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.characters import files
from engine.characters.character import tidy_name
from engine.characters.creation import pair_score, read_scores, read_skills, roll_up, with_shifts
from engine.common.refusal import Refusal

SCORES = {"STR": 45, "STA": 50, "DEX": 55, "RS": 55, "INT": 60, "LOG": 40, "PER": 30, "LDR": 35}
RELL = roll_up("Rell", "vrusk", "tech", [53] * 4, "technician, beam")


def test_the_score_table_example_20():
    assert pair_score(53) == 45
    shares = Counter(map(pair_score, range(1, 101)))
    assert shares == {30: 10, 35: 10, 40: 15, 45: 20, 50: 15, 55: 10, 60: 10, 65: 5, 70: 5}


@pytest.mark.parametrize(
    ("race", "boost", "scores"),
    [
        ("Dralasite", None, [50, 50, 40, 40, 45, 45, 45, 45]),
        ("Vrusk", None, [40, 40, 50, 50, 45, 45, 45, 45]),
        ("Yazirian", None, [35, 35, 50, 50, 50, 50, 45, 45]),
        ("Human", "logic", [45, 45, 45, 45, 45, 50, 45, 45]),
    ],
)
def test_each_race(race, boost, scores):
    assert list(roll_up("Rell", race, "military", [53] * 4, boost=boost).abilities.values()) == scores


def test_points_move_within_a_pair():
    moved = with_shifts(RELL, "LOG +10, rs 1")
    assert [moved.abilities[code] for code in ("INT", "LOG", "DEX", "RS")] == [35, 55, 49, 51]
    assert (RELL.initiative, moved.initiative) == (5, 6)
    for typed in ("LOG 11", "LOG 5, INT 5", "LOG -5"):
        with pytest.raises(Refusal):
            with_shifts(RELL, typed)


@pytest.mark.parametrize("skills", ["computer", "beam, medical", "computer 2, beam", "computer, astrogation"])
def test_a_new_character_has_two_skills_and_one_is_from_the_primary_area(skills):
    with pytest.raises(Refusal, match="two skills at level 1"):
        roll_up("Rell", "Human", "technological", [1] * 4, skills)


@pytest.mark.parametrize(
    "typed",
    [
        "45 50 55 55 60 40 30 35",
        "45/50, 55/55, 60/40, 30/35",
        "STR/STA 45/50 DEX/RS 55 INT/LOG: 60 / 40; per=30, Leadership：35.",
        "str45 sta50\r\ndex 55, reaction speed 55, int 60, log 40, per 30, ldr 35,",
    ],
)
def test_scores_as_people_type_them(typed):
    assert read_scores(typed) == SCORES


def test_skills_as_people_type_them():
    expected = {"technician": 2, "computer": 1, "psychosocial": 3, "piloting": 1}
    assert read_skills("Tech 2 computers, Psycho-Social: 3; pilot 1") == expected


@pytest.mark.parametrize("typed", ["45 50 55", "STR", "STR 45 50", "STR 45, str 50", "STR -45", "STR 4.5", "luck 5"])
def test_unclear_scores_are_refused(typed):
    with pytest.raises(Refusal):
        read_scores(typed)


@given(st.text(max_size=40))
def test_any_name_that_is_accepted_survives_export(typed):
    try:
        character = replace(RELL, name=tidy_name(typed), xp=12)
    except Refusal:
        return
    assert files.read(files.write(character)) == character


VERSION_1 = """version = 1
name = "Rell"
race = "Vrusk"
area = "technological"
xp = 0
abilities = { STR = 40, STA = 40, DEX = 50, RS = 50, INT = 45, LOG = 45, PER = 45, LDR = 45 }
skills = { technician = 1, beam-weapons = 1 }
"""


def test_a_version_1_file_opens_however_it_was_saved():
    assert files.read(VERSION_1.encode()) == RELL
    assert files.read(VERSION_1.replace("\n", "\r\n").replace("STR", "strength").encode("utf-8-sig")) == RELL


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2\nrank = 3", "version 1"),
        ("xp = 0", "xp = -1", "XP must be"),
        ("xp = 0", "pay = 1", "unknown key pay"),
        ("STR = 40, ", "", "no score for STR"),
        ("STR = 40", "STR = 101", "from 1 to 100"),
        ("technician = 1", "technician = 7", "from 1 to 6"),
        ("Vrusk", "Klingon", "no race"),
        ("xp = 0", "stamina = 41", "stamina must be from -1,000 to 40"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        files.read(VERSION_1.replace(old, new).encode())


@pytest.mark.parametrize(
    "typed",
    [
        "45/50 55/55 60/40 30/35 PS 3 IM 5",
        "STR/STA 45/50 PS 3\nDEX/RS 55/55 IM +6\nINT/LOG 60/40 RW 28\nPER/LDR 30/35 M 28",
    ],
)
def test_a_printed_sheets_derived_figures_are_read(typed):
    assert read_scores(typed) == SCORES


@pytest.mark.parametrize(
    "typed",
    [
        "Technician level 2, Energy Weapons 1",
        "Technician (2), Gunnery: Energy Weapons (level 1)",
        "level 2 technician; Lvl 1 energy gunnery",
        "Technician - 2\nGunnery (energy) L1",
    ],
)
def test_levels_as_printed_sheets_give_them(typed):
    assert read_skills(typed) == {"technician": 2, "energy gunnery": 1}


def test_a_punch_by_strength():
    punches = [replace(RELL, abilities=SCORES | {"STR": score}).punch for score in (1, 20, 21, 60, 61, 81, 100)]
    assert punches == [1, 1, 2, 3, 4, 5, 5]


def test_stamina_credits_and_a_non_player_survive_export():
    worm = replace(roll_up("Worm", "sathar", "military", [53] * 4, "beam 3"), wounds=50, credits=70)
    assert (worm.npc, list(worm.abilities.values())) == (True, [45, 45, 40, 40, 40, 40, 45, 65])
    assert b"stamina = -5" in files.write(worm)
    assert files.read(files.write(worm)) == worm
