"""A GM who referees holds a seat for each side that has no players, and stays neutral."""

from engine.common.refusal import Refusal
from games.records.sessions import EVERY_SIDE, Asker, Seat, Session
from games.records.words import Words, people
from games.sessions.access import announce, as_gm, changing, is_umpire, require_gm
from games.store import Db, Store

TERMS = (
    "The GM is the referee: they order each side that has no players, see every side's secrets, "
    "and can change or rewind the battle without a vote."
)


def set_refereed(db: Db, session: Session, asker: Asker, on: bool) -> None:
    """Nobody plays under a referee without having seen that there is one, so switching it on empties the seats."""
    require_gm(session, asker)
    if session.status != "lobby":
        raise Refusal(f"Whether a {session.kind} has a referee is settled in its lobby, and this one has started.")
    if on == session.refereed:
        return
    if on and not session.gm:
        raise Refusal(f"This {session.kind} has no GM to referee it. Name one with /gm transfer.")
    session.refereed, session.active_at = on, asker.now
    players = [seat.user for seat in session.seats if seat.user not in (asker.user, session.gm)]
    if on:
        session.seats = []
    if players and on:
        again: Words = [" ", *people(players), ": join again if you agree."]
        announce(db, session, asker.now, *as_gm(session, asker), f" added a referee. {TERMS}", *again, ping=players)
    elif players:
        announce(db, session, asker.now, *as_gm(session, asker), f" made this a {session.kind} with no referee.")


def seat_referee(session: Session) -> None:
    """Gives the referee each side that neither a player nor the computer has. It is for a game that is under way."""
    if not (session.refereed and session.gm):
        return
    session.mark_seen(session.gm, EVERY_SIDE)
    for side in session.sides:
        if not (session.team(side) or side in session.computers):
            session.seats.append(Seat(session.gm, side, idle=side in session.out, until_contact=False, referee=True))


def turn_to(session: Session, seat: Seat) -> None:
    """A referee's commands are for the first of their seats."""
    session.seats.sort(key=lambda each: each.referee and each is not seat)


def turn_to_awaited(session: Session) -> None:
    """Puts first a side of the referee's that play is waiting for, or else one that is still fighting."""
    session.seats.sort(key=lambda seat: (seat.side not in session.awaited, seat.idle) if seat.referee else (0, 0))


def switch_side(store: Store, asker: Asker, kind: str, side: str) -> None:
    with changing(store, asker, kind) as (_, session):
        seat = next((seat for seat in session.seats_of(asker.user) if seat.side == side), None)
        if not seat:
            raise Refusal(f"{side} is not yours to order now. /orders opens the side that is.")
        turn_to(session, seat)


def pass_on(session: Session, to: int) -> None:
    """The referee's sides go with the office, which therefore cannot go to a player."""
    if not session.refereed:
        return
    if not session.neutral(to):
        raise Refusal(f"The GM of this {session.kind} is its referee, so it must be someone who does not play in it.")
    for seat in session.seats:
        if seat.referee:
            seat.user, seat.misses = to, 0


def require_referee(session: Session, asker: Asker, what: str) -> None:
    """A manager who has no side may stand in."""
    require_gm(session, asker)
    if not session.refereed:
        raise Refusal(f"Only a referee can {what}, and this {session.kind} has none. It is an option of /battle new.")
    if not is_umpire(session, asker):
        raise Refusal(f"You play in this {session.kind}, so only its referee can {what}.")
