"""/record: past battles and who beat whom, from the channels that the asker can see."""

import asyncio
from contextlib import suppress
from math import ceil

import discord
from discord import app_commands
from discord.ext import commands

from cogs.battles.reports import Replay, count_costly
from cogs.sessions.asking import asker
from cogs.sessions.roster import team_line
from cogs.shared import (
    Button,
    Interaction,
    Markup,
    Message,
    Text,
    bold,
    channel_link,
    join,
    lines,
    mention,
    reply,
    run,
    small,
    timestamp,
    update,
)
from engine.common.text import count
from engine.reports.summary import verdict
from games import standings
from games.standings import COMPUTER, BattleRecord, Score
from games.store.standings import Finished, ThreadPlace

BATTLES_A_PAGE = 5
SCORES_A_PAGE = 10
MOST_LOOK_UPS = 40  # of archived threads, for one command


class RecordCommand(commands.Cog):
    @app_commands.command(name="record", description="Past battles with their replays, and who beat whom")
    @app_commands.describe(
        player="Whose wins and losses. By default, the whole server's",
        opponent="Only battles against this person, or pick me for the computer. With no player, yours",
    )
    async def record_(
        self, interaction: Interaction, player: discord.User | None = None, opponent: discord.User | None = None
    ) -> None:
        if player and player.bot:
            player, opponent = opponent, player
        whose = against = None
        if opponent:
            whose, against = interaction.user.id, COMPUTER if opponent.bot else opponent.id
        if player:
            whose = player.id
        await reply(interaction, await RecordPage(whose, against, 0).shown(interaction))


class RecordPage(Button, tag="record.page", frozen=True):
    player: int | None
    opponent: int | None
    page: int

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await self.shown(interaction))

    async def shown(self, interaction: Interaction) -> Message:
        count_costly(interaction)
        visible, is_whole = await _visible_channels(interaction)
        found = await run(interaction, standings.look_up, asker(interaction), visible, self.player, self.opponent)
        pages = max(1, ceil(len(found.battles) / BATTLES_A_PAGE), ceil(len(found.scores) / SCORES_A_PAGE))
        page = min(self.page, pages - 1)
        listed = list(enumerate(found.battles, 1))[page * BATTLES_A_PAGE :][:BATTLES_A_PAGE]
        text = lines(
            self._heading(found),
            *self._scores(found)[page * SCORES_A_PAGE :][:SCORES_A_PAGE],
            *(lines("", _battle(number, battle)) for number, battle in listed),
            small("This covers only the channels that you can see."),
            None if is_whole else small("Some archived threads are still to be looked up. Ask again for them."),
        )
        controls = [
            Replay(battle.session.id, battle.session.stop, whole=True).button(f"Replay {number}")
            for number, battle in listed
        ]
        for label, other in (("Newer", page - 1), ("Older", page + 1)):
            if 0 <= other < pages:
                controls.append(RecordPage(self.player, self.opponent, other).button(label, row=1))
        return Message(text, controls=controls)

    def _heading(self, found: BattleRecord) -> Text:
        if self.player is None:
            battles = count(len(found.battles), "finished battle") if found.battles else "no finished battle yet"
            return bold("The record") + f": {battles}."
        against = "" if self.opponent is None else " against " + _who(self.opponent)
        return (
            mention(self.player) + against + f": {_score(found.total) if found.battles else 'no finished battle yet'}."
        )

    def _scores(self, found: BattleRecord) -> list[Text]:
        if self.opponent is not None:
            return []
        played = [(user, score) for user, score in found.scores.items() if score]
        played.sort(key=lambda each: (-each[1]["won"], each[1]["lost"]))
        lead = "" if self.player is None else "Against "
        return [lead + _who(user) + f": {_score(score)}" for user, score in played]


def _who(user: int) -> Text:
    return "the computer" if user == COMPUTER else mention(user)


def _score(score: Score) -> str:
    return f"{score['won']} won, {score['lost']} lost, {score['drawn']} drawn"


def _battle(number: int, battle: Finished) -> Markup:
    session = battle.session
    played = [side for side in session.sides if side in session.computers or session.team(side)]
    where = " in " + channel_link(session.channel) if session.guild and session.channel else ""
    return lines(
        bold(f"{number}. {session.title}") + ", " + timestamp(battle.at, "d") + where,
        join("; ", (f"{side}: " + team_line(session, side) for side in played)) or None,
        verdict(battle.result),
    )


async def _visible_channels(interaction: Interaction) -> tuple[set[int], bool]:
    """Returns the channels with battles that the asker can see, and whether every one of them could be judged.

    Only a request for each would show who is in a private thread, so one counts only when asked from inside it."""
    visible, guild, member = {interaction.channel_id or 0}, interaction.guild, interaction.user
    if not (guild and isinstance(member, discord.Member)):
        return visible, True
    channels, threads = await run(interaction, standings.places, guild.id)
    unknown = sorted((each for each in channels - threads.keys() if not guild.get_channel(each)), reverse=True)
    if found := await _look_up_threads(interaction, guild, unknown):
        await run(interaction, standings.note_threads, guild.id, found)
        threads |= found
    allowed = {channel.id: channel.permissions_for(member) for channel in guild.channels}
    for channel in channels:
        place = threads.get(channel, ThreadPlace(channel))
        may = allowed.get(place.parent or 0)
        if may and may.view_channel and may.read_message_history and (may.manage_threads or not place.private):
            visible.add(channel)
    return visible, len([each for each in unknown if not guild.get_thread(each)]) <= MOST_LOOK_UPS


async def _look_up_threads(interaction: Interaction, guild: discord.Guild, ids: list[int]) -> dict[int, ThreadPlace]:
    """A thread never changes its channel or its privacy, so each is looked up once."""
    found: dict[int, ThreadPlace] = {}

    async def look_up(number: int) -> None:
        # One that the bot may not open now is left out, and tried again another time.
        with suppress(discord.HTTPException):
            try:
                thread = guild.get_thread(number) or await interaction.client.fetch_channel(number)
            except discord.NotFound:
                found[number] = ThreadPlace(None)
                return
            if isinstance(thread, discord.Thread):
                found[number] = ThreadPlace(thread.parent_id, thread.is_private())

    active = [number for number in ids if guild.get_thread(number)]
    archived = [number for number in ids if not guild.get_thread(number)]
    await asyncio.gather(*map(look_up, [*active, *archived[:MOST_LOOK_UPS]]))
    return found
