"""Measures the points and the forecast on fleets that were not in the fit. It goes on from its log if it is stopped.

The fleets are matched by the present prices, so start a new log after a new fit."""

import random
from itertools import chain
from math import exp, log
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from benchmarks._matches import WARSHIPS, Entry, add_to_log, any_ship, armed, fight, fleet_for, makeup, read_log
from engine.computer.simulate import interval
from engine.model.ship_classes import standard_classes
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.points import fits, forecast, price

FORECASTS = 300
FAIR_MATCHES, REPEATS = 16, 25
SIFTING, SUSPECTS, RETRIAL = 12, 2, 60
CLOSE, WIDE = 1.03, 1.5
BANDS = ((0.5, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01))


class Battles:
    def __init__(self, path, fit_log):
        self.path = path
        self.logged = {(battle.rules, battle.kind, battle.number): battle for battle in read_log(path)}
        self.fitted_on = {(battle.rules, makeup(battle.fleets)) for battle in read_log(fit_log)}

    def fought(self, rules, kind, number, fleets):
        """The first fleet takes each seat in turn. The record is returned with that fleet first."""
        if not (battle := self.logged.get((rules, kind, number))):
            battle = fight(rules, kind, number, fleets[::-1] if number % 2 else fleets)
            add_to_log(self.path, battle)
        if number % 2 == 0:
            return battle
        return battle._replace(fleets=battle.fleets[::-1], winner=None if battle.winner is None else 1 - battle.winner)

    def match(self, rules, seed, draw_first, draw_rival, within):
        """Two armed and unlike fleets, `within` a ratio in price, that never met in the fit."""
        rng = random.Random(f"check/{rules}/{seed}")
        while True:
            first, ratio = draw_first(rng), exp(rng.uniform(-log(within), log(within)))
            wanted = sum(entry.worth(fits()[rules]) for entry in first) * ratio
            second = fleet_for(rng, fits()[rules], draw_rival, wanted, CLOSE)
            if not (second and armed(first) and armed(second)):
                continue
            less, more = sorted(price(map(Entry.ship, fleet), RULE_SETS[rules]) for fleet in (first, second))
            met = makeup((first, second))
            mixed = draw_rival is any_ship or len({entry.name for entry in second}) > 1
            if more <= less * within and len(met) == 2 and mixed and (rules, met) not in self.fitted_on:
                return first, second


def any_fleet(rng):
    return [any_ship(rng) for _ in range(rng.randint(1, 5))]


def warship(rng):
    return Entry(rng.choice(WARSHIPS))


def decided(battles):
    return [battle for battle in battles if battle.winner is not None]


def share(outcomes):
    low, high = interval(sum(outcomes), len(outcomes))
    return f"{fmean(outcomes):.0%} of {len(outcomes)} ({low:.0%} to {high:.0%})"


def forecasts(battles, rules):
    """Returns the favourite's chance in each decided battle, and whether it won."""
    matches = (battles.match(rules, number, any_fleet, any_ship, WIDE) for number in range(FORECASTS))
    found = []
    for battle in decided(battles.fought(rules, "forecast", *each) for each in enumerate(matches)):
        chances = forecast(battle.ships(), RULE_SETS[rules])
        found.append((max(chances), chances[battle.winner] > 0.5))
    return found


def fair_matches(battles, rules):
    """Returns the first fleet's wins, losses and draws in each match."""
    found = []
    for match in range(FAIR_MATCHES):
        fleets = battles.match(rules, f"fair/{match}", any_fleet, any_ship, CLOSE)
        winners = [battles.fought(rules, f"fair {match}", number, fleets).winner for number in range(REPEATS)]
        found.append([winners.count(winner) for winner in (0, 1, None)])
    return found


def single_class(battles, rules, name, stage, many):
    """Returns whether fleets of one class won each decided battle against mixed warships of their price."""

    def alike(rng):
        each = price([Entry(name).ship()], RULE_SETS[rules])
        return [Entry(name)] * min(16, max(1, round(rng.uniform(200, 600) / each)))

    kind = f"{stage} {name}"
    matches = (battles.match(rules, f"{kind}/{number}", alike, warship, CLOSE) for number in range(many))
    return [battle.winner == 0 for battle in decided(battles.fought(rules, kind, *each) for each in enumerate(matches))]


def report_forecasts(label, found):
    print(f"{label}: the favourite won {share([won for _, won in found])}")
    for low, high in BANDS:
        band = [(chance, won) for chance, won in found if low <= chance < high]
        print(f"  given {fmean(chance for chance, _ in band):.0%}, it won {share([won for _, won in band])}")


def report_fairness(label, found):
    """A draw counts as half a win. The spread of the matches' own odds is what is left when the dice's is taken out."""
    won, _, drawn = np.array(found).T
    scores = (won + drawn / 2) / REPEATS
    dice = ((won + drawn / 4) / REPEATS - scores**2) / (REPEATS - 1)
    spread = max(0, np.mean((scores - 0.5) ** 2 - dice)) ** 0.5
    inside = share((abs(scores - 0.5) <= 0.2).tolist())
    print(f"{label}: {inside} came out from 30-70 to 70-30; spread {spread:.0%}; {drawn.sum()} draws")


def report_classes(battles, rules):
    """The classes that do best in a few battles fight afresh, so that their figures owe nothing to being picked."""
    names = [name for name, design in standard_classes().items() if design.weapons]
    sifted = {name: fmean(single_class(battles, rules, name, "sift", SIFTING) or [0]) for name in names}
    print(f"{rules}: " + ", ".join(f"{name} {rate:.0%}" for name, rate in sifted.items()))
    for name in sorted(sifted, key=sifted.get, reverse=True)[:SUSPECTS]:
        print(f"  {name} then won {share(single_class(battles, rules, name, 'retrial', RETRIAL))}", flush=True)


@click.command()
@click.option("--log", "path", type=Path, required=True, help="The file that keeps these battles.")
@click.option("--fit-log", type=click.Path(exists=True, path_type=Path), required=True, help="The fit's battles.")
def main(path, fit_log):
    battles = Battles(path, fit_log)
    for measure, report in ((forecasts, report_forecasts), (fair_matches, report_fairness)):
        found = {rules: measure(battles, rules) for rules in RULE_SETS}
        for label, each in (*found.items(), ("all", list(chain(*found.values())))):
            report(label, each)
    for rules in RULE_SETS:
        report_classes(battles, rules)


if __name__ == "__main__":
    main()
