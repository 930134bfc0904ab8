"""Opens a campaign's lobby, and starts it."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from engine.campaign.model.state import Campaign
from engine.campaign.play import rounds
from engine.campaign.setup.library import (
    CAMPAIGN_OPTIONS,
    DEFAULT,
    read_campaign,
    ready_campaigns,
    set_up,
    with_options,
)
from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.shipyard.catalogue import read_catalogue
from games.battles.opening import read_options
from games.campaigns.looking import KIND, CampaignViewer, designs_of, viewer_of
from games.campaigns.rounds import fight, open_battles, save_round
from games.records.deadlines import Limit
from games.records.sessions import Asker, Session
from games.sessions import access, clock, readiness
from games.sessions.dice import new_secret
from games.shipyard import designs
from games.store import Db, Store, campaigns, imported_battles
from games.workers import heavy


class Terms(Struct, frozen=True):
    """What was typed or uploaded."""

    name: str | None = None
    file: bytes | None = None
    figures: bytes | None = None
    rules: str | None = None
    deadline: str | None = None
    options: str = ""


def open_lobby(store: Store, asker: Asker, terms: Terms) -> CampaignViewer:
    """The asker becomes its GM."""
    if terms.name and terms.file is not None:
        raise Refusal("Name a campaign or attach a file, not both.")
    file = (
        pick(terms.name or DEFAULT, ready_campaigns(), "campaign")
        if terms.file is None
        else heavy(read_campaign, terms.file)
    )
    file = replace(file, settings=replace(file.settings, rules=terms.rules or file.settings.rules))
    file = with_options(file, read_options(terms.options, CAMPAIGN_OPTIONS))
    with store.read() as db:
        figures = designs.catalogue(db, asker.guild) if terms.figures is None else heavy(read_catalogue, terms.figures)
        campaign = heavy(set_up, file, new_secret(), figures, designs_of(db, asker))
        limit = clock.limit_for(db, asker.user, terms.deadline)
    with store.write() as db:
        return viewer_of(db, create(db, campaign, asker, limit), campaign, None)


def create(db: Db, campaign: Campaign, asker: Asker, limit: Limit | None) -> Session:
    session = Session(
        kind=KIND,
        title=campaign.world.title,
        guild=asker.guild,
        channel=asker.channel,
        gm=asker.user,
        sides=list(campaign.world.sides),
        out=list(campaign.world.relations.neutrals),
        relations=campaign.world.relations,
        moment="Lobby",
        limit=limit,
        active_at=asker.now,
    )
    access.add(db, session)
    campaigns.put(db, session.id, campaign)
    return session


def start(store: Store, asker: Asker) -> Session:
    return readiness.start(store, asker, KIND, _begin)


def _begin(db: Db, session: Session, now: datetime) -> None:
    """A series has no orders to wait for, so its first battle opens at once."""
    campaign = campaigns.get(db, session.id)
    words = f"{session.title} begins. Its dice follow from a secret with the hash {commitment(campaign.secret)}."
    access.announce(db, session, now, words)
    if session.stop:
        _resume(db, session, campaign, now)
    elif campaign.world.chapters:
        fight(db, session, campaign, rounds.run_on(campaign, {}, {}, ()), now, 1)
    else:
        save_round(db, session, campaign, now, None)


def _resume(db: Db, session: Session, campaign: Campaign, now: datetime) -> None:
    """An imported campaign goes on from where it was exported, even in the middle of its battles."""
    words = "An import brings no characters along. Post yours to their ships again with /campaign crew."
    access.announce(db, session, now, words)
    if fronts := campaign.world.fronts:
        battles = {at: imported_battles.take(db, session.id, at) for at in fronts}
        open_battles(db, session, campaign, battles, now, campaign.world.round)
    else:
        save_round(db, session, campaign, now, None)
