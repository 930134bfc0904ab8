"""Plays battles, campaigns and parties through the real bot while killing it: `python -m tests.loopback.soak`."""

import asyncio
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import click
from discord.utils import utcnow

from games.store import Store, damage, files, outbox, sessions
from tests.loopback.players import SIDES, Battle, Campaign, Party, PointsBattle, TeamBattle
from tests.loopback.process import ROOT, BotProcess, until
from tests.loopback.saboteur import tried_points
from tests.loopback.server import Discord, respond

FAULT_CHANCE = 0.05
# Each table plays one kind of game over and over, with so many captains a side.
TABLES = [(Battle, 1), (PointsBattle, 1), (TeamBattle, 2), (Campaign, 2), (Party, 1)]
ANYWHERE = ""


class Soak:
    def __init__(self, discord, bot, seed):
        self.discord, self.bot, self.random = discord, bot, random.Random(seed)
        self.games = []
        self.users = itertools.count(1)
        self.counts = Counter()
        self.ending = False
        discord.keep_files = False
        discord.interfere = self._interfere

    async def _interfere(self, request, proceed):
        if request.match_info.route.name != "post":
            return proceed()
        if self.random.random() < FAULT_CHANCE and not self.ending:
            status = self.random.choice([429, 500, 503])
            if status != 429 and self.random.random() < 0.5:
                proceed()
            self.counts["error responses"] += 1
            return respond({"retry_after": 0.05}, status)
        response = proceed()
        # A slow answer widens the moment in which a post has arrived and the bot does not know it.
        await asyncio.sleep(self.random.uniform(0, 0.05))
        return response

    def _is_dead(self):
        return self.bot.process.returncode is not None

    def _check_log(self):
        assert " ERROR " not in self.bot.log, self.bot.log[self.bot.log.index(" ERROR ") :][:5000]

    async def keep_killing(self, kills, aim):
        """The bot kills itself at each untried point that matches `aim`. With any point allowed, it is also killed
        from outside at random."""
        await self._launch(aim)
        while self.counts["kills"] < kills:
            # Counted in messages, not seconds, so that a slow machine plays as much between kills as a fast one.
            enough = self.discord.calls.total() + self.random.randrange(90) if aim == ANYWHERE else float("inf")
            await until(lambda enough=enough: self._is_dead() or self.discord.calls.total() >= enough)
            if not self._is_dead():
                await self._disturb()
            await self._kill()
            if aim == ANYWHERE and self.random.random() < 0.1:
                await self.bot.launch()
                await asyncio.sleep(self.random.uniform(0, 1.5))
                await self._kill()
            await self._launch(aim if self.counts["kills"] < kills else "^$")
        self.ending = True

    async def _disturb(self):
        if self.random.random() < 0.1:
            self.discord.gateway.drop()
            self.counts["dropped gateways"] += 1
        await asyncio.sleep(self.random.uniform(0, 0.1))

    async def _launch(self, aim):
        self.bot.environment["SOAK_AIM"] = aim
        await self.bot.launch()
        await until(lambda: self.discord.gateway.connected.is_set() or self._is_dead())

    async def _kill(self):
        await self.bot.kill()
        assert self.bot.process.returncode < 0, f"the bot stopped by itself: {self.bot.log[-5000:]}"
        self.counts["kills"] += 1
        # As if every outage outlasted Discord's memory for nonces.
        self.discord.nonces.clear()

    async def insist(self, send, *arguments, **options):
        """Like a player, tries again when the bot does not answer."""
        while True:
            await until(lambda: self.discord.gateway.connected.is_set() and not self._is_dead())
            life = self.bot.process
            exchange = await send(*arguments, **options)
            await until(lambda sent=exchange, life=life: sent.answered.is_set() or life.returncode is not None)
            if exchange.answered.is_set():
                return exchange

    async def keep_playing(self, kind, captains):
        while not self.ending:
            sides = {next(self.users): side for side in SIDES for _ in range(captains)}
            self.games.append(kind(self, self.discord.channel(), sides))
            await self.games[-1].play()

    async def watch_log(self):
        """A game that an error has stopped would otherwise show only as a long wait."""
        await until(self._check_log, seconds=None)

    def is_drained(self):
        with files.inspect(self.bot.database) as db:
            waiting = any(outbox.waiting(db, channel) for channel in self.discord.channels)
            return not (waiting or sessions.due(db, utcnow()))

    def audit(self):
        assert not self.discord.breaches, self.discord.breaches
        self._check_log()
        files.check(self.bot.database)
        with closing(Store(self.bot.database)) as store:
            with store.read() as db:
                assert not (damaged := damage.damaged_rows(db)), f"rows were left half written: {damaged}"
            for game in self.games:
                self.counts += game.audit(store)
        self.counts["kills at chosen points"] = len(tried_points(self.bot.database).read_text().splitlines())
        self.counts["searches of a channel's history"] = self.discord.calls["history"]


async def soak(folder, kills, tables=TABLES, seed=0, aim=ANYWHERE, transactions=True):
    """Returns what happened. A loss, a repeat or a wrong order raises AssertionError, and a stall TimeoutError."""
    async with Discord() as discord:
        bot = BotProcess(discord, folder / "soak.db", module="tests.loopback.saboteur")
        bot.environment["SOAK_TRANSACTIONS"] = str(transactions)
        tried_points(bot.database).touch()
        run = Soak(discord, bot, seed)
        try:
            async with asyncio.TaskGroup() as group:
                watcher = group.create_task(run.watch_log())
                work = [run.keep_killing(kills, aim), *(run.keep_playing(*table) for table in tables)]
                await asyncio.wait(map(group.create_task, work))
                await until(run.is_drained)
                watcher.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            await bot.kill()
    run.audit()
    return run.counts


def play_whole_wars():
    """Runs the two tests that are too slow for the suite. They use simcord, so nothing is killed in them."""
    command = [sys.executable, "-m", "pytest", "-q", "tests/cogs/campaigns", "-k", "test_the_whole_war"]
    if subprocess.run(command, cwd=ROOT, env=os.environ | {"KNIGHTHAWKS_WHOLE_WARS": "1"}, check=False).returncode:
        raise click.ClickException("A war could not be played to its end.")


@click.command(help=__doc__)
@click.option("--kills", default=300, help="How many. About a tenth come during start-up.")
@click.option("--seed", default=0)
@click.option("--aim", default=ANYWHERE, help="Kill only at the points that match this pattern. There must be enough.")
@click.option("--transactions/--no-transactions", default=True, help="Without them, the soak must fail.")
@click.option("--wars/--no-wars", default=True, help="Afterwards, play both ready wars whole through slash commands.")
def main(kills, seed, aim, transactions, wars):
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        counts = asyncio.run(soak(Path(folder), kills, seed=seed, aim=aim, transactions=transactions))
    for what, count in sorted(counts.items()):
        click.echo(f"{count:7,} {what}")
    click.echo(f"Nothing was lost, repeated or out of order. It took {(time.monotonic() - began) / 60:.1f} minutes.")
    if wars:
        play_whole_wars()


if __name__ == "__main__":
    main()
