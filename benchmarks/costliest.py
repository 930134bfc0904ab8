"""The costliest battles that the limits allow: the CPU time and the record of their first turns."""

import sys
from time import process_time
from typing import NamedTuple

import msgspec

from engine import limits, referee
from engine.battle import MOST_SHIPS, MOST_SIDES, Battle
from engine.rules.registry import OPTIONS, RULE_SETS, rules_for
from engine.scenarios.library import read_scenario
from engine.scenarios.setup import set_up
from engine.view import View

TURNS = 3
ABREAST = 20


class Mix(NamedTuple):
    options: tuple[str, ...] = ()
    sides: int = 2
    fast: bool = False
    goals: bool = False
    triggers: int = 0


def scenario(rules: str, mix: Mix = Mix()) -> bytes:  # noqa: B008
    """Ships that are hard to sink, packed together beside planets and on one course, so that they stay in range."""
    mines, seekers = limits.MINES.most // MOST_SHIPS, limits.SEEKERS.most // MOST_SHIPS
    weapons = ["LC", "RB4", "T4", f"M{mines}", f"S{seekers}"]
    weapons += ["LB"] * (limits.MOUNTS.most // MOST_SHIPS - len(weapons))
    adf, mr = (limits.AGILITY.most // MOST_SHIPS + 1) // 2, limits.AGILITY.most // MOST_SHIPS // 2
    speed = limits.SPEED.most // MOST_SHIPS // rules_for(rules).geometry.scale if mix.fast else 2
    lines = [
        f'name = "Costliest"\nrules = "{rules}"\nunits = "classic"\noptions = {list(mix.options)}\nturn_limit = 500',
        f"[class.big]\nhull = 1000\nadf = {adf}\nmr = {mr}\ndcr = 1000\nweapons = {weapons}",
        'defences = ["RH", "SS", "MS99", "ICM99"]',
    ]
    for number in range(MOST_SHIPS):
        side = "USPABCDE"[number % mix.sides]
        lines.append(f'[[ship]]\ntag = "{side}{number // mix.sides + 1}"\nclass = "big"\nside = "{side}"')
        lines.append(f"at = [{number // ABREAST}, {number % ABREAST}]\nspeed = {speed}")
    for number in range(limits.PLANETS.most // MOST_SHIPS):
        lines.append(f'[[planet]]\nname = "P{number}"\nat = [{ABREAST + 2}, {4 * number}]')
    return "\n".join(lines).encode()


def sheet(view: View, mix: Mix) -> str:
    orders = [f"if hull < {hull + 1} and range < 3 then flee" for hull in range(mix.triggers)]
    enemy = view.enemies[0].tag if view.enemies else None
    if mix.goals and enemy:
        orders.append(f"intercept {enemy}")
    if view.turn == 1 and view.rules.steered_seekers:
        orders += ["m1-10 mine", f"m1-2 launch seeker at {enemy}"]
    elif view.turn == 1:
        orders += ["mine", "drop seeker", "drop seeker", "wake"]
    return "all: " + "; ".join(orders) if orders else ""


def start(rules: str, mix: Mix) -> Battle:
    battle = set_up(read_scenario(scenario(rules, mix)), secret="costliest", pace="turn")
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
        began = process_time()
        played = referee.advance(battle)
        seconds[turn] += process_time() - began
        size[turn] += len(msgspec.json.encode(played))
    return max(seconds), max(size)


def mixes(rules: str) -> dict[str, Mix]:
    every = tuple(name for name, option in OPTIONS.items() if rules in option.fits)
    return {
        "packed": Mix(),
        "everything": Mix(every, MOST_SIDES, fast=True, goals=True, triggers=10),
    }


def main() -> None:
    print(f"CPU time and events of the worst of {TURNS} turns, with {MOST_SHIPS} ships at the limits.")
    for rules in sys.argv[1:] or RULE_SETS:
        for name, mix in mixes(rules).items():
            seconds, size = worst_turn(rules, mix)
            print(f"{rules:11} {name:12} {seconds:5.1f} s {size / 1e6:5.1f} MB", flush=True)


if __name__ == "__main__":
    main()
