import pytest
from msgspec.structs import replace

from engine.characters.character import Character
from engine.characters.skills import award, cost, missing, qualified, train
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal

SPACER = ["piloting", "astrogation", "engineering", "energy gunnery"]


def character(xp=0, **skills):
    return Character("Rell", "Human", "technological", dict.fromkeys(TABLES.abilities, 50), skills, xp)


def cap(skill, skills, book=False):
    return sum(not missing(skill, level, skills, book=book) for level in range(1, 7))


@pytest.mark.parametrize(
    ("levels", "caps"),
    [
        pytest.param((4, 1, 3, 5), [2, 1, 3, 2], id="E050"),
        pytest.param((1, 3, 6, 2), [1, 3, 2, 2], id="E051"),
        pytest.param((6, 0, 2, 6), [0, 0, 2, 0], id="E052"),
        pytest.param((6, 3, 6, 6), [6, 3, 6, 6], id="E053"),
    ],
)
def test_skill_caps(levels, caps):
    skills = dict(zip(["technician", "computer", "robotics", "beam weapons"], levels, strict=True))
    assert [cap(skill, skills) for skill in SPACER] == caps


def test_b9_rockets_use_the_higher_of_projectile_and_gyrojet():
    assert cap("rocket gunnery", {"computer": 3, "projectile weapons": 1, "gyrojet weapons": 4, "beam weapons": 6}) == 4


def test_e054_xp_from_nothing_to_level_six():
    assert [cost(skill, 0, 6, "military") for skill in SPACER] == [210, 168, 168, 126]


def test_e055_xp_between_levels():
    assert [cost("piloting", 2, 4, "military"), cost("rocket gunnery", 0, 3, "military")] == [70, 36]


def test_other_skills_cost_double_outside_the_primary_area():
    assert [cost(skill, 2, 3, "military") for skill in ("gyrojet weapons", "computer", "medical")] == [9, 24, 30]


def test_the_book_has_its_own_costs_and_prerequisites():
    assert cost("piloting", 3, 5, "military", book=True) == 70 + 100
    assert cap("piloting", {"technician": 6, "computer": 2}, book=True) == 6
    with pytest.raises(
        Refusal, match=r"book's rules, piloting 1 needs technician 6 \(has 5\) and computer 2 \(has 1\)"
    ):
        train(character(99, technician=5, computer=1), "piloting", book=True)


def test_training_buys_every_level_in_turn():
    trained = train(character(75, technician=4, computer=2, piloting=2), "piloting", 4)
    assert (trained.level("piloting"), trained.xp) == (4, 5)


@pytest.mark.parametrize(
    ("skill", "level", "cause"),
    [
        ("piloting", 3, r"piloting 3 needs computer 2 \(has 1\)"),
        ("rocket gunnery", None, r"projectile weapons or gyrojet weapons 1 \(has 0\)"),
        ("piloting", 2, "costs 30 XP, and Rell has 29"),
        ("technician", None, "the highest level"),
        ("computer", 1, "from 2 to 6"),
    ],
)
def test_a_refusal_names_what_is_missing(skill, level, cause):
    with pytest.raises(Refusal, match=cause):
        train(character(29, technician=6, computer=1), skill, level)


def test_a_character_trained_under_either_rules_is_accepted_under_both():
    by_book, by_house = character(technician=6, computer=2, piloting=6), character(technician=1, computer=1, piloting=1)
    assert (qualified(by_book, book=False), qualified(by_house, book=True)) == (by_book, by_house)
    with pytest.raises(Refusal, match="technician 1"):
        qualified(replace(by_house, skills={"piloting": 1}), book=False)


def test_xp_cannot_go_below_zero():
    assert award(character(5), -5).xp == 0
    with pytest.raises(Refusal, match="has 5 XP"):
        award(character(5), -6)
