"""Checks an exported battle or campaign."""

from pathlib import Path

import click

from games.battles import verifying
from games.campaigns import archive as campaign_archive
from games.records import export_file
from terminal._table import read_file


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--hash", "posted", help="The hash that was posted in the channel when the game began.")
def verify(file: Path, posted: str | None) -> None:
    """Check the export FILE. A battle is played again, with every roll checked against the secret and its hash.

    A campaign is checked for soundness, and its open battles are played again.
    """
    raw = read_file(file, export_file.LARGEST_TO_VERIFY)
    is_campaign = export_file.format_of(file.name, raw) == campaign_archive.FORMAT
    check = campaign_archive.verify if is_campaign else verifying.verify
    click.echo("\n".join(check(file.name, raw, posted)))
