"""A battle titled after one of the jobs in tests/hazards.py runs that job in place of its turn."""

import time

from discord import app_commands
from discord.ext import commands

from cogs.shared import Interaction, client, reply, run, serving
from games.battles import stops
from games.sittings import clock
from games.workers import heavy
from tests import hazards


@clock.resolves("battle")
def resolve(store, sitting, now):
    if job := getattr(hazards, sitting.title, None):
        print(f"Playing {sitting.title} {sitting.id}", flush=True)
        heavy(job)
    stops.resolve(store, sitting, now)


class Hazard(commands.GroupCog, description="Test commands"):
    @app_commands.command(description="Shorten the waits of the next stop")
    async def hurry(self, interaction: Interaction):
        client.SECONDS_TO_FINISH, serving.SECONDS_TO_EXIT = 0.2, 4
        await reply(interaction, "Done.")

    @app_commands.command(description="Hang a thread of the bot's own process")
    async def hang(self, interaction: Interaction):
        await run(interaction, lambda store: time.sleep(600))
