"""`backup`: copy the database."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from games import backups, settings


@click.command()
@click.argument("target", required=False, type=click.Path())
def backup(target: str | None) -> None:
    """Copy the database, even while the bot runs.

    TARGET is a new file or a folder; by default, the backups folder beside the database.
    """
    database, now = settings.database(), datetime.now(UTC)
    path = Path(target) if target else None
    # A slash at the end means a folder, even one that is yet to be made.
    if target and target.endswith(("/", os.sep)):
        path = Path(target, backups.file_name(database, "manual", now))
    click.echo(f"Saved and checked {backups.back_up(database, now, path)}")
