"""How well Close in fights, for docs/computer.md. Name rule sets to run only those.

With `tuning` it uses the starts that the pilots were tuned on, and with `full` the manual's larger sample."""

import sys

from benchmarks._targets import verdict
from benchmarks._twins import CLASSES, twins
from engine.autopilot.waypoints import fighting_range
from engine.computer.simulate import interval
from engine.referee import advance, advance_one_step, give_orders, view
from engine.rulesets.registry import RULE_SETS

SEEDS = "tuning" if "tuning" in sys.argv else "fresh"
DUELS, CHASES = (150, 30) if "full" in sys.argv else (45, 9)  # starts
SEATS = (("UPF", "U1"), ("Sathar", "S1"))


def start(rules, number):
    return twins(rules, f"{SEEDS}/{number}", [CLASSES[number % 3]])


def duel(rules, number, seat):
    """1 if Close in wins, -1 if the twin that only faces it does, and otherwise 0."""
    battle, (side, tag), (other, twin) = start(rules, number), SEATS[seat], SEATS[1 - seat]
    give_orders(battle, side, f"intercept {twin}")
    give_orders(battle, other, f"face {tag}")
    while not battle.result:
        advance(battle)
    return {side: 1, other: -1, None: 0}[battle.result.winner]


def reaches(rules, number, goal):
    """Whether Close in comes to where all its weapons reach. Both hold fire, so that no kill cuts the chase short."""
    battle = start(rules, number)
    seen, chaser, quarry = view(battle, "UPF"), battle.ships["U1"], battle.ships["S1"]
    give_orders(battle, "UPF", "intercept S1; hold fire")
    give_orders(battle, "Sathar", f"{goal.format(7 * seen.geometry.scale)}; hold fire")
    wanted = fighting_range(seen, chaser)
    while not battle.result:
        advance_one_step(battle)
        if seen.geometry.range(chaser.at, quarry.at) <= wanted:
            return True
    return False


def main():
    print(f"Close in against a twin that faces it, {DUELS} {SEEDS} starts from both seats: won, lost, drawn, share.")
    print(f"Then how many of {CHASES} chases reach its range, of a twin that coasts and of one that stands off.")
    for rules in [name for name in RULE_SETS if name in sys.argv] or RULE_SETS:
        results = [duel(rules, number, seat) for number in range(DUELS) for seat in (0, 1)]
        won, lost = results.count(1), results.count(-1)
        low, high = interval(won, won + lost)
        chases = [sum(reaches(rules, n, goal) for n in range(CHASES)) for goal in ("coast", "hold range {} from U1")]
        share = f"{won / (won + lost):.0%} ({low:.0%} to {high:.0%})"
        cells = f"`{rules}`", won, lost, results.count(0), share, *chases
        print(f"| {' | '.join(map(str, cells))} | {verdict(won >= lost)}", flush=True)


if __name__ == "__main__":
    main()
