"""Moves one deadline back, if every side that is still playing agrees."""

from datetime import datetime, timedelta

from engine.common.refusal import Refusal
from games.records.deadlines import Span, read_length
from games.records.sessions import Asker, Session, Vote
from games.sessions import clock, reminders, votes
from games.sessions.access import announce, changing, require_captain
from games.store import Db, Store

USUAL = "12 hours"
LONGEST = timedelta(days=7)


def ask(store: Store, asker: Asker, kind: str, typed: str | None) -> None:
    """With no length, it seconds an extension that is being voted on."""
    extra = read_length(typed or USUAL)
    if extra.length > LONGEST:
        raise Refusal(f"An extension is at most {LONGEST.days} days. For a longer break, use /{kind} pause.")
    with changing(store, asker, kind) as (db, session):
        require_captain(session, asker.user)
        if not (session.due and session.ticking):
            raise Refusal("No deadline is running, so there is none to extend.")
        if session.extended:
            raise Refusal(f"This deadline has been extended once already. For more time, use /{kind} pause.")
        if not typed and session.vote and session.vote.what == "extension":
            extra = Span(session.vote.to)
        matter = votes.matter_of(kind, "extension")
        votes.propose(db, session, asker, matter, f" asks to extend this deadline by {extra}.", extra.minutes)


def _extend(db: Db, session: Session, vote: Vote, now: datetime) -> None:
    if not session.due:
        raise Refusal("The deadline has been removed, so there is none to extend.")
    extra = Span(vote.to)
    session.due, session.extended, session.vote = session.due + extra.length, True, None
    reminders.reschedule(db, session, now)
    announce(db, session, now, f"The deadline is extended by {extra}.", *clock.deadline_words(session))


def offer_in(kind: str) -> None:
    """Lets the sides of a kind of game vote on an extension."""
    votes.register(
        votes.Matter(kind, "extension", "extension", _extend, waits_for_empty_sides=False, waits_for_absent=False)
    )
