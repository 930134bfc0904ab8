"""Who sees a roll or a check: the channel, the roller alone, or the roller and their referee."""

import discord
from msgspec import Struct

from cogs.sessions.asking import asker
from cogs.shared import Button, Interaction, Markup, Message, mention, reply, run
from cogs.shared.text import escape
from engine.common.refusal import Refusal
from games.checks import referees

OPTIONS = {
    "referee": "Show the result only to you and the referee of your party or game",
    "to": "Show the result only to you and this person",
}


class Audience(Struct, frozen=True):
    private: bool = False
    referee: bool = False
    to: discord.User | None = None

    @property
    def shared_in_secret(self) -> bool:
        return self.referee or self.to is not None


async def show(interaction: Interaction, message: Message, audience: Audience) -> None:
    """The channel hears that a secret roll was made, so that nobody can try again unseen."""
    if not audience.shared_in_secret:
        await reply(interaction, message, private=audience.private)
        return
    if audience.to and audience.to.bot:
        raise Refusal("A bot cannot read a roll. Name a person.")
    if message.files:
        raise Refusal("A secret roll must fit in one message. Roll fewer dice.")
    text, chosen = escape(message.text), audience.to.id if audience.to else None
    reader = await run(interaction, referees.keep_secret, asker(interaction), interaction.id, chosen, text.markdown)
    if reader != interaction.user.id:
        notice = mention(interaction.user.id) + " rolled in secret for " + mention(reader) + "."
        controls = [ShowSecretRoll(interaction.id).button("Show")]
        await reply(interaction, Message(notice, controls=controls, ping=[reader]), private=False)
    await reply(interaction, text)


class ShowSecretRoll(Button, tag="roll.secret", frozen=True):
    roll: int

    async def pressed(self, interaction: Interaction) -> None:
        markdown = await run(interaction, referees.read_secret, interaction.user.id, self.roll)
        await reply(interaction, Markup(markdown, markdown))
