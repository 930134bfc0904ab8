"""Where ranges are guessed, the terminal gives no places (D13)."""

import json

from click.testing import CliRunner

from terminal import cli


def test_the_json_has_no_places():
    result = CliRunner().invoke(
        cli, ["play", "duel", "--rules", "miniatures", "--option", "guessed-ranges", "--json"], input=""
    )
    ships = json.loads(result.output.splitlines()[-1])["ships"]
    assert ships and all("facing" in ship and "at" not in ship for ship in ships.values())
