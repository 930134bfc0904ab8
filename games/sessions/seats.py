"""Taking, leaving and passing on seats. Nobody who has seen one side's secrets gets another's."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Concatenate, ParamSpec

from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.computer.levels import LEVELS
from games.records.sessions import EVERY_SIDE, MISSES_ALLOWED, MOST_SEATS, Asker, Seat, Session
from games.records.words import Who, Word, people
from games.sessions import clock, refereeing
from games.sessions.access import (
    announce,
    as_gm,
    changing,
    is_gm,
    post,
    require_gm,
    require_open,
    require_part,
    require_seat,
)
from games.sessions.notices import SeatOffer
from games.store import Db, Store

P = ParamSpec("P")

DEFAULT_LEVEL = next(iter(LEVELS))


def level_named(typed: str | None) -> str:
    return pick(typed or DEFAULT_LEVEL, {level: level for level in LEVELS}, "computer level")


def change(
    store: Store,
    asker: Asker,
    kind: str | None,
    action: Callable[Concatenate[Db, Session, Asker, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Session:
    """Runs one of the actions below as a command, and plays on if nobody is left to wait for."""
    with changing(store, asker, kind) as (db, session):
        action(db, session, asker, *args, **kwargs)
    if session.ticking and session.all_ready:
        clock.proceed(store, asker.now, session.id)
    return session


def sit(session: Session, user: int, side: str) -> Seat:
    """Puts a user on a side, in place of the computer if it had it. It checks secrecy, but not authority."""
    if session.is_referee(user):
        raise Refusal("The referee takes no seat, and orders each side that has no players once play starts.")
    seen = session.side_seen(user)
    if seen not in (None, side):
        whose = "every side's" if seen == EVERY_SIDE else f"{seen}'s"
        game = "campaign" if session.parent else session.kind
        raise Refusal(f"Someone who has seen {whose} secrets cannot play {side} in the same {game}.")
    _refuse_neutral(session, side)
    if side in session.out:
        raise Refusal(f"{side} has no more part in this {session.kind}.")
    seat = session.seat(user)
    if seat and seat.side == side:
        return seat
    if seat:
        session.seats.remove(seat)
    if len(session.seats) >= MOST_SEATS:
        raise Refusal(f"A {session.kind} seats at most {MOST_SEATS} people.")
    session.seats = [each for each in session.seats if not (each.referee and each.side == side)]
    session.seats.append(Seat(user, side, until_contact=False))
    session.computers.pop(side, None)
    if session.status == "running":
        session.mark_seen(user, side)
    return session.seats[-1]


def _refuse_neutral(session: Session, side: str) -> None:
    if side in session.relations.neutrals:
        raise Refusal(f"{side} is neutral, and has no captain. Pick another side.")


def assign(session: Session, seat: Seat, ships: Sequence[str]) -> None:
    for mate in session.team(seat.side):
        mate.ships = [ship for ship in mate.ships if ship not in ships]
    seat.ships += ships
    seat.idle = seat.idle and not ships


def set_leader(session: Session, seat: Seat, leads: bool = True) -> None:
    """A leader's Ready stands for their whole side, which has at most one."""
    if leads:
        for mate in session.team(seat.side):
            mate.leads = mate.guest = False
    seat.leads = leads


def join(db: Db, session: Session, asker: Asker, typed: str | None, replacing: int | None = None) -> Seat:
    """The lobby offers any side. Later there is only an empty or offered seat, or one's own from the computer."""
    require_open(session)
    if session.is_referee(asker.user) and session.status == "running":
        return _take_from_computer(db, session, asker, typed)
    side = session.side_named(typed) if typed else _obvious_side(session, asker.user)
    mine = session.seat(asker.user)
    session.active_at = asker.now
    if session.status == "lobby":
        return sit(session, asker.user, side)
    if mine and mine.side == side and replacing in (None, asker.user):
        clock.attend(db, session, mine, asker.now)
        return mine
    absent = next((seat for seat in session.team(side) if seat.offered and replacing in (None, seat.user)), None)
    minded = side in session.computers or any(seat.referee for seat in session.team(side))
    free = absent or side in session.vacant or (minded and session.side_seen(asker.user) is not None)
    if not free or (replacing and not absent):
        raise Refusal(f"{side} has no open seat. One of its captains, or the GM, can give you one.")
    seat = sit(session, asker.user, side)
    if absent and not absent.referee:
        _replace(session, absent, seat)
    instead: list[Word] = [" in place of ", Who(absent.user)] if absent else []
    announce(db, session, asker.now, Who(asker.user), f" took a seat for {side}", *instead, ".")
    clock.attend(db, session, seat, asker.now)
    return seat


def _take_from_computer(db: Db, session: Session, asker: Asker, typed: str | None) -> Seat:
    side = session.side_named(typed) if typed else next(iter(session.computers), None)
    if side not in session.computers:
        raise Refusal("The referee can take only a side that the computer plays. /orders opens those that you have.")
    del session.computers[side]
    refereeing.seat_referee(session)
    [seat] = session.team(side)
    refereeing.turn_to(session, seat)
    announce(db, session, asker.now, *as_gm(session, asker), f" took over {side} from the computer.")
    clock.attend(db, session, seat, asker.now)
    return seat


def _refuse_referee(session: Session, user: int) -> None:
    if session.is_referee(user):
        raise Refusal(
            f"A referee's side goes to the computer with /{session.kind} computer, or to a player with /gm seat."
        )


def _obvious_side(session: Session, user: int) -> str:
    seat = session.seat(user)
    offered = [each.side for each in session.seats if each.offered]
    found = [seat.side if seat else session.side_seen(user), *session.vacant, *offered]
    if side := next(filter(None, found), None):
        return side
    raise Refusal(f"Every side is taken. To join a team, name its side: {', '.join(session.sides)}.")


def _replace(session: Session, old: Seat, new: Seat) -> None:
    new.ships += [ship for ship in old.ships if ship not in new.ships]
    new.idle, new.leads = new.idle and not old.ships, new.leads or old.leads
    session.seats.remove(old)


def leave(db: Db, session: Session, asker: Asker) -> None:
    require_open(session)
    _refuse_referee(session, asker.user)
    seat = require_seat(session, asker.user)
    if session.status == "running":
        announce(db, session, asker.now, Who(asker.user), f" left {seat.side}.")
    unseat(db, session, seat, asker.now)


def unseat(db: Db, session: Session, seat: Seat, now: datetime) -> None:
    """Their ships fall to their team or, with none, to any referee."""
    session.seats.remove(seat)
    if session.status != "running":
        return
    for mate in session.team(seat.side):
        mate.idle = mate.idle and seat.idle
    refereeing.seat_referee(session)
    if not session.seats and not session.hold:
        clock.go_dormant(db, session, now)
    elif seat.side in session.vacant:
        post(db, session, SeatOffer(session.id, seat.side, None))


def seat_computer(db: Db, session: Session, asker: Asker, typed: str | None, level: str) -> None:
    """The side must be empty, gone quiet or the asker's alone, unless the asker is a neutral GM."""
    require_open(session)
    require_part(session, asker)
    side = session.side_named(typed) if typed else _side_for_computer(session, asker.user)
    _refuse_neutral(session, side)
    team = session.team(side)
    impartial = is_gm(session, asker) and (session.status == "lobby" or session.neutral(asker.user))
    if not impartial and others_play(session, side, asker.user):
        raise Refusal(
            f"{side} has another captain who is still playing. The computer takes a side from its last captain, "
            "so the others must leave first."
        )
    session.seats = [seat for seat in session.seats if seat.side != side]
    session.computers[side] = level
    session.active_at = asker.now
    if session.status == "running":
        instead = [" in place of ", *people(seat.user for seat in team)] if team else []
        announce(db, session, asker.now, Who(asker.user), f" gave {side} to the computer ({level})", *instead, ".")


def others_play(session: Session, side: str, user: int) -> bool:
    return any(seat.user != user and not seat.offered for seat in session.team(side))


def stand_down(db: Db, session: Session, asker: Asker) -> None:
    """The asker's ships pass to their team or, if none of it is still playing, to the computer."""
    side = require_seat(session, asker.user).side
    if others_play(session, side, asker.user):
        leave(db, session, asker)
    else:
        seat_computer(db, session, asker, side, DEFAULT_LEVEL)


def _side_for_computer(session: Session, user: int) -> str:
    if not session.vacant and session.status == "running" and (seat := session.seat(user)):
        return seat.side
    if not session.vacant:
        raise Refusal(f"No side is empty. Name the one for the computer: {', '.join(session.sides)}.")
    return session.vacant[-1]


def cover(db: Db, session: Session, asker: Asker, side: str, absent: int | None, level: str) -> None:
    """Settles an offered seat with no substitute: its team takes the ships, or else the computer takes the side."""
    require_open(session)
    require_part(session, asker)
    seat = session.seat(absent) if absent else None
    if not (seat.offered if seat else side in session.vacant):
        raise Refusal("That seat is no longer open.")
    if seat and len(session.team(side)) > 1:
        announce(
            db, session, asker.now, Who(asker.user), " passed the ships of ", Who(seat.user), f" to the rest of {side}."
        )
        unseat(db, session, seat, asker.now)
    else:
        seat_computer(db, session, asker, side, level)


def hand_over(db: Db, session: Session, asker: Asker, to: int, ships: Sequence[str]) -> None:
    """Gives some ships to a team-mate or a newcomer or, with none named, the whole seat."""
    require_open(session)
    _refuse_referee(session, asker.user)
    mine, theirs = require_seat(session, asker.user), session.seat(to)
    if to == asker.user or (theirs and theirs.side != mine.side):
        raise Refusal("Hand over to a team-mate, or to someone who has no seat.")
    if to == session.gm and session.status == "running" and session.neutral(to):
        raise Refusal("A seat would cost the GM their neutrality, so only they can choose to take one.")
    if foreign := [ship for ship in ships if not session.commands(mine, ship)]:
        raise Refusal(f"{foreign[0]} is a team-mate's, so it is not yours to hand over.")
    theirs = sit(session, to, mine.side)
    theirs.unlock()
    clock.attend(db, session, mine, asker.now)
    if ships:
        assign(session, theirs, ships)
    else:
        _replace(session, mine, theirs)
    what = f"part of {mine.side}'s fleet" if ships else f"their seat for {mine.side}"
    announce(db, session, asker.now, Who(asker.user), f" handed {what} to ", Who(to), ".", ping=[to])


def appoint(
    db: Db,
    session: Session,
    asker: Asker,
    user: int,
    side: str | None,
    ships: Sequence[str] = (),
    leads: bool | None = None,
) -> None:
    """The GM seats someone or, with no side, unseats them. A GM who plays cannot touch an enemy side that is manned."""
    require_open(session)
    require_gm(session, asker)
    _refuse_referee(session, user)
    seat = session.seat(user)
    touched = side or (seat.side if seat else None)
    if not touched:
        raise Refusal("They have no seat to take away. To give them one, name a side.")
    active = [each for each in session.team(touched) if not each.offered and (side or each is seat)]
    rival = not session.neutral(asker.user) and session.side_seen(asker.user) != touched
    if session.status == "running" and active and (rival or (user == asker.user and not seat)):
        raise Refusal(
            f"You have an interest in this {session.kind}, so {touched}'s own captains must hand over its seats. "
            f"A seat also opens after {MISSES_ALLOWED} missed deadlines."
        )
    gm = as_gm(session, asker)
    if side:
        seat = sit(session, user, side)
        assign(session, seat, ships)
        if leads is not None:
            set_leader(session, seat, leads)
        rank = f" Their Ready stands for {session.led_by(seat)}." if seat.leads else ""
        announce(db, session, asker.now, *gm, " seated ", Who(user), f" for {side}.{rank}", ping=[user])
    elif seat:
        announce(db, session, asker.now, *gm, " unseated ", Who(user), f" from {seat.side}.")
        unseat(db, session, seat, asker.now)
