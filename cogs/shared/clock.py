"""The one clock: it notices outages, and runs the jobs that fall due."""

import logging
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from discord.ext import tasks
from discord.utils import utcnow

from cogs.shared import hooks
from cogs.shared.servers import Servers
from cogs.shared.turnstile import Turnstile
from games.store import Store, notes
from games.store.damage import alone
from games.workers import on_behalf_of

if TYPE_CHECKING:
    from cogs.shared.client import Bot

log = logging.getLogger(__name__)

TICK_SECONDS = 30
# A deadline can be as short as a minute, so any gap that is more than a late tick counts.
OUTAGE = timedelta(minutes=1)
JOBS_AT_ONCE = 2


class Clock:
    def __init__(self, bot: "Bot") -> None:
        self.bot = bot
        self.loop = tasks.loop(seconds=TICK_SECONDS)(self.tick)
        self._servers = Servers(bot)
        self._under_way: set[hooks.Job] = set()
        self._starting = Turnstile(JOBS_AT_ONCE, in_all=JOBS_AT_ONCE)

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
            self.bot.spawn(self._start_due(find))

    async def _start_due(self, find: hooks.FindJobs) -> None:
        jobs = await self.bot.run_off_loop(lambda store, now: list(find(store, now)), utcnow())
        for job in jobs:
            if job not in self._under_way:
                self._under_way.add(job)
                self.bot.spawn(self._run(job))

    async def _run(self, job: hooks.Job) -> None:
        try:
            async with self._starting.turn(getattr(job, "guild", None)):
                if self.bot.is_online():
                    await self.bot.run_off_loop(on_behalf_of(background=True)(job), utcnow())
        except Exception:
            log.exception("A timed job failed, and will be tried again")
        finally:
            self._under_way.remove(job)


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
