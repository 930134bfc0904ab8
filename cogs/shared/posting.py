"""The calls to Discord that post the outbox, and what their failures mean."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import aiohttp
import discord
from discord.utils import time_snowflake

from cogs.shared.messages import Page
from cogs.shared.text import shorten
from games.store.files import is_disk_trouble

log = logging.getLogger(__name__)

UNKNOWN_CHANNEL = 10003
OPENING_DMS_TOO_FAST = 40003
DMS_CLOSED = (50007, 50278)
THREAD_EXISTS = 160004

# How far the host's clock may be from Discord's.
CLOCK_DRIFT = timedelta(minutes=10)
NO_FILES = "-# I need the Attach Files permission here to post maps and files."


async def send(channel: discord.PartialMessageable, page: Page, nonce: str) -> int:
    """If files are not allowed, the text goes out without them."""
    try:
        return (await channel.send(**page.to_send(), nonce=nonce, suppress_embeds=True)).id
    except discord.Forbidden:
        if not page.files:
            raise
    return await send(channel, replace(page, content=f"{page.content}\n{NO_FILES}", files=()), nonce)


async def find(channel: discord.PartialMessageable, author: int, page: Page, since: float, after: int) -> int | None:
    """Looks for a page that was being sent at the time `since`. Discord remembers its nonce only for minutes."""
    after = max(after, time_snowflake(datetime.fromtimestamp(since, UTC) - CLOCK_DRIFT))
    # Where history is closed, as in a voice channel without Connect, the nonce is the only guard.
    with suppress(discord.Forbidden):
        async for message in channel.history(after=discord.Object(after), limit=1000):
            is_post = message.author.id == author and not (message.webhook_id or message.interaction_metadata)
            if is_post and _heading(message.content) == _heading(page.content):
                return message.id
    return None


def _heading(content: str) -> str:
    # The rest, such as who is still awaited, may have been rendered differently then.
    return content.removesuffix(NO_FILES).strip().partition("\n")[0].strip()


async def server_of(client: discord.Client, channel: int) -> int | None:
    """Archived threads are not in the cache, nor is anything just after a start."""
    with suppress(discord.Forbidden):
        found = client.get_channel(channel) or await client.fetch_channel(channel)
        if isinstance(found, discord.abc.GuildChannel | discord.Thread):
            return found.guild.id
    return None


async def open_thread(client: discord.Client, channel: int, message: int, name: str) -> int | None:
    try:
        await client.http.start_thread_with_message(
            channel, message, name=shorten(name, 100), auto_archive_duration=10080
        )
    except discord.HTTPException as error:
        if will_pass(error):
            raise
        if error.code != THREAD_EXISTS:
            log.warning("Cannot open a thread in %s: %s", channel, error)
            return None
    # A thread has the id of the message that it starts from.
    return message


def will_pass(error: Exception) -> bool:
    """Returns whether to keep trying for as long as it takes."""
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500 or error.code == OPENING_DMS_TOO_FAST
    return isinstance(error, OSError | aiohttp.ClientError) or is_disk_trouble(error)


def is_refusal(error: discord.HTTPException) -> bool:
    return error.status in (403, 404) or error.code in DMS_CLOSED
