"""`simulate`: many battles between computer captains, to see how a scenario is balanced."""

import os
import secrets

import click
import msgspec
from rich.console import Console
from rich.progress import track

from engine.common.user_input import pick
from engine.computer.simulate import Trial, TrialResult, at_turn_limit, interval, wins
from engine.referee import sides_in_play
from games.sessions.seats import DEFAULT_LEVEL, level_named
from games.workers import new_pool
from terminal._table import table

MOST_BATTLES = 100_000


@click.command()
@click.argument("scenario", default="duel")
@click.option("--rules", help="The rule set. By default, the scenario's own.")
@click.option("--option", "options", multiple=True, help="An optional rule. Repeat it for more.")
@click.option("--battles", type=click.IntRange(1, MOST_BATTLES), default=100, show_default=True)
@click.option("--level", "levels", multiple=True, metavar="SIDE=LEVEL", help="cadet, or admiral (the default).")
@click.option("--seed", type=int, help="Roll the same dice every time.")
@click.option("--json", "as_json", is_flag=True, help="End by printing the figures as one line of JSON.")
def simulate(
    scenario: str,
    rules: str | None,
    options: tuple[str, ...],
    battles: int,
    levels: tuple[str, ...],
    seed: int | None,
    as_json: bool,
) -> None:
    """Have the computer fight SCENARIO, a name, a match or a file, many times, and report the win rates."""
    with table(None) as at:
        plan = at.plan(scenario, rules, ",".join(options), "auto")
    trial = Trial(plan.scenario, plan.rules, plan.options, {}, secrets.randbelow(10**6) if seed is None else seed)
    first = trial.battle(0)
    sides = sides_in_play(first)
    trial = trial._replace(levels=_levels(sides, levels))
    seats = ", ".join(f"{side} {level}" for side, level in trial.levels.items())
    click.echo(f"{first.title}, {', '.join((first.rules, *first.options))}; {seats}; seed {trial.seed}")
    outcomes = _fight(trial, battles)
    counts = {side: wins(outcomes, side) for side in sides}
    draws, limit = wins(outcomes, None), at_turn_limit(outcomes)
    turns = round(sum(outcome.turns for outcome in outcomes) / battles, 1)
    rows = [*((f"{side} won", count) for side, count in counts.items()), ("Drawn", draws)]
    for label, count in rows:
        low, high = interval(count, battles)
        name = label.ljust(max(len(each) for each, _ in rows))
        click.echo(f"{name} {count:6} {count / battles:5.0%}  (95% sure: {low:.0%} to {high:.0%})")
    click.echo(f"{limit} of {battles} ran to the turn limit. A battle lasted {turns} turns on average.")
    if as_json:
        intervals = {side: [round(end, 3) for end in interval(count, battles)] for side, count in counts.items()}
        figures = {"wins": counts, "draws": draws, "turn_limit": limit, "battles": battles, "intervals": intervals}
        click.echo(msgspec.json.encode(figures | {"turns": turns, "rules": first.rules, "seed": trial.seed}))


def _levels(sides: list[str], typed: tuple[str, ...]) -> dict[str, str]:
    levels = dict.fromkeys(sides, DEFAULT_LEVEL)
    for side, equals, level in (each.rpartition("=") for each in typed):
        if not equals:
            raise click.BadParameter(f"name the side too, as in {sides[0]}=cadet.", param_hint="--level")
        levels[pick(side, {name: name for name in sides}, "side")] = level_named(level)
    return levels


def _fight(trial: Trial, battles: int) -> list[TrialResult]:
    console = Console(stderr=True)
    pool = new_pool(min(battles, os.cpu_count() or 1))
    try:
        fought = pool.map(trial.fight, range(battles))
        return list(
            track(fought, "Fighting", battles, console=console, transient=True, disable=not console.is_terminal)
        )
    finally:
        pool.shutdown(cancel_futures=True)
