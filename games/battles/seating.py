"""Seats, for the commands that also name ships."""

import re

from engine.common.refusal import Refusal
from engine.common.user_input import plain
from engine.model.view import View
from engine.orders.names import find
from games.battles.looking import gm_view
from games.battles.stops import current
from games.records.battles import KIND
from games.records.sessions import Asker, Session
from games.sessions import seats
from games.sessions.access import require_gm, require_seat
from games.store import Db


def join(db: Db, session: Session, asker: Asker, side: str | None, ships: str | None) -> None:
    """Only ships that no team-mate holds can be claimed."""
    # A refusal undoes the joining, so it must not show what only the new side can see.
    view = _view(db, session, asker) if ships else None
    seat = seats.join(db, session, asker, side)
    tags = _tags(view, seat.side, ships) if view and ships else []
    if taken := [tag for tag in tags if not session.commands(seat, tag)]:
        raise Refusal(f"{taken[0]} is a team-mate's. They can give it to you with /battle handover.")
    seats.assign(session, seat, tags)


def hand_over(db: Db, session: Session, asker: Asker, to: int, ships: str | None) -> None:
    side = require_seat(session, asker.user).side
    seats.hand_over(db, session, asker, to, _tags(_view(db, session, asker), side, ships) if ships else [])


def appoint(
    db: Db, session: Session, asker: Asker, user: int, typed: str | None, ships: str | None, leads: bool | None = None
) -> None:
    """With ships or `leads` and no side, the user stays on their side."""
    require_gm(session, asker)
    seat = session.seat(user)
    side = seat.side if seat and (ships or leads is not None) else None
    if typed:
        side = session.side_named(typed)
    if ships and not (side and session.kind == KIND):
        raise Refusal("Ships can be given only in a battle, and with a side.")
    tags = _tags(_view(db, session, asker), side, ships) if side and ships else []
    seats.appoint(db, session, asker, user, side, tags, leads)


def _view(db: Db, session: Session, asker: Asker) -> View:
    return gm_view(session, current(db, session), asker)


def _tags(view: View, side: str, typed: str) -> list[str]:
    tags = [tag for item in re.split(r"[,;]| and ", plain(typed)) if item.strip() for tag in _named(view, item)]
    if foreign := [tag for tag in tags if tag not in view.ships or view.ships[tag].side != side]:
        raise Refusal(f"{foreign[0]} is not one of {side}'s ships.")
    if not tags:
        raise Refusal("Name the ships by their tags, as in U1, U2.")
    return list(dict.fromkeys(tags))


def _named(view: View, item: str) -> list[str]:
    """Reads one name, which may have spaces in it, or several tags."""
    tags = {tag.casefold(): tag for tag in view.ships}
    words = item.casefold().split()
    return [tags[word] for word in words] if all(word in tags for word in words) else [find(view, item.strip())]
