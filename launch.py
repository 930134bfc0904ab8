"""The installed `knighthawks` command."""

import sys
from pathlib import Path


def main() -> None:
    # A wheel keeps the folders under one package, while they import each other by their own names.
    sys.path.insert(0, str(Path(__file__).parent))
    import bot

    bot.main()
