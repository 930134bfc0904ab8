import json

import pytest
from click.testing import CliRunner

from terminal import cli
from tests.tabletop import scenario

CADETS = ("--level", "upf=cadet", "--level", "Sathar=Cadet")


def simulate(*arguments):
    return CliRunner().invoke(cli, ["simulate", *arguments])


def test_it_ends_with_the_figures_and_a_seed_repeats_them():
    runs = [simulate("duel", "--rules", "classic", "--battles", "12", "--seed", "5", "--json", *CADETS) for _ in "ab"]
    figures = json.loads(runs[0].stdout.splitlines()[-1])
    assert runs[0].stdout == runs[1].stdout
    assert sum(figures["wins"].values()) + figures["draws"] == figures["battles"] == 12
    assert all(low < figures["wins"][side] / 12 < high for side, (low, high) in figures["intervals"].items())


def test_a_file_in_which_nobody_can_win_runs_to_the_turn_limit(tmp_path):
    path = tmp_path / "peace.toml"
    path.write_bytes(scenario("U1 freighter 0,0 N", "S1 freighter 0,-20 S", rules="classic"))
    figures = json.loads(simulate(str(path), "--battles", "1", "--json", *CADETS).stdout.splitlines()[-1])
    assert (figures["wins"], figures["draws"], figures["turn_limit"]) == ({"UPF": 0, "Sathar": 0}, 1, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dual"], "duel"),
        (["--level", "cadet"], "UPF=cadet"),
        (["--level", "Sathr=cadet"], "Sathar"),
        (["--level", "UPF=commodore"], "admiral"),
        (["--option", "path-fire"], "does not fit"),
        (["--battles", "0"], "range"),
    ],
)
def test_a_mistake_is_explained_before_any_battle(arguments, words):
    result = simulate(*arguments)
    assert result.exit_code and words in result.output
