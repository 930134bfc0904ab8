"""What the asker may see of a campaign. Everything shown to anyone starts here."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from engine.campaign.crews import Characters
from engine.campaign.forces import Designs
from engine.campaign.state import Campaign, Side, View
from games.shipyard import designs
from games.sittings.access import changing, find
from games.sittings.records import Asker, Sitting
from games.sittings.secrecy import admit_gm, chose_the_file, clearance, sees_everything
from games.store import Db, Store, campaigns, characters, sittings

KIND = "campaign"


class Sight(Struct, frozen=True):
    sitting: Sitting
    view: View
    characters: Characters
    battles: list[Sitting]


def look(store: Store, asker: Asker, side: str | None = None) -> Sight:
    """As the asker's side sees it. A GM with no seat may name a side, and anyone may once it is over."""
    if side is not None:
        with changing(store, asker, KIND) as (db, sitting):
            side = sitting.side_named(side)
            admit(db, sitting, asker, side)
            return sight_of(db, sitting, campaigns.get(db, sitting.id), side)
    with store.read() as db:
        sitting = find(db, asker, KIND)
        return sight_of(db, sitting, campaigns.get(db, sitting.id), clearance(sitting, asker.user).side)


def recall(store: Store, asker: Asker, side: str | None, rounds: int) -> View:
    """A view whose news and ledger reach back so many rounds."""
    sight = look(store, asker, side)
    with store.read() as db:
        return with_history(db, sight.sitting.id, sight.view, sight.view.world.round - rounds)


def with_history(db: Db, game: int, view: View, since: int) -> View:
    world, own = view.world, view.own
    public, private = (campaigns.pages(db, game, name, since) for name in ("", own.name))
    if own.name:
        news, ledger = (
            [item for page in private for item in page.news],
            [row for page in private for row in page.ledger],
        )
        own = replace(own, news=news + own.news, ledger=ledger + own.ledger)
    return View(replace(world, news=[item for page in public for item in page.news] + world.news), own)


def sight_of(db: Db, sitting: Sitting, campaign: Campaign, side: str | None) -> Sight:
    view = campaign.view(side)
    battles = [battle for number in sitting.children if (battle := sittings.get(db, number))]
    return Sight(sitting, view, aboard(db, [view.own]), battles)


def admit(db: Db, sitting: Sitting, asker: Asker, side: str) -> None:
    """Lets the asker into a side's secrets: their own or, if that wrongs no player, any side's for the GM."""
    own = side == clearance(sitting, asker.user).side
    if not (own or sees_everything(sitting, asker) or chose_the_file(sitting, asker.user)):
        admit_gm(db, sitting, asker, f"see {side}'s secret fleets", or_alone=True)


def aboard(db: Db, sides: Iterable[Side]) -> Characters:
    """The characters at these sides' stations, as their sheets stand now."""
    numbers = {number for side in sides for vessel in side.vessels() for number in vessel.officers.values()}
    return {number: stored.character for number in numbers if (stored := characters.get(db, number))}


def designs_of(db: Db, asker: Asker) -> Designs:
    return {name: saved.design for name, saved in designs.usable(db, asker.guild, asker.user).items()}


def look_with_designs(store: Store, asker: Asker) -> tuple[Sight, Designs]:
    with store.read() as db:
        known = designs_of(db, asker)
    return look(store, asker), known
