"""Keeps track of which servers have the bot."""

from typing import TYPE_CHECKING

import discord
from discord.utils import utcnow

from games import servers

if TYPE_CHECKING:
    from cogs.shared.client import Bot


class Servers:
    def __init__(self, bot: "Bot") -> None:
        self.bot = bot
        self._calling = False
        self._before_drop: dict[int, list[discord.Guild]] = {}
        self._unlisted: dict[int, discord.Guild] = {}
        for listener in (self.on_shard_disconnect, self.on_shard_connect, self.on_guild_available):
            bot.add_listener(listener)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._before_drop[shard] = [guild for guild in self.bot.guilds if guild.shard_id == shard]

    async def on_shard_connect(self, shard: int) -> None:
        # A new session replaces each server that it lists, but discord.py keeps those that it does not.
        for guild in self._before_drop.pop(shard, []):
            if self.bot.get_guild(guild.id) is guild:
                self._unlisted[guild.id] = guild

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._unlisted.pop(guild.id, None)

    async def roll_call(self) -> None:
        """Until every shard has listed its servers, a missing one proves nothing."""
        if self._calling or not (self.bot.is_ready() and self.bot.is_online()):
            return
        present = {guild.id for guild in self.bot.guilds if self._unlisted.get(guild.id) is not guild}
        self._calling = True
        try:
            await self.bot.run_off_loop(servers.roll_call, present, utcnow())
        finally:
            self._calling = False
