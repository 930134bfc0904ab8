"""Every slash command, suggestion list, button, menu, form and terminal command, slowest first.

Times are CPU time, with the posts that an action causes and the simulated Discord's own share. Name rule sets to time
only those, or add --all to list every row."""

import asyncio
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import _battles, _others, _terminal
from benchmarks._stopwatch import Stopwatch, serving
from engine.rulesets.registry import RULE_SETS
from terminal import cli

SIZES = (2, 200)
EARLY, LATE, REPEATS = 2, 100, 5
ALONE = "alone"
SLOWEST = 45
# A late command may cost this much more before it is named: less is within the noise.
SLACK, SLACK_MS = 1.25, 3


def setting(rules: str, ships: int) -> str:
    return f"{rules}, {ships} ships"


async def on_discord(watch: Stopwatch, database: Path, rule_sets: Sequence[str], rng: random.Random) -> set[str]:
    async with serving(watch, database) as server:
        # The first use of anything fills caches, as it does once in the life of a bot.
        with watch.at(""):
            await _battles.evening(server, rule_sets[0], 2, rng)
        for name in ("", ALONE):
            for script in _others.SCRIPTS:
                with watch.at(name):
                    await script(server)
        for rules in rule_sets:
            for ships in SIZES:
                with watch.at(setting(rules, ships)):
                    await _battles.evening(server, rules, ships, rng)
        await _battles.long_battle(server, rng, (EARLY, LATE), REPEATS)
        return server.everything()


def in_a_terminal(watch: Stopwatch, database: Path, rule_sets: Sequence[str], rng: random.Random) -> set[str]:
    shell = _terminal.Shell(watch, database)
    for name in ("", ALONE):
        with watch.at(name):
            _terminal.without_a_battle(shell)
    for rules in rule_sets:
        for ships in SIZES:
            with watch.at(setting(rules, ships)):
                _terminal.battle(shell, rules, ships, rng)
    return {f"$ {name}" for name in cli.list_commands(None)}


def print_slowest(times: dict[str, dict[str, float]], rule_sets: Sequence[str], most: int | None) -> None:
    columns = [ALONE, *(setting(rules, ships) for ships in SIZES for rules in rule_sets)]
    rows = [(action, [row.get(column) for column in columns]) for action, row in times.items()]
    rows = sorted((row for row in rows if any(row[1])), key=lambda row: -max(filter(None, row[1])))
    print(f"{'CPU ms':51}" + "".join(f"{f'  {ships} ships':{6 * len(rule_sets)}}" for ships in SIZES))
    print(f"{'':45}{ALONE:>6}" + "".join(f"{rules[:5]:>6}" for rules in rule_sets) * len(SIZES))
    for action, cells in rows[:most]:
        print(f"{action[:45]:45}" + "".join(f"{cell:6.0f}" if cell else " " * 6 for cell in cells).rstrip())
    if rest := rows[len(rows[:most]) :]:
        print(f"{len(rest)} more take at most {max(filter(None, rest[0][1])):.0f} ms each.")


def print_ageing(times: dict[str, dict[str, float]]) -> None:
    pairs = {name: (row[f"turn {EARLY}"], row[f"turn {LATE}"]) for name, row in times.items() if f"turn {LATE}" in row}
    grown = {name: (early, late) for name, (early, late) in pairs.items() if late > early * SLACK + SLACK_MS}
    same = len(pairs) - len(grown)
    print(f"\nWith 20 ships, {same} of {len(pairs)} actions cost at turn {LATE} what they do at turn {EARLY}.")
    for name, (early, late) in grown.items():
        print(f"  MISSED: {name} takes {late:.0f} ms, against {early:.0f}")


def main() -> None:
    rule_sets = [name for name in RULE_SETS if name in sys.argv] or list(RULE_SETS)
    watch, rng = Stopwatch(), random.Random()
    with TemporaryDirectory() as folder:
        database = Path(folder) / "bench.db"
        everything = asyncio.run(on_discord(watch, database, rule_sets, rng))
        everything |= in_a_terminal(watch, database, rule_sets, rng)
    times: dict[str, dict[str, float]] = defaultdict(dict)
    for (action, where), found in watch.times.items():
        times[action][where] = median(found)
    print("/command   /command option:… is its suggestions   [tag] is a button, menu or form   $ is the terminal\n")
    print_slowest(times, rule_sets, None if "--all" in sys.argv else SLOWEST)
    print_ageing(times)
    missing = sorted(everything - watch.reached)
    print(f"\nReached {len(everything) - len(missing)} of {len(everything)} commands, suggestion lists and controls.")
    for line in (*(f"NOT REACHED: {name}" for name in missing), *(f"NOT TIMED: {each}" for each in watch.failures)):
        print(f"  {line}")


if __name__ == "__main__":
    main()
