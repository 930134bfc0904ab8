"""Loads the real bot, and fails if any command misses Discord's 3 seconds: `python -m tests.loopback.load`.

It reads memory from /proc, so it needs Linux.
"""

import asyncio
import os
import random
import re
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import median, quantiles

import click
from discord.utils import utcnow

from engine.battle import MOST_SHIPS
from games.store import Store
from tests.loopback import crowd
from tests.loopback.process import BotProcess
from tests.loopback.server import Discord

STORED, ACTIVE, FALLING_DUE = 10_000, 500, 200
COMMANDS_A_SECOND, FLOOD_A_SECOND = 20, 50
DEADLINES_AFTER = timedelta(seconds=60)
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
    return own, sum(megabytes(child)[0] for child in children)


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


class Load:
    def __init__(self, discord, store):
        self.discord = discord
        self.sent = defaultdict(list)
        crowd.store_finished(store, STORED)
        self.playing = [crowd.start(store, discord.channel()) for _ in range(ACTIVE - FALLING_DUE - 1)]
        self.huge = crowd.start(store, discord.channel(), file=crowd.armada(MOST_SHIPS), computer="admiral")
        self.due = utcnow() + DEADLINES_AFTER
        self.falling = [crowd.start_falling_due(store, discord.channel(), self.due) for _ in range(FALLING_DUE)]

    async def players(self):
        chance = random.Random(0)
        async for _ in every(1 / COMMANDS_A_SECOND):
            battle, (command, options) = chance.choice(self.playing), chance.choice(COMMANDS)
            user = chance.choice(battle.users)
            self.sent[f"/{command}"].append(await self.discord.slash(user, battle.channel, command, **options))

    async def flood(self):
        async for _ in every(1 / FLOOD_A_SECOND):
            self.sent["one user's flood of /map"].append(await self.discord.slash(1, self.huge.channel, "map"))

    async def huge_battle(self):
        async for _ in every(10):
            exchange = await self.discord.slash(self.huge.users[0], self.huge.channel, "ready")
            self.sent[f"/ready with {MOST_SHIPS} ships"].append(exchange)
            await exchange.wait()

    def deadlines_reported(self):
        return sum(any(post.button("Details") for post in battle.channel.posts) for battle in self.falling)

    async def watch(self, bot, seconds):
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
            if passed >= seconds - 1:
                return

    def summarise(self):
        """Prints the figures, and returns how many commands were never acknowledged or never answered."""
        click.echo(
            f"{'':26} {'sent':>6} {'missed':>6}  acknowledged: median, p99, worst   answered: median, p99, worst"
        )
        missed = 0
        for name, sent in sorted(self.sent.items()):
            done = [each for each in sent if each.answered_after]
            missed += len(sent) - len(done)
            acknowledged, answered = [each.acknowledged_after for each in done], [each.answered_after for each in done]
            click.echo(f"{name:26} {len(sent):6} {len(sent) - len(done):6} {_spread(acknowledged)} {_spread(answered)}")
        return missed


def _spread(seconds):
    figures = median(seconds), quantiles(seconds * 2, n=100, method="inclusive")[-1], max(seconds)
    return "".join(f"{1000 * figure:8.0f} ms" for figure in figures)


async def every(seconds):
    """Keeps its pace however long each turn of the loop takes, so that a slow bot gets no less to do."""
    due = time.perf_counter()
    while True:
        yield
        due += seconds
        await asyncio.sleep(due - time.perf_counter())


async def load(database, seconds):
    async with Discord() as discord:
        discord.keep_files = False
        with closing(Store(database)) as store:
            run = Load(discord, store)
        click.echo(f"{STORED:,} stored and {ACTIVE} active battles: {database.stat().st_size / 2**20:.0f} MB")
        async with BotProcess(discord, database) as bot:
            click.echo(f"{FALLING_DUE} deadlines fall together in {(run.due - utcnow()).total_seconds():.0f} seconds")
            senders = [asyncio.create_task(work) for work in (run.players(), run.flood(), run.huge_battle())]
            await run.watch(bot, seconds)
            for sender in senders:
                assert sender.cancel(), sender.exception()
            waits = [asyncio.create_task(each.wait()) for sent in run.sent.values() for each in sent]
            await asyncio.wait(waits, timeout=60)
    missed = run.summarise()
    assert " ERROR " not in bot.log, bot.log[bot.log.index(" ERROR ") :][:5000]
    assert not discord.breaches, discord.breaches
    assert not missed, f"{missed} commands were missed"
    assert run.deadlines_reported() == FALLING_DUE, "some deadlines were still waiting to be played"


@click.command(help=__doc__)
@click.option("--seconds", default=300)
def main(seconds):
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(load(Path(folder) / "load.db", seconds))


if __name__ == "__main__":
    main()
