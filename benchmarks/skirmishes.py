"""What a skirmish's lobby costs, how soon its first shot comes, and how fair it is: the figures of docs/figures.md.

Every run draws fresh skirmishes. Give a number for that many under each rule set, and name parts to run only
those: lobbies, first_shots, fairness."""

import asyncio
import secrets
import sys
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks._stopwatch import Stopwatch, serving
from benchmarks._targets import verdict
from engine.computer.levels import LEVELS
from engine.computer.simulate import Trial
from engine.model.events import Fired
from engine.referee import advance, give_orders, view
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.match_words import match_words
from engine.scenarios.matches import match_scenario
from engine.scenarios.prospects import fleet_of
from engine.scenarios.setup import set_up
from engine.scenarios.skirmish import draw_skirmish, skirmish_layout

DRAWS = int(next((word for word in sys.argv[1:] if word.isdigit()), 5))
BATTLES, LOBBIES, MOST_PRESSES, LOBBY_TARGET = 20, 8, 2, 2


def fresh(rules):
    return match_scenario(draw_skirmish(secrets.token_hex(8), rules), rules=rules.name, layout=skirmish_layout(rules))


def presses_to_first_shot(rules, number, opponent):
    """The player gives no orders, and only presses Ready. So does an opponent of None."""
    battle = set_up(fresh(rules), secret=secrets.token_hex(8), pace="auto")
    player, presses = battle.sides[number % 2], 0
    while not any(isinstance(event, Fired) for event in advance(battle).events) and not battle.result:
        for side in battle.awaited:
            if side == player:
                presses += 1
            elif opponent and (sheet := LEVELS[opponent](view(battle, side))):
                give_orders(battle, side, sheet)
    return presses


def first_shots():
    print(f"Skirmishes with a shot by the player's press number {MOST_PRESSES}, of {DRAWS}, and the most presses")
    print("| Rules | Against a player | Against the admiral |")
    for rules in RULE_SETS.values():
        cells = []
        for opponent in (None, "admiral"):
            presses = [presses_to_first_shot(rules, number, opponent) for number in range(DRAWS)]
            cells.append(f"{sum(each <= MOST_PRESSES for each in presses)} ({max(presses)})")
        print(f"| `{rules.name}` | {' | '.join(cells)} |", flush=True)


def faster_fleets_wins(rules):
    """Of one skirmish's battles, how many the fleet with the higher ADF won, and how many were decided."""
    trial = Trial(fresh(rules), None, (), dict.fromkeys(match_words().sides, "captain"), secrets.randbelow(10**9))
    seen = view(trial.battle(0), None)
    faster = max(seen.sides, key=lambda side: fmean(ship.adf for ship in fleet_of(seen, side)))
    winners = [side for number in range(BATTLES) for side in trial.fight(number).result.winners]
    return winners.count(faster), len(winners)


def fairness():
    print(f"{DRAWS} skirmishes, each fought {BATTLES} times between computer captains")
    print("| Rules | Between 30-70 and 70-30 | Won by the faster fleet |")
    for rules in RULE_SETS.values():
        scores = [faster_fleets_wins(rules) for _ in range(DRAWS)]
        even = sum(3 * decided <= 10 * won <= 7 * decided for won, decided in scores)
        won, decided = map(sum, zip(*scores, strict=True))
        print(f"| `{rules.name}` | {even} | {won / decided:.0%} |", flush=True)


async def time_lobbies(watch, database):
    async with serving(watch, database) as server:
        for rules in RULE_SETS:
            for number in range(LOBBIES + 1):
                # The first of each loads fonts and lists the fair matches.
                with watch.at(rules if number else ""):
                    ann, bea = server.members(2)
                    lobby = await ann.slash("battle new", rules=rules)
                    await ann.press(lobby, "Join UPF", "")
                    await bea.slash("battle join")
                    await ann.slash("battle start")
                    await ann.slash("map")


def lobbies():
    watch = Stopwatch()
    with TemporaryDirectory() as folder:
        asyncio.run(time_lobbies(watch, Path(folder) / "bench.db"))
    print(f"Median CPU ms, of {LOBBIES} lobbies. Target: at most {LOBBY_TARGET}x /map.")
    for rules in RULE_SETS:
        new, join, plain = (median(watch.times[action, rules]) for action in ("/battle new", "[lobby.join]", "/map"))
        ratio = max(new, join) / plain
        times = f"/battle new {new:3.0f}  Join {join:3.0f}  /map {plain:3.0f}"
        print(f"{rules:11} {times}  {ratio:.1f}x {verdict(ratio <= LOBBY_TARGET)}")
    for failure in watch.failures:
        print(f"NOT TIMED: {failure}")


if __name__ == "__main__":
    parts = [lobbies, first_shots, fairness]
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part()
