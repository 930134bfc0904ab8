import json
import re

import pytest
from click.testing import CliRunner

from terminal import cli
from tests.tabletop import scenario


@pytest.fixture
def play(tmp_path):
    def play(lines, *options, ships=("U1 frigate 0,0 N", "S1 frigate 0,-200 S"), rules="vector"):
        path = tmp_path / "picket.toml"
        path.write_bytes(scenario(*ships, rules=rules))
        result = CliRunner().invoke(cli, ["play", str(path), "--json", "--seed", "3", *options], input=lines)
        assert result.exit_code == 0, result.output
        return result.output, json.loads(result.output.splitlines()[-1])

    return play


def test_the_last_line_is_the_public_state(play):
    _, state = play("UPF> U1: m1-2 burn\nUPF> ready\nSathar> ready\n")
    ship = state["ships"]["U1"]
    assert (state["turn"], ship["facing"], ship["hull"], ship["velocity"]) == (2, "N", 40, {"N": 2})


@pytest.mark.parametrize(("rules", "facing"), [("classic", "N"), ("miniatures", 0)])
def test_other_rules_have_a_speed(play, rules, facing):
    # On the table, the winner of the first initiative is asked to choose.
    choice = "UPF> ready\n" if rules == "miniatures" else ""
    _, state = play(f"UPF> U1: speed 4\n{choice}UPF> ready\nSathar> ready\n", rules=rules)
    ship = state["ships"]["U1"]
    assert (state["turn"], ship["at"], ship["facing"], ship["speed"]) == (2, [0, -4], facing, 4)


def test_lines_as_people_type_and_save_them_give_the_same_result(play):
    clean = play("UPF> U1: m1-2 burn; if hull > 99 then flee\nUPF> ready\nSathar> ready\n")[1]
    messy = "\ufeff# a note\r\n\r\nu1: m1–2 burn; if hull > 99 then flee\r\n  upf >READY \r\nready"
    output, state = play(messy.encode())
    assert state == clean and "Refused" not in output


def test_odds_has_a_line_for_each_weapon(play):
    output, _ = play("UPF> odds U1 S1\n", ships=("U1 frigate 0,0 N", "S1 frigate 1,-3 S"), rules="classic")
    lines = {line.split()[0].rstrip(":"): line for line in output.splitlines() if re.match(r"(LC|LB|RB|T)\b", line)}
    # A laser battery has 50 against a reflective hull, less 5 for each of three hexes.
    assert len(lines) == 4 and re.search(r"(\d+)%", lines["LB"])[1] == "35"


@pytest.mark.parametrize(
    ("line", "cause"),
    [("UPF> U1: bern", "burn"), ("Klingon> ready", "no side"), ("Sathar> ready", "computer plays"),
     ("UPF> odds U1", "help"), ("UPF> ready now", "help"), ("x" * 7000, "6,000"), ("redy", "mean ready"),
     ("U1: m1 burn; ready", "line of its own"), ("r\0e\0", "UTF-8")],
)  # fmt: skip
def test_a_wrong_line_is_refused_and_play_goes_on(play, line, cause):
    output, state = play(f"{line}\nready\n", "--computer", "sathar=cadet")
    assert re.search(f"Refused: .*{cause}", output) and state["turn"] == 2


def test_a_seed_repeats_a_battle(play):
    close = ("U1 frigate 0,0 N", "S1 frigate 0,-9 S")
    first, again = (play("ready\nready\n", ships=close) for _ in range(2))
    assert first == again != play("ready\nready\n", "--seed", "4", ships=close)


def test_lines_after_the_end_are_not_dropped_silently(play):
    output, state = play("Sathar> concede\nUPF> ready\n")
    assert state["result"]["winner"] == "UPF" and "unread: 1" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["play", "nowhere.toml"], "Cannot read"), (["verify", "no.json"], "Cannot read"), (["play", "dool"], "duel")],
)
def test_a_missing_file_or_scenario_is_explained(arguments, cause):
    result = CliRunner().invoke(cli, arguments)
    assert result.exit_code == 1 and cause in result.output


def test_the_demo_referees_a_whole_battle_that_verifies(tmp_path, monkeypatch, database):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(cli, ["demo", "duel"])
    assert result.exit_code == 0 and re.search("wins|draw", result.output) and not database.exists()
    assert len(list(tmp_path.glob("demo/*.png"))) > 2
    assert CliRunner().invoke(cli, ["verify", "demo/battle.json"]).exit_code == 0


def test_ready_until_contact_as_a_line_and_as_an_order(play):
    output, state = play("UPF> U1: intercept S1\nUPF> Ready until contact.\nSathar> all: coast until contact\n")
    assert "UPF is ready until contact." in output and "Sathar is ready until contact." in output
    assert state["turn"] > 2 and state["awaited"] == ["UPF", "Sathar"]


def test_g11_a_neutral_is_given_no_seat():
    result = CliRunner().invoke(cli, ["play", "relief", "--computer", "Sathar"], input="UPF> ready\nMilitia> ready\n")
    assert result.exit_code == 0, result.output
    assert "Refused" not in result.output
