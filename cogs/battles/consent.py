"""Asking first: confirmations for what cannot be undone, and proposals that the other sides vote on."""

from typing import Literal

from discord import ButtonStyle

from cogs.sessions.asking import asker, say
from cogs.sessions.posts import stored
from cogs.shared import Button, Interaction, Message, Text, lines, renders, reply, run, small, update
from games.battles import gm, motions
from games.sessions import clock
from games.sessions.notices import people
from games.sessions.records import Session
from games.store import Store

ANNOUNCED = "Done. It is posted in the channel."

Action = Literal["concede", "rewind", "force", "end", "remove"]


class Confirm(Button, tag="confirm", frozen=True):
    """Authority is checked again at the press, and it is refused if play has moved on."""

    game: int
    stop: int
    action: Action
    to: int = 0
    ship: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game, self.stop)
        match self.action:
            case "concede":
                await run(interaction, motions.concede, who)
            case "rewind":
                await run(interaction, motions.rewind, who, self.to)
            case "force":
                await run(interaction, clock.force, who, None)
            case "end":
                await run(interaction, gm.end, who)
            case "remove":
                await run(interaction, gm.remove, who, self.ship)
        await update(interaction, ANNOUNCED)


class Cancel(Button, tag="cancel", frozen=True):
    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, "Nothing was changed.")


async def ask_first(
    interaction: Interaction, session: Session, action: Action, question: Text, to: int = 0, ship: str = ""
) -> None:
    confirm = Confirm(session.id, session.stop, action, to, ship).button("Confirm", ButtonStyle.danger)
    await reply(interaction, Message(question, controls=[confirm, Cancel().button("Cancel")]))


class Vote(Button, tag="vote", frozen=True):
    game: int
    number: int
    agree: bool

    async def pressed(self, interaction: Interaction) -> None:
        if await run(interaction, motions.vote, asker(interaction, self.game), self.number, self.agree):
            await update(interaction, "This proposal was agreed." if self.agree else "This proposal was turned down.")
        else:
            await reply(interaction, "Your side has agreed. Another has yet to answer.")


@renders(motions.Proposal)
def proposal(store: Store, post: motions.Proposal) -> Message | None:
    if not stored(store, post.game):
        return None
    text = lines(
        say(post.words),
        "Over to " + say(people(post.asked)) + "." if post.asked else None,
        small("One captain answers for each side. It lapses when play moves on."),
    )
    controls = [
        Vote(post.game, post.number, True).button("Agree", ButtonStyle.success),
        Vote(post.game, post.number, False).button("Decline"),
    ]
    return Message(text, controls=controls, ping=post.ping)
