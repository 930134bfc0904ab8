"""Takes back a campaign's last round: at a neutral GM's word, or with every side's consent."""

from datetime import datetime

from engine.campaign.model.state import Campaign
from engine.campaign.reports.wording import moment, moment_words
from engine.common.refusal import Refusal
from engine.common.text import within
from engine.reports.notes import words_of
from games import experience
from games.campaigns.looking import KIND
from games.campaigns.rounds import save_round
from games.records.sessions import Asker, Session, Vote
from games.sessions import clock, votes
from games.sessions.access import announce, as_gm, changing, find, is_umpire, require_part, require_running
from games.store import Db, Store, campaigns

CHANGES_ROOM = 1200


def target(store: Store, asker: Asker) -> tuple[Session, str, str]:
    """The campaign, the moment that it would go back to, and words for what else would be taken back."""
    with store.read() as db:
        session = find(db, asker, KIND)
        require_part(session, asker)
        return session, moment_words(_earlier(db, session).world).in_sentence, _also(campaigns.get(db, session.id))


def _also(campaign: Campaign) -> str:
    if not campaign.changes:
        return ""
    changes = within([words_of(change) for change in campaign.changes], CHANGES_ROOM, "and {} more")
    return f" That also takes back these later changes: {'; '.join(changes)}."


def undo(store: Store, asker: Asker) -> None:
    """A neutral GM simply does it. Anyone else calls a vote, or agrees to the one that is open."""
    with changing(store, asker, KIND, urgent=True) as (db, session):
        require_part(session, asker)
        earlier = _earlier(db, session)
        what, also = moment_words(earlier.world).in_sentence, _also(campaigns.get(db, session.id))
        if is_umpire(session, asker):
            announce(db, session, asker.now, *as_gm(session, asker), f" undid {what}.{also}")
            _go_back(db, session, earlier, asker.now)
        else:
            votes.propose(db, session, asker, UNDO, f" asks to undo {what}.{also}")


def _undo_as_agreed(db: Db, session: Session, vote: Vote, now: datetime) -> None:
    """The later changes are named again, since there may be more of them than when the vote was called."""
    earlier = _earlier(db, session)
    announce(db, session, now, f"{moment(earlier.world)} is undone.{_also(campaigns.get(db, session.id))}")
    _go_back(db, session, earlier, now)


UNDO = votes.register(
    votes.Matter(KIND, "rewind", "undo", _undo_as_agreed, umpire_decides=True, waits_for_empty_sides=False)
)


def _earlier(db: Db, session: Session) -> Campaign:
    require_running(session)
    if earlier := campaigns.earlier(db, session.id):
        return earlier
    raise Refusal("There is no round to undo. Only the last that was played can be, and only once.")


def _go_back(db: Db, session: Session, earlier: Campaign, now: datetime) -> None:
    """The orders that were sent come back, and every side is awaited."""
    undone = campaigns.get(db, session.id)
    if experience.take_back(db, undone.awarded, earlier.overpaid):
        words = "Some of that round's XP was already spent. It counts against what those characters next earn here."
        announce(db, session, now, words)
    for name, side in earlier.sides.items():
        side.delegates = undone.sides[name].delegates
    campaigns.forget_since(db, session.id, earlier.world.first_kept_round)
    if session.hold == "stuck":
        clock.release(db, session, now)
    session.active_at, earlier.world.excused = now, []
    save_round(db, session, earlier, now, None)
