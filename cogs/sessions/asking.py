"""Who is asking, and sentences that name people, times and channels."""

from collections.abc import Iterable

import discord
from discord.utils import utcnow

from cogs.shared import Interaction, Markup, Text, channel_link, join, mention, permissions, timestamp
from engine.common.refusal import Refusal
from games.records.sessions import Asker
from games.records.words import When, Where, Who, Word


def asker(interaction: Interaction, game: int | None = None, stop: int | None = None) -> Asker:
    """A control passes its game, and also its stop if it must be refused once play has moved on."""
    manager = interaction.guild_id is not None and interaction.permissions.manage_guild
    return Asker(interaction.user.id, interaction.channel_id or 0, interaction.guild_id, utcnow(), manager, game, stop)


async def require_voice(
    interaction: Interaction, elsewhere: discord.TextChannel | discord.Thread | None = None
) -> None:
    """Replies need no permission, so a game could otherwise land where its reports can never be posted."""
    if obstacle := await permissions.obstacle(interaction, elsewhere):
        raise Refusal(obstacle)
    user = interaction.user
    if elsewhere and isinstance(user, discord.Member):
        needed = permissions.lacking(elsewhere.permissions_for(user), elsewhere)
        if needed:
            raise Refusal(f"You need {needed} there.")


def person(user: discord.abc.User) -> int:
    if user.bot:
        raise Refusal("A bot cannot hold a seat or be a GM. For a computer captain, use /battle computer.")
    return user.id


def format_words(words: Iterable[Word]) -> Markup:
    return join("", map(_shown, words))


def _shown(word: Word) -> Text:
    match word:
        case Who():
            return mention(word.user)
        case When():
            return timestamp(word.at, "f") + " (" + timestamp(word.at) + ")"
        case Where():
            return channel_link(word.channel)
    return word
