"""/help and /rules."""

from contextlib import suppress

from discord import SelectOption, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from cogs.sessions.asking import asker
from cogs.shared import (
    Interaction,
    Markup,
    Message,
    Select,
    autocomplete,
    block,
    bold,
    choices,
    lines,
    reply,
    run,
    update,
)
from engine.common.refusal import Refusal
from engine.model.tables import standard_tables
from games import manual
from games.battles import looking
from games.records.sessions import Asker
from games.store import Store


def _topics(name: str, typed: str) -> list[Choice[str]]:
    """Topics are matched by their words, and then by their other names."""
    pages = manual.book(name)
    found = choices({topic: manual.about(topic, page) for topic, page in pages.items()}, typed)
    return found or choices({other: f"see {topic}" for topic in pages for other in pages[topic].also}, typed)


@autocomplete
async def help_topics(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _topics("help", typed)


@autocomplete
async def rules_topics(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _topics("rules", typed)


class Help(commands.Cog):
    @app_commands.command(description="How to use the bot, by topic")
    @app_commands.describe(topic="What you want to know about", public="Show it to the channel")
    @app_commands.autocomplete(topic=help_topics)
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def help(self, interaction: Interaction, topic: str = "", public: bool = False) -> None:
        await reply(interaction, await run(interaction, _page, asker(interaction), "help", topic), private=not public)

    @app_commands.command(description="The rules and tables, by topic. With no topic, those of this channel's battle")
    @app_commands.describe(topic="A rule set, an option, or a subject such as damage", public="Show it to the channel")
    @app_commands.autocomplete(topic=rules_topics)
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def rules(self, interaction: Interaction, topic: str = "", public: bool = False) -> None:
        await reply(interaction, await run(interaction, _page, asker(interaction), "rules", topic), private=not public)


class Topic(Select, tag="manual", frozen=True):
    book: str
    row: int

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        page = await run(interaction, _page, asker(interaction), self.book, values[0])
        # One reader does not turn the page that was shown to a whole channel.
        await (update if interaction.message and interaction.message.flags.ephemeral else reply)(interaction, page)


def _page(store: Store, who: Asker, name: str, typed: str) -> Message:
    """Where there is a battle, the tables are its own."""
    tables, usual = standard_tables(), manual.FIRST_PAGE
    with suppress(Refusal):
        view = looking.look(store, who).view
        tables, usual = view.tables, view.rules.name if name == "rules" else usual
    name, topic = manual.look_up(name, typed.strip() or usual)
    pages = manual.book(name)
    body = (Markup(text, text) if label is None else block(text) for text, label in manual.parts(pages[topic], tables))
    menus: dict[str, list[SelectOption]] = {}
    for each, page in pages.items():
        option = SelectOption(label=page.title, value=each, description=manual.about(each, page))
        menus.setdefault(page.menu, []).append(option)
    controls = [Topic(name, row).menu(title, options) for row, (title, options) in enumerate(menus.items())]
    return Message(lines(bold(pages[topic].title), *body), controls=controls)
