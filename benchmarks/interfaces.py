"""Every slash command, suggestion list, button, menu, form and terminal command, slowest first.

Times are CPU time, with the posts that an action causes and the simulated Discord's own share. Name rule sets to time
only those, or add --all to list every row. It fails if anything that the bot or the terminal offers was not timed."""

import asyncio
import random
import sys
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import _battles, _campaigns, _lobbies, _others, _parties, _terminal
from benchmarks._stopwatch import Server, Stopwatch, serving
from engine.rulesets.registry import RULE_SETS
from games.parties.members import MOST_MEMBERS
from terminal import cli

SIZES = (2, 200)
EARLY, LATE, REPEATS = 2, 100, 5
# These columns are for all but battles: a party of one and of twelve, a small war and a great one.
SMALL, LARGE = "small", "large"
RECORDED = 300
BATTLE_SCRIPTS = (_battles.evening, _battles.refereed, _lobbies.editing, _lobbies.shopping)
SLOWEST = 45
# A late command may cost this much more before it is named: less is within the noise.
SLACK, SLACK_MS = 1.25, 3


def setting(rules: str, ships: int) -> str:
    return f"{rules}, {ships} ships"


async def on_discord(watch: Stopwatch, server: Server, rule_sets: Sequence[str], rng: random.Random) -> None:
    async def play(where: str, script: Callable[..., Awaitable[None]], *terms: object) -> None:
        with watch.at(where):
            await script(server, *terms)

    # The first use of anything loads tables and fonts, as it does once in the life of a bot. Names are new each time.
    for script in BATTLE_SCRIPTS:
        await play("", script, rule_sets[0], 2, rng)
    for where in ("", SMALL):
        for script in (*_others.SCRIPTS, _campaigns.campaign, _campaigns.campaign_battle):
            await play(where, script)
        await play(where, _parties.adventure, 1)
    await play(LARGE, _parties.adventure, MOST_MEMBERS)
    await play(LARGE, _campaigns.great_war)
    for rules, ships, script in product(rule_sets, SIZES, BATTLE_SCRIPTS):
        await play(setting(rules, ships), script, rules, ships, rng)
    await play(SMALL, _others.record, 6)
    await play(LARGE, _others.record, RECORDED)
    await _battles.long_battle(server, rng, (EARLY, LATE), REPEATS)


def in_a_terminal(watch: Stopwatch, shell: _terminal.Shell, rule_sets: Sequence[str], rng: random.Random) -> None:
    for where in ("", SMALL):
        with watch.at(where):
            _terminal.without_a_battle(shell)
    for rules, ships in product(rule_sets, SIZES):
        with watch.at(setting(rules, ships)):
            _terminal.battle(shell, rules, ships, rng)
    with watch.at(LARGE):
        _terminal.erase(shell)


async def measure(watch: Stopwatch, database: Path, rule_sets: Sequence[str]) -> set[str]:
    """Returns all that there is to time."""
    rng = random.Random()
    async with serving(watch, database) as server:
        await on_discord(watch, server, rule_sets, rng)
        everything, guild = server.everything(), server.guild.id
    in_a_terminal(watch, _terminal.Shell(watch, database, guild), rule_sets, rng)
    return everything | {f"$ {name}" for name in cli.list_commands(None)}


def print_slowest(times: dict[str, dict[str, float]], rule_sets: Sequence[str], most: int | None) -> None:
    columns = [SMALL, LARGE, *(setting(rules, ships) for ships in SIZES for rules in rule_sets)]
    rows = [(action, [row.get(column) for column in columns]) for action, row in times.items()]
    rows = sorted((row for row in rows if any(row[1])), key=lambda row: -max(filter(None, row[1])))
    print(f"{'CPU ms':57}" + "".join(f"{f'  {ships} ships':{6 * len(rule_sets)}}" for ships in SIZES))
    print(f"{'':45}{SMALL:>6}{LARGE:>6}" + "".join(f"{rules[:5]:>6}" for rules in rule_sets) * len(SIZES))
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
    watch = Stopwatch()
    with TemporaryDirectory() as folder:
        everything = asyncio.run(measure(watch, Path(folder) / "bench.db", rule_sets))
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
    sys.exit(bool(missing or watch.failures))


if __name__ == "__main__":
    main()
