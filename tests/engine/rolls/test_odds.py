from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random

import pytest

from engine.common.refusal import Refusal
from engine.rolls.chart import charts, percent
from engine.rolls.notation import parse
from engine.rolls.odds import Calculator
from engine.rolls.outcomes import roll
from engine.rolls.pools import thrower


def odds(typed):
    return Calculator().odds(parse(typed)[0])


def test_odds_known_from_counting():
    assert odds("2d6").chances[7] == Fraction(6, 36)
    assert odds("d%").chances == dict.fromkeys(range(1, 101), Fraction(1, 100))
    assert odds("d100 vs 45").success == Fraction(45, 100)
    assert odds("d100 vs 45 adv").success == 1 - Fraction(55, 100) ** 2
    assert odds("d20 > d20").success == Fraction(190, 400)
    assert odds("4d6k3").chances[18] == Fraction(21, 1296)
    assert odds("d6!").chances[13] == Fraction(1, 216)
    assert float(odds("d6!").mean) == pytest.approx(4.2)


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "d10",
            "d%",
            "2d10+5",
            "4d6k3",
            "5d6pl1ph1",
            "4d6ro1kl2",
            "3d6kh1kl1",
            "2d6ro<3",
            "2d6rr1rr2",
            "2d6!",
            "((6d6kh4)kl2)kh1",
            "ceil(d10/3)+0d6",
            "2d6eo5",
        ],
        *[
            "d6ro1e6mi3",
            "d6e6ro6",
            "3d6mi2ma5",
            "3d6k>3",
            "5d10t8f1ie10",
            "2d6 adv",
            "-d6*d4/3",
            "(d6>3)*d8",
            "(d4,d6,3)pl1",
        ],
    ],
)
def test_rolled_totals_follow_the_exact_odds(typed):
    throw, trials = thrower(Random(typed).randbytes), 4000
    seen = Counter(roll(typed, throw)[0].total for _ in range(trials))
    exact = odds(typed).chances
    assert set(seen) <= set(exact)
    # Kolmogorov's bound: a true distribution passes it once in a thousand seeds.
    gap = 0
    for total, chance in exact.items():
        gap += seen[total] / trials - chance
        assert abs(gap) < 1.95 / sqrt(trials)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("d1000000", "1,000 sides"),
        ("1000d6kh3", "100 dice"),
        ("d1000*d1000", "limit of work"),
        ("100d100kh50", "limit of work"),
        ("4d6e6k3", "not work out its odds"),
        ("2d6ra6", "not work out its odds"),
        ("4d6kh3t4", "not work out its odds"),
        ("6/(d6-1)", "divides by zero"),
    ],
)
def test_odds_that_are_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        odds(typed)


def test_a_chart_gives_each_total_and_the_chance_of_that_or_more():
    [chart] = charts("2d2 vs 3 pilot")
    assert (chart.title, chart.summary) == ("pilot: 2d2 <= 3", "Success 75% (3 in 4). Average 3, from 2 to 4.")
    assert [line.split()[:3] for line in chart.table.splitlines()[1:]] == [
        ["2", "25%", "100%"],
        ["3", "50%", "75%"],
        ["4", "25%", "25%"],
    ]


def test_a_long_chart_is_banded_to_fit_a_phone():
    rows = charts("d100")[0].table.splitlines()
    assert [row.split()[:2] for row in rows[1:]] == [[f"{n + 1}..{n + 10}", "10%"] for n in range(0, 100, 10)]
    assert max(map(len, charts("20d10")[0].table.splitlines())) <= 30


def test_a_rare_result_is_not_shown_as_impossible():
    rare = Fraction(1, 10**6)
    assert list(map(percent, (0, rare, 1 - rare, 1))) == ["0%", "<0.01%", ">99.99%", "100%"]
