"""Checks an exported battle."""

from pathlib import Path

import click

from games.battles import archive
from terminal._table import read_file


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--hash", "posted", help="The hash that was posted in the channel when the battle began.")
def verify(file: Path, posted: str | None) -> None:
    """Play the export FILE again, and check every roll against the secret and its hash."""
    click.echo("\n".join(archive.verify(file.name, read_file(file, archive.LARGEST_TO_VERIFY), posted)))
