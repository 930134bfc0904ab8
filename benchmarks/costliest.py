"""The costliest battles that the limits allow: the CPU time and the record of their first turns.

Name rule sets to run only those. With `worst`, each runs only the mixes that cost the referee and the admiral most."""

import sys
from time import process_time
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from benchmarks._targets import verdict
from engine import referee
from engine.computer import admiral
from engine.model.battle import Battle
from engine.model.orders import LaunchSeeker
from engine.model.tables import Tables, standard_tables
from engine.model.view import View
from engine.rulesets import limits
from engine.rulesets.limits import MOST_SHIPS, MOST_SIDES
from engine.rulesets.registry import OPTIONS, RULE_SETS, rules_for
from engine.scenarios.library import read_scenario
from engine.scenarios.setup import set_up
from engine.space.geometry import FASTEST

TURNS, MOST_SECONDS = 3, 5
ABREAST = 20
MOST_LISTED, MOST_ROUNDS, MOST_AGILE, MOST_PLANETS = 40, 99, 10, 50


class Mix(NamedTuple):
    ships: int = MOST_SHIPS
    sides: int = 2
    options: bool = False  # all that fit the rule set
    fast: bool = False
    orders: bool = False  # goals, and as many conditions as a side may have
    tables: bool = False  # every weapon reaches 100 hexes, and seekers are as agile and lasting as they can be


PACKED = Mix()
EVERYTHING = Mix(sides=MOST_SIDES, options=True, orders=True)
MIXES = {
    "packed": PACKED,
    "everything": EVERYTHING,
    "fast": EVERYTHING._replace(fast=True),
    "70 ships": EVERYTHING._replace(ships=70),
    "32 packed": PACKED._replace(ships=2 * admiral.MOST_SHIPS),  # the most that the admiral looks ahead for
    "30 ships": EVERYTHING._replace(ships=30),
    "30 fast": EVERYTHING._replace(ships=30, fast=True),
    "tables": EVERYTHING._replace(fast=True, tables=True),
}
WORST = dict.fromkeys(RULE_SETS, "fast") | {"newtonian": "tables"}


def _weapons(ships: int, arrays: bool) -> list[str]:
    """One ship's share of the mounts, mines and seekers."""
    mines, seekers = (min(MOST_ROUNDS, limit.most // ships) for limit in (limits.MINES, limits.SEEKERS))
    mounts = limits.MOUNTS.most // ships
    weapons = ["LC", "T4", f"M{mines}", f"S{seekers}"]
    # A class lists only so many weapons, so a small fleet makes up its share with arrays of four.
    rounds = 4 * min(24, max(1, mounts - MOST_LISTED + 1)) if arrays else MOST_ROUNDS
    return [*weapons, f"RB{rounds}", *["LB"] * (min(mounts, MOST_LISTED) - len(weapons) - 1)]


def scenario(rules: str, mix: Mix = PACKED) -> bytes:
    """Ships that are hard to sink, packed together beside planets and on one course, so that they stay in range."""
    options = [name for name, option in OPTIONS.items() if mix.options and rules in option.fits]
    played = rules_for(rules, options)
    agility = min(2 * MOST_AGILE, limits.AGILITY.most // mix.ships)
    speed = min(FASTEST, limits.SPEED.most // mix.ships) // played.geometry.scale // 2 * 2 if mix.fast else 2
    lines = [
        f'name = "Costliest"\nrules = "{rules}"\nunits = "classic"\noptions = {options}\nturn_limit = 500',
        f"[class.big]\nhull = 1000\nadf = {agility - agility // 2}\nmr = {agility // 2}\ndcr = 1000",
        f'weapons = {_weapons(mix.ships, played.launchers.allows(2))}\ndefences = ["RH", "SS", "MS99", "ICM99"]',
    ]
    for number in range(mix.ships):
        side = "USPABCDE"[number % mix.sides]
        lines.append(f'[[ship]]\ntag = "{side}{number // mix.sides + 1}"\nclass = "big"\nside = "{side}"')
        lines.append(f"at = [{number // ABREAST}, {number % ABREAST}]\nspeed = {speed}")
    for number in range(min(MOST_PLANETS, limits.PLANETS.most // mix.ships)):
        lines.append(f'[[planet]]\nname = "P{number}"\nat = [{-2 - number // 10 * 3}, {20 - 4 * (number % 10)}]')
    return "\n".join(lines).encode()


def far_reaching() -> Tables:
    tables = standard_tables()
    weapons = {code: replace(weapon, range=100 if weapon.range else 0) for code, weapon in tables.weapons.items()}
    return replace(tables, weapons=weapons, seekers=replace(tables.seekers, adf=10, mr=10, fuel=100, turns=30))


def sheet(view: View, mix: Mix) -> str:
    enemy = view.enemies[0].tag if view.enemies else None
    orders = []
    if mix.orders and enemy and view.friends:
        conditions = min(100, limits.PARTICULARS.most // len(view.friends))
        # Gunners who are never satisfied weigh every target, every time.
        orders += [f"intercept {enemy}", "fire LC if hull < 2", "fire RB if hull < 2"]
        subject = "range" if view.ruler else "hull"
        orders += [f"if {subject} = {5000 + number} then flee" for number in range(2, conditions)]
    if view.turn == 1 and view.rules.takes(LaunchSeeker):
        orders += ["m1-10 mine", f"m1-2 launch seeker at {enemy}"]
    elif view.turn == 1:
        orders += ["mine", "drop seeker", "drop seeker", "wake"]
    return "all: " + "; ".join(orders) if orders and view.friends and view.asking == "orders" else ""


def start(rules: str, mix: Mix) -> Battle:
    tables = far_reaching() if mix.tables else None
    battle = set_up(read_scenario(scenario(rules, mix)), secret="costliest", pace="turn", tables=tables)
    referee.advance(battle)
    return battle


def worst_turn(rules: str, mix: Mix) -> tuple[float, int]:
    """The most CPU seconds, and the most bytes of events and rolls, in any one turn."""
    battle = start(rules, mix)
    seconds, size = [0.0] * TURNS, [0] * TURNS
    while battle.turn <= TURNS and not battle.result:
        turn = battle.turn - 1
        for side in battle.awaited:
            if orders := sheet(referee.view(battle, side), mix):
                referee.give_orders(battle, side, orders)
                limits.check(limits.order_totals(battle, side))
        began = process_time()
        played = referee.advance(battle)
        seconds[turn] += process_time() - began
        size[turn] += len(msgspec.json.encode(played))
    return max(seconds), max(size)


def computer(rules: str, mix: Mix) -> float:
    """The CPU seconds for the admiral to write and hand in one side's first sheet."""
    battle = start(rules, mix)
    if battle.asking == "initiative":
        referee.advance(battle)
    side, began = battle.awaited[0], process_time()
    referee.give_orders(battle, side, admiral.sheet(referee.view(battle, side)))
    return process_time() - began


def main() -> None:
    print(f"CPU time and record of the worst of {TURNS} turns at the limits, and the time for the admiral's sheet.")
    for rules in [name for name in RULE_SETS if name in sys.argv] or RULE_SETS:
        for name in (WORST[rules], "32 packed") if "worst" in sys.argv else MIXES:
            (seconds, size), sheet_seconds = worst_turn(rules, MIXES[name]), computer(rules, MIXES[name])
            turn = f"{seconds:5.1f} s (target {MOST_SECONDS}: {verdict(seconds < MOST_SECONDS)}) {size / 1e6:5.1f} MB"
            admirals = f"{sheet_seconds:5.1f} s (target 1: {verdict(sheet_seconds <= 1)})"
            print(f"{rules:11} {name:11} {turn} {admirals}", flush=True)


if __name__ == "__main__":
    main()
