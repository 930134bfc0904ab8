"""Starts the Discord bot or, given any argument, a terminal command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from dotenv import load_dotenv

from engine.refusal import Refusal

if TYPE_CHECKING:
    from cogs.shared.client import Bot


def make_bot(database: Path) -> "Bot":
    """The bot, not yet connected. It adds its cogs as it logs in."""
    from cogs.shared.client import Bot
    from games.store import Store

    return Bot(Store(database))


def serve() -> None:
    from cogs.shared.serving import log_without, run_until_stopped
    from games import settings
    from games.store.files import claim
    from games.workers import worker_processes

    token = settings.token()
    log_without(token)
    with claim(settings.database()), worker_processes():
        run_until_stopped(make_bot(settings.database()), token)


def main() -> None:
    for folder in (Path.cwd(), Path(__file__).parent):
        load_dotenv(folder / ".env", encoding="utf-8-sig")
    if sys.argv[1:]:
        from terminal import cli

        cli()
    else:
        try:
            serve()
        except Refusal as refusal:
            print(refusal, file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    main()
