"""How well `auto` pace places its early stops, in `duel` under vector: the figures of docs/figures.md.

A sudden loss is a ship that had three-quarters of its hull at one stop, and was destroyed before the next. Give a
number for other dice, or `full` for the manual's sample."""

import sys
from collections import Counter

from engine.advice.menus import MENUS, offered, sheet_for
from engine.computer.levels import LEVELS
from engine.computer.simulate import interval
from engine.model.events import Damaged, Fired
from engine.referee import advance, give_orders, view
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up

# The rules for stopping were chosen on seed 1.
SEED = next((word for word in sys.argv[1:] if word.isdigit()), "2027")
BATTLES = 60 if "full" in sys.argv else 30


def close_in(seen):
    """Picks Close in once, as a new player does."""
    tags = [ship.tag for ship in seen.friends]
    if any(seen.own.orders.values()):
        return ""
    pick = next(pick for pick in offered(MENUS["move"], seen, tags) if pick.label == "Close in")
    return sheet_for(MENUS["move"], seen, tags, pick.key)


CAPTAINS = {"no orders": lambda seen: "", "Close in": close_in, "the admiral": LEVELS["admiral"]}
PAIRS = (
    ("no orders", "no orders"),
    ("Close in", "Close in"),
    ("no orders", "the admiral"),
    ("Close in", "the admiral"),
    ("the admiral", "the admiral"),
)


def is_healthy(hull, ship):
    return 4 * hull >= 3 * ship.design.hull


def in_one_minute(ship, hull, events):
    """Whether the ship was still healthy as its last minute began, so that no stop could have come between."""
    hits = [event for event in events if isinstance(event, Damaged) and event.tag == ship.tag]
    earlier = [hit.hull for hit in hits if hit.minute < hits[-1].minute]
    return is_healthy(earlier[-1] if earlier else hull, ship)


def fight(pair, number, pace):
    battle = set_up(bundled()["duel"], secret=f"{SEED}/{number}", rules="vector", pace=pace)
    captains = dict(zip(battle.sides, pair if number % 2 else pair[::-1], strict=True))
    tally, waits, fighting = Counter(), Counter(), set()
    advance(battle)
    while not battle.result:
        waits[battle.turn] += 1
        hulls = {tag: ship.hull for tag, ship in battle.ships.items() if ship.fate == "present"}
        for side in battle.awaited:
            if sheet := CAPTAINS[captains[side]](view(battle, side)):
                give_orders(battle, side, sheet)
        events = advance(battle).events
        fighting |= {event.turn for event in events if isinstance(event, Fired)}
        for tag, hull in hulls.items():
            ship = battle.ships[tag]
            if ship.fate == "destroyed":
                tally["lost"] += 1
                if is_healthy(hull, ship):
                    tally.update(sudden=1, instant=int(in_one_minute(ship, hull, events)))
    tally.update(turns=len(fighting), waits=sum(waits[turn] for turn in fighting))
    return tally


def row(name, tally):
    lost, sudden = tally["lost"], tally["sudden"]
    low, high = interval(sudden, lost)
    share = f"{sudden / lost:.0%} ({low:.0%} to {high:.0%})"
    return f"| {name} | {lost} | {share} | {tally['instant'] / lost:.0%} | {tally['waits'] / tally['turns']:.1f} |"


def main():
    pace = "turn" if "turn" in sys.argv else "auto"
    print(f"{BATTLES} duels a row at {pace} pace, seed {SEED} (target: under 10% of losses are sudden)")
    print("| Play | Ships lost | Sudden | Within one minute | Waits in a turn with shots |")
    total = Counter()
    for pair in PAIRS:
        tally = sum((fight(pair, number, pace) for number in range(BATTLES)), Counter())
        print(row(" against ".join(pair), tally), flush=True)
        total += tally
    print(row("all", total))


if __name__ == "__main__":
    main()
