"""The host's settings, from the environment."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from engine.common.refusal import Refusal

TOKEN_HELP = (
    "Open your application at https://discord.com/developers/applications, press Bot, then Reset Token, "
    "and put it in a file named .env as DISCORD_TOKEN=..."
)


def database() -> Path:
    chosen = os.environ.get("KNIGHTHAWKS_DB", "").strip()
    return Path(chosen).expanduser() if chosen else user_data_path("knighthawks") / "knighthawks.db"


def token() -> str:
    found = os.environ.get("DISCORD_TOKEN", "").strip().removeprefix("Bot ").strip()
    if not found:
        raise Refusal(f"DISCORD_TOKEN is not set. {TOKEN_HELP}\nTo watch a battle without Discord, run `demo`.")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+){2}", found, re.ASCII):
        raise Refusal(
            "DISCORD_TOKEN is not a bot token, which has three parts joined by dots. "
            f"The application id, public key and client secret will not do. {TOKEN_HELP}"
        )
    return found
