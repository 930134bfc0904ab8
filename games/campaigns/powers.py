"""What a campaign's GM can do. All of it is announced."""

from msgspec.structs import replace

from engine.campaign import edits
from engine.campaign.state import Outcome
from engine.reading import pick
from games.campaigns.looking import KIND, admit, designs_of
from games.campaigns.rounds import abandon, arrive
from games.sittings.access import announce, as_gm, changing, require_gm, require_open
from games.sittings.records import Asker
from games.store import Store, campaigns
from games.store.damage import Damaged


def edit(store: Store, asker: Asker, what: str, side: str | None, target: str, value: str) -> str:
    what = pick(what, {name: name for name in edits.EDITS}, "edit called")
    secret = edits.EDITS[what].secret
    # Even a refusal can name a side's ships, so the look is stored and announced whatever comes of the edit.
    with changing(store, asker, KIND) as (db, sitting):
        require_open(sitting)
        require_gm(sitting, asker)
        side = side and sitting.side_named(side)
        if secret and side:
            admit(db, sitting, asker, side)
    with changing(store, replace(asker, game=sitting.id, stop=sitting.stop), KIND) as (db, sitting):
        campaign = campaigns.get(db, sitting.id)
        done = edits.edit(campaign, what, side, target, value, designs_of(db, asker))
        public = f"changed the forces of {side} ({what}), which is told how" if secret else done
        campaign.changes.append(f"the GM changed the forces of {side} ({what})" if secret else f"the GM {done}")
        campaigns.put(db, sitting.id, campaign)
        announce(db, sitting, asker.now, *as_gm(sitting, asker), f" {public}.")
    return done


def end(store: Store, asker: Asker, winner: int | None) -> None:
    """`winner` is a side's place."""
    with changing(store, asker, KIND, urgent=True) as (db, sitting):
        require_open(sitting)
        require_gm(sitting, asker)
        announce(db, sitting, asker.now, *as_gm(sitting, asker), " ended the campaign.")
        try:
            campaign = campaigns.get(db, sitting.id)
        except Damaged:
            abandon(db, sitting, asker.now)
            return
        campaign.world.outcome = Outcome(None if winner is None else sitting.sides[winner], "the GM ended the campaign")
        arrive(db, sitting, campaign, asker.now, campaign.world.round)
