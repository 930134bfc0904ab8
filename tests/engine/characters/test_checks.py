import pytest

from engine.characters.skill_checks import CheckTask, ability_check, ability_modifier, certification, subskill_check
from engine.characters.tables import TABLES, check_named
from engine.common.refusal import Refusal
from engine.model.certification import every_level


def test_e056_e057_ability_modifiers():
    assert [ability_modifier(score) for score in (30, 50, 70, 100, 45, 55)] == [-10, 0, 10, 25, -2, 3]


def test_e058_base_60_logic_70_difficulty_2():
    check = subskill_check("find location", 3, 70, CheckTask(difficulty=2))
    assert check.chance == 50
    assert check.working == "30 (base) + 30 (level 3) + 10 (half of LOG 70, less 25) - 20 (difficulty 2) = 50"
    assert (check.passes(50), check.passes(51)) == (True, False)


@pytest.mark.parametrize(("needed", "highest"), [(10, 0), (11, 1), (50, 4), (55, 5), (100, 9)])
def test_e059_a_first_try_at_a_new_route(needed, highest):
    # Level 1 over two light-years is 50 + 10 - 10.
    check = subskill_check("new route", 1, task=CheckTask(light_years=2, modifier=needed - 50, first_try=True))
    assert [roll for roll in range(1, 101) if check.passes(roll)] == list(range(1, highest + 1))


@pytest.mark.parametrize(("level", "chances"), [(6, [95, 90]), (4, [90, 70]), (2, [70, 50])])
def test_k8_risk_jumps_at_five_and_three_hours(level, chances):
    assert [subskill_check("risk jump", level, task=CheckTask(hours=hours)).total for hours in (5, 3)] == chances


def test_a_level_2_pilot_evading_at_mr_5_takes_31_from_a_torpedo():
    assert subskill_check("evasion", 2, task=CheckTask(base=50 - 5 * 5)).chance == 50 - 31


def test_01_to_05_always_pass_and_96_to_00_always_fail():
    assert [ability_check("STR", score).chance for score in (1, 45, 100)] == [5, 45, 95]
    assert ability_check("STR", 1).working == "1 (STR), but 01-05 always succeeds"


def test_certification_by_hull_size():
    sizes = (1, 3, 4, 6, 7, 12, 13, 15, 16, 20)
    assert [certification("pilot", size) for size in sizes] == [2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
    assert [certification("engineer", size) for size in sizes] == [3, 3, 4, 4, 5, 5, 5, 5, 6, 6]
    assert [certification(table, 9, system_ship=True) for table in ("pilot", "engineer")] == [1, 2]


@pytest.mark.parametrize(
    ("name", "level", "score", "task", "total"),
    [
        ("extra MR", 5, 60, CheckTask(hull_size=5), 50 + 5 - 30),
        ("forward accuracy", 6, 70, CheckTask(hull_size=3, charged=every_level), 30 + 10 - 20),
        ("damage control", 6, 50, CheckTask(hull_size=5, charged=every_level), 60 - 40),
        ("stress analysis", 6, 80, CheckTask(hull_size=3, charged=every_level), 30 + 15 - 30),
        ("gunnery accuracy", 1, 30, CheckTask(hull_size=12), 0),  # B11
        ("selective targeting", 6, 50, CheckTask(hull_size=3), 30 - 30),
        ("open lock", 2, None, CheckTask(difficulty=3), 50 + 20 - 30),
        ("beam attack", 0, 45, CheckTask(), 23),
        ("plotting", 1, 30, CheckTask(difficulty=3), 100 - 10 - 30),
    ],
)
def test_subskills(name, level, score, task, total):
    assert subskill_check(name, level, score, task).total == total


@pytest.mark.parametrize(("level", "bonus"), [(6, 60), (4, 40), (3, 30 - 10), (2, 20 - 20), (1, 0)])
def test_b11_a_bonus_pays_only_for_certification_above_the_skill(level, bonus):
    # An engineer needs certification 4 for hull size 5.
    assert subskill_check("damage control", level, 50, CheckTask(hull_size=5)).total == bonus


def test_b11_a_rolled_check_pays_for_every_level_either_way():
    tasks = CheckTask(hull_size=5), CheckTask(hull_size=5, charged=every_level)
    chances = [subskill_check("extra MR", 6, 50, task).chance for task in tasks]
    assert chances == [60 - 30, 60 - 30]


def test_plotting_a_charted_route_is_certain():
    assert subskill_check("plotting", 1, 30).passes(100)


@pytest.mark.parametrize(
    ("name", "level", "score", "task", "cause"),
    [
        ("evasion", 0, 50, CheckTask(), "level 1 in piloting"),
        ("evasion", 7, 50, CheckTask(), "from 0 to 6"),
        ("risk jump", 1, 50, CheckTask(), "needs hours"),
        ("risk jump", 1, 50, CheckTask(hours=1), "hours of plotting for each light-year must be from 2 to 9"),
        ("new route", 1, 50, CheckTask(), "needs light_years"),
        ("design", 3, 50, CheckTask(hull_size=5), "needs engineering 4"),
        ("evasion", 1, 50, CheckTask(hull_size=21), "from 1 to 20"),
        ("open lock", 1, None, CheckTask(hull_size=3, hours=2), "takes no hull size or hours"),
        ("open lock", 1, None, CheckTask(system_ship=True), "takes no system ship"),
        ("open lock", 1, 50, CheckTask(), "Leave out the score"),
        ("beam attack", 1, None, CheckTask(), "half of DEX"),
    ],
)
def test_refusals(name, level, score, task, cause):
    with pytest.raises(Refusal, match=cause):
        subskill_check(name, level, score, task)


def test_finding_a_location_also_aims_a_subspace_radio():
    assert check_named("subspace radio") == "find location"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Pilot", "evasion, forward accuracy, extra MR"),
        ("technician", "open lock"),
        ("45", "/roll"),
        ("dex 45", "score:45"),
    ],
)
def test_what_is_no_subskill_is_answered_with_the_way_forward(typed, advice):
    with pytest.raises(Refusal, match=advice):
        check_named(typed)


def test_a_system_ship_needs_no_hull_size():
    assert subskill_check("extra MR", 3, task=CheckTask(system_ship=True)).chance == 20


def test_every_skill_has_a_subskill_and_every_name_finds_its_own():
    assert {skill for rule in TABLES.subskills.values() for skill in rule.skills} == set(TABLES.skills)
    for name, rule in TABLES.subskills.items():
        assert {check_named(spelling) for spelling in (name, *rule.also)} == {name}


@pytest.mark.parametrize(
    ("name", "situation", "total"),
    [
        ("beam attack", "long range, soft cover, careful aim", 43 - 40 - 10 + 15),
        ("beam attack", "Long range soft cover aim", 43 - 40 - 10 + 15),
        ("gyrojet attack", "scope and extreme range", 43 - 40),
        ("projectile attack", "point blank + burst + target dodging + telescopic sight", 43 + 20 - 20),
        ("thrown attack", "medium, very fast animal, wounded", 43 - 20 - 30 - 10),
        ("melee attack", "from behind; rage; target defending", 43 + 20 + 20 - 15),
    ],
)
def test_an_attack_is_half_the_score_and_10_a_level_with_its_situation(name, situation, total):
    assert subskill_check(name, 2, 45, CheckTask(situation=situation)).total == total


def test_a_wound_counts_once():
    assert subskill_check("punch", 0, 60, CheckTask(situation="wounded", wounded=True)).total == 30 - 10


def test_a_routine_subskill_is_rolled_only_when_something_hinders_it():
    chances = [
        subskill_check("first aid", 1, task=CheckTask(situation=each)).chance for each in ("", "hospital", "alien")
    ]
    assert chances == [100, 100, 80]


def test_operating_a_computer_has_no_automatic_failure():
    assert [subskill_check("operate computer", 2, task=CheckTask(difficulty=level)).chance for level in (2, 3)] == [
        100,
        90,
    ]


@pytest.mark.parametrize(
    ("name", "situation", "cause"),
    [
        ("beam attack", "long range, short range", "both long range and short range"),
        ("beam attack", "burst, burst", "burst twice"),
        ("beam attack", "scope", "Give the range"),
        ("beam attack", "aim -10", "as the modifier"),
        ("beam attack", "running", "no beam attack situation"),
        ("punch", "long range", "no punch situation"),
        ("evasion", "alien", "no situations"),
    ],
)
def test_a_situation_that_cannot_hold_is_refused(name, situation, cause):
    with pytest.raises(Refusal, match=cause):
        subskill_check(name, 1, 50, CheckTask(situation=situation))
