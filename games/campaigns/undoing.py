"""Takes back a campaign's last round: at a neutral GM's word, or with every side's consent."""

from datetime import datetime

from engine.campaign.state import Campaign
from engine.campaign.words import moment
from engine.refusal import Refusal
from games.campaigns.looking import KIND
from games.campaigns.rounds import arrive
from games.sittings import reminders
from games.sittings.access import announce, as_gm, changing, find, is_umpire, require_part, require_running
from games.sittings.records import Asker, Motion, Sitting
from games.sittings.words import Who, mid_sentence, people
from games.store import Db, Store, campaigns, characters


def target(store: Store, asker: Asker) -> tuple[Sitting, str]:
    """The campaign, and the moment that it would go back to."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        return sitting, mid_sentence(moment(_earlier(db, sitting, asker).world))


def undo(store: Store, asker: Asker) -> None:
    """A captain who asks gives their side's consent, which lapses when play moves on."""
    with changing(store, asker, KIND) as (db, sitting):
        earlier = _earlier(db, sitting, asker)
        what = mid_sentence(moment(earlier.world))
        if is_umpire(sitting, asker):
            announce(db, sitting, asker.now, *as_gm(sitting, asker), f" undid {what}.")
        elif asked := _still_to_agree(sitting, asker):
            words = f" asks to undo {what}. To agree, use /campaign undo. Over to "
            ping = reminders.may_ping(db, asked, asker.now)
            announce(db, sitting, asker.now, Who(asker.user), words, *people(asked), ".", ping=ping)
            return
        else:
            announce(db, sitting, asker.now, Who(asker.user), f" undid {what}, and no side is left to ask.")
        _go_back(db, sitting, earlier, asker.now)


def _earlier(db: Db, sitting: Sitting, asker: Asker) -> Campaign:
    require_part(sitting, asker)
    require_running(sitting)
    if earlier := campaigns.earlier(db, sitting.id):
        return earlier
    raise Refusal("There is no round to undo. Only the last that was played can be, and only once.")


def _still_to_agree(sitting: Sitting, asker: Asker) -> list[int]:
    """Notes the asker's consent. The computer always agrees."""
    motion = sitting.motion = sitting.motion or Motion(0, "rewind", [])
    seat = sitting.seat(asker.user)
    repeated = seat and seat.side in motion.agreed
    motion.agreed += [seat.side] if seat and not repeated else []
    asked = [each.user for each in sitting.seats if each.side not in (*motion.agreed, *sitting.out)]
    if asked and repeated:
        raise Refusal("Your side has already asked. One captain of each other side must use /campaign undo.")
    return asked


def _go_back(db: Db, sitting: Sitting, earlier: Campaign, now: datetime) -> None:
    """The orders that were sent come back, and nobody is ready."""
    undone = campaigns.get(db, sitting.id)
    for number, xp in undone.awarded.items():
        if stored := characters.get(db, number):
            characters.award_xp(db, number, -min(xp, stored.character.xp))
    for name, side in earlier.sides.items():
        side.delegates = undone.sides[name].delegates
    campaigns.forget_since(db, sitting.id, earlier.world.remembered)
    sitting.active_at = now
    arrive(db, sitting, earlier, now, None)
