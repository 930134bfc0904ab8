"""A battle titled after one of the jobs in tests/hazards.py runs that job in place of its turn."""

import time

from discord import app_commands
from discord.ext import commands

from cogs.shared import Interaction, client, reply, run, serving
from games.battles import stops
from games.sessions import clock
from games.workers import heavy
from tests import hazards


@clock.resolves("battle")
def resolve(store, session, now):
    if job := getattr(hazards, session.title, None):
        print(f"Playing {session.title} {session.id}", flush=True)
        heavy(job)
    stops.resolve(store, session, now)


class Hazard(commands.GroupCog, description="Test commands"):
    @app_commands.command(description="Shorten the waits of the next stop")
    async def hurry(self, interaction: Interaction):
        client.SECONDS_TO_FINISH, serving.SECONDS_TO_EXIT = 0.2, 4
        await reply(interaction, "Done.")

    @app_commands.command(description="Hang a thread of the bot's own process")
    async def hang(self, interaction: Interaction):
        await run(interaction, lambda store: time.sleep(600))
