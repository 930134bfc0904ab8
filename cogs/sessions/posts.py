"""The clock's work, and the posts that any kind of game makes."""

from discord import ButtonStyle

from cogs.sessions.asking import asker, format_words
from cogs.sessions.roster import clock_line
from cogs.shared import (
    Button,
    Interaction,
    Message,
    bold,
    channel_link,
    lines,
    mention,
    on_channel_gone,
    on_outage,
    on_tick,
    renders,
    run,
    small,
    update,
)
from games.records.sessions import MISSES_ALLOWED, Asker, Session
from games.records.words import people
from games.sessions import clock, moving, seats
from games.sessions.notices import Notice, Reminder, SeatOffer
from games.store import Db, Store, sessions

MUTING = "/settings changes or mutes these reminders."

on_tick(clock.due_jobs)
on_outage(clock.allow_for_outage)
on_channel_gone(moving.park)


def stored(store: Store, game: int) -> Session | None:
    """Returns None if the game was deleted while its post waited."""
    with store.read() as db:
        return sessions.get(db, game)


@renders(Notice)
def notice(store: Store, post: Notice) -> Message:
    return Message(format_words(post.words), ping=post.ping)


@renders(Reminder)
def reminder(store: Store, post: Reminder) -> Message | None:
    session = stored(store, post.game)
    if not (session and session.ticking and post.stop in session.present_stops and session.channel):
        return None
    users = [seat.user for seat in session.waiting_for if seat.user in post.users]
    if not users:
        return None
    where = " in " + channel_link(session.channel) if post.direct else ""
    text = lines(
        bold(session.title) + where + f" is waiting: {session.moment}.",
        None if post.direct else "Not yet ready: " + format_words(people(users)),
        clock_line(session) if session.due else None,
        small(f"I could not send this by DM. {MUTING}" if post.bounced else MUTING),
    )
    return Message(text, ping=users)


class Substitute(Button, tag="seat.take", frozen=True):
    game: int
    side: int
    absent: int | None

    async def pressed(self, interaction: Interaction) -> None:
        await run(interaction, seats.change, asker(interaction, self.game), None, self._take)
        await update(interaction, mention(interaction.user.id) + " has the seat.")

    def _take(self, db: Db, session: Session, who: Asker) -> None:
        seats.join(db, session, who, session.sides[self.side], self.absent)


class CoverSeat(Button, tag="seat.cover", frozen=True):
    game: int
    side: int
    absent: int | None

    async def pressed(self, interaction: Interaction) -> None:
        await run(interaction, seats.change, asker(interaction, self.game), None, self._cover)
        await update(interaction, "The seat is covered.")

    def _cover(self, db: Db, session: Session, who: Asker) -> None:
        seats.cover(db, session, who, session.sides[self.side], self.absent, seats.DEFAULT_LEVEL)


@renders(SeatOffer)
def seat_offer(store: Store, post: SeatOffer) -> Message | None:
    session = stored(store, post.game)
    if not session or session.status == "over":
        return None
    side, has_team = session.sides.index(post.side), len(session.team(post.side)) > 1
    why = (
        mention(post.user) + f" has missed {MISSES_ALLOWED} deadlines in a row, so play no longer waits for them. "
        "Any order from them keeps the seat, and they are awaited again."
        if post.user
        else "It has no captain. Its standing orders run at each deadline."
    )
    controls = [
        Substitute(post.game, side, post.user).button("Take the seat", ButtonStyle.primary),
        CoverSeat(post.game, side, post.user).button("Pass to the team" if has_team else "Let the computer play"),
    ]
    return Message(lines(bold(f"A seat is open for {post.side}"), why), controls=controls)
