"""Plays battles through the real bot while killing it at random: `python -m tests.loopback.soak [--kills N]`."""

import asyncio
import json
import random
import re
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import click
from discord.utils import utcnow

from games.battles import archive, exports
from games.battles.record import Sheet
from games.sittings.records import Asker
from games.store import Store, battles, files, outbox, sittings
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord, respond
from tests.loopback.world import GUILD, Channel

FAULT_CHANCE = 0.05


@dataclass
class Table:
    """One duel, and what its two players were told."""

    channel: Channel
    captains: dict[str, int]
    acknowledged: list[tuple[int, str]] = field(default_factory=list)

    @property
    def reports(self):
        return [message for message in self.channel.posts if message.button("Details")]

    @property
    def finales(self):
        return [message for message in self.channel.posts if message.button("Export")]


def stop_of(message, label):
    return json.loads(message.button(label)["custom_id"])[2]


class Soak:
    def __init__(self, discord, bot, seed):
        self.discord, self.bot, self.random = discord, bot, random.Random(seed)
        self.tables = []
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
            self.counts[f"{status} responses"] += 1
            return respond({"retry_after": 0.05}, status)
        response = proceed()
        # A slow answer widens the moment in which a post has arrived and the bot does not know it.
        await asyncio.sleep(self.random.uniform(0, 0.05))
        return response

    async def kill_at_random(self, kills):
        for _ in range(kills):
            # Counted in messages, not seconds, so that a slow machine plays as much between kills as a fast one.
            enough = self.discord.calls.total() + self.random.randrange(60)
            await until(lambda enough=enough: self.discord.calls.total() >= enough)
            if self.random.random() < 0.1:
                self.discord.gateway.drop()
                self.counts["dropped gateways"] += 1
            await asyncio.sleep(self.random.uniform(0, 0.1))
            await self._kill()
            if self.random.random() < 0.1:
                await self.bot.launch()
                await asyncio.sleep(self.random.uniform(0, 1.5))
                await self._kill()
            await self.bot.start()
        self.ending = True

    async def _kill(self):
        await self.bot.kill()
        self.counts["kills"] += 1
        # As if every outage outlasted Discord's memory for nonces.
        self.discord.nonces.clear()

    async def _insist(self, send, *arguments, **options):
        """Like a player, tries again when the bot does not answer."""
        while True:
            await until(self.discord.gateway.connected.is_set)
            life = self.bot.process
            exchange = await send(*arguments, **options)
            await until(lambda sent=exchange, life=life: sent.answered.is_set() or life.returncode is not None)
            if exchange.answered.is_set():
                return exchange

    async def play_battles(self):
        while not self.ending:
            user = 2 * len(self.tables) + 1
            table = Table(self.discord.channel(), {"U1": user, "S1": user + 1})
            self.tables.append(table)
            await self._open(table)
            stop = 1
            while not self.ending and await self._play_stop(table, stop):
                stop += 1

    async def _open(self, table):
        first, second = table.captains.values()
        rules = self.random.choice(["vector", "classic", "segmented", "newtonian", "miniatures"])
        for user, command, options in [
            (first, "battle new", {"rules": rules}),
            (first, "battle join", {"side": "UPF"}),
            (second, "battle join", {"side": "Sathar"}),
            (first, "battle start", {}),
        ]:
            await self._insist(self.discord.slash, user, table.channel, command, **options)

    async def _play_stop(self, table, stop):
        await until(lambda: len(table.reports) >= stop)
        report = table.reports[stop - 1]
        assert stop_of(report, "Details") == stop, "a report was lost, repeated or out of order"
        if not report.button("Ready"):
            return False
        awaited = {int(user) for user in re.findall(r"<@(\d+)>", report.content)}
        ships = [ship for ship, user in table.captains.items() if user in awaited]
        await asyncio.gather(*(self._give_orders(table, ship, stop) for ship in ships))
        presses = [table.captains[ship] for ship in ships for _ in range(self.random.choice([1, 1, 2]))]
        await asyncio.gather(*(self._insist(self.discord.press, user, report, "Ready") for user in presses))
        return True

    async def _give_orders(self, table, ship, stop):
        (enemy,) = table.captains.keys() - {ship}
        text = f"{ship}: intercept {enemy} at {self.random.randint(1, 6)}; stress <= {self.random.randint(0, 20)}"
        answer = await self._insist(self.discord.slash, table.captains[ship], table.channel, "orders", text=text)
        assert "Orders saved" in answer.text, answer.text
        table.acknowledged.append((stop, text))

    def is_drained(self):
        with files.inspect(self.bot.database) as db:
            waiting = any(outbox.waiting(db, table.channel.id) for table in self.tables)
            return not (waiting or sittings.due(db, utcnow()))

    def audit(self):
        assert not self.discord.breaches, self.discord.breaches
        assert " ERROR " not in self.bot.log, self.bot.log[self.bot.log.index(" ERROR ") :][:5000]
        files.check(self.bot.database)
        with closing(Store(self.bot.database)) as store:
            for table in self.tables:
                self._audit(store, table)
        self.counts["searches of a channel's history"] = self.discord.calls["history"]

    def _audit(self, store, table):
        with store.read() as db:
            sitting = sittings.in_channel(db, "battle", table.channel.id)
            entries = {each.heading.number: each.entries for each in battles.packed(db, sitting.id, 0).chapters()}
        over = sitting.status == "over"
        saved = {(stop, entry.text) for stop, found in entries.items() for entry in found if isinstance(entry, Sheet)}
        assert saved == set(table.acknowledged), "an order was lost, or saved for another turn"
        ordered = {stop for stop, _ in table.acknowledged}
        assert ordered == set(range(1, sitting.stop)), "a turn was played twice, or not at all"
        posted = [stop_of(report, "Details") for report in table.reports]
        assert posted == list(range(1, sitting.stop + 1)), f"reports were lost, repeated or out of order: {posted}"
        assert len(table.finales) == over
        assert len({post.nonce for post in table.channel.posts}) == len(table.channel.posts), "a post was repeated"
        if over:
            name, content, _ = exports.export(store, Asker(sitting.gm, table.channel.id, GUILD, utcnow()))
            archive.verify(name, content)
        self.counts.update({"battles": 1, "finished and verified": int(over), "reports": len(posted)})
        self.counts["acknowledged orders"] += len(table.acknowledged)


async def soak(folder, kills, tables=4, seed=0):
    """Returns what happened. Anything lost, repeated or out of order raises AssertionError."""
    async with Discord() as discord, BotProcess(discord, folder / "soak.db") as bot:
        run = Soak(discord, bot, seed)
        async with asyncio.TaskGroup() as group:
            group.create_task(run.kill_at_random(kills))
            for _ in range(tables):
                group.create_task(run.play_battles())
        await until(run.is_drained)
    run.audit()
    return run.counts


@click.command(help=__doc__)
@click.option("--kills", default=200, help="Kills during play. About a tenth more come during start-up.")
@click.option("--seed", default=0)
def main(kills, seed):
    with tempfile.TemporaryDirectory() as folder:
        counts = asyncio.run(soak(Path(folder), kills, seed=seed))
    for what, count in sorted(counts.items()):
        click.echo(f"{count:7,} {what}")
    click.echo("Nothing was lost, repeated or out of order.")


if __name__ == "__main__":
    main()
