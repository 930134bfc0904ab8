"""Runs the bot as a service: its log, its invite link, and a clean stop."""

import asyncio
import logging
import re
import signal

import discord

from cogs.shared.client import Bot
from engine.refusal import Refusal
from games.settings import TOKEN_HELP

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    attach_files=True,
    read_message_history=True,
)

_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")


class _Redacting(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.token = token

    def format(self, record: logging.LogRecord) -> str:
        return _INTERACTION_TOKEN.sub(r"\1[token]", super().format(record).replace(self.token, "[token]"))


def log_without(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def run_until_stopped(bot: Bot, token: str) -> None:
    try:
        asyncio.run(_serve(bot, token))
    except discord.LoginFailure:
        raise Refusal(f"Discord refused DISCORD_TOKEN. {TOKEN_HELP}") from None


async def _serve(bot: Bot, token: str) -> None:
    loop = asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(asyncio.create_task, bot.close()))
    async with bot:
        await bot.login(token)
        link = discord.utils.oauth_url(bot.application_id or 0, permissions=PERMISSIONS)
        print(f"Invite the bot to a server: {link}", flush=True)
        await bot.connect()
