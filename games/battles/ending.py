"""Ends a battle before it is fought out: by concession, or by a draw that every side agrees to."""

from datetime import datetime

from engine.common.refusal import Refusal
from games.battles.playing import take
from games.battles.stops import current, save_stop
from games.records.battles import KIND, Conceded, Ended, StopRecord
from games.records.sessions import Asker, Session, Vote
from games.records.words import Who
from games.sessions import clock, votes
from games.sessions.access import (
    announce,
    changing,
    require_captain,
)
from games.store import Db, Store


def concede(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, session):
        side = require_captain(session, asker.user).side
        announce(db, session, asker.now, Who(asker.user), f" conceded for {side}.")
        end_early(db, session, Conceded(side), asker.now)
    clock.proceed(store, asker.now, session.id, session.stop)


def end_early(db: Db, session: Session, what: Conceded | Ended, now: datetime) -> None:
    """Makes a stop out of something other than play, such as a concession. Those who were ready stay so."""
    battle, stop = current(db, session), StopRecord(session.stop)
    take(battle, stop, what)
    save_stop(db, session, battle, stop, now, [seat for seat in session.seats if seat.ready])


def offer_draw(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, session):
        require_captain(session, asker.user)
        if session.parent and any(side not in session.out for side in session.computers):
            raise Refusal("In a campaign the computer takes no draws. Fight on, flee or concede.")
        votes.propose(db, session, asker, DRAW, " proposes a draw.")


def _draw_as_agreed(db: Db, session: Session, vote: Vote, now: datetime) -> None:
    end_early(db, session, Ended("agreement"), now)


DRAW = votes.register(votes.Matter(KIND, "draw", "draw", _draw_as_agreed))
