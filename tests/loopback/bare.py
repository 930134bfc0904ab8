"""A discord.py bot whose one command only replies: the yardstick for benchmarks.command."""

import os
import sys

import discord

from tests.loopback.child import aim_at


class Bare(discord.AutoShardedClient):
    async def setup_hook(self):
        tree = discord.app_commands.CommandTree(self)

        @tree.command(description="Reply")
        async def ping(interaction: discord.Interaction):
            await interaction.response.send_message("Pong.", ephemeral=True)

        await tree.sync()


if __name__ == "__main__":
    aim_at(sys.argv[1])
    client = Bare(intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
    client.run(os.environ["DISCORD_TOKEN"])
