"""The Discord client: it loads the cogs, admits interactions and owns the background work."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import discord
import msgspec
from discord import app_commands
from discord.ext import commands
from discord.utils import utcnow

from cogs.shared import controls, labels
from cogs.shared.clock import Clock
from cogs.shared.lateness import Lateness
from cogs.shared.names import Names
from cogs.shared.replies import Interaction as Interaction
from cogs.shared.replies import acknowledge_if_slow, report, require_unexpired
from cogs.shared.sender import Sender
from cogs.shared.turnstile import Turnstile
from engine.common.refusal import Refusal
from games import workers
from games.discovery import modules_in
from games.rates import Rate
from games.store import Store, notes

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# Threads mostly wait, for a game's lock or a worker process, and are made only as needed.
THREADS = 1024
MOST_AT_ONCE = 3
SECONDS_TO_FINISH = 10


class Tree(app_commands.CommandTree["Bot"]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        try:
            self.client.admit(interaction)
            labels.read_as_values(interaction)
        except Refusal as refusal:
            await report(interaction, refusal)
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        await report(interaction, error)


class Bot(commands.AutoShardedBot):
    def __init__(self, store: Store) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
        )
        self.store = store
        self.sender = Sender(self)
        self.clock = Clock(self)
        self.lateness = Lateness()
        self.names = Names(self)
        self.rate = Rate(600, 5, "commands")
        self._threads = ThreadPoolExecutor(THREADS, "command")
        self._background: set[asyncio.Task[None]] = set()
        self._under_way: dict[tuple[int, bool], set[asyncio.Task[object]]] = {}
        self._queues = Turnstile(1)
        self._stopping = self._released = False
        self._shards_down: set[int] = set()

    async def run_off_loop(self, function: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls `function(store, ...)` on a thread."""
        call = partial(function, self.store, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        if self._released:
            work.close()
            return
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._background.remove(task)
        if not task.cancelled() and task.exception():
            log.error("Background work failed", exc_info=task.exception())

    def admit(self, interaction: Interaction) -> None:
        """Applies the user's limits, and sees that the current task's interaction is acknowledged in time."""
        task = asyncio.current_task()
        assert task
        typing = interaction.type is discord.InteractionType.autocomplete
        # Suggestions are counted apart, so that typing quickly never blocks the command itself.
        lane = interaction.user.id, typing
        if self._stopping:
            raise Refusal("I am restarting. Try again in a minute.")
        if len(self._under_way.get(lane, ())) >= MOST_AT_ONCE:
            raise Refusal(f"I am still working on your last {MOST_AT_ONCE} commands. Try again when they are done.")
        if not typing:
            self.rate.spend(interaction.user.id, utcnow())
            self.names.note(interaction)
            # A shard replays what it missed before it says that it has resumed.
            replayed = (interaction.guild.shard_id if interaction.guild else 0) in self._shards_down
            if timer := acknowledge_if_slow(interaction, replayed):
                task.add_done_callback(lambda _: timer.cancel())
            task.add_done_callback(lambda _: self.sender.visited(interaction))
        self._under_way.setdefault(lane, set()).add(task)
        task.add_done_callback(partial(self._answered, lane))

    def queue_for(self, interaction: Interaction) -> AbstractAsyncContextManager[None]:
        """One user's work in one channel is done in turn, but /gm end can pass the Ready whose turn hangs."""
        typing = interaction.type is discord.InteractionType.autocomplete
        return self._queues.turn((interaction.user.id, interaction.channel_id, typing))

    def _answered(self, lane: tuple[int, bool], task: asyncio.Task[object]) -> None:
        self._under_way[lane].remove(task)
        if not self._under_way[lane]:
            del self._under_way[lane]

    async def add_cogs(self) -> None:
        """Adds every cog and control defined under cogs/."""
        for module in modules_in("cogs"):
            for found in vars(module).values():
                if isinstance(found, type) and found.__module__ == module.__name__:
                    if issubclass(found, commands.Cog):
                        await self.add_cog(found())
                    elif issubclass(found, controls.Control):
                        controls.register(found)

    async def setup_hook(self) -> None:
        await self.add_cogs()
        await self._sync_if_changed()
        await self.sender.start()

    async def _sync_if_changed(self) -> None:
        with self.store.read() as db:
            synced = notes.get(db, "commands")
        if synced != await self._commands_digest():
            await self.tree.sync()
            synced = await self._commands_digest()
            with self.store.write() as db:
                notes.put(db, "commands", synced)

    async def _commands_digest(self) -> str:
        """Covers Discord's side too, which another copy of the bot may have changed."""
        assert self.application_id
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        theirs = await self.http.get_global_commands(self.application_id)
        versions = sorted((command["id"], command.get("version")) for command in theirs)
        return hashlib.sha256(msgspec.json.encode([ours, versions])).hexdigest()

    def is_online(self) -> bool:
        return not (self._shards_down or self._stopping)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._shards_down.add(shard)

    async def on_shard_connect(self, shard: int) -> None:
        self._shards_down.discard(shard)
        if not (self.clock.loop.is_running() or self._stopping):
            self.clock.loop.start()

    on_shard_resumed = on_shard_connect

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            try:
                self.admit(interaction)
                await controls.dispatch(interaction)
            except Exception as error:
                await report(interaction, error)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.sender.channel_gone(channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.sender.channel_gone(thread.thread_id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        for channel in [*guild.channels, *guild.threads]:
            await self.sender.channel_gone(channel.id)

    async def finish_work(self) -> None:
        """Turns new commands away, and gives those under way and their posts a little time."""
        self._stopping = True
        self.clock.loop.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS_TO_FINISH):
                while busy := set().union(self._background, *self._under_way.values()):
                    await asyncio.wait(busy)

    async def release(self) -> None:
        """Stops the jobs, lets transactions end, and closes the database. What is unposted stays in the outbox."""
        self._released = True
        self.store.on_commit = lambda: None
        for task in self._background:
            task.cancel()
        workers.stop()
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
        self.store.close()


async def run(
    interaction: Interaction, function: Callable[Concatenate[Store, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Calls `function(store, ...)` off the event loop, unless the interaction has expired."""
    async with interaction.client.queue_for(interaction):
        await require_unexpired(interaction)
        counted = workers.on_behalf_of(interaction.user.id)(function)
        return await interaction.client.run_off_loop(counted, *args, **kwargs)
