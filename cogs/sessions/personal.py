"""/games, /settings and /privacy: the commands about oneself, which also work in a DM."""

from discord import ButtonStyle, app_commands
from discord.app_commands import Choice
from discord.ext import commands
from discord.utils import utcnow

from cogs.sessions.roster import clock_line
from cogs.shared import (
    Button,
    Interaction,
    Markup,
    Message,
    autocomplete,
    bold,
    channel_link,
    choices,
    lines,
    reply,
    run,
    small,
    update,
)
from games.records.deadlines import zone_names
from games.records.sessions import Session
from games.sessions import people, reminders
from games.store.preferences import Reminders

_REMINDERS = {"ping": "a ping in the game's channel", "dm": "a direct message", "off": "muted"}


@autocomplete
async def zones(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, lambda _: zone_names()), typed)


class Personal(commands.Cog):
    @app_commands.command(description="List your games, with those that wait on you first")
    async def games(self, interaction: Interaction) -> None:
        user = interaction.user.id
        mine = await run(interaction, people.games_of, user)
        waiting = [_entry(session) for session in mine if people.waits_on(session, user)]
        others = [_entry(session) for session in mine[len(waiting) :]]
        text = lines(
            bold("Waiting on you") if waiting else "Nothing is waiting on you.",
            *waiting,
            *([bold("Your other games"), *others] if others else []),
            None if mine else "Open a battle with /battle new, or learn with /tutorial.",
        )
        await reply(interaction, text)

    @app_commands.command(description="Show or change how and when you are reminded")
    @app_commands.rename(how="reminders")
    @app_commands.describe(
        how="ping: in the game's channel. dm: by direct message. off: muted",
        timezone="Your time zone or nearest big city, such as Europe/London",
        quiet="Hours with no reminders, such as 22:00-08:00, or none",
    )
    @app_commands.autocomplete(timezone=zones)
    async def settings(
        self,
        interaction: Interaction,
        how: Reminders | None = None,
        timezone: str | None = None,
        quiet: str | None = None,
    ) -> None:
        wanted = await run(interaction, reminders.choose, interaction.user.id, how, timezone, quiet)
        hours = f"{wanted.quiet[0]:%H:%M} to {wanted.quiet[1]:%H:%M}" if wanted.quiet else "none"
        text = lines(
            bold("Your settings, on every server"),
            f"Reminders: {_REMINDERS[wanted.reminders]}",
            f"Time zone: {wanted.zone or 'not set'}",
            f"Quiet hours: {hours}",
        )
        await reply(interaction, text)

    @app_commands.command(description="See what is stored about you, and delete it")
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def privacy(self, interaction: Interaction) -> None:
        found = await run(interaction, people.stored, interaction.user.id)
        if not found:
            await reply(interaction, "Nothing is stored about you.")
            return
        text = lines(
            bold("Stored under your Discord id"),
            *(f"• {line}" for line in found),
            small("Your name is not stored, and I cannot read your messages."),
        )
        await reply(interaction, Message(text, controls=[Forget(sure=False).button("Delete my data")]))


def _entry(session: Session) -> Markup:
    where = channel_link(session.channel) if session.channel and session.hold != "parked" else f"game {session.id}"
    when = session.moment if session.status == "running" else "In its lobby"
    clock = clock_line(session) if session.hold or session.due else ""
    return "• " + bold(session.title) + ", " + where + f": {when}. " + clock


class Forget(Button, tag="privacy.forget", frozen=True):
    sure: bool

    async def pressed(self, interaction: Interaction) -> None:
        if self.sure:
            await run(interaction, people.forget, interaction.user.id, utcnow())
            await update(interaction, "Your data is deleted. Messages already posted on Discord stay where they are.")
        else:
            text = (
                "This deletes all of it for good, and gives up your seats. Shared games go on without you. "
                "To keep a character or a design, export it first."
            )
            await update(
                interaction, Message(text, controls=[Forget(True).button("Delete it all", ButtonStyle.danger)])
            )
