"""What the asker may see of a campaign. Everything shown to anyone starts here."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from engine.campaign.fleets.forces import Designs
from engine.campaign.model.state import Campaign, CampaignView, News, Side
from engine.vessels.crews import Characters
from games.records.sessions import Asker, Session
from games.sessions.access import changing, find
from games.sessions.secrecy import admit_gm, chose_the_file, clearance, sees_everything
from games.shipyard import designs
from games.store import Db, Store, campaigns, characters, sessions

KIND = "campaign"


class CampaignViewer(Struct, frozen=True):
    session: Session
    view: CampaignView
    characters: Characters
    battles: list[Session]


def look(store: Store, asker: Asker, side: str | None = None) -> CampaignViewer:
    """The view is the asker's side's. A GM with no seat may name a side, and anyone may once the campaign is over."""
    if side is not None:
        with changing(store, asker, KIND) as (db, session):
            side = session.side_named(side)
            admit(db, session, asker, side)
            return viewer_of(db, session, campaigns.get(db, session.id), side)
    with store.read() as db:
        session = find(db, asker, KIND)
        return viewer_of(db, session, campaigns.get(db, session.id), clearance(session, asker.user).side)


def recall(store: Store, asker: Asker, side: str | None, rounds: int) -> CampaignView:
    """A view whose news and ledger reach back so many rounds."""
    viewer = look(store, asker, side)
    with store.read() as db:
        return with_history(db, viewer.session.id, viewer.view, viewer.view.world.round - rounds)


def finished(store: Store, game: int) -> tuple[Campaign, list[News]] | None:
    """A campaign that is over, and so has no secrets, with the public news of all its rounds."""
    with store.read() as db:
        campaign = campaigns.get(db, game)
        return (campaign, with_history(db, game, campaign.view(None), 0).world.news) if campaign.world.outcome else None


def with_history(db: Db, game: int, view: CampaignView, since: int) -> CampaignView:
    world, own = view.world, view.own
    public, private = (campaigns.pages(db, game, name, since) for name in ("", own.name))
    if own.name:
        news, ledger = (
            [item for page in private for item in page.news],
            [row for page in private for row in page.ledger],
        )
        own = replace(own, news=news + own.news, ledger=ledger + own.ledger)
    return CampaignView(replace(world, news=[item for page in public for item in page.news] + world.news), own)


def viewer_of(db: Db, session: Session, campaign: Campaign, side: str | None) -> CampaignViewer:
    view = campaign.view(side)
    battles = [battle for number in session.children if (battle := sessions.get(db, number))]
    return CampaignViewer(session, view, aboard(db, [view.own]), battles)


def admit(db: Db, session: Session, asker: Asker, side: str) -> None:
    """Lets the asker into a side's secrets: their own or, if that wrongs no player, any side's for the GM."""
    own = side == clearance(session, asker.user).side
    if not (own or sees_everything(session, asker) or chose_the_file(session, asker.user)):
        admit_gm(db, session, asker, f"see {side}'s secret fleets", or_alone=True)


def aboard(db: Db, sides: Iterable[Side]) -> Characters:
    """The characters at these sides' stations, as their sheets stand now."""
    numbers = {number for side in sides for vessel in side.vessels() for number in vessel.officers.values()}
    return {number: stored.character for number in numbers if (stored := characters.get(db, number))}


def designs_of(db: Db, asker: Asker) -> Designs:
    return {name: saved.design for name, saved in designs.usable(db, asker.guild, asker.user).items()}


def look_with_designs(store: Store, asker: Asker) -> tuple[CampaignViewer, Designs]:
    with store.read() as db:
        known = designs_of(db, asker)
    return look(store, asker), known
