"""The figures of docs/computer.md: on a small sample, or with `full` on the manual's.

Name rule sets or parts to run only those: duels, melees, scenarios, waits, thinking, pilots."""

import os
import random
import sys
from collections import Counter
from statistics import mean, quantiles
from time import process_time

from benchmarks._fleets import fleets
from engine.computer.levels import LEVELS
from engine.computer.simulate import Trial, at_turn_limit, give_sheets, interval, wins
from engine.model.events import Fired
from engine.referee import advance, give_orders, view
from engine.rules.standing_orders import goal_of
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from games.workers import new_pool

SEED = 2027
WATCHED = 1  # battles of each scenario under each rule set, for counting waits
# Battles for each figure: in the manual's run, and in a quick one.
DUELS, MELEES, BATTLES = (200, 60, 6) if "full" in sys.argv else (40, 20, 2)


def against_cadet(pool, rules, scenarios, battles):
    """A table row. Each scenario is fought from both seats, so many times from each."""
    jobs = []
    for place, scenario in enumerate(scenarios):
        for half, (admiral, cadet) in enumerate((("UPF", "Sathar"), ("Sathar", "UPF"))):
            trial = Trial(scenario, rules, (), {admiral: "admiral", cadet: "cadet"}, SEED + 2 * place + half)
            jobs += [(admiral, cadet, pool.submit(trial.fight, number)) for number in range(battles)]
    results = [(admiral, cadet, job.result().result) for admiral, cadet, job in jobs]
    won = sum(result.winner == admiral for admiral, _, result in results)
    lost = sum(result.winner == cadet for _, cadet, result in results)
    in_time = mean(bool(result.winner) and result.ending != "turn limit" for *_, result in results)
    low, high = interval(won, won + lost)
    return f"| `{rules}` | {won} | {lost} | {won / (won + lost):.0%} ({low:.0%} to {high:.0%}) | {in_time:.1%} |"


def duels(pool, rule_sets):
    print(f"Admiral against cadet, {DUELS} duels, seats swapped halfway (targets: 80% of decided; 90% decided in time)")
    for rules in rule_sets:
        print(against_cadet(pool, rules, [bundled()["duel"]], DUELS // 2), flush=True)


def melees(pool, rule_sets):
    print(f"Admiral against cadet, {MELEES} battles of four a side, each random start fought from both seats")
    starts = [fleets(8, random.Random(f"{SEED}/{number}"), gap=20) for number in range(MELEES // 2)]
    for rules in rule_sets:
        print(against_cadet(pool, rules, starts, 1), flush=True)


def scenarios(pool, rule_sets):
    print(f"Admirals on both sides, {BATTLES} battles: first side's wins - second's - draws (ran to the turn limit)")
    for name, scenario in bundled().items():
        cells = []
        for rules in rule_sets:
            trial = Trial(scenario, rules, (), dict.fromkeys(scenario.sides, "admiral"), SEED)
            outcomes = list(pool.map(trial.fight, range(BATTLES)))
            score = "-".join(str(wins(outcomes, side)) for side in (*scenario.sides, None))
            cells.append(f"{score} ({at_turn_limit(outcomes)})")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def count_waits(name, rules, pace, number):
    """How often each captain was waited on, in each turn in which a shot was fired."""
    battle = set_up(bundled()[name], secret=f"{SEED}/{number}", rules=rules, pace=pace)
    asked, fighting = Counter(), set()
    advance(battle)
    while not battle.result:
        asked.update((battle.turn, side) for side in battle.awaited if battle.asking != "set-up")
        give_sheets(battle, dict.fromkeys(battle.sides, "admiral"))
        fighting |= {event.turn for event in advance(battle).events if isinstance(event, Fired)}
    return [count for (turn, _), count in asked.items() if turn in fighting]


def waits(pool, rule_sets):
    print("Waits on a captain in a turn with shots: mean, and most (targets: 1 at turn pace, a mean of 2 at auto)")
    for rules in rule_sets:
        cells = []
        for pace in ("turn", "auto"):
            jobs = [pool.submit(count_waits, name, rules, pace, n) for name in bundled() for n in range(WATCHED)]
            counts = [count for job in jobs for count in job.result()]
            cells.append(f"{mean(counts):.2f} (most {max(counts)}; {len(counts)} turns)")
        print(f"| `{rules}` | {' | '.join(cells)} |", flush=True)


def time_sheets(battle, turns):
    """The admiral's CPU milliseconds for each sheet, against a cadet."""
    times = []
    advance(battle)
    while not battle.result and battle.turn <= turns:
        for side in battle.awaited:
            start = process_time()
            sheet = LEVELS["admiral" if side == battle.sides[0] else "cadet"](view(battle, side))
            times += [(process_time() - start) * 1000] * (side == battle.sides[0])
            if sheet:
                give_orders(battle, side, sheet)
        advance(battle)
    return times


def thinking(pool, rule_sets):
    print("The admiral's CPU ms a sheet: duel mean, 99th percentile; 200 ships, most (targets: under 100; 1,000)")
    for rules in rule_sets:
        duel = [ms for n in range(8) for ms in time_sheets(set_up(bundled()["duel"], secret=str(n), rules=rules), 30)]
        large = time_sheets(set_up(fleets(200, random.Random(SEED)), secret="large", rules=rules), 3)
        worst = quantiles(duel, n=100, method="inclusive")[-1]
        print(f"| `{rules}` | {mean(duel):.0f} | {worst:.0f} | {max(large):.0f} |", flush=True)


def pilots(pool, rule_sets):
    print("A pilot's CPU microseconds a call, for 200 ships intercepting (target: near 10 under vector)")
    for rules in rule_sets:
        battle = set_up(fleets(200, random.Random(SEED)), secret="large", rules=rules)
        advance(battle)
        side = battle.awaited[0]
        give_sheets(battle, dict.fromkeys(battle.sides, "cadet"))
        seen = view(battle, side)
        goals = [(ship, goal_of(seen, ship)) for ship in seen.friends] * 20
        start = process_time()
        for ship, goal in goals:
            seen.rules.pilot(seen, ship, goal)
        print(f"| `{rules}` | {(process_time() - start) / len(goals) * 1e6:.0f} |")


def main():
    parts = [duels, melees, scenarios, waits, thinking, pilots]
    rule_sets = [name for name in RULE_SETS if name in sys.argv] or list(RULE_SETS)
    with new_pool(os.cpu_count() or 1) as pool:
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            part(pool, rule_sets)


if __name__ == "__main__":
    main()
