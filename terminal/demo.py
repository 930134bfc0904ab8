"""Referees a whole battle between computer captains, with no Discord and no token."""

from pathlib import Path

import click

from engine.scenarios.skirmish import SKIRMISH
from games.sessions.seats import DEFAULT_LEVEL
from terminal._table import table


@click.command()
@click.argument("scenario", default=SKIRMISH)
@click.option("--rules", help="The rule set. By default, the scenario's own.")
@click.option(
    "--seed", type=int, default=1, show_default=True, help="Another seed draws another skirmish, and rolls other dice."
)
@click.option(
    "--maps",
    type=click.Path(file_okay=False, path_type=Path),
    default="demo",
    show_default=True,
    help="The folder for the maps and the export.",
)
def demo(scenario: str, rules: str | None, seed: int, maps: Path) -> None:
    """Watch the computer fight SCENARIO, a name, a match or a file, to its end: reports here, and maps in a folder."""
    with table(maps) as at:
        session = at.open(scenario, rules, "", "auto", seed)
        at.start(dict.fromkeys(session.vacant, DEFAULT_LEVEL))
        at.catch_up()
        export = at.export(maps / "battle.json")
    click.echo(f"\nThe maps are in {maps.resolve()}.")
    click.echo(f"Next, check the dice with `verify {export}`, or fight with `play skirmish --computer Sathar`.")
