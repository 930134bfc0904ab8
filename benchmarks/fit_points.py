"""Fits data/points.toml to simulated battles. It can be stopped, and goes on from its log.

Each batch of fleets is matched by the fit so far, since a close battle tells the most."""

import random
from math import exp
from pathlib import Path

import click
import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace

from benchmarks._matches import Entry, add_to_log, any_ship, armed, fight, fleet_for, makeup, read_log, stock
from engine.model.tables import standard_tables
from engine.rulesets.registry import RULE_SETS
from engine.scenarios.points import LARGEST_BATTLE, USUAL_BATTLE, Features, Fit, Force

OUTPUT = Path(__file__).parent.parent / "data" / "points.toml"
HEADING = "# What ships are worth, by rule set. `python -m benchmarks.fit_points` writes this file.\n"
BATCH = 500
FRIGATE = 100
# The fit starts from Lanchester's square law, in which a ship is worth the root of its firepower times its hull.
START = Fit(
    scale=1,
    firepower=0.5,
    unarmed=0.5,
    weapons=dict.fromkeys(standard_tables().weapons, 1),
    traits=dict.fromkeys(Entry("frigate").features().traits, 0.05) | {"hull": 0.5},
    steepness=5,
    growth=0.3,
    scatter=0.05,
)
PULL = 1  # towards the start, on each figure's logarithm, so that a rare weapon keeps a sensible worth
SINGLES = ("firepower", "unarmed", "steepness", "growth", "scatter")


def packed(fit):
    """The figures are fitted as logarithms, which keeps each above zero."""
    return np.log([*(getattr(fit, name) for name in SINGLES), *fit.weapons.values(), *fit.traits.values()])


def unpacked(logarithms):
    figures = iter(np.exp(logarithms).tolist())
    singles, weapons, traits = (
        {name: next(figures) for name in names} for names in (SINGLES, START.weapons, START.traits)
    )
    fit = Fit(scale=1, weapons=weapons, traits=traits, **singles)
    return replace(fit, scale=FRIGATE / fit.worth(Entry("frigate").features()))


class Sample:
    """Decided battles, with each feature as an array over all their ships."""

    def __init__(self, battles):
        decided = [battle for battle in battles if battle.winner is not None]
        fleets = [fleet for battle in decided for fleet in battle.fleets]
        ships = [entry.features() for fleet in fleets for entry in fleet]
        self.ships = Features(
            {code: np.array([ship.weapons.get(code, 0) for ship in ships]) for code in START.weapons},
            {name: np.array([float(ship.traits[name]) for ship in ships]) for name in START.traits},
        )
        self.fleet_of = np.repeat(range(len(fleets)), list(map(len, fleets)))
        self.first_won = np.array([battle.winner == 0 for battle in decided])

    def log_odds(self, logarithms):
        fit = unpacked(logarithms)
        worths, paces = fit.worth(self.ships), self.ships.traits["adf"]
        prices, pace, square = (np.bincount(self.fleet_of, worths * each) for each in (1, paces, paces**2))
        first, second = fit.strength(Force(prices, square / prices - (pace / prices) ** 2)).reshape(-1, 2).T
        size = np.minimum(prices.reshape(-1, 2).sum(axis=1), LARGEST_BATTLE) / USUAL_BATTLE
        return fit.steepness * size**fit.growth * np.log(first / second)

    def loss(self, logarithms):
        surprise = np.logaddexp(0, np.where(self.first_won, -1, 1) * self.log_odds(logarithms)).sum()
        return surprise + PULL / 2 * ((logarithms - packed(START)) ** 2).sum()


def fitted(battles):
    """Finds the likeliest figures by Gauss-Newton steps, each halved until it gains."""
    start = logarithms = packed(START)
    if not battles:
        return unpacked(start)
    sample, nudge, identity = Sample(battles), 1e-5, np.eye(len(start))
    for _ in range(100):
        odds, loss = sample.log_odds(logarithms), sample.loss(logarithms)
        slopes = np.array([(sample.log_odds(logarithms + nudge * row) - odds) / nudge for row in identity])
        chances = 1 / (1 + np.exp(-odds))
        gradient = slopes @ (chances - sample.first_won) + PULL * (logarithms - start)
        step = np.linalg.solve(slopes * chances * (1 - chances) @ slopes.T + PULL * identity, gradient)
        while sample.loss(logarithms - step) > loss:
            step /= 2
        logarithms = logarithms - step
        if loss - sample.loss(logarithms) < 1e-3:
            break
    return unpacked(logarithms)


def fleets_to_fit(rng, fit):
    """A fleet of one to eight ships, and another of about its price. A quarter of all fleets are of one class."""

    def drawer():
        one = stock(rng)
        return rng.choices((any_ship, stock, lambda _: one), (2, 1, 1))[0]

    while True:
        draw = drawer()
        first = [draw(rng) for _ in range(rng.choice((1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8)))]
        wanted = sum(entry.worth(fit) for entry in first) * exp(rng.gauss(0, 0.15))
        second = fleet_for(rng, fit, drawer(), wanted, 1.1)
        if second and len(makeup((first, second))) == 2 and armed(first) and armed(second):
            return rng.sample([first, second], 2)


def as_toml(rules, fit):
    def written(value):
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{name} = {written(each)}" for name, each in value.items()) + " }"
        return f"{value:.4g}"

    return f"\n[{rules}]\n" + "".join(f"{name} = {written(value)}\n" for name, value in to_builtins(fit).items())


@click.command()
@click.option("--battles", default=2500, show_default=True, help="For each rule set.")
@click.option("--log", "path", type=Path, required=True, help="The file that keeps the battles.")
def main(battles, path):
    logged, text = read_log(path), HEADING
    for rules in RULE_SETS:
        fought = [battle for battle in logged if battle.rules == rules][:battles]
        for batch in range(len(fought) // BATCH * BATCH, battles, BATCH):
            fit = fitted(fought[:batch])
            for number in range(len(fought), min(battles, batch + BATCH)):
                fought.append(fight(rules, "fit", number, fleets_to_fit(random.Random(f"{rules}/{number}"), fit)))
                add_to_log(path, fought[-1])
        text += as_toml(rules, fitted(fought))
        decided, seconds = sum(battle.winner is not None for battle in fought), sum(battle.seconds for battle in fought)
        print(f"{rules}: {len(fought)} battles, {decided} decided, in {seconds:.0f} CPU seconds", flush=True)
    OUTPUT.write_text(text)


if __name__ == "__main__":
    main()
