"""`backup`: copy the database."""

from datetime import UTC, datetime
from pathlib import Path

import click

from games import backups, settings


@click.command()
@click.argument("target", required=False, type=click.Path(path_type=Path))
def backup(target: Path | None) -> None:
    """Copy the database, even while the bot runs.

    TARGET is a new file or a folder; by default, the backups folder beside the database.
    """
    click.echo(f"Saved and checked {backups.back_up(settings.database(), datetime.now(UTC), target)}")
