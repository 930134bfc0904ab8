"""Starts a game from its lobby, and locks captains in. The last to be ready moves play on."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, NamedTuple

from engine.common.refusal import Refusal
from games.records.sessions import Asker, Seat, Session
from games.sessions import clock
from games.sessions.access import changing, require_captain, require_open, require_part
from games.store import Db, Store


class Locked(NamedTuple):
    how: Literal["waiting", "early", "played"]
    session: Session  # as it stood before any play
    in_contact: bool = False  # so that Ready until contact is only Ready


def start(store: Store, asker: Asker, kind: str, begin: Callable[[Db, Session, datetime], None]) -> Session:
    """`begin` opens the first stop, once every side has a captain."""
    with changing(store, asker, kind) as (db, session):
        require_open(session)
        if session.status != "lobby":
            raise Refusal(f"This {kind} has already started.")
        require_part(session, asker)
        if session.vacant and not (session.refereed and session.gm):
            raise Refusal(f"Nobody plays {', '.join(session.vacant)} yet. Use /{kind} join, or /{kind} computer.")
        begin(db, session, asker.now)
    _play_if_all_ready(store, session, asker.now)
    return session


def ready(store: Store, asker: Asker, kind: str, lock: Callable[[Db, Session, Seat], Locked]) -> Locked:
    """`lock` marks the asker's seat, or refuses to."""
    with changing(store, asker, kind) as (db, session):
        seat = require_captain(session, asker.user)
        locked = lock(db, session, seat)
        clock.attend(db, session, seat, asker.now)
    return play_if_last(store, asker, locked)


def lock_now(session: Session, seat: Seat) -> Locked:
    seat.ready = True
    return Locked("waiting", session)


def play_if_last(store: Store, asker: Asker, locked: Locked) -> Locked:
    """The seat must be saved already, so that the clock plays the turn if the bot is killed here."""
    return locked._replace(how="played") if _play_if_all_ready(store, locked.session, asker.now) else locked


def _play_if_all_ready(store: Store, session: Session, now: datetime) -> bool:
    if not (session.ticking and session.all_ready):
        return False
    clock.proceed(store, now, session.id, session.stop)
    return True


def unready(store: Store, asker: Asker) -> Session:
    with changing(store, asker, None) as (db, session):
        seat = require_captain(session, asker.user)
        for each in session.seats_of(asker.user):
            each.unlock()
        clock.attend(db, session, seat, asker.now)
    return session
