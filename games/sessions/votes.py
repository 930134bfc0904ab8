"""Asks every side's consent, and carries out what they agree to. A kind of game says what can be voted on."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from engine.common.refusal import Refusal
from games.records.sessions import Asker, Session, Vote, VoteTopic
from games.records.words import Who, Words
from games.sessions import reminders
from games.sessions.access import announce, as_gm, changing, is_umpire, post, record, require_captain, require_seat
from games.store import Db, Store, outbox


class Matter(NamedTuple):
    """Something that the sides of one kind of game can vote on."""

    kind: str
    what: VoteTopic
    noun: str
    carry_out: Callable[[Db, Session, Vote, datetime], None]
    umpire_decides: bool = False
    waits_for_empty_sides: bool = True
    waits_for_absent: bool = True


class Proposal(outbox.Post, tag="battle.proposal"):
    game: int
    number: int
    words: Words
    asked: list[int]
    ping: list[int]


_matters: dict[tuple[str, str], Matter] = {}


def register(matter: Matter) -> Matter:
    _matters[matter.kind, matter.what] = matter
    return matter


def matter_of(kind: str, what: VoteTopic) -> Matter:
    return _matters[kind, what]


def propose(db: Db, session: Session, asker: Asker, matter: Matter, words: str, to: int = 0) -> None:
    """`words` follow the asker's name. Proposing what is already being voted on counts as agreeing to it."""
    if session.vote and (session.vote.what, session.vote.to) == (matter.what, to):
        _agree(db, session, asker, session.vote)
        return
    session.votes_called += 1
    session.vote = called = Vote(session.votes_called, matter.what, _sides_of(session, asker), to)
    said: Words = [Who(asker.user), words]
    if voters := _yet_to_agree(session, called):
        asked = list(dict.fromkeys(each.user for each in session.seats if each.side in voters))
        record(db, session, asker.now, *said)
        post(db, session, Proposal(session.id, called.number, said, asked, reminders.may_ping(db, asked, asker.now)))
    else:
        announce(db, session, asker.now, *said, " No other captain needs to agree.")
        matter.carry_out(db, session, called, asker.now)


def vote(store: Store, asker: Asker, number: int, agree: bool) -> bool:
    """Any captain speaks for their side. Returns whether the vote is now closed."""
    with changing(store, asker, None, urgent=True) as (db, session):
        called = session.vote
        if not called or called.number != number:
            raise Refusal("That proposal is closed: it was settled or replaced, or play moved on.")
        matter = _matters[session.kind, called.what]
        umpire = matter.umpire_decides and is_umpire(session, asker)
        if not umpire and session.status == "over":
            require_seat(session, asker.user)
        elif not umpire:
            require_captain(session, asker.user)
        if not agree:
            session.vote = None
            announce(db, session, asker.now, Who(asker.user), f" said no to the {matter.noun}.")
        elif umpire:
            announce(db, session, asker.now, *as_gm(session, asker), f" allowed the {matter.noun}.")
            matter.carry_out(db, session, called, asker.now)
        else:
            _agree(db, session, asker, called)
    return session.vote is None


def _agree(db: Db, session: Session, asker: Asker, called: Vote) -> None:
    side, matter = require_seat(session, asker.user).side, _matters[session.kind, called.what]
    if side in called.agreed and (voters := _yet_to_agree(session, called)):
        raise Refusal(f"{side} has already agreed. The {matter.noun} still needs {', '.join(voters)}.")
    called.agreed += _sides_of(session, asker)
    announce(db, session, asker.now, Who(asker.user), f" agreed to the {matter.noun} for {side}.")
    if not _yet_to_agree(session, called):
        matter.carry_out(db, session, called, asker.now)


def _sides_of(session: Session, asker: Asker) -> list[str]:
    """A referee answers for all of their sides at once."""
    return [seat.side for seat in session.seats_of(asker.user)]


def _yet_to_agree(session: Session, called: Vote) -> list[str]:
    """The computer always agrees. A beaten side has no say, unless the result itself is to be undone."""
    silent = [side for side in session.out if session.status != "over" or not session.team(side)]
    matter = matter_of(session.kind, called.what)
    if not matter.waits_for_empty_sides:
        silent += session.vacant
    if not matter.waits_for_absent:
        silent += session.absent_sides
    return [side for side in session.sides if side not in (*silent, *session.computers, *called.agreed)]
