"""Start-up, and the command tree as a whole."""

import subprocess
import sys

import pytest

import bot
from tests import reference
from tests.loopback import limits


async def test_the_command_tree_is_within_discords_limits(database):
    assert list(limits.command_faults(await reference.slash_commands(database))) == []


def test_the_limits_catch_an_oversized_command():
    option = {"name": "a" * 32, "description": "d" * 100}
    command = {"name": "big", "description": "d", "options": [option | {"options": [option] * 3}] * 25}
    assert list(limits.command_faults([command])) == ["characters in /big: 13204 is over 8000"]


async def test_the_command_reference_is_up_to_date(database):
    current = reference.page(await reference.slash_commands(database))
    assert reference.PAGE.read_text(encoding="utf-8") == current, "run: python -m tests.reference"


def test_the_terminal_does_not_import_discord():
    script = "import bot, sys; sys.argv[1:] = ['--help']\ntry: bot.main()\nfinally: print('discord' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=reference.PAGE.parents[1], capture_output=True, text=True)
    assert "doctor" in ran.stdout and ran.stdout.endswith("False\n")


@pytest.mark.parametrize(("token", "cause"), [("", "is not set"), ("a-client-secret", "not a bot token")])
def test_a_missing_or_misshapen_token_is_explained(token, cause, monkeypatch, capsys, database):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    monkeypatch.setattr(sys, "argv", ["bot.py"])
    with pytest.raises(SystemExit, match="2"):
        bot.main()
    said = capsys.readouterr().err
    assert cause in said and "Reset Token" in said and "a-client-secret" not in said
    assert not database.exists()
