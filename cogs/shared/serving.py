"""Runs the bot as a service: its log, its invite link, and a clean stop."""

import asyncio
import gc
import logging
import os
import re
import signal
import sys
import threading
from contextlib import suppress

import aiohttp
import discord

from cogs.shared.client import SECONDS_TO_FINISH, Bot
from cogs.shared.permissions import invite_link
from engine.common.refusal import Refusal
from games.settings import TOKEN_HELP

log = logging.getLogger(__name__)

AUTHENTICATION_FAILED = 4004
SECONDS_TO_EXIT = SECONDS_TO_FINISH + 5

# An interaction's token, in an address; and any long run of hex digits, which could be a battle's secret.
_SECRETS = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+|\b[0-9a-f]{32,}\b")


class Redacting(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.token = token

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(r"\1[hidden]", super().format(record).replace(self.token, "[hidden]"))


def log_without(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # The bot reads no messages and joins no calls, so these warnings would only mislead.
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)


def run_until_stopped(bot: Bot, token: str) -> None:
    """A refusal needs the host's attention. Any other failure may pass, so it is worth a restart."""
    # The event loop gives way at every socket call, and by default would wait 5 ms behind each busy thread.
    sys.setswitchinterval(0.0005)
    refused = Refusal(f"Discord refused DISCORD_TOKEN. {TOKEN_HELP}")
    try:
        asyncio.run(_serve(bot, token))
    except discord.LoginFailure:
        raise refused from None
    except discord.app_commands.CommandSyncFailure as error:
        raise Refusal(
            "Discord refused the slash commands. On your application's Installation page, "
            f"tick both Guild Install and User Install.\n{error}"
        ) from None
    except (OSError, aiohttp.ClientError, discord.DiscordServerError) as error:
        log.error("Cannot reach Discord: %s", error)
        sys.exit(1)
    except Exception as error:
        if isinstance(error, discord.ConnectionClosed) and error.code == AUTHENTICATION_FAILED:
            raise refused from None
        log.exception("The bot stopped")
        sys.exit(1)


async def _serve(bot: Bot, token: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        backstop = threading.Timer(SECONDS_TO_EXIT, _exit_now)
        backstop.daemon = True
        backstop.start()
        loop.call_soon_threadsafe(stop.set)

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, on_signal)
    try:
        async with bot:
            running, stopping = asyncio.create_task(_connect(bot, token)), asyncio.create_task(stop.wait())
            await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
            await bot.finish_work()
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running
    finally:
        await bot.release()
    log.info("Stopped")


def _exit_now() -> None:
    """Nothing can stop a thread from outside. This is as safe as a kill: each transaction is whole or absent."""
    log.warning("Stopped, without waiting any longer for the work under way")
    os._exit(0)


async def _connect(bot: Bot, token: str) -> None:
    await bot.login(token)
    # All that is loaded by now is kept for good, and searching it for garbage would stall a command now and then.
    gc.freeze()
    print(f"Games are kept in {bot.store.path}\nInvite the bot to a server: {invite_link(bot)}", flush=True)
    await bot.connect()
