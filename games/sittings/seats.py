"""Taking, leaving and passing on seats. Nobody who has seen one side's secrets gets another's."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Concatenate, ParamSpec

from engine.captains.levels import LEVELS
from engine.reading import pick
from engine.refusal import Refusal
from games.sittings import clock
from games.sittings.access import (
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
from games.sittings.records import EVERY_SIDE, MISSES_ALLOWED, MOST_SEATS, Asker, Seat, Sitting
from games.sittings.words import SeatOffer, Who, Word, people
from games.store import Db, Store

P = ParamSpec("P")

DEFAULT_LEVEL = next(iter(LEVELS))


def level_named(typed: str | None) -> str:
    return pick(typed or DEFAULT_LEVEL, {level: level for level in LEVELS}, "computer level")


def change(
    store: Store,
    asker: Asker,
    kind: str | None,
    action: Callable[Concatenate[Db, Sitting, Asker, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Sitting:
    """Runs one of the actions below as a command, and plays on if nobody is left to wait for."""
    with changing(store, asker, kind) as (db, sitting):
        action(db, sitting, asker, *args, **kwargs)
    if sitting.ticking and sitting.all_ready:
        clock.proceed(store, asker.now, sitting.id)
    return sitting


def sit(sitting: Sitting, user: int, side: str) -> Seat:
    """Puts a user on a side, in place of the computer if it had it. It checks secrecy, but not authority."""
    seen = sitting.side_seen(user)
    if seen not in (None, side):
        whose = "every side's" if seen == EVERY_SIDE else f"{seen}'s"
        game = "campaign" if sitting.parent else sitting.kind
        raise Refusal(f"Someone who has seen {whose} secrets cannot play {side} in the same {game}.")
    if side in sitting.out:
        raise Refusal(f"{side} has no more part in this {sitting.kind}.")
    seat = sitting.seat(user)
    if seat and seat.side == side:
        return seat
    if seat:
        sitting.seats.remove(seat)
    if len(sitting.seats) >= MOST_SEATS:
        raise Refusal(f"A {sitting.kind} seats at most {MOST_SEATS} people.")
    sitting.seats.append(Seat(user, side, until_contact=False))
    sitting.computers.pop(side, None)
    if sitting.status == "running":
        sitting.mark_seen(user, side)
    return sitting.seats[-1]


def assign(sitting: Sitting, seat: Seat, ships: Sequence[str]) -> None:
    for mate in sitting.team(seat.side):
        mate.ships = [ship for ship in mate.ships if ship not in ships]
    seat.ships += ships
    seat.idle = seat.idle and not ships


def join(db: Db, sitting: Sitting, asker: Asker, typed: str | None, replacing: int | None = None) -> Seat:
    """Any side in the lobby. Later, only an empty or offered seat, or one's own back from the computer."""
    require_open(sitting)
    side = sitting.side_named(typed) if typed else _obvious_side(sitting, asker.user)
    mine = sitting.seat(asker.user)
    sitting.active_at = asker.now
    if sitting.status == "lobby":
        return sit(sitting, asker.user, side)
    if mine and mine.side == side and replacing in (None, asker.user):
        clock.attend(db, sitting, mine, asker.now)
        return mine
    absent = next((seat for seat in sitting.team(side) if seat.offered and replacing in (None, seat.user)), None)
    free = absent or side in sitting.vacant or (side in sitting.computers and sitting.side_seen(asker.user) is not None)
    if not free or (replacing and not absent):
        raise Refusal(f"{side} has no open seat. One of its captains, or the GM, can give you one.")
    seat = sit(sitting, asker.user, side)
    if absent:
        _replace(sitting, absent, seat)
    instead: list[Word] = [" in place of ", Who(absent.user)] if absent else []
    announce(db, sitting, asker.now, Who(asker.user), f" took a seat for {side}", *instead, ".")
    clock.attend(db, sitting, seat, asker.now)
    return seat


def _obvious_side(sitting: Sitting, user: int) -> str:
    seat = sitting.seat(user)
    offered = [each.side for each in sitting.seats if each.offered]
    found = [seat.side if seat else sitting.side_seen(user), *sitting.vacant, *offered]
    if side := next(filter(None, found), None):
        return side
    raise Refusal(f"Every side is taken. To join a team, name its side: {', '.join(sitting.sides)}.")


def _replace(sitting: Sitting, old: Seat, new: Seat) -> None:
    assign(sitting, new, old.ships)
    sitting.seats.remove(old)


def leave(db: Db, sitting: Sitting, asker: Asker) -> None:
    require_open(sitting)
    seat = require_seat(sitting, asker.user)
    if sitting.status == "running":
        announce(db, sitting, asker.now, Who(asker.user), f" left {seat.side}.")
    unseat(db, sitting, seat, asker.now)


def unseat(db: Db, sitting: Sitting, seat: Seat, now: datetime) -> None:
    """Their ships fall to their team, if they have one."""
    sitting.seats.remove(seat)
    if sitting.status != "running":
        return
    for mate in sitting.team(seat.side):
        mate.idle = mate.idle and seat.idle
    if not sitting.seats and not sitting.hold:
        clock.go_dormant(db, sitting, now)
    elif seat.side in sitting.vacant:
        post(db, sitting, SeatOffer(sitting.id, seat.side, None))


def seat_computer(db: Db, sitting: Sitting, asker: Asker, typed: str | None, level: str) -> None:
    """For a side that is empty or has gone quiet, or that the asker plays alone. A neutral GM may give it any side."""
    require_open(sitting)
    require_part(sitting, asker)
    side = sitting.side_named(typed) if typed else _side_for_computer(sitting, asker.user)
    team = sitting.team(side)
    impartial = is_gm(sitting, asker) and (sitting.status == "lobby" or sitting.neutral(asker.user))
    if not impartial and any(seat.user != asker.user and not seat.offered for seat in team):
        raise Refusal(f"{side} has a captain who is still playing. They can hand it to the computer themselves.")
    sitting.seats = [seat for seat in sitting.seats if seat.side != side]
    sitting.computers[side] = level
    sitting.active_at = asker.now
    if sitting.status == "running":
        instead = [" in place of ", *people(seat.user for seat in team)] if team else []
        announce(db, sitting, asker.now, Who(asker.user), f" gave {side} to the computer ({level})", *instead, ".")


def _side_for_computer(sitting: Sitting, user: int) -> str:
    if not sitting.vacant and sitting.status == "running" and (seat := sitting.seat(user)):
        return seat.side
    if not sitting.vacant:
        raise Refusal(f"No side is empty. Name the one for the computer: {', '.join(sitting.sides)}.")
    return sitting.vacant[-1]


def cover(db: Db, sitting: Sitting, asker: Asker, side: str, absent: int | None, level: str) -> None:
    """Settles an offered seat with no substitute: its team takes the ships, or else the computer takes the side."""
    require_open(sitting)
    require_part(sitting, asker)
    seat = sitting.seat(absent) if absent else None
    if not (seat.offered if seat else side in sitting.vacant):
        raise Refusal("That seat is no longer open.")
    if seat and len(sitting.team(side)) > 1:
        announce(
            db, sitting, asker.now, Who(asker.user), " passed the ships of ", Who(seat.user), f" to the rest of {side}."
        )
        unseat(db, sitting, seat, asker.now)
    else:
        seat_computer(db, sitting, asker, side, level)


def hand_over(db: Db, sitting: Sitting, asker: Asker, to: int, ships: Sequence[str]) -> None:
    """Gives some ships to a team-mate or a newcomer or, with none named, the whole seat."""
    require_open(sitting)
    mine, theirs = require_seat(sitting, asker.user), sitting.seat(to)
    if to == asker.user or (theirs and theirs.side != mine.side):
        raise Refusal("Hand over to a team-mate, or to someone who has no seat.")
    if to == sitting.gm and sitting.status == "running" and sitting.neutral(to):
        raise Refusal("A seat would cost the GM their neutrality, so only they can choose to take one.")
    if foreign := [ship for ship in ships if not sitting.commands(mine, ship)]:
        raise Refusal(f"{foreign[0]} is a team-mate's, so it is not yours to hand over.")
    theirs = sit(sitting, to, mine.side)
    theirs.unlock()
    clock.attend(db, sitting, mine, asker.now)
    if ships:
        assign(sitting, theirs, ships)
    else:
        _replace(sitting, mine, theirs)
    what = f"part of {mine.side}'s fleet" if ships else f"their seat for {mine.side}"
    announce(db, sitting, asker.now, Who(asker.user), f" handed {what} to ", Who(to), ".", ping=[to])


def appoint(db: Db, sitting: Sitting, asker: Asker, user: int, side: str | None, ships: Sequence[str] = ()) -> None:
    """The GM seats someone or, with no side, unseats them. A GM who plays cannot touch an enemy side that is manned."""
    require_open(sitting)
    require_gm(sitting, asker)
    seat = sitting.seat(user)
    touched = side or (seat.side if seat else None)
    if not touched:
        raise Refusal("They have no seat to take away. To give them one, name a side.")
    active = [each for each in sitting.team(touched) if not each.offered and (side or each is seat)]
    rival = not sitting.neutral(asker.user) and sitting.side_seen(asker.user) != touched
    if sitting.status == "running" and active and (rival or (user == asker.user and not seat)):
        raise Refusal(
            f"You have an interest in this {sitting.kind}, so {touched}'s own captains must hand over its seats. "
            f"A seat also opens after {MISSES_ALLOWED} missed deadlines."
        )
    gm = as_gm(sitting, asker)
    if side:
        assign(sitting, sit(sitting, user, side), ships)
        announce(db, sitting, asker.now, *gm, " seated ", Who(user), f" for {side}.", ping=[user])
    elif seat:
        announce(db, sitting, asker.now, *gm, " unseated ", Who(user), f" from {seat.side}.")
        unseat(db, sitting, seat, asker.now)


def require_full(sitting: Sitting, asker: Asker) -> None:
    """Checks that the asker may start the game now."""
    require_open(sitting)
    if sitting.status != "lobby":
        raise Refusal(f"This {sitting.kind} has already started.")
    require_part(sitting, asker)
    if sitting.vacant:
        kind = sitting.kind
        raise Refusal(f"Nobody plays {', '.join(sitting.vacant)} yet. Use /{kind} join, or /{kind} computer.")
