"""A battle's committed dice."""

from collections import Counter

from engine.common.dice import KeyedDice, commitment


def test_a_d100_runs_evenly_from_1_to_100_example_1():
    dice = KeyedDice("secret")
    counts = Counter(dice.roll(f"shot {number}", 100) for number in range(20_000))
    assert set(counts) == set(range(1, 101))
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 149  # chi-squared, 99 degrees, p = 0.001


def test_rolls_depend_on_the_secret_and_not_on_each_other():
    keys = [f"shot {number}" for number in range(20)]
    dice = KeyedDice("secret")
    forward = [dice.roll(key, 100) for key in keys]
    assert forward == [dice.roll(key, 100) for key in reversed(keys)][::-1]
    assert forward != [KeyedDice("secrets").roll(key, 100) for key in keys]
    assert commitment("secret") != commitment("secrets")
