"""Resolving against `diplomacy`, and how its cost grows with ships and with turns."""

import random
import tracemalloc
from statistics import median
from time import process_time

import diplomacy

from benchmarks._fleets import fleets
from benchmarks._targets import verdict
from engine import referee
from engine.model.battle import Battle, load, save
from engine.model.events import Fired, Gone
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.setup import set_up


def peer(rng: random.Random) -> float:
    """Microseconds for one unit in one movement phase, with random legal orders."""
    game, spent, units = diplomacy.Game(), 0.0, 0
    while units < 200:
        possible = game.get_all_possible_orders()
        orders = {
            power: [rng.choice(possible[at]) for at in game.get_orderable_locations(power) if possible[at]]
            for power in game.powers
        }
        moving, start = game.phase_type == "M", process_time()
        for power, given in orders.items():
            game.set_orders(power, given)
        game.process()
        if moving:
            spent += process_time() - start
            units += sum(map(len, orders.values()))
    return spent / units * 1e6


def engaged(rules: str, ships: int, rng: random.Random, **terms: int) -> Battle:
    """Every ship has a goal, a target, a condition on its torpedoes and an ICM policy."""
    battle = set_up(fleets(ships, rng, **terms), secret=str(rng.random()), rules=rules, pace="turn")
    referee.advance(battle)
    for side, own, enemy in (("UPF", "U", "S"), ("Sathar", "S", "U")):
        tags = range(1, ships // 2 + 1)
        referee.give_orders(
            battle, side, "\n".join(f"{own}{n}: intercept {enemy}{n}; fire at {enemy}{n}" for n in tags)
        )
        referee.give_orders(battle, side, "all: icm 2 v torpedo")
    return battle


def play_turn(battle: Battle) -> tuple[float, int, int]:
    """Seconds, the ship-minutes played, and the shots fired."""
    turn, events = battle.turn, []
    minutes = 10 * sum(ship.fate == "present" for ship in battle.ships.values())
    start = process_time()
    while battle.turn == turn and not battle.result:
        events += referee.advance(battle).events
    spent = process_time() - start
    minutes -= sum(
        10 - event.minute for event in events if isinstance(event, Gone) and event.minute and not event.seeker
    )
    return spent, minutes, sum(isinstance(event, Fired) for event in events)


def against_the_peer(rng: random.Random) -> None:
    """Whole vector battles, from the approach to the third turn; and their hottest turn on its own."""
    theirs, whole, hottest = [], [], []
    for _ in range(15):
        theirs.append(peer(rng))
        battle = engaged("vector", 20, rng, gap=16)
        turns = [play_turn(battle) for _ in range(3) if not battle.result]
        whole.append(sum(turn[0] for turn in turns) / sum(turn[1] for turn in turns) * 1e6)
        spent, minutes, shots = max(turns, key=lambda turn: turn[2])
        hottest.append((spent / minutes * 1e6, shots / minutes))
    yardstick, (hot, shots) = median(theirs), sorted(hottest)[len(hottest) // 2]
    print(f"diplomacy: {yardstick:.0f} µs a unit a phase")
    cases = ("three turns", median(whole), 3), (f"the hottest turn, {shots:.1f} shots a ship-minute", hot, 2)
    for name, ours, target in cases:
        ratio = yardstick / ours
        outcome = f"target {target}x: {verdict(ratio >= target)}"
        print(f"vector, 20 ships, {name}: {ours:.0f} µs a ship-minute, {ratio:.1f}x ({outcome})")


def peak_memory(battle: Battle) -> int:
    snapshot = save(battle)
    tracemalloc.start()
    play_turn(load(snapshot))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(rng: random.Random) -> None:
    for rules in RULE_SETS:
        small, large = (median(play_turn(engaged(rules, ships, rng))[0] for _ in range(5)) for ships in (20, 200))
        memory = peak_memory(engaged(rules, 200, rng)) / peak_memory(engaged(rules, 20, rng))
        print(
            f"{rules}: a turn of 20 ships {small * 1e3:.1f} ms, of 200 {large * 1e3:.0f} ms: {large / small:.1f}x the "
            f"time, {memory:.1f}x the memory (target 12x: {verdict(max(large / small, memory) <= 12)})"
        )


def ageing(rng: random.Random) -> None:
    """Loading, playing and saving a turn of the same work: two fleets that burn and never meet."""
    firsts, lasts = [], []
    for _ in range(5):
        snapshot = save(engaged("vector", 20, rng, gap=50_000, turn_limit=200))
        spent = []
        for _ in range(102):
            start = process_time()
            battle = load(snapshot)
            play_turn(battle)
            snapshot = save(battle)
            spent.append(process_time() - start)
        firsts += spent[:3]
        lasts += spent[-3:]
    ratio = median(lasts) / median(firsts)
    print(f"turn 100 costs {ratio:.2f}x what turn 1 does (target 1x, within 20%: {verdict(ratio <= 1.2)})")


def main() -> None:
    rng = random.Random()
    against_the_peer(rng)
    growth(rng)
    ageing(rng)


if __name__ == "__main__":
    main()
