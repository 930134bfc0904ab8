"""/campaign: opening a campaign, its seats, fleet orders, and the GM's powers."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

import data
from cogs.battles import suggest as battle_suggest
from cogs.battles.reports import count_costly, reply_with_export
from cogs.campaigns import panel, suggest
from cogs.campaigns.posts import lobby
from cogs.characters import own_characters
from cogs.sessions.asking import asker, person, require_voice
from cogs.sessions.consent import ask_first
from cogs.sessions.kinds import Action, GameKind, register
from cogs.sessions.lobby import change_seats, hand_over, start_game
from cogs.shared import PUBLIC, File, Interaction, Message, lines, mention, read_upload, reply, run
from cogs.shared.report_format import sections
from engine.campaign.reports import wording
from engine.campaign.setup.library import ready_campaigns
from engine.common.refusal import Refusal
from games.campaigns import dividing, exports, gm, looking, opening, orders, undoing
from games.campaigns.looking import KIND
from games.rates import Rate
from games.records.sessions import Asker
from games.sessions import access, clock, extensions, seats
from games.store import Store

AS_SIDE = "For a GM with no seat, or anyone once it is over: look as this side"


def _lobby(store: Store, who: Asker) -> Message:
    return lobby(looking.look(store, who))


def _carry_out(store: Store, who: Asker, action: Action) -> None:
    match action.name:
        case "concede":
            orders.concede(store, who)
        case "undo":
            undoing.undo(store, who)
        case "end":
            gm.end(store, who, action.number)
        case _:
            raise ValueError(f"A campaign has no action called {action.name}")


CAMPAIGN = register(GameKind(KIND, _lobby, opening.start, panel.ready, _carry_out))


@app_commands.guild_only()
class CampaignCommands(commands.GroupCog, name="campaign", description="Play this channel's campaign among the stars"):
    def __init__(self) -> None:
        self.openings = Rate(10, 5, "new campaigns")

    @app_commands.command(description="Open a campaign's lobby in this channel, with you as its GM", extras=PUBLIC)
    @app_commands.describe(
        campaign="A ready campaign. By default, frontier-war",
        rules="The rule set of its battles. By default, the campaign's own",
        options="Optional rules, separated by commas",
        deadline="Time for each round and each battle turn, such as 24h. By default, none",
        file="Your own campaign or map, in TOML: /campaign files has examples",
        figures="Your own prices, in place of the server's: /shipyard figures has the file",
    )
    @app_commands.autocomplete(
        campaign=suggest.campaigns,
        rules=battle_suggest.rule_sets,
        options=suggest.options,
        deadline=battle_suggest.deadlines,
    )
    async def new(
        self,
        interaction: Interaction,
        campaign: str | None = None,
        rules: str | None = None,
        options: str = "",
        deadline: str | None = None,
        file: discord.Attachment | None = None,
        figures: discord.Attachment | None = None,
    ) -> None:
        await require_threads(interaction)
        who = asker(interaction)
        self.openings.spend(who.user, who.now)
        uploads = [await read_upload(each) if each else None for each in (file, figures)]
        terms = opening.Terms(campaign, uploads[0], uploads[1], rules, deadline, options)
        await reply(interaction, lobby(await run(interaction, opening.open_lobby, who, terms)), private=False)

    @app_commands.command(description="Take a seat. Several people can share one side")
    @app_commands.describe(side="By default, the first that is open")
    @app_commands.autocomplete(side=suggest.sides)
    async def join(self, interaction: Interaction, side: str | None = None) -> None:
        await change_seats(interaction, CAMPAIGN, seats.join, side)

    @app_commands.command(description="Give up your seat, or hand it to someone else")
    @app_commands.describe(to="Who takes it; by default it is offered to anyone")
    async def leave(self, interaction: Interaction, to: discord.User | None = None) -> None:
        if to:
            await hand_over(interaction, CAMPAIGN, person(to), seats.hand_over, ())
        else:
            await change_seats(interaction, CAMPAIGN, seats.leave)

    @app_commands.command(description="Let the computer play an empty side, or your own")
    @app_commands.describe(side="By default, the last that is open", level="cadet, captain or admiral (the default)")
    @app_commands.autocomplete(side=suggest.sides, level=battle_suggest.levels)
    async def computer(self, interaction: Interaction, side: str | None = None, level: str | None = None) -> None:
        await change_seats(interaction, CAMPAIGN, seats.seat_computer, side, seats.level_named(level))

    @app_commands.command(description="Start the campaign, once every side has a captain")
    async def start(self, interaction: Interaction) -> None:
        await start_game(interaction, CAMPAIGN)

    @app_commands.command(description="See your fleets, your star map, and who is awaited")
    @app_commands.describe(side=AS_SIDE)
    @app_commands.autocomplete(side=suggest.sides)
    async def status(self, interaction: Interaction, side: str | None = None) -> None:
        await reply(interaction, await run(interaction, _status, asker(interaction), side))

    @app_commands.command(description="Send secret fleet orders, or with no text pick them from menus")
    @app_commands.describe(text="Such as: Strike: resupply, jump Zebulon; build frigate at Prenglar")
    async def orders(self, interaction: Interaction, text: str = "") -> None:
        if text.strip():
            await reply(interaction, await run(interaction, panel.give, asker(interaction), text))
        else:
            await reply(interaction, await run(interaction, panel.panel, asker(interaction)))

    @app_commands.command(description="Lock your fleet orders in. The round is played when every captain has")
    async def ready(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, panel.ready, asker(interaction)))

    @app_commands.command(description="Divide your side's fleets among its captains")
    @app_commands.describe(
        fleets="Their names, with commas between, or none to share again. By default, all are dealt evenly",
        to="Who commands them; by default, you",
    )
    @app_commands.autocomplete(fleets=suggest.fleets)
    async def assign(self, interaction: Interaction, fleets: str = "", to: discord.User | None = None) -> None:
        held = await run(interaction, dividing.assign, asker(interaction), fleets, person(to) if to else None)
        await reply(interaction, lines(*(mention(user) + f": {names}." for user, names in held.items())))

    @app_commands.command(description="Choose who fights your side's battles from now on")
    @app_commands.describe(fought_by="Its captains, in each battle's thread, or the computer")
    async def battles(self, interaction: Interaction, fought_by: Literal["captains", "computer"]) -> None:
        side = await run(interaction, orders.delegate, asker(interaction), fought_by == "computer")
        await reply(interaction, f"New battles of {side} will be fought by the {fought_by}.")

    @app_commands.command(description="Put one of your characters at a ship's station, to use their skill and earn XP")
    @app_commands.describe(
        ship="One of your side's ships",
        station="Pilot, astrogator, engineer or a weapon's gunner",
        character="Which character, if not the active one",
        empty="Leave the station to the ship's own crew",
    )
    @app_commands.autocomplete(ship=suggest.ships, station=suggest.stations, character=own_characters)
    async def crew(
        self, interaction: Interaction, ship: str, station: str, character: str | None = None, empty: bool = False
    ) -> None:
        done = await run(interaction, orders.post_character, asker(interaction), ship, station, character, empty)
        await reply(interaction, done)

    @app_commands.command(description="See where your side's credits came from and went")
    @app_commands.describe(rounds="How many rounds back; 5 by default", side=AS_SIDE)
    @app_commands.autocomplete(side=suggest.sides)
    async def ledger(self, interaction: Interaction, rounds: Range[int, 1, 500] = 5, side: str | None = None) -> None:
        view = await run(interaction, looking.recall, asker(interaction), side, rounds)
        if not view.own.name:
            raise Refusal("A ledger is its side's secret. You need a seat in a campaign that has started.")
        await reply(interaction, sections(wording.ledger(view, rounds)))

    @app_commands.command(description="Catch up on the news of past rounds")
    @app_commands.describe(rounds="How many rounds back; 5 by default", side=AS_SIDE)
    @app_commands.autocomplete(side=suggest.sides)
    async def log(self, interaction: Interaction, rounds: Range[int, 1, 500] = 5, side: str | None = None) -> None:
        view = await run(interaction, looking.recall, asker(interaction), side, rounds)
        await reply(interaction, sections(wording.history(view, rounds)) or "Nothing has happened in that time.")

    @app_commands.command(description="Stop the clock")
    async def pause(self, interaction: Interaction) -> None:
        await run(interaction, clock.pause, asker(interaction), KIND)
        await reply(interaction, "The campaign is paused. Its battles have their own clocks.")

    @app_commands.command(description="Ask the other sides for more time, once for each deadline")
    @app_commands.describe(by=f"How much more, such as 6h or 2 days. By default, {extensions.USUAL}")
    async def extend(self, interaction: Interaction, by: str | None = None) -> None:
        await run(interaction, extensions.ask, asker(interaction), KIND, by)
        await reply(interaction, "Your side is for an extension.")

    @app_commands.command(description="Start the clock again, or wake a dormant campaign")
    async def resume(self, interaction: Interaction) -> None:
        await run(interaction, clock.resume, asker(interaction), KIND)
        await reply(interaction, "The campaign goes on.")

    @app_commands.command(description="Give up the campaign for your whole side. It asks first")
    async def concede(self, interaction: Interaction) -> None:
        who = asker(interaction)
        session = await run(interaction, access.look_up, who, KIND)
        question = f"Concede the campaign for all of {access.require_captain(session, who.user).side}?"
        await ask_first(interaction, session, Action("concede"), question)

    @app_commands.command(description="For the GM: change credits, systems, routes, fleets, ships or settings")
    @app_commands.describe(
        what="What to change",
        side="Whose it is",
        target="The system, fleet, ship or setting",
        value="What it becomes",
    )
    @app_commands.autocomplete(what=suggest.edits, side=suggest.sides, target=suggest.targets, value=suggest.values)
    async def edit(
        self, interaction: Interaction, what: str, side: str | None = None, target: str = "", value: str = ""
    ) -> None:
        await reply(
            interaction, f"You {await run(interaction, gm.edit, asker(interaction), what, side, target, value)}."
        )

    @app_commands.command(description="Take back the last round. It needs a GM with no seat, or every side's consent")
    async def undo(self, interaction: Interaction) -> None:
        session, moment, also = await run(interaction, undoing.target, asker(interaction))
        question = (
            f"Go back to the orders for {moment}? All that has happened since is lost, and its battles are called "
            f"off.{also} Unless you are a GM with no seat, every side must agree."
        )
        await ask_first(interaction, session, Action("undo"), question)

    @app_commands.command(description="For the GM: end the campaign now. It asks first")
    @app_commands.describe(winner="By default, nobody")
    @app_commands.autocomplete(winner=suggest.sides)
    async def end(self, interaction: Interaction, winner: str | None = None) -> None:
        who = asker(interaction)
        session = await run(interaction, access.look_up, who, KIND)
        access.require_open(session)
        access.require_gm(session, who)
        winner = winner and session.side_named(winner)
        action = Action("end", session.sides.index(winner) if winner else None)
        await ask_first(
            interaction, session, action, f"End {session.title} for good, with {winner or 'nobody'} as winner?"
        )

    @app_commands.command(description="Save the campaign as a file, with what you may see of it")
    @app_commands.describe(whole="For a GM with no seat: every side's secrets, as /gm import needs. It is announced")
    async def export(self, interaction: Interaction, whole: bool | None = None) -> None:
        count_costly(interaction)
        await reply_with_export(interaction, KIND, *await run(interaction, exports.export, asker(interaction), whole))

    @app_commands.command(description="Get the ready campaigns and the Frontier's map as files to start your own from")
    async def files(self, interaction: Interaction) -> None:
        names = ["frontier.toml", *(f"campaigns/{name}.toml" for name in ready_campaigns())]
        found = [File(name.rpartition("/")[2], data.read(name)) for name in names]
        await reply(interaction, Message("Edit one, and send it with /campaign new. A map alone is enough.", found))


async def bring_in_campaign(interaction: Interaction, name: str, raw: bytes, deadline: str | None) -> None:
    """The part of /gm import that takes a campaign's file."""
    await require_threads(interaction)
    viewer = await run(interaction, exports.bring_in, asker(interaction), name, raw, deadline)
    over = "That campaign is over. Its ending follows, and /campaign status, log and ledger look back on it."
    await reply(interaction, over if viewer.session.status == "over" else lobby(viewer), private=False)


async def require_threads(interaction: Interaction) -> None:
    await require_voice(interaction)
    if not (isinstance(interaction.channel, discord.TextChannel) and interaction.app_permissions.create_public_threads):
        raise Refusal("A campaign opens its battles in threads. Use a text channel where I may Create Public Threads.")


def _status(store: Store, who: Asker, side: str | None) -> Message:
    viewer = looking.look(store, who, side)
    return lobby(viewer) if viewer.session.status == "lobby" and not side else panel.status(viewer)
