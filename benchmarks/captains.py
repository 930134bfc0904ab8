"""The waits and the thinking times of docs/computer.md. Its win rates come from `benchmarks.tournament`.

Name rule sets or parts to run only those: waits, thinking, pilots."""

import random
import sys
from collections import Counter
from statistics import mean
from time import process_time

from benchmarks._fleets import fleets
from benchmarks._targets import verdict
from engine.computer.admiral import MOST_SHIPS
from engine.computer.levels import LEVELS
from engine.computer.simulate import give_sheets
from engine.model.events import Fired
from engine.referee import advance, give_orders, view
from engine.rules.standing_orders import goal_of
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up

SEED = 2027
TURNS = 4  # that are timed


def count_waits(name, rules, pace):
    """How often each captain was waited on, in each turn in which a shot was fired."""
    battle = set_up(bundled()[name], secret=str(SEED), rules=rules, pace=pace)
    asked, fighting = Counter(), set()
    advance(battle)
    while not battle.result:
        asked.update((battle.turn, side) for side in battle.awaited if battle.asking != "set-up")
        give_sheets(battle, dict.fromkeys(battle.sides, "admiral"))
        fighting |= {event.turn for event in advance(battle).events if isinstance(event, Fired)}
    return [count for (turn, _), count in asked.items() if turn in fighting]


def waits(rule_sets):
    print("Waits on a captain in a turn with shots: mean, and most (targets: 1 at turn pace, a mean of 2 at auto)")
    for rules in rule_sets:
        cells = []
        for pace in ("turn", "auto"):
            counts = [count for name in bundled() for count in count_waits(name, rules, pace)]
            cells.append(f"{mean(counts):.2f} (most {max(counts)}; {len(counts)} turns)")
        print(f"| `{rules}` | {' | '.join(cells)} |", flush=True)


def time_sheets(level, rules, a_side):
    """CPU milliseconds for each sheet, with this level on both sides."""
    battle, times = set_up(fleets(2 * a_side, random.Random(SEED), gap=20), secret="timed", rules=rules), []
    advance(battle)
    while not battle.result and battle.turn <= TURNS:
        for side in battle.awaited:
            start = process_time()
            if sheet := LEVELS[level](view(battle, side)):
                times.append((process_time() - start) * 1000)
                give_orders(battle, side, sheet)
        advance(battle)
    return times


def thinking(rule_sets):
    print("CPU ms a sheet: mean, most (targets: captain 5; admiral a mean of 250 up to 4 a side, and never 1,000)")
    trials = [("captain", 4), ("admiral", 4), ("admiral", MOST_SHIPS), ("admiral", 100)]
    print(f"| Rules | {' | '.join(f'{level}, {a_side} a side' for level, a_side in trials)} |")
    for rules in rule_sets:
        timed = {trial: time_sheets(trial[0], rules, trial[1]) for trial in trials}
        met = mean(timed["admiral", 4]) <= 250 and max(map(max, timed.values())) <= 1000
        cells = " | ".join(f"{mean(ms):.1f}, {max(ms):.0f}" for ms in timed.values())
        print(f"| `{rules}` | {cells} | the admiral's targets: {verdict(met)}", flush=True)


def time_pilots(rules, seed):
    """CPU microseconds a call. Each ship is steered once, since a second call would find its sums cached."""
    battle = set_up(fleets(200, random.Random(seed)), secret="large", rules=rules)
    advance(battle)
    if battle.asking == "initiative":
        advance(battle)
    side = battle.awaited[0]
    seen = view(battle, side)
    pairs = zip(seen.friends, seen.enemies, strict=True)
    give_orders(battle, side, "\n".join(f"{ship.tag}: intercept {enemy.tag}" for ship, enemy in pairs))
    seen = view(battle, side)
    goals = [(ship, goal_of(seen, ship)) for ship in seen.friends]
    start = process_time()
    for ship, goal in goals:
        seen.rules.pilot(seen, ship, goal)
    return (process_time() - start) / len(goals) * 1e6


def pilots(rule_sets):
    print("A pilot's CPU microseconds a call, for 200 ships intercepting (target: near 10 under vector)")
    for rules in rule_sets:
        _, *timed = (time_pilots(rules, seed) for seed in range(SEED, SEED + 6))
        print(f"| `{rules}` | {mean(timed):.0f} |")


def main():
    parts = [waits, thinking, pilots]
    rule_sets = [name for name in RULE_SETS if name in sys.argv] or list(RULE_SETS)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part(rule_sets)


if __name__ == "__main__":
    main()
