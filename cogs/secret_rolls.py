"""Who sees a roll or a check: the channel, the roller alone, or the roller and their referee."""

import discord
from msgspec import Struct

from cogs.sessions.asking import asker
from cogs.shared import Button, Interaction, Markup, Message, mention, reply, run
from cogs.shared.text import LONGEST_MESSAGE, escape, width
from engine.common.refusal import Refusal
from games.checks import secret_rolls
from games.store.secret_rolls import SecretRoll

OPTIONS = {
    "referee": "Show the result only to you and the referee of your party or game",
    "to": "Show the result only to you and this person",
}


class Audience(Struct, frozen=True):
    """A roll with a `reader` is for them and its roller alone."""

    private: bool
    reader: int | None


async def audience(interaction: Interaction, private: bool, referee: bool, to: discord.User | None) -> Audience:
    if to and to.bot:
        raise Refusal("A bot cannot read a roll. Name a person.")
    reader = to.id if to else None
    if referee and reader is None:
        reader = await run(interaction, secret_rolls.referee_of, asker(interaction))
    return Audience(True, None) if reader == interaction.user.id else Audience(private, reader)


async def show(interaction: Interaction, message: Message, to: Audience) -> None:
    """The channel hears that a secret roll was made, so that nobody can try again unseen."""
    if to.reader is None:
        await reply(interaction, message, private=to.private)
        return
    text = escape(message.text)
    if message.files or width(text.markdown) > LONGEST_MESSAGE:
        raise Refusal("A secret roll must fit in one message. Roll fewer dice.")
    await run(
        interaction, secret_rolls.keep_secret, interaction.id, SecretRoll(interaction.user.id, to.reader, text.markdown)
    )
    notice = mention(interaction.user.id) + " rolled in secret for " + mention(to.reader) + "."
    controls = [ShowSecretRoll(interaction.id).button("Show")]
    await reply(interaction, Message(notice, controls=controls, ping=[to.reader]), private=False)
    await reply(interaction, text)


class ShowSecretRoll(Button, tag="roll.secret", frozen=True):
    roll: int

    async def pressed(self, interaction: Interaction) -> None:
        markdown = await run(interaction, secret_rolls.read_secret, interaction.user.id, self.roll)
        await reply(interaction, Markup(markdown, markdown))
