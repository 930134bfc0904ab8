"""The calls to Discord that post the outbox, and what their failures mean."""

import logging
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

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    attach_files=True,
    read_message_history=True,
)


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
    async for message in channel.history(after=discord.Object(after), limit=1000):
        is_reply = message.webhook_id or message.interaction_metadata
        if message.author.id == author and not is_reply and _heading(message.content) == _heading(page.content):
            return message.id
    return None


def _heading(content: str) -> str:
    # The rest, such as who is still awaited, may have been rendered differently then.
    return content.removesuffix(NO_FILES).strip().partition("\n")[0].strip()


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
    """Whether to keep trying for as long as it takes."""
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500 or error.code == OPENING_DMS_TOO_FAST
    return isinstance(error, OSError | aiohttp.ClientError) or is_disk_trouble(error)


def is_refusal(error: discord.HTTPException) -> bool:
    return error.status in (403, 404) or error.code in DMS_CLOSED


def obstacle(interaction: discord.Interaction) -> str | None:
    """What the server must change before the bot can post where this interaction happened."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    allowed = interaction.app_permissions
    if not allowed.view_channel:
        return "give me the View Channel permission here"
    if not (allowed.send_messages_in_threads if in_thread else allowed.send_messages):
        return f"give me the Send Messages{' in Threads' * in_thread} permission here"
    if isinstance(interaction.channel, discord.Thread) and interaction.channel.locked:
        return "unlock this thread"
    return None
