"""`doctor`: check a host's set-up."""

import click

from engine.refusal import Refusal
from games.health import CHECKS


@click.command()
def doctor() -> None:
    """Check the token's form, the database, the backups and the data files.

    It changes nothing, needs no network, and exits with 1 if something is wrong.
    """
    failed = False
    for name, check in CHECKS.items():
        try:
            click.echo(f"ok    {name}: {check()}")
        except Refusal as refusal:
            failed = True
            click.echo(f"FAIL  {name}: {refusal}")
    if failed:
        raise click.exceptions.Exit(1)
