"""Posts the outbox: in order within a channel, and each post once."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import aiohttp
import discord
import msgspec
from discord.utils import time_snowflake, utcnow

from cogs.shared import hooks
from cogs.shared.messages import Page, pages
from cogs.shared.text import shorten
from games.store import Db, Store, outbox
from games.store.outbox import Delivery, Post, Waiting

if TYPE_CHECKING:
    from cogs.shared.client import Bot

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

UNKNOWN_CHANNEL = 10003
THREAD_EXISTS = 160004
LONGEST_WAIT = timedelta(hours=1)
# With the waits doubling up to an hour, this is about three days.
MOST_REFUSALS = 80
MOST_ERRORS = 3
CLOCK_DRIFT = timedelta(minutes=10)
# Drawing takes a worker process, and commands need some too.
RENDERS_AT_ONCE = 2
NO_FILES = "I need the Attach Files permission here to post pictures and files."


class Sender:
    def __init__(self, bot: "Bot") -> None:
        self.bot = bot
        self._draining: set[int] = set()
        self._looking = self._woken = False
        self._rendering = asyncio.Semaphore(RENDERS_AT_ONCE)

    def wake(self) -> None:
        self._woken = True
        if not self._looking:
            self._looking = True
            self.bot.spawn(self._look())

    async def _look(self) -> None:
        try:
            while self._woken:
                self._woken = False
                for target in await self._read(outbox.due_targets, utcnow()):
                    if target not in self._draining:
                        self._draining.add(target)
                        self.bot.spawn(self._drain(target))
        finally:
            self._looking = False

    async def _drain(self, target: int) -> None:
        try:
            while rows := await self._read(outbox.waiting, target, 1):
                if rows[0].retry_at is None or rows[0].retry_at > utcnow().timestamp():
                    break
                await self._try(rows[0])
        finally:
            self._draining.remove(target)
        # A post may have been committed just after the last look.
        self.wake()

    async def _try(self, row: Waiting) -> None:
        try:
            await self._deliver(row)
        except (discord.Forbidden, discord.NotFound) as error:
            log.warning("Cannot post to %s: %s", row.target, error)
            if row.direct:
                await self._write(_give_up, row)
            elif error.code == UNKNOWN_CHANNEL or row.failures >= MOST_REFUSALS:
                await self.channel_gone(row.target)
                await self._write(outbox.postpone, row, None)
            else:
                await self._postpone(row)
        except Exception as error:
            await self._failed(row, error)

    async def _failed(self, row: Waiting, error: Exception) -> None:
        if _passing(error):
            log.warning("Posting to %s failed, and will be tried again: %r", row.target, error)
            await self._postpone(row)
            return
        log.error("Post %s (%s) failed", row.id, row.kind, exc_info=error)
        if row.failures + 1 < MOST_ERRORS:
            await self._postpone(row)
        else:
            await self._write(_give_up, row)

    async def _postpone(self, row: Waiting) -> None:
        wait = min(timedelta(seconds=2 ** min(row.failures, 12)), LONGEST_WAIT)
        await self._write(outbox.postpone, row, utcnow() + wait)

    async def channel_gone(self, channel: int) -> None:
        for park in hooks.after_channel_gone:
            await self.bot.run_off_loop(park, channel, utcnow())

    async def _deliver(self, row: Waiting) -> None:
        post = _decode(row)
        async with self._rendering:
            message = await self.bot.run_off_loop(hooks.renderers[row.kind][1], post)
        if message is None:
            await self._write(outbox.remove, row)
            return
        channel_id = (await self.bot.create_dm(discord.Object(row.target))).id if row.direct else row.target
        # Archived threads are not in the cache, but a post wakes them.
        channel = self.bot.get_partial_messageable(channel_id)
        last, in_doubt_since = row.last_message or 0, row.in_doubt_since
        for number, page in list(enumerate(pages(message)))[row.pages_sent :]:
            found = await self._find(channel, in_doubt_since) if in_doubt_since else None
            in_doubt_since = None
            if found is None:
                await self._write(outbox.mark_in_doubt, row, utcnow())
            last = found or await _send(channel, page, f"{row.nonce}{number}")
            await self._write(outbox.mark_page_sent, row, channel.id, last)
        thread = await self._open_thread(channel, last, name) if (name := post.thread_name()) else None
        await self._write(_finish, row, post, Delivery(channel.id, last, thread, utcnow()))

    async def _find(self, channel: discord.PartialMessageable, since: float) -> int | None:
        """The page whose fate was unknown. Pages go one at a time, so it is any post of ours after the last known."""
        earliest = time_snowflake(datetime.fromtimestamp(since, UTC) - CLOCK_DRIFT)
        after = max(await self._read(outbox.last_message, channel.id), earliest)
        async for message in channel.history(after=discord.Object(after), limit=1000):
            is_reply = message.webhook_id or message.interaction_metadata
            if message.author == self.bot.user and message.type is discord.MessageType.default and not is_reply:
                return message.id
        return None

    async def _open_thread(self, channel: discord.PartialMessageable, message: int, name: str) -> int | None:
        try:
            await self.bot.http.start_thread_with_message(
                channel.id, message, name=shorten(name, 100), auto_archive_duration=10080
            )
        except discord.HTTPException as error:
            if _passing(error):
                raise
            if error.code != THREAD_EXISTS:
                log.warning("Cannot open a thread in %s: %s", channel.id, error)
                return None
        # A thread has the id of the message that it starts from.
        return message

    async def _read(self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def read(store: Store) -> T:
            with store.read() as db:
                return query(db, *args, **kwargs)

        return await self.bot.run_off_loop(read)

    async def _write(self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def write(store: Store) -> T:
            with store.write() as db:
                return change(db, *args, **kwargs)

        return await self.bot.run_off_loop(write)


async def _send(channel: discord.PartialMessageable, page: Page, nonce: str) -> int:
    try:
        return (await channel.send(**page.to_send(), nonce=nonce)).id
    except discord.Forbidden:
        if not page.files:
            raise
    bare = replace(page, content=f"{page.content}\n-# {NO_FILES}"[-2000:], files=())
    return (await channel.send(**bare.to_send(), nonce=nonce)).id


def _passing(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500
    return isinstance(error, OSError | aiohttp.ClientError)


def _decode(row: Waiting) -> Post:
    return msgspec.json.decode(row.payload, type=hooks.renderers[row.kind][0])


def _finish(db: Db, row: Waiting, post: Post, delivery: Delivery) -> None:
    if outbox.remove(db, row):
        post.delivered(db, delivery)


def _give_up(db: Db, row: Waiting) -> None:
    if outbox.remove(db, row):
        _decode(row).undelivered(db)
