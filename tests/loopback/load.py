"""Loads the real bot: `python -m tests.loopback.load`.

The run has three equal parts. Players are first alone, then beside the costliest allowed battle, a hung turn and a
flood of maps, and then a crowd of deadlines falls too. It fails if a command misses Discord's 3 seconds, or if a
deadline is more than one tick late. It reads memory from /proc, so it needs Linux.
"""

import asyncio
import os
import random
import re
import tempfile
import time
from collections import defaultdict
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

import click
from discord.utils import utcnow

from benchmarks import costliest
from cogs.shared.clock import TICK_SECONDS
from games.store import Store, notes
from tests.loopback import crowd
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord

EXTRA_COGS = Path(__file__).parent / "extra_cogs"
ALONE, BESIDE, DEADLINES = PARTS = "alone", "beside", "deadlines"
HUNG_DEADLINES = 4
COMMANDS_A_SECOND, FLOOD_A_SECOND = 20, 50
SECONDS_TO_START = 10
COMMANDS = [
    ("roll", {"dice": "2d10+5"}),
    ("battle status", {}),
    ("orders", {"text": "all: stress <= 15"}),
    ("ready", {}),
    ("map", {}),
]


def megabytes(pid):
    """The resident memory of a process, and of its children."""
    own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
    children = (child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split())
    return own, sum(sum(megabytes(child)) for child in children)


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


class Load:
    def __init__(self, discord, store, seconds, stored, playing, falling):
        self.discord, self.store, self.part = discord, store, ALONE
        self.sent = defaultdict(list)
        crowd.store_finished(store, stored)
        self.playing = [crowd.start(store, discord.channel()) for _ in range(playing)]
        huge, hangs = costliest.scenario("vector"), crowd.armada(2, "spin")
        self.huge = crowd.start(store, discord.channel(), file=huge, computer="admiral")
        self.hung = [crowd.start(store, discord.channel(), file=hangs, computer="admiral")]
        self.length = timedelta(seconds=seconds / len(PARTS))
        self.begins = utcnow() + timedelta(seconds=SECONDS_TO_START)
        self.due = self.begins + 2 * self.length
        # The worst games are first in the clock's queue.
        first = self.due - timedelta(milliseconds=1)
        self.hung += [crowd.start_falling_due(store, discord.channel(), first, hangs) for _ in range(HUNG_DEADLINES)]
        self.huge_due = crowd.start_falling_due(store, discord.channel(), first, huge)
        self.falling = [crowd.start_falling_due(store, discord.channel(), self.due) for _ in range(falling)]
        self.tick, self.reported = None, {}

    async def send(self, name, user, battle, command, **options):
        exchange = await self.discord.slash(user, battle.channel, command, **options)
        self.sent[name].append(exchange)
        return exchange

    async def players(self):
        chance = random.Random(0)
        async for _ in every(1 / COMMANDS_A_SECOND):
            battle, (command, options) = chance.choice(self.playing), chance.choice(COMMANDS)
            await self.send(f"/{command}, {self.part}", chance.choice(battle.users), battle, command, **options)

    async def flood(self):
        async for _ in every(1 / FLOOD_A_SECOND):
            await self.send("one user's flood of /map", 1, self.huge, "map")

    async def huge_battle(self):
        async for _ in every(10):
            await (await self.send("the costliest battle's /ready", self.huge.users[0], self.huge, "ready")).wait()

    async def time_deadlines(self):
        """Notes the first tick after the deadline, and when each report arrives."""
        async for _ in every(0.25):
            with self.store.read() as db:
                last = notes.get(db, "last tick")
            if not self.tick and last and datetime.fromisoformat(last) >= self.due:
                self.tick = datetime.fromisoformat(last)
            for battle in (*self.falling, self.huge_due):
                if battle.channel.id not in self.reported and battle.reports():
                    self.reported[battle.channel.id] = utcnow()

    def deadlines_reported(self):
        return sum(battle.channel.id in self.reported for battle in self.falling)

    async def play(self, bot):
        await sleep_until(self.begins)
        tasks = [asyncio.create_task(work) for work in (self.players(), self.time_deadlines(), self.watch(bot))]
        await sleep_until(self.begins + self.length)
        self.part = BESIDE
        await self.discord.slash(self.hung[0].users[0], self.hung[0].channel, "ready")
        tasks += [asyncio.create_task(work) for work in (self.flood(), self.huge_battle())]
        await sleep_until(self.due)
        self.part = DEADLINES
        await sleep_until(self.due + self.length)
        with suppress(TimeoutError):
            await until(lambda: self.deadlines_reported() == len(self.falling), 2 * TICK_SECONDS)
        for task in tasks:
            assert task.cancel(), task.exception()
        waits = [asyncio.create_task(each.wait()) for sent in self.sent.values() for each in sent]
        await asyncio.wait(waits, timeout=150)

    async def watch(self, bot):
        click.echo("seconds  bot MB  workers MB  bot CPU s  load average  deadline reports  missed")
        began, pid = time.perf_counter(), bot.process.pid
        async for _ in every(30):
            passed, (own, workers) = time.perf_counter() - began, megabytes(pid)
            old = (each for sent in self.sent.values() for each in sent if each.sent < began + passed - 3)
            missed = sum(each.acknowledged_after is None for each in old)
            click.echo(
                f"{passed:7.0f} {own:7.0f} {workers:11.0f} {cpu_seconds(pid):10.1f} {os.getloadavg()[0]:13.1f} "
                f"{self.deadlines_reported():17} {missed:7}"
            )

    def summarise(self):
        """Prints the figures, and returns how many commands were never acknowledged or never answered."""
        click.echo(
            f"{'':30} {'sent':>6} {'missed':>6}  acknowledged: median, p99, worst   answered: median, p99, worst"
        )
        missed = 0
        for name, sent in sorted(self.sent.items()):
            done = [each for each in sent if each.answered_after]
            missed += len(sent) - len(done)
            acknowledged, answered = [each.acknowledged_after for each in done], [each.answered_after for each in done]
            click.echo(f"{name:30} {len(sent):6} {len(sent) - len(done):6} {_spread(acknowledged)} {_spread(answered)}")
        for command, _ in COMMANDS:
            alone, beside = (_p99(_answered(self.sent[f"/{command}, {part}"])) for part in (ALONE, BESIDE))
            click.echo(f"/{command}: its p99 answer beside them is {beside / alone:.1f} times its p99 alone")
        return missed

    def lateness(self):
        """Prints when the reports came, and returns how many seconds after its tick the last ordinary one did."""
        came = sorted(self.reported[battle.channel.id] for battle in self.falling)
        late = (came[-1] - self.tick).total_seconds()
        click.echo(
            f"The clock ticked {(self.tick - self.due).total_seconds():.0f} s after the deadline. Of {len(came)} "
            f"reports, half were posted {(came[len(came) // 2] - self.tick).total_seconds():.1f} s after that tick, "
            f"and the last {late:.1f} s after it."
        )
        huge = self.reported.get(self.huge_due.channel.id)
        when = f"{(huge - self.tick).total_seconds():.0f} s after the tick" if huge else "not posted yet"
        stuck = sum(any("took over" in post.content for post in each.channel.posts) for each in self.hung)
        click.echo(f"The costliest battle's report: {when}. Hung games stopped so far: {stuck} of {len(self.hung)}.")
        return late


def _answered(sent):
    return [each.answered_after for each in sent if each.answered_after]


def _p99(seconds):
    return quantiles(seconds * 2, n=100, method="inclusive")[-1]


def _spread(seconds):
    figures = median(seconds), _p99(seconds), max(seconds)
    return "".join(f"{1000 * figure:8.0f} ms" for figure in figures)


async def every(seconds):
    """Keeps its pace however long each turn of the loop takes, so that a slow bot gets no less to do."""
    due = time.perf_counter()
    while True:
        yield
        due += seconds
        await asyncio.sleep(due - time.perf_counter())


async def sleep_until(moment):
    await asyncio.sleep((moment - utcnow()).total_seconds())


async def load(database, seconds, stored, playing, falling):
    async with Discord() as discord:
        discord.keep_files = False
        with closing(Store(database)) as store:
            run = Load(discord, store, seconds, stored, playing, falling)
            click.echo(
                f"{stored:,} finished battles, {playing} in play and {falling} that fall due together: "
                f"{database.stat().st_size / 2**20:.0f} MB. {seconds} seconds, on {os.cpu_count()} cores."
            )
            async with BotProcess(discord, database, EXTRA_COGS) as bot:
                await run.play(bot)
    missed = run.summarise()
    assert " ERROR " not in bot.log, bot.log[bot.log.index(" ERROR ") :][:5000]
    assert not discord.breaches, discord.breaches
    assert run.deadlines_reported() == falling, "some deadlines were still waiting to be played"
    assert run.lateness() <= TICK_SECONDS, "a deadline was more than one tick late"
    assert not missed, f"{missed} commands were missed"


@click.command(help=__doc__)
@click.option("--seconds", default=300, help="How long players send commands.")
@click.option("--stored", default=10_000, help="Finished battles in the database.")
@click.option("--playing", default=300, help="Battles whose players send commands.")
@click.option("--falling", default=200, help="Battles whose deadlines fall together.")
def main(**sizes):
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(load(Path(folder) / "load.db", **sizes))


if __name__ == "__main__":
    main()
