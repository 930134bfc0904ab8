"""`restore`: go back to a backup."""

from datetime import UTC, datetime
from pathlib import Path

import click

from games import backups, settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Replace the database with a backup. Stop the bot first."""
    replaced = backups.restore(settings.database(), file, datetime.now(UTC))
    click.echo(f"Restored {settings.database()} from {file}")
    if replaced:
        click.echo(f"The database that it replaced is kept as {replaced}")
