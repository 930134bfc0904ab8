"""The one clock: it notices outages, and runs the jobs that fall due."""

import asyncio
import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from discord.ext import tasks
from discord.utils import utcnow

from cogs.shared import hooks
from cogs.shared.servers import Servers
from games.store import Store, notes
from games.store.damage import alone

if TYPE_CHECKING:
    from cogs.shared.client import Bot

log = logging.getLogger(__name__)

TICK_SECONDS = 30
OUTAGE = timedelta(minutes=5)
# Fewer than the worker processes, so that some are always free for commands.
JOBS_AT_ONCE = 2


class Clock:
    def __init__(self, bot: "Bot") -> None:
        self.bot = bot
        self.loop = tasks.loop(seconds=TICK_SECONDS)(self.tick)
        self._servers = Servers(bot)
        self._busy: set[hooks.FindJobs] = set()
        self._places = asyncio.Semaphore(JOBS_AT_ONCE)

    async def tick(self) -> None:
        # Nobody can send orders while the gateway is down, so that time counts as an outage too.
        if not self.bot.is_online():
            return
        try:
            await self.bot.run_off_loop(keep_time, utcnow())
        except Exception:
            log.exception("The clock could not keep time")
            return
        self.bot.sender.wake()
        self.bot.spawn(self._servers.roll_call())
        for find in hooks.job_finders:
            if find not in self._busy:
                self._busy.add(find)
                self.bot.spawn(self._run_due(find))

    async def _run_due(self, find: hooks.FindJobs) -> None:
        try:
            jobs = iter(await self.bot.run_off_loop(lambda store, now: list(find(store, now)), utcnow()))
            await asyncio.gather(*(self._work_through(jobs) for _ in range(JOBS_AT_ONCE)))
        finally:
            self._busy.remove(find)

    async def _work_through(self, jobs: Iterator[hooks.Job]) -> None:
        for job in jobs:
            async with self._places:
                if not self.bot.is_online():
                    return
                try:
                    await self.bot.run_off_loop(job, utcnow())
                except Exception:
                    log.exception("A timed job failed, and will be tried again")


def keep_time(store: Store, now: datetime) -> None:
    """Notes that the bot is up, in the same transaction as any allowance for the time that it was not."""
    with store.write() as db:
        # When in doubt, players get the time that a long outage would earn them.
        since = notes.time(db, "last tick", if_damaged=now - timedelta(days=1))
        if since and now - since > OUTAGE:
            log.info("Back after an outage since %s", since.isoformat())
            for allow in hooks.after_outage:
                with alone(db, "An allowance for the outage"):
                    allow(db, since, now)
        notes.put(db, "last tick", now.isoformat())
