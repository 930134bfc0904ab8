"""What a person may see of a game. Every view, suggestion, refusal, export and GM power asks `clearance`."""

from typing import NamedTuple

from engine.refusal import Refusal
from games.sittings.access import announce, as_gm, is_gm, is_umpire
from games.sittings.records import EVERY_SIDE, Asker, Sitting
from games.store import Db


class Clearance(NamedTuple):
    """With neither a side nor everything, a person sees nothing secret."""

    side: str | None
    everything: bool


def clearance(sitting: Sitting, user: int | None, *, gm: bool = False, hides_ships: bool = False) -> Clearance:
    """The sitting must come from `access`, which brings in what people have seen elsewhere in its campaign.

    `gm` is for a GM who is using a power. A battle that `hides_ships` keeps its secrets until its campaign ends."""
    seat = sitting.seat(user) if user else None
    # Sides can still be changed in the lobby, so a seat there shows nothing.
    side = seat.side if seat and sitting.status != "lobby" else None
    published = sitting.status == "over" and not (hides_ships and sitting.parent and not sitting.parent_over)
    admitted = gm and user is not None and sitting.side_seen(user) == EVERY_SIDE and sitting.neutral(user)
    return Clearance(side, published or admitted)


def sees_everything(sitting: Sitting, asker: Asker, *, hides_ships: bool = False) -> bool:
    return clearance(sitting, asker.user, gm=is_gm(sitting, asker), hides_ships=hides_ships).everything


def admit_gm(db: Db, sitting: Sitting, asker: Asker, what: str, *, or_alone: bool = False) -> None:
    """Lets a neutral GM into every side's secrets for good or, with `or_alone`, one who has no human rival."""
    if not (is_umpire(sitting, asker) or (or_alone and is_gm(sitting, asker) and sitting.plays_alone(asker.user))):
        game = "campaign" if sitting.parent else sitting.kind
        alone = ", or who plays alone," if or_alone else ""
        raise Refusal(f"Until the {game} ends, only a GM who has never had a seat in it{alone} can {what}.")
    if sitting.side_seen(asker.user) != EVERY_SIDE:
        sitting.mark_seen(asker.user, EVERY_SIDE)
        game = "battle or its campaign" if sitting.parent else sitting.kind
        words = f" can now see every side's secrets, and so cannot take a new seat in this {game}."
        announce(db, sitting, asker.now, *as_gm(sitting, asker), words)


def chose_the_file(sitting: Sitting, user: int) -> bool:
    """Whether this is a lobby that the user opened, so that what its file says is no secret from them."""
    # An imported lobby is past its first stop, and holds a game in progress.
    return not sitting.stop and user == sitting.gm and not sitting.gm_changed
