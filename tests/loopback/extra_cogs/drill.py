"""Commands that exist only for the tests of the real process, each doing one thing that any feature might."""

import os
import time
from pathlib import Path

from discord import app_commands
from discord.ext import commands

from cogs.shared import PUBLIC, File, Interaction, Message, mention, on_channel_gone, renders, reply, run
from engine.common.refusal import Refusal
from games.store import notes, outbox
from games.workers import heavy


class Signal(outbox.Post, tag="drill.signal"):
    words: str
    picture: bool = False
    thread: str | None = None

    def thread_name(self):
        return self.thread

    def delivered(self, db, delivery):
        if delivery.thread:
            outbox.post(db, delivery.thread, Signal("inside"))

    def undelivered(self, db):
        notes.put(db, "undelivered", self.words)


@renders(Signal)
def signal(store, post):
    return Message(post.words, files=[File("map.png", b"picture", "A map")] * post.picture)


@on_channel_gone
def park(store, channel, now):
    with store.write() as db:
        notes.put(db, "parked", str(channel))


def queue(store, add, target, posts):
    with store.write() as db:
        for post in posts:
            add(db, target, post)


class Drill(commands.GroupCog, description="Test commands"):
    @app_commands.command(description="Post each comma-separated text")
    @app_commands.describe(texts="Texts", picture="With a picture", thread="A thread's name", dm="By DM")
    async def post(
        self, interaction: Interaction, texts: str, picture: bool = False, thread: str | None = None, dm: bool = False
    ):
        posts = [Signal(text, picture, thread) for text in texts.split(",")]
        add, target = (outbox.dm, interaction.user.id) if dm else (outbox.post, interaction.channel_id)
        await run(interaction, queue, add, target, posts)
        await reply(interaction, "Saved.")

    @app_commands.command(description="Work until a file exists", extras=PUBLIC)
    @app_commands.describe(file="The file", refuse="Refuse at the end")
    async def work(self, interaction: Interaction, file: str, refuse: bool = False):
        await run(interaction, lambda store: wait_for(file))
        if refuse:
            raise Refusal("A secret reason.")
        await reply(interaction, "Done, " + mention(interaction.user.id), private=False)

    @app_commands.command(description="Name a worker process")
    async def worker(self, interaction: Interaction):
        await reply(interaction, str(await run(interaction, lambda store: heavy(os.getpid))))

    @app_commands.command(description="Fail, with secrets in the error")
    async def fail(self, interaction: Interaction):
        raise ValueError(f"{interaction.client.http.token} {interaction.followup.url} {'5ec2e7' * 8}")


def wait_for(file):
    while not Path(file).exists():
        time.sleep(0.02)
