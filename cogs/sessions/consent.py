"""Asking first: confirmations for what cannot be undone, and proposals that the other sides vote on."""

from discord import ButtonStyle

from cogs.sessions.asking import asker, format_words
from cogs.sessions.kinds import Action, kind_of
from cogs.sessions.posts import stored
from cogs.shared import Button, Interaction, Message, Text, lines, renders, reply, run, small, update
from games.records.sessions import Asker, Session
from games.records.words import people
from games.sessions import clock, votes
from games.store import Store

ANNOUNCED = "Done. It is posted in the channel."


class Confirm(Button, tag="confirm", frozen=True):
    """Authority is checked again at the press, which is refused if play has moved on."""

    game: int
    stop: int
    action: str
    number: int | None = None
    ship: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        await run(interaction, self._carry_out, asker(interaction, self.game, self.stop))
        await update(interaction, ANNOUNCED)

    def _carry_out(self, store: Store, who: Asker) -> None:
        if self.action == "force":
            clock.force(store, who, None)
        else:
            kind_of(store, who).carry_out(store, who, Action(self.action, self.number, self.ship))


class Cancel(Button, tag="cancel", frozen=True):
    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, "Nothing was changed.")


async def ask_first(interaction: Interaction, session: Session, action: Action, question: Text) -> None:
    confirm = Confirm(session.id, session.stop, *action).button("Confirm", ButtonStyle.danger)
    await reply(interaction, Message(question, controls=[confirm, Cancel().button("Cancel")]))


class VoteButton(Button, tag="vote", frozen=True):
    game: int
    number: int
    agree: bool

    async def pressed(self, interaction: Interaction) -> None:
        if await run(interaction, votes.vote, asker(interaction, self.game), self.number, self.agree):
            await update(interaction, "This proposal was agreed." if self.agree else "This proposal was turned down.")
        else:
            await reply(interaction, "Your side has agreed. Another has yet to answer.")


@renders(votes.Proposal)
def proposal(store: Store, post: votes.Proposal) -> Message | None:
    if not stored(store, post.game):
        return None
    text = lines(
        format_words(post.words),
        "Over to " + format_words(people(post.asked)) + "." if post.asked else None,
        small("One captain answers for each side. It lapses when play moves on."),
    )
    controls = [
        VoteButton(post.game, post.number, True).button("Agree", ButtonStyle.success),
        VoteButton(post.game, post.number, False).button("Decline"),
    ]
    return Message(text, controls=controls, ping=post.ping)
