"""The host's settings, from the environment."""

import os
from pathlib import Path

from platformdirs import user_data_path

from engine.refusal import Refusal

TOKEN_HELP = (
    "Open your application at https://discord.com/developers/applications, press Bot, then Reset Token, "
    "and put it in a file named .env as DISCORD_TOKEN=..."
)


def database() -> Path:
    chosen = os.environ.get("KNIGHTHAWKS_DB", "").strip()
    return Path(chosen).expanduser() if chosen else user_data_path("knighthawks") / "knighthawks.db"


def token() -> str:
    found = os.environ.get("DISCORD_TOKEN", "").strip()
    if not found:
        raise Refusal(f"DISCORD_TOKEN is not set. {TOKEN_HELP}\nTo watch a battle without Discord, run `demo`.")
    return found
