import json

import pytest
from click.testing import CliRunner

from terminal import cli


def run(*words):
    return CliRunner().invoke(cli, ["price", *words])


def figures(*words):
    return json.loads(run(*words, "--json").output.splitlines()[-1])


def test_a_fleet_is_listed_and_ends_with_its_points():
    lines = run("3", "frigates", "--json").output.splitlines()
    assert lines == ["The fleet: 300 points under vector", "    300  frigate ×3, at 100 each", '{"points": 300}']


def test_a_fleet_costs_the_sum_of_its_ships():
    assert figures("DD, two Scouts")["points"] == figures("destroyer")["points"] + 2 * figures("scout")["points"]


def test_prices_follow_the_rules():
    assert figures("fighter", "--rules", "Classic") != figures("fighter") == figures("fighter", "--rules", "vector")


def test_a_match_prices_each_side_and_gives_a_forecast():
    assert figures("frigate vs frigate")["forecast"] == {"UPF": 0.5, "Sathar": 0.5}
    assert figures("frigate vs 4 frigates")["points"] == {"UPF": 100, "Sathar": 400}
    assert "Forecast: UPF 1%, Sathar 99%" in run("frigate vs 4 frigates").output


def test_a_scenario_with_objectives_has_prices_and_no_forecast():
    found = figures("Close Escort")
    assert set(found["points"]) == {"UPF", "Sathar"} and not found["forecast"]


def test_a_file_prices_custom_and_damaged_ships_even_where_they_are_hidden(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("""
        name = "Mine"
        options = ["sensors"]
        class.giant = { hull = 400, adf = 4, mr = 3, dcr = 70, weapons = ["LC", "LB", "LB"] }
        ship = [
            { tag = "U1", class = "frigate", side = "UPF", at = [0, 0], damage = { hull = 10 } },
            { tag = "S1", class = "giant", side = "Sathar", at = [0, 5000] },
        ]""")
    points = figures(str(path))["points"]
    assert 0 < points["UPF"] < 100 < points["Sathar"]


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["dreadnought"], "no ship class"),
        (["frigate", "--rules", "chess"], "no rule set"),
        (["500 fighters"], "at most 400"),
        (["missing.toml"], "Cannot read"),
        ([], "Missing argument"),
    ],
)
def test_bad_input_is_refused(words, why):
    result = run(*words)
    assert result.exit_code and why in result.output
