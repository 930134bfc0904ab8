"""A roll with its text, beside d20, the roller behind Avrae."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from time import process_time

EXPRESSIONS = ["1d100", "2d10+5", "4d6kh3", "1d20+5>=15", "(1d8+4)*2", "3d6e6", "8d6mi2 [fire] + 1d4", "100d10"]
# These show that the uncached target holds for longer sums too. The means are of the first list alone.
MORE = ["d20", "1d10/2", "1d6+1d8+1d10+1d12+4", "((2d6+3)*2-1d4)//2", "1+2*3-4+1d6", "(1d8,1d6+1)kh1", "2d20kh1+7"]
TARGETS = {"cached": 6, "uncached": 2}
ROUNDS = 5
CALLS = 500

Times = dict[str, dict[str, float]]


def _microseconds(roll: Callable[[str], str], forget: Callable[[], None]) -> Times:
    times: Times = {mode: {} for mode in TARGETS}
    for expression in EXPRESSIONS + MORE:
        for mode in TARGETS:
            for _ in range(CALLS // 10):
                roll(expression)
            start = process_time()
            for _ in range(CALLS):
                if mode == "uncached":
                    forget()
                roll(expression)
            times[mode][expression] = (process_time() - start) / CALLS * 1e6
    return times


def _ours() -> Times:
    from engine.rolls.notation import parse
    from games.rolls import roll

    return _microseconds(lambda typed: roll(typed)[0].text, parse.cache_clear)


def _theirs() -> Times:
    import d20

    roller = d20.Roller()
    cached = _microseconds(lambda typed: str(roller.roll(typed)), lambda: None)
    # Allowing a label, as every roll in chat must, is what turns d20's cache off.
    uncached = _microseconds(lambda typed: str(roller.roll(typed, allow_comments=True)), lambda: None)
    return {"cached": cached["cached"], "uncached": uncached["uncached"]}


def _peer() -> Times:
    """d20 needs an old lark, so it runs in a process of its own, from the folder that `make bench` fills."""
    environment = os.environ | {"PYTHONPATH": str(Path(sys.prefix) / "d20")}
    command = [sys.executable, "-m", "benchmarks.rolls", "--peer"]
    times: Times = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    return times


def main() -> None:
    rounds = [(_ours(), _peer()) for _ in range(ROUNDS)]
    for mode, target in TARGETS.items():
        print(f"{mode + ', CPU µs a roll':<26}{'ours':>8}{'d20':>8}{'ratio':>8}")
        ratios = {}
        for expression in EXPRESSIONS + MORE:
            ours, theirs = (median(times[who][mode][expression] for times in rounds) for who in (0, 1))
            ratios[expression] = theirs / ours
            print(f"{expression:<26}{ours:>8.1f}{theirs:>8.1f}{theirs / ours:>7.1f}x")
        mean, least = geometric_mean(ratios[expression] for expression in EXPRESSIONS), min(ratios.values())
        what, ratio = ("the mean", mean) if mode == "cached" else ("the least", least)
        verdict = "met" if ratio >= target else "MISSED"
        print(f"geometric mean {mean:.1f}x, least {least:.1f}x; target {target}x for {what}: {verdict}\n")


if __name__ == "__main__":
    if "--peer" in sys.argv:
        print(json.dumps(_theirs()))
    else:
        main()
