"""Seats, for the commands that also name ships."""

import re

from engine import referee
from engine.orders.names import find
from engine.reading import plain
from engine.refusal import Refusal
from engine.view import View
from games.battles.record import KIND
from games.battles.stops import current
from games.sittings import seats
from games.sittings.access import require_gm, require_seat
from games.sittings.records import Asker, Sitting
from games.store import Db


def join(db: Db, sitting: Sitting, asker: Asker, side: str | None, ships: str | None) -> None:
    """Only ships that no team-mate holds can be claimed."""
    seat = seats.join(db, sitting, asker, side)
    tags = _tags(db, sitting, asker, seat.side, ships)
    if taken := [tag for tag in tags if not sitting.commands(seat, tag)]:
        raise Refusal(f"{taken[0]} is a team-mate's. They can give it to you with /battle handover.")
    seats.assign(sitting, seat, tags)


def hand_over(db: Db, sitting: Sitting, asker: Asker, to: int, ships: str | None) -> None:
    side = require_seat(sitting, asker.user).side
    seats.hand_over(db, sitting, asker, to, _tags(db, sitting, asker, side, ships))


def appoint(db: Db, sitting: Sitting, asker: Asker, user: int, typed: str | None, ships: str | None) -> None:
    """With ships and no side, the user stays on their side."""
    require_gm(sitting, asker)
    seat = sitting.seat(user)
    side = sitting.side_named(typed) if typed else seat.side if seat and ships else None
    if ships and not (side and sitting.kind == KIND):
        raise Refusal("Ships can be given only in a battle, and with a side.")
    seats.appoint(db, sitting, asker, user, side, _tags(db, sitting, asker, side, ships) if side else [])


def _tags(db: Db, sitting: Sitting, asker: Asker, side: str, typed: str | None) -> list[str]:
    """Ships of a side, looked for only among those that the asker may see."""
    if not typed:
        return []
    seat = sitting.seat(asker.user)
    view = referee.view(current(db, sitting), seat.side if seat and sitting.status != "lobby" else None)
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
