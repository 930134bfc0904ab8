"""/battle: opening a battle, its seats, and what its players can do to it."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs.battles import suggest
from cogs.battles.editor import lobby
from cogs.battles.reports import count_costly, send_export
from cogs.panel.commands import OpenPanel, current_panel, lock_in
from cogs.sessions.asking import asker, format_words, person, require_voice
from cogs.sessions.consent import ask_first
from cogs.sessions.kinds import Action, GameKind, register
from cogs.sessions.lobby import change_seats, hand_over, start_game
from cogs.sessions.ready import Ready
from cogs.sessions.roster import clock_line, roster
from cogs.shared import (
    PUBLIC,
    Interaction,
    Message,
    Text,
    bold,
    lines,
    mention,
    read_upload,
    reply,
    run,
    small,
    timestamp,
)
from cogs.shared.report_format import fleets, format_report, sections
from engine.advice.victory import standing
from engine.common.text import Section, within
from engine.model.battle import Pace
from engine.reports.status import position
from engine.scenarios.fleets import EXAMPLE
from games.battles import ending, gm, looking, opening, party_ships, rewind, rulings, seating
from games.battles.reports import chronicle
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions import access, clock, extensions, seats
from games.store import Store

PACES = "auto: a turn, stopping early for news. turn: whole turns. live: each minute or decision"
DEADLINE = "Time for each turn, such as 24h, 2 days or 19:00 America/New_York"
REFEREE = "You order each side that has no players, and keep a neutral GM's powers"
MOST_NOTICES = 12


def _carry_out(store: Store, who: Asker, action: Action) -> None:
    match action.name:
        case "concede":
            ending.concede(store, who)
        case "rewind":
            rewind.rewind(store, who, action.number or 0)
        case "end":
            gm.end(store, who)
        case "destroy":
            rulings.destroy(store, who, action.ship)
        case "award":
            rulings.award(store, who, action.number)
        case "remove":
            gm.remove(store, who, action.ship)
        case _:
            raise ValueError(f"A battle has no action called {action.name}")


BATTLE = register(GameKind(KIND, lobby, opening.start, lock_in, _carry_out, current_panel))


class BattleCommands(
    commands.GroupCog, group_name="battle", group_description="Open, join and manage this channel's battle"
):
    @app_commands.command(description="Open a battle's lobby in this channel, with you as its GM", extras=PUBLIC)
    @app_commands.describe(
        scenario="Which battle to fight. By default, skirmish: a fresh, fair match",
        fleets=f"Your own match, such as {EXAMPLE}",
        points="A budget for each side to spend on ships in secret",
        terrain="planet, station or asteroids",
        rules="The rule set. By default, the scenario's own",
        options="Optional rules, separated by commas",
        pace=PACES,
        deadline=f"{DEADLINE}. By default, none",
        referee=REFEREE,
        file="Your own scenario, as a TOML file",
    )
    @app_commands.autocomplete(
        scenario=suggest.scenarios,
        terrain=suggest.terrain,
        rules=suggest.rule_sets,
        options=suggest.options,
        deadline=suggest.deadlines,
    )
    async def new(
        self,
        interaction: Interaction,
        scenario: str | None = None,
        fleets: str | None = None,
        points: int | None = None,
        terrain: str = "",
        rules: str | None = None,
        options: str = "",
        pace: Pace = "auto",
        deadline: str | None = None,
        referee: bool = False,
        file: discord.Attachment | None = None,
    ) -> None:
        await require_voice(interaction)
        who = asker(interaction)
        count_costly(interaction)
        raw = await read_upload(file) if file else None
        plan = await run(
            interaction,
            opening.draw_up,
            who,
            scenario,
            raw,
            rules,
            options,
            pace,
            fleets=fleets,
            points=points,
            terrain=terrain,
        )
        await run(interaction, opening.open_lobby, who, plan, deadline, refereed=referee)
        await reply(interaction, await run(interaction, lobby, who), private=False)

    @app_commands.command(description="Take a seat. Several people can join one side")
    @app_commands.describe(side="By default, the first that is open", ships="The ships that you will command in a team")
    @app_commands.autocomplete(side=suggest.sides, ships=suggest.fleet)
    async def join(self, interaction: Interaction, side: str | None = None, ships: str | None = None) -> None:
        await change_seats(interaction, BATTLE, seating.join, side, ships)

    @app_commands.command(description="Give up your seat. Your ships go to your team or to a substitute")
    async def leave(self, interaction: Interaction) -> None:
        await change_seats(interaction, BATTLE, seats.leave)

    @app_commands.command(description="Let the computer play an empty side, or your own")
    @app_commands.describe(
        side="By default, the last that is open, or else your own", level="cadet, captain or admiral (the default)"
    )
    @app_commands.autocomplete(side=suggest.sides, level=suggest.levels)
    async def computer(self, interaction: Interaction, side: str | None = None, level: str | None = None) -> None:
        await change_seats(interaction, BATTLE, seats.seat_computer, side, seats.level_named(level))

    @app_commands.command(description="Give some of your ships, or your whole seat, to someone else")
    @app_commands.describe(to="A team-mate, or someone with no seat", ships="By default, your whole seat")
    @app_commands.autocomplete(ships=suggest.fleet)
    async def handover(self, interaction: Interaction, to: discord.User, ships: str | None = None) -> None:
        await hand_over(interaction, BATTLE, person(to), seating.hand_over, ships)

    @app_commands.command(description="Start the battle, once every side has a captain")
    async def start(self, interaction: Interaction) -> None:
        await start_game(interaction, BATTLE)

    @app_commands.command(description="See who is awaited, the deadline, and every ship in sight")
    async def status(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, _status, asker(interaction)))

    @app_commands.command(description="Catch up on what has happened since you last played")
    @app_commands.describe(turns="How many turns to go back instead")
    async def log(self, interaction: Interaction, turns: app_commands.Range[int, 1, 500] | None = None) -> None:
        count_costly(interaction)
        await reply(interaction, await run(interaction, _log, asker(interaction), turns))

    @app_commands.command(description="Stop the clock")
    async def pause(self, interaction: Interaction) -> None:
        await run(interaction, clock.pause, asker(interaction), KIND)
        await reply(interaction, "Paused.")

    @app_commands.command(description="Ask the other sides for more time, once for each deadline")
    @app_commands.describe(by=f"How much more, such as 6h or 2 days. By default, {extensions.USUAL}")
    async def extend(self, interaction: Interaction, by: str | None = None) -> None:
        await run(interaction, extensions.ask, asker(interaction), KIND, by)
        await reply(interaction, "Your side is for an extension.")

    @app_commands.command(description="Start the clock again, or wake a dormant battle")
    async def resume(self, interaction: Interaction) -> None:
        await run(interaction, clock.resume, asker(interaction), KIND)
        await reply(interaction, "Resumed.")

    @app_commands.command(description="Surrender for your whole side. It asks first")
    async def concede(self, interaction: Interaction) -> None:
        who = asker(interaction)
        session = await run(interaction, access.look_up, who, KIND)
        side = access.require_captain(session, who.user).side
        question = f"Concede for all of {side}? Its ships surrender at once."
        if session.parent:
            question += " They are lost to the campaign. To save them, order all: flee instead."
        elif await run(interaction, party_ships.has_party_ship, session, side):
            question += " They are lost to the party. To save them, order all: flee instead."
        await ask_first(interaction, session, Action("concede"), question)

    @app_commands.command(description="Offer a draw, or accept one")
    async def draw(self, interaction: Interaction) -> None:
        await run(interaction, ending.offer_draw, asker(interaction))
        await reply(interaction, "Your side is for a draw.")

    @app_commands.command(description="Download the battle. Until it ends, only a GM with no seat gets its secrets")
    @app_commands.describe(
        whole="For a GM with no seat: False leaves the secrets out, so that you can still take a seat"
    )
    async def export(self, interaction: Interaction, whole: bool | None = None) -> None:
        await send_export(interaction, asker(interaction), whole)


def _status(store: Store, who: Asker) -> Message:
    viewer = looking.look(store, who)
    session, view = viewer.session, viewer.view
    if session.status == "lobby":
        return lobby(store, who)
    head, *rest = position(view)
    text = lines(
        sections([head]),
        roster(session, view.ships),
        f"Pace: {view.pace}. " + clock_line(session),
        "",
        fleets([*standing(view), *rest]),
        small("GM: " + mention(session.gm)) if session.gm else None,
    )
    if not viewer.seat or session.status == "over":
        return Message(text)
    at = session.id, session.stop
    return Message(text, controls=[OpenPanel(*at).button("Orders"), Ready(*at).button("Ready")])


def _log(store: Store, who: Asker, turns: int | None) -> Text:
    session, report, private_notes, notices = chronicle.in_worker(store, chronicle.recap, who, turns)
    notes = within(private_notes[::-1], 600, "…and {} earlier.")
    return lines(
        format_report(report),
        sections([Section("For your side only, latest first", notes)]) if notes else None,
        lines("", bold("At the table")) if notices else None,
        f"…{len(notices) - MOST_NOTICES} earlier." if len(notices) > MOST_NOTICES else None,
        *(timestamp(at, "d") + " " + format_words(words) for at, words in notices[-MOST_NOTICES:]),
        clock_line(session),
    )
