"""/tutorial: the order panel with a coach, the report and the map, all in one private message."""

from contextlib import suppress

from discord import ButtonStyle, app_commands
from discord.ext import commands

from cogs.looking import odds_table, record_sheet, shot_explained
from cogs.panel import home
from cogs.panel.desk import Desk, Visit, screen, serve
from cogs.sessions.asking import asker
from cogs.shared import Button, File, Interaction, Message, bold, lines, reply, run, small, update
from cogs.shared.report_format import told
from engine.reports.stops import report
from games.battles import looking, orders, tutorial, views
from games.rates import Rate
from games.sessions.records import Asker, Stale
from games.store import Store
from games.workers import heavy
from images.maps import draw_map

HOME = "tutorial"


class Tutorial(commands.Cog):
    def __init__(self) -> None:
        self.starts = Rate(10, 5, "tutorials")

    @app_commands.command(description="Learn to play in a five-minute solo battle that only you see")
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def tutorial(self, interaction: Interaction) -> None:
        who = asker(interaction)
        self.starts.spend(who.user, who.now)
        session = await run(interaction, tutorial.begin, who)
        await reply(interaction, await run(interaction, serve, asker(interaction, session.id), Desk(home=HOME)))


@screen(HOME)
def coached(visit: Visit) -> Message:
    sight, desk = visit.sight, visit.desk
    view, events = sight.view, looking.events(visit.store, sight)
    news, picture = report(view, events)._replace(question=""), File(*heavy(draw_map, view, events))
    if view.result:
        return Message(lines(told(news), "", tutorial.course().farewell), [picture])
    title, words = tutorial.lesson(sight)
    text = lines(
        told(news) + "\n" if view.turn > 1 else None,
        bold(title),
        words,
        home.note(visit),
        small(home.standing(visit, 400)),
    )
    looks = [Look(desk.game, what).button(what, row=0) for what in ("Odds", "Why", "Ship")]
    ready = TutorialReady(desk).button("Ready", ButtonStyle.success, row=4)
    controls = [*looks, Quit().button("Quit", row=0), *home.menus(visit), ready, *home.tools(visit)]
    return Message(text, [picture], controls)


class TutorialReady(Button, tag="tutorial.ready", frozen=True):
    desk: Desk

    async def pressed(self, interaction: Interaction) -> None:
        desk = self.desk
        with suppress(Stale):
            await run(interaction, orders.ready, asker(interaction, desk.game, desk.stop))
        await update(interaction, await run(interaction, serve, asker(interaction, desk.game), desk))


class Look(Button, tag="tutorial.look", frozen=True):
    """What the command of the same name would show."""

    game: int
    what: str

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, self._look, asker(interaction, self.game)))

    def _look(self, store: Store, who: Asker) -> Message:
        if self.what == "Why":
            return shot_explained(store, who, "")
        sight = looking.look(store, who)
        if self.what == "Odds":
            return Message(odds_table(sight, None, None))
        return record_sheet(sight.view, views.ship_of(sight, None))


class Quit(Button, tag="tutorial.quit", frozen=True):
    async def pressed(self, interaction: Interaction) -> None:
        await run(interaction, tutorial.leave, interaction.user.id)
        await update(interaction, "The tutorial is closed. /tutorial starts it afresh, and /help has the rest.")
