"""Conceding, and what needs every side's consent: a draw or a rewind."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from engine.model.battle import Battle
from games.battles.opening import stand_in
from games.battles.playing import take
from games.battles.record import KIND, Advanced, Conceded, Ended, Heading, Paced, StopRecord
from games.battles.stops import battle_at, current, rekey, save_stop
from games.sessions import clock, reminders
from games.sessions.access import (
    announce,
    as_gm,
    changing,
    claim,
    find,
    is_gm,
    is_umpire,
    post,
    record,
    require_captain,
    require_part,
    require_running,
    require_seat,
)
from games.sessions.notices import Who, Words, mid_sentence
from games.sessions.records import Asker, Motion, Session
from games.store import Db, Store, battles, outbox


class Proposal(outbox.Post, tag="battle.proposal"):
    game: int
    number: int
    words: Words
    asked: list[int]
    ping: list[int]


class Target(NamedTuple):
    session: Session
    number: int
    moment: str
    needs_consent: bool


def concede(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, session):
        side = require_captain(session, asker.user).side
        announce(db, session, asker.now, Who(asker.user), f" conceded for {side}.")
        step(db, session, Conceded(side), asker.now)
    clock.proceed(store, asker.now, session.id, session.stop)


def step(db: Db, session: Session, what: Conceded | Ended, now: datetime) -> None:
    """Ends the battle, or one side's part in it. Those who were ready stay so."""
    battle, stop = current(db, session), StopRecord(session.stop)
    take(battle, stop, what)
    save_stop(db, session, battle, stop, now, [seat.user for seat in session.seats if seat.ready])


def offer_draw(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, session):
        require_captain(session, asker.user)
        if session.parent and any(side not in session.out for side in session.computers):
            raise Refusal("In a campaign the computer takes no draws. Fight on, flee or concede.")
        _propose(db, session, asker, "draw", 0, "a draw")


def past_stops(store: Store, asker: Asker) -> list[Heading]:
    """Where a rewind could go, the latest first."""
    with store.read() as db:
        session = find(db, asker, KIND)
        require_part(session, asker)
        return _past(db, session)


def _past(db: Db, session: Session) -> list[Heading]:
    kept = battles.snapshots(db, session.id) - {session.stop}
    return [each for each in reversed(battles.headings(db, session.id)) if not each.undone and each.number in kept]


def rewind_target(store: Store, asker: Asker, typed: str | None) -> Target:
    """By default, the last stop whose snapshot is good."""
    with store.read() as db:
        session = find(db, asker, KIND)
        _check_rewind(session, asker)
        past = _past(db, session)
        number = _named(past, typed) if typed else _last_good(db, session, past)
        return Target(session, number, _moment(past, number), _needs_consent(db, session, asker, number))


def _check_rewind(session: Session, asker: Asker) -> None:
    require_part(session, asker)
    if session.status != "over":
        require_running(session)
    elif session.parent:
        raise Refusal("This battle's result has gone into its campaign, so it cannot be rewound.")


def _named(past: list[Heading], typed: str) -> int:
    """`#7` comes from the suggestions. `turn 3`, or `3`, is that turn's first stop."""
    by_number = {f"#{heading.number}": heading.number for heading in past}
    if typed in by_number:
        return by_number[typed]
    if (turn := re.fullmatch(r"(?:turn|t)?([0-9]+)", fold(typed))) and not typed.startswith("#"):
        for heading in reversed(past):
            if str(heading.turn) == turn[1]:
                return heading.number
        raise Refusal(f"There is no earlier stop in turn {turn[1][:6]}. Pick one from the list that is offered.")
    return pick(typed, {heading.moment: heading.number for heading in past}, "earlier stop called")


def _moment(past: list[Heading], number: int) -> str:
    return next((mid_sentence(heading.moment) for heading in past if heading.number == number), "the start")


def readable(db: Db, session: Session, number: int) -> Battle | None:
    try:
        return battle_at(db, session.id, number)
    except Refusal:
        return None


def _last_good(db: Db, session: Session, past: list[Heading]) -> int:
    for heading in past:
        if readable(db, session, heading.number):
            return heading.number
    if readable(db, session, session.stop):
        raise Refusal("Nothing has been played yet that a rewind could undo.")
    return 0


def _needs_consent(db: Db, session: Session, asker: Asker, number: int) -> bool:
    """Not for a neutral GM, nor for the least step back from a damaged save."""
    if is_umpire(session, asker):
        return False
    return bool(readable(db, session, session.stop)) or number != _last_good(db, session, _past(db, session))


def rewind(store: Store, asker: Asker, number: int) -> None:
    """Goes back to a stop, or asks the other sides' consent to."""
    with changing(store, asker, KIND, urgent=True) as (db, session):
        _check_rewind(session, asker)
        moment = _moment(_past(db, session), number)
        if _needs_consent(db, session, asker, number):
            caveat = ", though its orders have been published and its dice will be new" * (session.status == "over")
            _propose(db, session, asker, "rewind", number, f"a rewind to {moment}{caveat}")
        else:
            who = as_gm(session, asker) if is_gm(session, asker) else [Who(asker.user)]
            announce(db, session, asker.now, *who, f" rewound the battle to {moment}.")
            _go_back(db, session, number, asker.now)


def _go_back(db: Db, session: Session, number: int, now: datetime) -> None:
    """The sheets that were sent at that stop come back with it, and nobody is ready. The pace stays."""
    battle = readable(db, session, number)
    if not battle:
        raise Refusal("The save of that stop is damaged. Choose another.")
    if session.status == "over" and session.channel:
        claim(db, KIND, session.channel)
    stop = stand_in(db, session, number)
    if (latest := readable(db, session, session.stop)) and latest.pace != battle.pace:
        take(battle, stop, Paced(latest.pace))
    if not number:
        rekey(db, session, battle, stop)
        take(battle, stop, Advanced())
    if session.hold in ("stuck", "dormant"):
        clock.release(db, session, now)
    for seat in session.seats:
        seat.unlock()
    session.active_at = now
    save_stop(db, session, battle, stop, now)


def _voters(session: Session, motion: Motion) -> list[str]:
    """The sides that have yet to agree. The computer always does."""
    # A side that has been beaten has no say, unless the result itself is to be undone.
    silent = [side for side in session.out if session.status != "over" or not session.team(side)]
    return [side for side in session.sides if side not in (*silent, *session.computers, *motion.agreed)]


def _propose(db: Db, session: Session, asker: Asker, what: Literal["draw", "rewind"], to: int, words: str) -> None:
    seat = session.seat(asker.user)
    side = seat.side if seat else None
    if session.motion and (session.motion.what, session.motion.to) == (what, to):
        _agree(db, session, asker, session.motion)
        return
    session.motions += 1
    session.motion = motion = Motion(session.motions, what, [side] if side else [], to)
    said: Words = [Who(asker.user), f" proposes {words}."]
    if voters := _voters(session, motion):
        asked = [each.user for each in session.seats if each.side in voters]
        record(db, session, asker.now, *said)
        post(db, session, Proposal(session.id, motion.number, said, asked, reminders.may_ping(db, asked, asker.now)))
    else:
        announce(db, session, asker.now, *said, " No other captain needs to agree.")
        _carry(db, session, motion, asker.now)


def vote(store: Store, asker: Asker, number: int, agree: bool) -> bool:
    """Any captain speaks for their side, and a neutral GM may settle a rewind. True if the matter is now closed."""
    with changing(store, asker, KIND, urgent=True) as (db, session):
        motion = session.motion
        if not motion or motion.number != number:
            raise Refusal("That proposal is closed: it was settled or replaced, or play moved on.")
        umpire = motion.what == "rewind" and is_umpire(session, asker)
        if not umpire and session.status == "over":
            require_seat(session, asker.user)
        elif not umpire:
            require_captain(session, asker.user)
        if not agree:
            session.motion = None
            announce(db, session, asker.now, Who(asker.user), f" said no to the {motion.what}.")
        elif umpire:
            announce(db, session, asker.now, *as_gm(session, asker), " allowed the rewind.")
            _carry(db, session, motion, asker.now)
        else:
            _agree(db, session, asker, motion)
    return session.motion is None


def _agree(db: Db, session: Session, asker: Asker, motion: Motion) -> None:
    side = require_seat(session, asker.user).side
    if side in motion.agreed and (voters := _voters(session, motion)):
        raise Refusal(f"{side} has already agreed. The {motion.what} still needs {', '.join(voters)}.")
    motion.agreed.append(side)
    announce(db, session, asker.now, Who(asker.user), f" agreed to the {motion.what} for {side}.")
    if not _voters(session, motion):
        _carry(db, session, motion, asker.now)


def _carry(db: Db, session: Session, motion: Motion, now: datetime) -> None:
    if motion.what == "draw":
        step(db, session, Ended("agreement"), now)
    else:
        _go_back(db, session, motion.to, now)
