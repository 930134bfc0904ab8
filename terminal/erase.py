"""`erase`: delete what is stored about a user or a server."""

import re
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from typing import Literal

import click

from engine.common.refusal import Refusal, quote
from games import servers, settings
from games.sessions import people
from games.store import Store, files, wiping


def _discord_id(context: click.Context, parameter: click.Parameter, typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", typed) or not 0 < int(typed) < 2**63:
        raise click.BadParameter(
            f"{quote(typed)} is not a Discord id, which is a long number. "
            "Turn on Developer Mode in Discord's settings, then right-click the user or server and copy its ID."
        )
    return int(typed)


@click.command()
@click.argument("what", type=click.Choice(["user", "server"]))
@click.argument("number", metavar="ID", callback=_discord_id)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(what: Literal["user", "server"], number: int, yes: bool) -> None:
    """Erase a user or a server for good, by Discord id, even while the bot runs.

    A user's shared games go on without them. A server's members keep their characters and designs.
    """
    path = settings.database()
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Check KNIGHTHAWKS_DB.")
    with closing(Store(path)) as store:
        found = people.stored(store, number) if what == "user" else servers.stored(store, number)
        if not found:
            raise Refusal(f"Nothing is stored about the {what} {number}.")
        click.echo("\n".join([f"Stored about the {what} {number}:", *(f"- {line}" for line in found)]))
        if not yes:
            click.confirm("Erase it for good?", abort=True)
        if what == "user":
            people.forget(store, number, datetime.now(UTC))
        else:
            servers.erase(store, number, datetime.now(UTC))
        wiped = _wipe(store)
    click.echo(f"Erased the {what} {number}. Backups keep their copy until they are replaced or deleted.")
    if not wiped:
        click.echo("Traces may remain in the database's files. The bot clears them within a day.")


def _wipe(store: Store) -> bool:
    """A running bot would give up waiting for a long rebuild in another process, so that is left to it."""
    with ExitStack() as stack:
        try:
            stack.enter_context(files.claim(store.path))
        except Refusal:
            return wiping.wipe(store, datetime.now(UTC))
        return wiping.wipe_any_size(store, datetime.now(UTC))
