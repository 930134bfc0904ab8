"""A computer level against a pool of scripts, on random starts, each fought from both seats with the same dice.

It gives the figures of docs/computer.md. With --log it can be stopped, and goes on from where it was."""

import json
import random
from collections import defaultdict
from itertools import product
from math import cos, radians, sin
from pathlib import Path
from statistics import mean
from time import process_time

import click

from benchmarks._scripts import HELD_OUT, SCRIPTS, TUNED_ON
from engine import referee
from engine.computer.levels import LEVELS
from engine.computer.simulate import interval
from engine.rules.endings import GRADES
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.setup import set_up

PLAYERS = LEVELS | SCRIPTS
HULLS = {"assault scout": 15, "frigate": 40, "destroyer": 50, "light cruiser": 70, "heavy cruiser": 80}
DUELLISTS = ("frigate", "destroyer", "light cruiser")
FACINGS = ("N", "NE", "SE", "S", "SW", "NW")
KINDS = ("duel", "mirrored", "unlike")
YARDSTICK = "extra-frigate"  # mirrored fleets, with a frigate more for the level
OBJECTIVES = [name for name, scenario in bundled().items() if scenario.victory]


def forces(kind, rng, seat):
    """Unlike fleets have two to four ships each, and hulls within a tenth of each other."""
    if kind == "duel":
        return [[rng.choice(DUELLISTS)]] * 2
    if kind == "mirrored":
        return [rng.sample(list(HULLS), 3)] * 2
    if kind == YARDSTICK:
        fleet = rng.sample(list(HULLS), 3)
        return [fleet + ["frigate"] * (place == seat) for place in (0, 1)]
    while True:
        fleets = [sorted(rng.choices(list(HULLS), k=rng.randint(2, 4))) for _ in range(2)]
        less, more = sorted(sum(HULLS[name] for name in fleet) for fleet in fleets)
        if fleets[0] != fleets[1] and more <= 1.1 * less:
            return fleets


def random_start(kind, rng, seat=0):
    """The fleets are 16 to 30 hexes apart on any bearing, at speeds of 1 to 5, heading roughly for each other."""
    lines = ['name = "Tournament"', 'units = "classic"', 'first = "dice"']
    bearing, half = rng.uniform(0, 360), rng.uniform(8, 15)
    for side, fleet, way in zip(("UPF", "Sathar"), forces(kind, rng, seat), (bearing, bearing + 180), strict=True):
        column, row = round(-sin(radians(way)) * half / 0.866), round(cos(radians(way)) * half)
        facing, speed = FACINGS[round(way / 60 + rng.uniform(-1, 1)) % 6], rng.randint(1, 5)
        places = rng.sample(list(product(range(-2, 3), repeat=2)), len(fleet))
        for number, (name, (east, south)) in enumerate(zip(fleet, places, strict=True), 1):
            lines += ["[[ship]]", f'tag = "{side[0]}{number}"', f'class = "{name}"', f'side = "{side}"']
            lines += [f"at = [{column + east}, {row + south}]", f'facing = "{facing}"', f"speed = {speed}"]
    return read_scenario("\n".join(lines).encode())


def fight(level, opponent, rules, kind, seed, seat):
    """One battle's record. `kind` is a kind of random start, or a bundled scenario."""
    scenario = bundled()[kind] if kind in OBJECTIVES else random_start(kind, random.Random(f"{kind}/{seed}"), seat)
    battle = set_up(scenario, secret=seed, rules=rules)
    own, other, times = battle.sides[seat], battle.sides[1 - seat], []
    referee.advance(battle)
    while not battle.result:
        for side in battle.awaited:
            start = process_time()
            sheet = PLAYERS[level if side == own else opponent](referee.view(battle, side), referee.lot(battle, side))
            if side == own and sheet:
                times.append(process_time() - start)
            if sheet:
                referee.give_orders(battle, side, sheet)
        referee.advance(battle)
    result = battle.result
    return {
        "outcome": 0 if not result.winner else 1 if result.winner == own else -1,
        "grade": GRADES.index(result.grades[own]) - GRADES.index(result.grades[other]),
        "hull": hull_left(battle, own) - hull_left(battle, other),
        "in time": result.ending != "turn limit",
        "sheets": len(times),
        "seconds": sum(times),
        "slowest": max(times, default=0),
    }


def hull_left(battle, side):
    ships = [ship for ship in battle.ships.values() if ship.side == side]
    return sum(ship.hull for ship in ships if not ship.lost) / sum(ship.design.hull for ship in ships)


def play(fixtures, log):
    """Gives each fixture's record, and fights only those that the log lacks."""
    lines = log.read_text().splitlines() if log and log.exists() else []
    known = {tuple(fixture): record for fixture, record in map(json.loads, lines)}
    for fixture in fixtures:
        if fixture not in known:
            known[fixture] = fight(*fixture)
            if log:
                with log.open("a") as file:
                    print(json.dumps([fixture, known[fixture]]), file=file)
    return {fixture: known[fixture] for fixture in fixtures}


def score(records):
    won, lost = (sum(record["outcome"] == outcome for record in records) for outcome in (1, -1))
    if not won + lost:
        return "0-0"
    low, high = interval(won, won + lost)
    return f"{won}-{lost}, {won / (won + lost):.0%} ({low * 100:.0f}-{high * 100:.0f})"


def table(title, records, row, cell=score):
    """One column for each rule set. `row` names a battle's row from its opponent and kind, or leaves it out."""
    cells = defaultdict(lambda: defaultdict(list))
    for (_, opponent, rules, kind, _, _), record in records.items():
        if name := row(opponent, kind):
            cells[name][rules].append(record)
    for number, (name, columns) in enumerate(cells.items()):
        if not number:
            print(f"\n| {title} | {' | '.join(columns)} |")
        print(f"| {name} | {' | '.join(map(cell, columns.values()))} |")


def thinking(records):
    average = sum(record["seconds"] for record in records) / sum(record["sheets"] for record in records)
    return f"{average * 1000:.1f}, {max(record['slowest'] for record in records) * 1000:.0f}"


def decided(records):
    return f"{mean(record['in time'] for record in records):.0%} of {len(records)}"


def report(records):
    def pool(opponent):
        return "held-out scripts" if opponent in HELD_OUT else "tuning scripts" if opponent in TUNED_ON else opponent

    table("Won-lost, share (95% interval)", records, lambda opponent, kind: f"{kind}, {pool(opponent)}")
    table("Fleet actions, pooled", records, lambda opponent, kind: kind != "duel" and pool(opponent))
    table("Fleet actions, all", records, lambda opponent, kind: kind != "duel" and "all")
    table("Fleet actions", records, lambda opponent, kind: kind != "duel" and opponent)
    table("Duels", records, lambda opponent, kind: kind == "duel" and opponent)
    table("Over before the turn limit", records, lambda opponent, kind: "all", decided)
    table("CPU ms a sheet: mean, most", records, lambda opponent, kind: "all", thinking)


def report_objectives(records, level):
    print(f"\nMean lead in grades, and in share of hull left: {level}, then everyone closing in, from the same seat")
    cells = defaultdict(lambda: defaultdict(list))
    for (player, _, _, kind, _, seat), record in records.items():
        cells[kind, bundled()[kind].sides[seat]][player].append(record)
    for (kind, side), players in cells.items():
        own, plain = (
            tuple(mean(record[figure] for record in players[player]) for figure in ("grade", "hull"))
            for player in (level, "close-in")
        )
        figures = " | ".join(f"{grade:+.1f}, {hull:+.0%}" for grade, hull in (own, plain))
        print(f"| `{kind}` | {side} | {figures} | {'better' if own > plain else 'no better'} |")


@click.command(help=__doc__)
@click.option("--level", type=click.Choice(list(PLAYERS)), default="admiral")
@click.option(
    "--against", multiple=True, metavar="NAME", help="A script or a level. By default, the scripts that it is tuned on."
)
@click.option("--final", is_flag=True, help="Add the held-out scripts.")
@click.option("--rules", "rule_sets", multiple=True, type=click.Choice(list(RULE_SETS)))
@click.option("--kind", "kinds", multiple=True, type=click.Choice([*KINDS, YARDSTICK, *OBJECTIVES]))
@click.option("--objectives", is_flag=True, help="Play the scenarios, against everyone closing in.")
@click.option("--starts", default=1, help="Starts for each opponent, rule set and kind.")
@click.option("--seed", default="tuning")
@click.option("--log", type=click.Path(path_type=Path), help="A file of results to resume from and add to.")
def main(level, against, final, rule_sets, kinds, objectives, starts, seed, log):
    if unknown := set(against) - set(PLAYERS):
        raise click.BadParameter(f"{min(unknown)} is not among {', '.join(PLAYERS)}.", param_hint="--against")
    if objectives:
        players, opponents, kinds = (level, "close-in"), against or ["close-in"], kinds or OBJECTIVES
    else:
        players, opponents, kinds = (level,), against or list(SCRIPTS if final else TUNED_ON), kinds or KINDS
    draw = product(range(starts), opponents, rule_sets or RULE_SETS, kinds, players, (0, 1))
    fixtures = [
        (player, opponent, rules, kind, f"{seed}/{opponent}/{rules}/{number}", seat)
        for number, opponent, rules, kind, player, seat in draw
    ]
    records = play(fixtures, log)
    if objectives:
        report_objectives(records, level)
    else:
        report(records)


if __name__ == "__main__":
    main()
