"""Pits the panel's picks against each other, and prints what the sample supports.

With `write` it takes the full sample, a few minutes' work, and rewrites data/tactics.toml from it."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks._twins import CLASSES, twins
from engine.advice.menus import MENUS, sheet_for
from engine.common.refusal import Refusal
from engine.computer.simulate import interval
from engine.referee import advance, give_orders, view
from engine.rulesets.registry import RULE_SETS

PAGES = Path(__file__).parents[1] / "data" / "tactics.toml"
STARTS = 150 if "write" in sys.argv else 9
# So many comparisons would throw up a few by luck, so an interval must clear even odds by this much.
MARGIN = 0.05

DUELS = [[name] for name in CLASSES]
MASKERS, CRUISERS, SQUADRONS = DUELS[:2], DUELS[2:], [["frigate"] * 3]
CLOSE_IN = ("move", "Close in")
WEAKEST = ("target", "")  # It is picked afresh at each stop.


class Question(NamedTuple):
    """One side takes `pick` on top of Close in, and its twin only closes in."""

    name: str
    pick: tuple[str, str]  # a menu, and the label of one of its lines
    if_better: str
    if_worse: str
    forces: list[list[str]] = DUELS


def _goal(label, if_better, if_worse, forces=DUELS):
    return Question(label, ("move", label), if_better, if_worse, forces)


def _doctrine(label, if_better, if_worse, forces=DUELS):
    return Question(label, ("doctrine", label), if_better, if_worse, forces)


QUESTIONS = [
    _goal("Coast", "Let the enemy come to you.", "Steer: do not just drift."),
    _goal("Face the target", "Face the enemy, and let it come.", "Use the drive as well as the bow."),
    _goal("Stand off", "Keep your distance.", "Do not hang back."),
    _goal("Point-blank", "Get right alongside.", "Do not press in too close."),
    _doctrine("Aggressive", "Spend freely, and take risks.", "Wait for fair odds."),
    _doctrine("Cautious", "Evade, and leave when hurt.", "Caution seldom wins the field."),
    _doctrine("Beams only", "Beams are enough.", "Use your rockets and torpedoes."),
    _doctrine("No ICMs", "ICMs are not worth firing.", "Keep your ICMs firing."),
    _doctrine("Aim for drives", "Aim your shots.", "Do not aim all battle long."),
    _doctrine("Masking screen", "Mask at the outset.", "Do not mask at the outset.", MASKERS),
    _doctrine("Raise the stasis screen", "Cruisers: raise stasis.", "Cruisers: leave stasis down.", CRUISERS),
    _doctrine(
        "Raise the electron screen", "Cruisers: raise the electron screen.", "Cruisers: no electron screen.", CRUISERS
    ),
    Question("One target for all", WEAKEST, "Gang up on the weakest.", "Let gunners choose.", SQUADRONS),
]


def tap(battle, side, menu, label):
    seen = view(battle, side)
    ships = seen.friends
    if menu == "target":
        key = min(seen.enemies, key=lambda foe: (foe.hull, seen.geometry.distance(ships[0].at, foe.at))).tag
    else:
        key = next(pick.key for pick in MENUS[menu](seen, ships) if pick.label == label)
    give_orders(battle, side, sheet_for(MENUS[menu], seen, [ship.tag for ship in ships], key))


def fight(rules, question, number, seat):
    """1 if the side with the pick wins, -1 if its twin does, and otherwise 0."""
    battle = twins(rules, f"tactics/{number}", question.forces[number % len(question.forces)])
    side = battle.sides[seat]
    for each in battle.sides:
        tap(battle, each, *CLOSE_IN)
    tap(battle, side, *question.pick)
    while not battle.result:
        advance(battle)
        if question.pick == WEAKEST and not battle.result:
            # A side whose weapons are all out cannot take a target.
            with suppress(Refusal):
                tap(battle, side, *WEAKEST)
    if battle.result.winner is None:
        return 0
    return 1 if battle.result.winner == side else -1


def page(rules):
    claims, unclear = [], []
    for question in QUESTIONS:
        results = [fight(rules, question, number, seat) for number in range(STARTS) for seat in (0, 1)]
        won, lost = results.count(1), results.count(-1)
        low, high = interval(won, won + lost) if won + lost else (0, 1)
        print(f"{rules}, {question.name}: {won}-{lost}, {low:.0%} to {high:.0%}", flush=True)
        if low <= 0.5 + MARGIN and high >= 0.5 - MARGIN:
            unclear.append(question.name)
            continue
        advice, share = question.if_better if won > lost else question.if_worse, won / (won + lost)
        figures = f"{share:.0%} of {won + lost} ({low * 100:.0f}–{high:.0%})"
        claims.append((share, f"- **{advice}** {question.name} won {figures}."))
    lines = [
        f"Each pick fought a twin on plain Close in {2 * STARTS} times. "
        "The shares leave out draws, and have 95% intervals in brackets.",
        *(words for _, words in sorted(claims, reverse=True)),
        *(["", f"No clear edge either way: {', '.join(unclear)}."] if unclear else []),
    ]
    head = f'[tactics-{rules}]\ntitle = "Tactics: {rules}"\nmenu = "Glossary and tactics"\n'
    return (
        head + f'about = "What won in simulated battles"\nalso = ["{rules} tactics"]\ntext = """\n' + "\n".join(lines)
    )


def main():
    pages = [page(rules) + '\n"""\n' for rules in RULE_SETS]
    if "write" in sys.argv:
        head = "# Pages of /help, written by `python -m benchmarks.tactics write`.\n"
        PAGES.write_text("\n".join([head, *pages]), encoding="utf-8")


if __name__ == "__main__":
    main()
