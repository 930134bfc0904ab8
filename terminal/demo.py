"""Referees a whole battle between computer captains, with no Discord and no token."""

import sys
from pathlib import Path

import click

from engine.scenarios.skirmish import SKIRMISH
from games.sessions.seats import DEFAULT_LEVEL
from terminal._table import scenario_argument, table


@click.command()
@scenario_argument(SKIRMISH)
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
    click.echo(f"To check the dice:  {_program()} verify {export}")
    click.echo(f"To fight yourself:  {_program()} play skirmish --computer Sathar")


def _program() -> str:
    """Returns the words that started this run. After `make demo`, the user has never had to type them."""
    if not sys.argv[0].endswith(".py"):
        return Path(sys.argv[0]).name
    python = Path(sys.executable)
    return f"{python.relative_to(Path.cwd()) if python.is_relative_to(Path.cwd()) else python} {sys.argv[0]}"
