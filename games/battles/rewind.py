"""Takes a battle back to an earlier stop, at a neutral GM's word or by a vote."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple, TypeAlias

from engine import referee
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from engine.reports.status import moment_words
from games.battles import party_ships
from games.battles.opening import stand_in
from games.battles.playing import take
from games.battles.stops import readable, rekey, save_stop
from games.records.battles import KIND, Advanced, Heading, Paced
from games.records.sessions import Asker, Session, Vote
from games.records.words import Who
from games.sessions import clock, votes
from games.sessions.access import (
    announce,
    as_gm,
    changing,
    claim,
    find,
    is_gm,
    is_umpire,
    require_part,
    require_running,
)
from games.store import Db, Store, battles

Listener: TypeAlias = Callable[[Db, Session], object]

_listeners: list[Listener] = []


class Target(NamedTuple):
    session: Session
    number: int
    moment: str
    needs_consent: bool


def on_reopening(listener: Listener) -> Listener:
    """`listener(db, session)` runs in the transaction that rewinds a finished battle, and may refuse that."""
    _listeners.append(listener)
    return listener


def past_stops(store: Store, asker: Asker) -> list[Heading]:
    """Returns where a rewind could go, the latest first."""
    with store.read() as db:
        session = find(db, asker, KIND)
        require_part(session, asker)
        return _past(db, session)


def _past(db: Db, session: Session) -> list[Heading]:
    kept = battles.snapshots(db, session.id) - {session.stop}
    return [each for each in reversed(battles.headings(db, session.id)) if not each.undone and each.number in kept]


def rewind_target(store: Store, asker: Asker, typed: str | None) -> Target:
    """The default is the last stop whose snapshot is good."""
    with store.read() as db:
        session = find(db, asker, KIND)
        _check_rewind(session, asker)
        past = _past(db, session)
        number = _named(past, typed) if typed else _last_good(db, session, past)
        return Target(session, number, _moment(db, session, number), _needs_consent(db, session, asker, number))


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


def _moment(db: Db, session: Session, number: int) -> str:
    """Names a stop within a sentence. One whose save is damaged has only its stored title."""
    title = next((heading.moment for heading in _past(db, session) if heading.number == number), None)
    if title is None:
        return "the start"
    battle = readable(db, session, number)
    return moment_words(referee.view(battle, None)).in_sentence if battle else title


def _last_good(db: Db, session: Session, past: list[Heading]) -> int:
    for heading in past:
        if readable(db, session, heading.number):
            return heading.number
    if readable(db, session, session.stop):
        raise Refusal("Nothing has been played yet that a rewind could undo.")
    return 0


def _needs_consent(db: Db, session: Session, asker: Asker, number: int) -> bool:
    """A neutral GM needs none, and nor does the least step back from a damaged save."""
    if is_umpire(session, asker):
        return False
    return bool(readable(db, session, session.stop)) or number != _last_good(db, session, _past(db, session))


def rewind(store: Store, asker: Asker, number: int) -> None:
    """Goes back to a stop, or asks the other sides' consent to."""
    with changing(store, asker, KIND, urgent=True) as (db, session):
        _check_rewind(session, asker)
        moment = _moment(db, session, number)
        if _needs_consent(db, session, asker, number):
            words = f" proposes a rewind to {moment}"
            if session.status == "over":
                words += ", though its orders have been published and its dice will be new"
            votes.propose(db, session, asker, REWIND, f"{words}.", number)
        else:
            who = as_gm(session, asker) if is_gm(session, asker) else [Who(asker.user)]
            announce(db, session, asker.now, *who, f" rewound the battle to {moment}.")
            _go_back(db, session, number, asker.now)


def _go_back(db: Db, session: Session, number: int, now: datetime) -> None:
    """The sheets that were sent at that stop come back with it, and nobody is ready. The pace stays."""
    battle = readable(db, session, number)
    if not battle:
        raise Refusal("The save of that stop is damaged. Choose another.")
    if session.status == "over":
        if session.channel:
            claim(db, KIND, session.channel)
        for listener in _listeners:
            listener(db, session)
    party_ships.release_absent(db, session, battle)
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


def _rewind_as_agreed(db: Db, session: Session, vote: Vote, now: datetime) -> None:
    _go_back(db, session, vote.to, now)


REWIND = votes.register(votes.Matter(KIND, "rewind", "rewind", _rewind_as_agreed, umpire_decides=True))
