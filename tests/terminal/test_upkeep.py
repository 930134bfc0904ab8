from contextlib import closing

import pytest
from click.testing import CliRunner

from games.store import Store
from terminal import cli


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def test_a_target_that_ends_in_a_slash_is_a_folder_and_a_folder_is_no_backup(database, tmp_path):
    with closing(Store(database)):
        assert run("backup", f"{tmp_path}/offsite/").exit_code == 0
    [copy] = (tmp_path / "offsite").iterdir()
    assert "is a folder" in run("restore", copy.parent).output
    assert run("restore", copy).exit_code == 0


@pytest.mark.parametrize("typed", ["@bob", "0", str(2**63), "9" * 5000], ids=["name", "zero", "large", "huge"])
def test_what_is_no_discord_id_is_answered_with_where_to_find_one(typed):
    ran = run("erase", "user", typed)
    assert ran.exit_code == 2 and "Developer Mode" in ran.output


def test_a_match_needs_no_quotes():
    quoted, bare = (run("play", *words, "--seed", 1) for words in (["frigate vs scout"], ["frigate", "vs", "scout"]))
    assert bare.exit_code == 0 and bare.output == quoted.output
