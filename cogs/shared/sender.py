"""Posts the outbox: in order within a channel, and each post once."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import discord
from discord.utils import utcnow

from cogs.shared import hooks, permissions, posting
from cogs.shared.messages import Message, Page, pages
from cogs.shared.names import unpinged
from cogs.shared.replies import UNREACHABLE, Interaction, reply
from cogs.shared.turnstile import Turnstile
from games.store import Db, Store, outbox
from games.store.damage import DamagedRow, alone
from games.store.outbox import Delivery, Post, Waiting
from games.workers import on_behalf_of

if TYPE_CHECKING:
    from cogs.shared.client import Bot

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# Waits double from the first to the longest. Those up to SOON are timed; the rest are left to the clock's ticks.
FIRST_WAIT = timedelta(seconds=0.5)
SOON = timedelta(seconds=15)
LONGEST_WAIT_IF_DOWN = timedelta(minutes=1)
LONGEST_WAIT_IF_REFUSED = timedelta(hours=1)
# About three days of refusals.
MOST_REFUSALS = 84
MOST_ERRORS = 3
# Commands share the worker processes and the writer, and must not queue behind hundreds of posts.
RENDERS_AT_ONCE = 2
QUERIES_AT_ONCE = 2
MOST_VISITORS = 200
WAITING = "Posts are waiting for this channel."


class Sender:
    def __init__(self, bot: "Bot") -> None:
        self.bot = bot
        self.stalled: set[int] = set()
        self._visitors: OrderedDict[int, Interaction] = OrderedDict()
        self._draining: set[int] = set()
        self._looking = self._woken = False
        self._rendering = Turnstile(RENDERS_AT_ONCE, in_all=RENDERS_AT_ONCE)
        self._querying = asyncio.Semaphore(QUERIES_AT_ONCE)

    async def start(self) -> None:
        await self._write(outbox.stop_waiting)
        self.stalled = set(await self._read(outbox.stalled_channels))
        self.bot.store.on_commit = partial(self._after_commit, asyncio.get_running_loop())

    def _after_commit(self, loop: asyncio.AbstractEventLoop) -> None:
        # Most commits post nothing, and should not have their answers slowed by a search.
        with self.bot.store.read() as db:
            if outbox.has_untried(db):
                loop.call_soon_threadsafe(self.wake)

    def wake(self) -> None:
        self._woken = True
        if not self._looking:
            self._looking = True
            self.bot.spawn(self._look())

    def visited(self, interaction: Interaction) -> None:
        """Someone has just been answered, so they can still be told if posts do not reach their channel."""
        if not (channel := interaction.channel_id) or not interaction.response.is_done():
            return
        self._visitors[channel] = interaction
        self._visitors.move_to_end(channel)
        if len(self._visitors) > MOST_VISITORS:
            self._visitors.popitem(last=False)
        if channel in self.stalled:
            self.bot.spawn(self._revive(interaction, channel))

    async def _revive(self, interaction: Interaction, channel: int) -> None:
        """Tries a stalled channel again at once, or says what is in the way."""
        with suppress(*UNREACHABLE):
            if not await self._read(outbox.waiting, channel, 1):
                self.stalled.discard(channel)
            elif obstacle := await permissions.obstacle(interaction):
                self._visitors.pop(channel, None)
                await reply(interaction, f"{WAITING} {obstacle}")
            else:
                self.stalled.discard(channel)
                await self._write(outbox.resume, channel)

    async def _explain_delay(self, visitor: Interaction) -> None:
        with suppress(*UNREACHABLE):
            cause = await permissions.obstacle(visitor) or permissions.after_refusal(visitor)
            await reply(visitor, f"{WAITING} {cause}")

    async def channel_gone(self, channel: int) -> None:
        for park in hooks.after_channel_gone:
            await self.bot.run_off_loop(park, channel, utcnow())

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
            while (rows := await self._read(outbox.waiting, target, 1)) and rows[0].is_due(utcnow()):
                try:
                    await self._deliver(rows[0])
                except Exception as error:
                    await self._failed(rows[0], error)
        finally:
            self._draining.remove(target)
        # A post may have been committed just after the last look.
        self.wake()

    async def _deliver(self, row: Waiting) -> None:
        kind, render = hooks.renderers[row.kind]
        post = outbox.read(row, kind)
        owner = self._owner(row)
        async with self._rendering.turn(owner):
            message = await self.bot.run_off_loop(on_behalf_of(owner, background=True)(render), post)
        if message is None:
            await self._write(outbox.remove, row)
            return
        channel = await self._channel(row)
        if unpinged(message):
            server = None if row.direct else await posting.server_of(self.bot, channel.id)
            await self.bot.names.look_up(message, server)
            message = self.bot.names.written_into(message, server)
        last = row.last_message or 0
        for number, page in list(enumerate(pages(message, abridge=False)))[row.pages_sent :]:
            last = await self._send_once(row, channel, number, page)
        name = post.thread_name()
        thread = await posting.open_thread(self.bot, channel.id, last, name) if name else None
        await self._write(_finish, row, post, Delivery(channel.id, last, thread, utcnow()))

    def _owner(self, row: Waiting) -> int:
        """Returns the server, if its channel is in the cache; or else the channel or user."""
        channel = self.bot.get_channel(row.target)
        return channel.guild.id if isinstance(channel, discord.abc.GuildChannel | discord.Thread) else row.target

    async def _channel(self, row: Waiting) -> discord.PartialMessageable:
        channel = (await self.bot.create_dm(discord.Object(row.target))).id if row.direct else row.target
        # Archived threads are not in the cache, but a post wakes them.
        return self.bot.get_partial_messageable(channel)

    async def _send_once(self, row: Waiting, channel: discord.PartialMessageable, number: int, page: Page) -> int:
        assert self.bot.user
        message = None
        if row.in_doubt_since and number == row.pages_sent:
            after = await self._read(outbox.last_message, channel.id)
            message = await posting.find(channel, self.bot.user.id, page, row.in_doubt_since, after)
        if message is None:
            await self._write(outbox.mark_in_doubt, row, utcnow())
            message = await posting.send(channel, page, f"{row.nonce}{number}")
        await self._write(outbox.mark_page_sent, row, channel.id, message)
        return message

    async def _failed(self, row: Waiting, error: Exception) -> None:
        if posting.will_pass(error):
            log.warning("Posting to %s failed, and will be tried again: %r", row.target, error)
            wait = await self._postpone(row, LONGEST_WAIT_IF_DOWN)
            if wait <= SOON:
                asyncio.get_running_loop().call_later(wait.total_seconds() + 0.01, self.wake)
        elif isinstance(error, discord.HTTPException) and posting.is_refusal(error):
            log.warning("Cannot post to %s: %s", row.target, error)
            await self._refused(row, error)
        elif isinstance(error, DamagedRow):
            log.warning("Post %s (%s) cannot be made: %s", row.id, row.kind, error)
            await self._write(_give_up, row, apologise=True, cause=str(error))
        else:
            log.error("Post %s (%s) failed", row.id, row.kind, exc_info=error)
            if row.failures + 1 < MOST_ERRORS:
                await self._postpone(row, LONGEST_WAIT_IF_DOWN)
            else:
                await self._write(_give_up, row, apologise=row.kind != outbox.kind_of(Apology))

    async def _refused(self, row: Waiting, error: discord.HTTPException) -> None:
        if row.direct:
            await self._write(_give_up, row, apologise=False)
            return
        self.stalled.add(row.target)
        if error.code == posting.UNKNOWN_CHANNEL or row.failures >= MOST_REFUSALS:
            await self.channel_gone(row.target)
            await self._write(outbox.postpone, row, None)
        else:
            await self._postpone(row, LONGEST_WAIT_IF_REFUSED)
            if visitor := self._visitors.pop(row.target, None):
                self.bot.spawn(self._explain_delay(visitor))

    async def _postpone(self, row: Waiting, longest: timedelta) -> timedelta:
        wait = min(FIRST_WAIT * (1 << min(row.failures, 20)), longest)
        await self._write(outbox.postpone, row, utcnow() + wait)
        return wait

    async def _read(self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def read(store: Store) -> T:
            with store.read() as db:
                return query(db, *args, **kwargs)

        async with self._querying:
            return await self.bot.run_off_loop(read)

    async def _write(self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def write(store: Store) -> T:
            with store.write() as db:
                return change(db, *args, **kwargs)

        async with self._querying:
            return await self.bot.run_off_loop(write)


class Apology(Post, tag="apology"):
    """Takes the place of a post that could not be made, so that the gap shows and later posts go on."""

    post: int
    cause: str = ""


@hooks.renders(Apology)
def apology(store: Store, post: Apology) -> Message:
    cause = post.cause or "The game itself is saved."
    return Message(
        f"Sorry, I could not post a message here. {cause} Give the bot's host this reference: post {post.post}"
    )


def _finish(db: Db, row: Waiting, post: Post, delivery: Delivery) -> None:
    if outbox.remove(db, row):
        post.delivered(db, delivery)


def _give_up(db: Db, row: Waiting, apologise: bool, cause: str = "") -> None:
    if not (outbox.replace(db, row, Apology(row.id, cause)) if apologise else outbox.remove(db, row)):
        return
    with alone(db, f"Reporting post {row.id} ({row.kind}) as undelivered"), suppress(DamagedRow):
        outbox.read(row, hooks.renderers[row.kind][0]).undelivered(db)
