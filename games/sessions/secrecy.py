"""What a person may see of a game. Every view, suggestion, refusal, export and GM power asks `clearance`."""

from typing import NamedTuple

from engine.common.refusal import Refusal
from games.records.sessions import EVERY_SIDE, Asker, Session
from games.sessions.access import announce, as_gm, is_gm, is_umpire
from games.store import Db


class Clearance(NamedTuple):
    """With neither a side nor everything, a person sees nothing secret."""

    side: str | None
    everything: bool


def clearance(session: Session, user: int | None, *, gm: bool = False, hides_ships: bool = False) -> Clearance:
    """The session must come from `access`, which brings in what people have seen elsewhere in its campaign.

    `gm` is for a GM who is using a power. Otherwise a referee sees as the side that they are ordering does.
    A battle that `hides_ships` keeps its secrets until its campaign ends."""
    seat = session.seat(user) if user else None
    # Sides can still be changed in the lobby, so a seat there shows nothing.
    side = seat.side if seat and session.status != "lobby" else None
    published = session.status == "over" and not (hides_ships and session.parent and not session.parent_over)
    admitted = gm and user is not None and session.side_seen(user) == EVERY_SIDE and session.neutral(user)
    return Clearance(side, published or admitted)


def sees_everything(session: Session, asker: Asker, *, hides_ships: bool = False) -> bool:
    return clearance(session, asker.user, gm=is_gm(session, asker), hides_ships=hides_ships).everything


def admit_gm(db: Db, session: Session, asker: Asker, what: str, *, or_alone: bool = False) -> None:
    """Lets a neutral GM into every side's secrets for good or, with `or_alone`, one who has no human rival."""
    if not (is_umpire(session, asker) or (or_alone and is_gm(session, asker) and session.plays_alone(asker.user))):
        game = "campaign" if session.parent else session.kind
        alone = ", or who plays alone," if or_alone else ""
        raise Refusal(f"Until the {game} ends, only a GM who has never had a seat in it{alone} can {what}.")
    if session.side_seen(asker.user) != EVERY_SIDE:
        session.mark_seen(asker.user, EVERY_SIDE)
        game = "battle or its campaign" if session.parent else session.kind
        words = f" can now see every side's secrets, and so cannot take a new seat in this {game}."
        announce(db, session, asker.now, *as_gm(session, asker), words)


def chose_the_file(session: Session, user: int) -> bool:
    """Returns whether this is a lobby that the user opened, so that what its file says is no secret from them."""
    # An imported lobby is past its first stop, and holds a game in progress.
    return not session.stop and user == session.gm and not session.gm_changed
