"""/tutorial: the order panel with a coach, the report and the map, all in one private message."""

from contextlib import suppress

from discord import ButtonStyle, app_commands
from discord.ext import commands

from cogs.battles.editor import lobby
from cogs.battles.reports import count_costly
from cogs.looking import odds_table, record_sheet, shot_explained
from cogs.panel import home
from cogs.panel.commands import warnings
from cogs.panel.screens import PanelState, ScreenContext, screen, serve
from cogs.sessions.asking import asker, require_voice
from cogs.shared import Button, File, Interaction, Message, Text, bold, lines, reply, run, small, update
from cogs.shared.permissions import invite_link, is_guest
from cogs.shared.report_format import format_report
from engine.common.refusal import Refusal
from engine.reports.stops import report
from games import manual, tutorial
from games.battles import advice, looking, orders
from games.battles.reports import views
from games.rates import Rate
from games.records.sessions import Asker, Stale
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
        await reply(interaction, await run(interaction, serve, asker(interaction, session.id), PanelState(home=HOME)))


@screen(HOME)
def coached(context: ScreenContext) -> Message:
    viewer, state = context.viewer, context.state
    view, events = viewer.view, looking.events(context.store, viewer)
    news, picture = report(view, events)._replace(question=""), File(*heavy(draw_map, view, events))
    news = news._replace(headlines=[*news.headlines, *tutorial.torpedo_news(view, events)])
    if view.result:
        course = tutorial.course()
        outcome = course.won if view.side in view.result.winners else course.not_won
        text = lines(format_report(news), *_meanings(str(news)), "", outcome, course.farewell)
        return Message(text, [picture], [RealBattle().button("Start a real battle", ButtonStyle.primary)])
    title, words = tutorial.lesson(viewer)
    text = lines(
        format_report(news) + "\n" if view.turn > 1 else None,
        bold(title),
        words,
        *_meanings(f"{news} {words}"),
        home.note(context),
        small(home.standing(context, 400)),
        warnings(advice.dangers(viewer), 200),
    )
    looks = [Look(state.game, what).button(what, row=0) for what in ("Odds", "Why", "Ship")]
    ready = TutorialReady(state).button("Ready", ButtonStyle.success, row=4)
    controls = [*looks, Quit().button("Quit", row=0), *home.menus(context), ready, *home.tools(context)]
    return Message(text, [picture], controls)


def _meanings(text: str) -> list[Text]:
    return [small(f"{term}: {meaning}") for term, meaning in manual.abbreviations_in(text).items()]


class RealBattle(Button, tag="tutorial.battle", frozen=True):
    async def pressed(self, interaction: Interaction) -> None:
        if is_guest(interaction):
            raise Refusal(
                "A real battle posts its reports in a channel, and I am not a member here. Add me to a server of "
                f"yours, or ask its manager to, and type /battle new there: {invite_link(interaction.client)}"
            )
        await require_voice(interaction)
        count_costly(interaction)
        who = asker(interaction)
        await run(interaction, tutorial.open_real_battle, who)
        await reply(interaction, await run(interaction, lobby, who), private=False)


class TutorialReady(Button, tag="tutorial.ready", frozen=True):
    state: PanelState

    async def pressed(self, interaction: Interaction) -> None:
        state = self.state
        with suppress(Stale):
            await run(interaction, orders.ready, asker(interaction, state.game, state.stop))
        await update(interaction, await run(interaction, serve, asker(interaction, state.game), state))


class Look(Button, tag="tutorial.look", frozen=True):
    """What the command of the same name would show."""

    game: int
    what: str

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, self._look, asker(interaction, self.game)))

    def _look(self, store: Store, who: Asker) -> Message:
        if self.what == "Why":
            return shot_explained(store, who, "")
        viewer = looking.look(store, who)
        if self.what == "Odds":
            return Message(odds_table(viewer, None, None))
        return record_sheet(viewer.view, views.ship_of(viewer, None))


class Quit(Button, tag="tutorial.quit", frozen=True):
    async def pressed(self, interaction: Interaction) -> None:
        await run(interaction, tutorial.leave, interaction.user.id)
        await update(interaction, "The tutorial is closed. /tutorial starts it afresh, and /help has the rest.")
