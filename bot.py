"""Starts the Discord bot or, given any argument, a terminal command."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

from dotenv import load_dotenv

from engine.common.refusal import Refusal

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


def load_settings() -> None:
    for folder in (Path.cwd(), Path(__file__).parent):
        try:
            load_dotenv(folder / ".env", encoding="utf-8-sig")
        except ValueError:
            raise Refusal(f"{folder / '.env'} is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise Refusal(f"Cannot read {folder / '.env'}: {error.strerror}.") from None


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # A pipe on Windows has an encoding with no arrows, and perhaps not the letters of a ship's name.
        sys.stdout.reconfigure(errors="replace")
    try:
        load_settings()
        if sys.argv[1:]:
            from terminal import cli

            cli()
        else:
            serve()
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
