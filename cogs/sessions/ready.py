"""The Ready and Not ready buttons."""

from collections.abc import Callable

from discord import ButtonStyle
from msgspec.structs import replace

from cogs.sessions.asking import asker, format_words
from cogs.sessions.kinds import kind_named, kind_of
from cogs.shared import Button, Interaction, Message, Text, reply, run, update
from cogs.shared.messages import Item
from games.records.sessions import Asker, Seat, Session, Stale
from games.records.words import people
from games.sessions import readiness
from games.store import Store


async def answer_or_catch_up(
    interaction: Interaction,
    who: Asker,
    respond: Callable[[Store, Asker], Message],
    kind: str | None = None,
    *,
    in_place: bool = False,
) -> None:
    """If play has moved on, the asker gets what their kind of game offers instead. A command names its `kind`.

    An answer `in_place` replaces the private question whose button was pressed."""
    try:
        message = await run(interaction, respond, who)
    except Stale as stale:
        catch_up = (kind_named(kind) if kind else await run(interaction, kind_of, who)).catch_up
        current = await run(interaction, catch_up, replace(who, stop=None), str(stale)) if catch_up else None
        if not current:
            raise
        message = current
    await (update if in_place else reply)(interaction, message)


class Ready(Button, tag="ready", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await answer_or_catch_up(interaction, asker(interaction, self.game, self.stop), self._ready)

    def _ready(self, store: Store, who: Asker) -> Message:
        return kind_of(store, who).ready(store, who)


class Unready(Button, tag="unready", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await answer_or_catch_up(interaction, asker(interaction, self.game, self.stop), self._unready)

    def _unready(self, store: Store, who: Asker) -> Message:
        session = readiness.unready(store, who)
        again = ready_button(session, session.seat(who.user))
        return Message("You are no longer ready. Your orders are kept.", controls=[again])


def ready_button(session: Session, seat: Seat | None, row: int | None = None) -> Item:
    """A captain who is locked in gets Not ready in its place."""
    if seat and seat.locked_in:
        return Unready(session.id, session.stop).button("Not ready", row=row)
    return Ready(session.id, session.stop).button("Ready", ButtonStyle.success, row=row)


def still_waiting(session: Session, ready: str = "Ready") -> Text:
    """Tells a captain who has just locked in whom play waits for."""
    if session.waiting_for:
        return f"{ready}. Waiting for " + format_words(people(seat.user for seat in session.waiting_for)) + "."
    return f"{ready}." if session.hold else f"{ready}. Waiting for a captain for {', '.join(session.vacant)}."
