"""Measures the ready scenarios under their own rules, writes data/balance.toml, and prints the manual's table.

It measures those that are named, or else those that have no figures yet. Each is saved as soon as it is done."""

from pathlib import Path

import click

from engine.common.text import listing
from engine.computer.levels import LEVELS
from engine.computer.simulate import Trial, wins
from engine.scenarios.balance import Balance, balances
from engine.scenarios.library import bundled

OUTPUT = Path(__file__).parent.parent / "data" / "balance.toml"
HEADING = "# Simulated battles of each ready scenario. `python -m benchmarks.balance` writes this file.\n"


def measured(scenario, level, battles):
    trial = Trial(scenario, None, (), dict.fromkeys(scenario.sides, level), 0)
    first, outcomes = trial.battle(0), [trial.fight(number) for number in range(battles)]
    teams = dict.fromkeys(first.relations.team(side) for side in first.sides if side not in first.relations.neutrals)
    return Balance(first.rules, level, {listing(team): wins(outcomes, team[0]) for team in teams}, wins(outcomes, None))


def as_toml(name, balance):
    won = ", ".join(f'"{team}" = {many}' for team, many in balance.wins.items())
    terms = f'rules = "{balance.rules}"\nlevel = "{balance.level}"'
    return f"\n[{name}]\n{terms}\nwins = {{ {won} }}\ndraws = {balance.draws}\n"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(bundled())))
@click.option("--level", type=click.Choice(list(LEVELS)), default="captain", show_default=True)
@click.option("--battles", type=click.IntRange(100), default=100, show_default=True)
def main(names, level, battles):
    found = dict(balances())
    for name in names or [name for name in bundled() if name not in found]:
        found[name] = measured(bundled()[name], level, battles)
        OUTPUT.write_text(HEADING + "".join(as_toml(each, found[each]) for each in bundled() if each in found))
    for name, balance in found.items():
        won = ", ".join(f"{team} {many}" for team, many in balance.wins.items())
        print(f"| `{name}` | `{balance.rules}` | {balance.battles} | {won} | {balance.draws} |")


if __name__ == "__main__":
    main()
