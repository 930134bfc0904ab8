"""The terminal's commands, each in a real process, start-up included."""

import os
import random
import subprocess
import sys
from pathlib import Path

import bot
from benchmarks._fleets import fleets_file
from benchmarks._stopwatch import Stopwatch


class Shell:
    def __init__(self, watch: Stopwatch, database: Path, guild: int) -> None:
        self.watch, self.folder, self.guild = watch, database.parent, guild
        self.variables = os.environ | {"KNIGHTHAWKS_DB": str(database), "DISCORD_TOKEN": ""}
        # An installed bot has its bytecode, whatever this shell says about writing it.
        if self.variables.pop("PYTHONDONTWRITEBYTECODE", None):
            self.variables["PYTHONPYCACHEPREFIX"] = str(self.folder / "bytecode")

    def run(self, command: str, *arguments: str, variant: str = "", typed: str = "", exits: int = 0) -> None:
        before = os.times()
        done = subprocess.run(
            [sys.executable, bot.__file__, command, *arguments],
            input=typed, capture_output=True, text=True, cwd=self.folder, env=self.variables,
        )  # fmt: skip
        after = os.times()
        spent = after.children_user + after.children_system - before.children_user - before.children_system
        refused = [line for line in done.stdout.splitlines() if line.startswith("Refused")]
        self.watch.note(f"$ {command}", variant, spent, refused or (done.returncode != exits and done.stderr[-300:]))


def without_a_battle(shell: Shell) -> None:
    shell.run("--help")
    shell.run("roll", "2d10+5")
    shell.run("roll", "--odds", "4d6k3", variant="--odds")
    shell.run("backup", "copy.db")
    shell.run("restore", "copy.db")
    (shell.folder / "copy.db").unlink()
    shell.run("price", "destroyer, 2 scouts vs light cruiser")
    shell.run("doctor", exits=1)  # there is no token
    shell.run("play", variant="(to the first prompt)")


def erase(shell: Shell) -> None:
    """The server is the one on which every script has played."""
    shell.run("erase", "server", str(shell.guild), "--yes")


def battle(shell: Shell, rules: str, ships: int, rng: random.Random) -> None:
    """Each battle lasts one turn, in range from the start."""
    (shell.folder / "fleets.toml").write_bytes(fleets_file(ships, rng, turn_limit=1))
    terms = "fleets.toml", "--rules", rules
    lines = "UPF> all: fire\nUPF> status\nUPF> ship U1\nUPF> odds U1 S1\nready\nwhy\nready\n"
    shell.run("play", *terms, "--pace", "turn", "--export", "battle.json", variant="(a turn)", typed=lines)
    shell.run("verify", max(shell.folder.glob("battle.json*"), key=lambda path: path.stat().st_mtime).name)
    shell.run("demo", *terms, variant="(a turn)")
    shell.run("simulate", *terms, "--battles", "1", variant="(a turn)")
