"""`simulate`: many battles or campaigns between computer captains, to see how one is balanced."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import TypeVar

import click
import msgspec
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from engine.campaign.model.format import CampaignFile
from engine.campaign.setup.library import is_campaign, read_campaign, ready_campaigns, with_options
from engine.campaign.simulate import WarTrial
from engine.common.user_input import LARGEST_FILE, fold, pick
from engine.computer.simulate import Trial, at_turn_limit, interval, wins
from engine.referee import sides_in_play
from games.sessions.seats import DEFAULT_LEVEL, level_named
from games.workers import new_pool
from terminal._table import read_file, scenario_argument, table

MOST_BATTLES = 100_000
BATTLES, WARS = 100, 20

Outcome = TypeVar("Outcome")
Figures = dict[str, object]


@click.command()
@scenario_argument("duel")
@click.option("--rules", help="The rule set. By default, the scenario's own.")
@click.option("--option", "options", multiple=True, help="An optional rule. Repeat it for more.")
@click.option(
    "--battles",
    "--wars",
    "times",
    type=click.IntRange(1, MOST_BATTLES),
    help=f"How many to fight: by default {BATTLES} battles, or {WARS} campaigns.",
)
@click.option("--level", "levels", multiple=True, metavar="SIDE=LEVEL", help="cadet, captain or admiral (the default).")
@click.option("--seed", type=int, help="Roll the same dice every time.")
@click.option("--json", "as_json", is_flag=True, help="End by printing the figures as one line of JSON.")
def simulate(
    scenario: str,
    rules: str | None,
    options: tuple[str, ...],
    times: int | None,
    levels: tuple[str, ...],
    seed: int | None,
    as_json: bool,
) -> None:
    """Have the computer fight SCENARIO, a name, a match, a campaign or a file, many times, and report the win rates."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    if file := _campaign(scenario):
        file = replace(file, settings=replace(file.settings, rules=rules or file.settings.rules))
        figures = _wars(WarTrial(with_options(file, options), {}, seed), times or WARS, levels)
    else:
        with table(None) as at:
            plan = at.plan(scenario, rules, ",".join(options), "auto", seed)
        if plan.layout:
            # A match's title does not name its fleets, and a skirmish's are drawn.
            click.echo(plan.scenario.briefing)
        figures = _battles(Trial(plan.scenario, plan.rules, plan.options, {}, seed), times or BATTLES, levels)
    if as_json:
        click.echo(msgspec.json.encode(figures | {"seed": seed}))


def _campaign(typed: str) -> CampaignFile | None:
    path = Path(typed)
    if path.is_file():
        raw = read_file(path, LARGEST_FILE)
        return read_campaign(raw) if is_campaign(raw) else None
    return next((file for name, file in ready_campaigns().items() if fold(name) == fold(typed)), None)


def _battles(trial: Trial, battles: int, levels: tuple[str, ...]) -> Figures:
    first = trial.battle(0)
    sides = sides_in_play(first)
    trial = trial._replace(levels=_levels(sides, levels))
    _heading(first.title, (first.rules, *first.options), trial)
    outcomes = _fight(trial.fight, battles)
    figures = _win_rates({side: wins(outcomes, side) for side in sides}, wins(outcomes, None), battles)
    limit, turns = at_turn_limit(outcomes), round(mean(outcome.turns for outcome in outcomes), 1)
    click.echo(f"{limit} of {battles} ran to the turn limit. A battle lasted {turns} turns on average.")
    return figures | {"turn_limit": limit, "battles": battles, "turns": turns, "rules": first.rules}


def _wars(trial: WarTrial, wars: int, levels: tuple[str, ...]) -> Figures:
    world = trial.campaign(0).world
    trial = trial._replace(levels=_levels(world.playing, levels))
    _heading(world.title, (world.settings.rules, *world.settings.options), trial)
    outcomes = _fight(trial.fight, wars)
    counts = {side: sum(side in outcome.winners for outcome in outcomes) for side in world.playing}
    figures = _win_rates(counts, sum(not outcome.winners for outcome in outcomes), wars)
    by_side = {side: round(mean(outcome.stops[side] for outcome in outcomes), 1) for side in world.playing}
    stops, most = round(mean(by_side.values()), 1), max(max(outcome.stops.values()) for outcome in outcomes)
    rounds = round(mean(outcome.rounds for outcome in outcomes), 1)
    threads = round(mean(outcome.battles for outcome in outcomes), 1)
    click.echo(f"A campaign lasted {rounds} rounds on average, and {threads} of its battles needed a thread.")
    click.echo(f"A side was awaited {stops} times on average, battles included, and at most {most}.")
    length = {"stops": stops, "stops_by_side": by_side, "most_stops": most, "rounds": rounds, "threads": threads}
    return figures | length | {"wars": wars, "rules": world.settings.rules}


def _heading(title: str, rules: tuple[str, ...], trial: Trial | WarTrial) -> None:
    seats = ", ".join(f"{side} {level}" for side, level in trial.levels.items())
    click.echo(f"{title}, {', '.join(rules)}; {seats}; seed {trial.seed}")


def _win_rates(counts: dict[str, int], draws: int, times: int) -> Figures:
    rows = [*((f"{side} won", count) for side, count in counts.items()), ("Drawn", draws)]
    for label, count in rows:
        low, high = interval(count, times)
        name = label.ljust(max(len(each) for each, _ in rows))
        click.echo(f"{name} {count:6} {count / times:5.0%}  (95% sure: {low:.0%} to {high:.0%})")
    intervals = {side: [round(end, 3) for end in interval(count, times)] for side, count in counts.items()}
    return {"wins": counts, "draws": draws, "intervals": intervals}


def _levels(sides: list[str], typed: tuple[str, ...]) -> dict[str, str]:
    levels = dict.fromkeys(sides, DEFAULT_LEVEL)
    for side, equals, level in (each.rpartition("=") for each in typed):
        if not equals:
            raise click.BadParameter(f"name the side too, as in {sides[0]}=cadet.", param_hint="--level")
        levels[pick(side, {name: name for name in sides}, "side")] = level_named(level)
    return levels


def _fight(fight: Callable[[int], Outcome], times: int) -> list[Outcome]:
    console = Console(stderr=True)
    pool = new_pool(min(times, os.cpu_count() or 1))
    try:
        fought = pool.map(fight, range(times))
        return list(track(fought, "Fighting", times, console=console, transient=True, disable=not console.is_terminal))
    finally:
        pool.shutdown(cancel_futures=True)
