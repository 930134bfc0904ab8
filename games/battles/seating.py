"""Seats, for the commands that also name ships."""

import re

from engine.orders.names import find
from engine.reading import plain
from engine.refusal import Refusal
from engine.view import View
from games.battles.looking import gm_view
from games.battles.record import KIND
from games.battles.stops import current
from games.sittings import seats
from games.sittings.access import require_gm, require_seat
from games.sittings.records import Asker, Sitting
from games.store import Db


def join(db: Db, sitting: Sitting, asker: Asker, side: str | None, ships: str | None) -> None:
    """Only ships that no team-mate holds can be claimed."""
    # A refusal undoes the joining, so it must not show what only the new side can see.
    view = _view(db, sitting, asker) if ships else None
    seat = seats.join(db, sitting, asker, side)
    tags = _tags(view, seat.side, ships) if view and ships else []
    if taken := [tag for tag in tags if not sitting.commands(seat, tag)]:
        raise Refusal(f"{taken[0]} is a team-mate's. They can give it to you with /battle handover.")
    seats.assign(sitting, seat, tags)


def hand_over(db: Db, sitting: Sitting, asker: Asker, to: int, ships: str | None) -> None:
    side = require_seat(sitting, asker.user).side
    seats.hand_over(db, sitting, asker, to, _tags(_view(db, sitting, asker), side, ships) if ships else [])


def appoint(db: Db, sitting: Sitting, asker: Asker, user: int, typed: str | None, ships: str | None) -> None:
    """With ships and no side, the user stays on their side."""
    require_gm(sitting, asker)
    seat = sitting.seat(user)
    side = sitting.side_named(typed) if typed else seat.side if seat and ships else None
    if ships and not (side and sitting.kind == KIND):
        raise Refusal("Ships can be given only in a battle, and with a side.")
    tags = _tags(_view(db, sitting, asker), side, ships) if side and ships else []
    seats.appoint(db, sitting, asker, user, side, tags)


def _view(db: Db, sitting: Sitting, asker: Asker) -> View:
    return gm_view(sitting, current(db, sitting), asker)


def _tags(view: View, side: str, typed: str) -> list[str]:
    tags = [tag for item in re.split(r"[,;]| and ", plain(typed)) if item.strip() for tag in _named(view, item)]
    if foreign := [tag for tag in tags if tag not in view.ships or view.ships[tag].side != side]:
        raise Refusal(f"{foreign[0]} is not one of {side}'s ships.")
    if not tags:
        raise Refusal("Name the ships by their tags, as in U1, U2.")
    return list(dict.fromkeys(tags))


def _named(view: View, item: str) -> list[str]:
    """One name, which may have spaces in it, or several tags."""
    tags = {tag.casefold(): tag for tag in view.ships}
    words = item.casefold().split()
    return [tags[word] for word in words] if all(word in tags for word in words) else [find(view, item.strip())]
