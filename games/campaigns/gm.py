"""What a campaign's GM can do. All of it is announced."""

from msgspec.structs import replace

from engine.campaign.model.state import CampaignResult
from engine.campaign.setup import edits
from engine.common.user_input import pick
from engine.model.notes import Note
from games.campaigns.looking import KIND, admit, designs_of
from games.campaigns.rounds import abandon, save_round
from games.records.sessions import Asker
from games.sessions.access import announce, as_gm, changing, require_gm, require_open
from games.store import Store, campaigns
from games.store.damage import DamagedRow


def edit(store: Store, asker: Asker, what: str, side: str | None, target: str, value: str) -> str:
    what = pick(what, {name: name for name in edits.EDITS}, "edit called")
    secret = edits.EDITS[what].secret
    # Even a refusal can name a side's ships, so the look is stored and announced whatever comes of the edit.
    with changing(store, asker, KIND) as (db, session):
        require_open(session)
        require_gm(session, asker)
        side = side and session.side_named(side)
        if secret and side:
            admit(db, session, asker, side)
    with changing(store, replace(asker, game=session.id, stop=session.stop), KIND) as (db, session):
        campaign = campaigns.get(db, session.id)
        done = edits.edit(campaign, what, side, target, value, designs_of(db, asker))
        public = f"changed the forces of {side} ({what}), which is told how" if secret else done
        campaigns.put(db, session.id, campaign)
        announce(db, session, asker.now, *as_gm(session, asker), f" {public}.")
    return done


def end(store: Store, asker: Asker, winner: int | None) -> None:
    """`winner` is a side's place."""
    with changing(store, asker, KIND, urgent=True) as (db, session):
        require_open(session)
        require_gm(session, asker)
        announce(db, session, asker.now, *as_gm(session, asker), " ended the campaign.")
        try:
            campaign = campaigns.get(db, session.id)
        except DamagedRow:
            abandon(db, session, asker.now)
            return
        campaign.world.outcome = CampaignResult(None if winner is None else session.sides[winner], Note("ended-by-gm"))
        save_round(db, session, campaign, asker.now, campaign.world.round)
