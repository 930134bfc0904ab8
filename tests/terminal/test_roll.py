import re

from click.testing import CliRunner

from terminal import cli


def run(*words):
    return CliRunner().invoke(cli, ["roll", *words])


def test_no_argument_is_a_d100():
    assert re.fullmatch(r"1d100 \((\d+)\) = \1\n", run().output)


def test_words_are_joined_and_a_minus_is_no_option():
    assert run("2d1", "-15", "damage").output == "damage: 2d1 (1, 1) - 15 = -13\n"


def test_a_seed_repeats_the_roll():
    assert run("20d100", "--seed", "1").output == run("20d100", "--seed", "1").output != run("20d100").output


def test_odds():
    assert "Success 45%" in run("--odds", "d100 vs 45").output


def test_a_refusal_is_an_error():
    result = run("1d1e1")
    assert result.exit_code == 1
    assert "for ever" in result.output
