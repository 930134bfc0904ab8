"""Taking a campaign out as a file, and bringing one in."""

from msgspec.structs import replace

from engine.campaign.model.state import Campaign, Entry
from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.model import upgrades
from engine.model.notes import Note
from games.battles import exports
from games.campaigns import archive
from games.campaigns.looking import KIND, CampaignViewer, viewer_of, with_history
from games.campaigns.opening import create
from games.campaigns.rounds import retire_seats, save_round
from games.records.export_file import LARGEST_EXPORT, format_of
from games.records.sessions import EVERY_SIDE, Asker, Session
from games.records.words import Who
from games.sessions import clock
from games.sessions.access import announce, find, look_up
from games.sessions.dice import new_secret, retire_exported
from games.sessions.secrecy import clearance
from games.store import Db, Store, battles, campaigns, imported_battles, sessions
from games.store.battles import Packed
from games.workers import heavy


def export(store: Store, asker: Asker, whole: bool | None = None) -> tuple[str, bytes, bool]:
    """The file's name and content, and whether it is whole, by the same rule as for a battle."""
    session = look_up(store, asker, KIND)
    whole = exports.grant_whole(store, asker, session, whole)
    with store.read() as db:
        # Battles that opened since the grant were no part of it, and so make it out of date.
        session = find(db, replace(asker, game=session.id, stop=session.stop), KIND)
        campaign = campaigns.get(db, session.id)
        side = None if whole else clearance(session, asker.user).side
        seen = _with_past(db, session, campaign, [each for each in session.sides if whole or each == side])
        if whole:
            seen.secret, seen.earlier_secrets = campaign.secret, campaign.earlier_secrets
            seen.lineups, seen.frames, seen.scenarios = campaign.lineups, campaign.frames, campaign.scenarios
        fought = _open_battles(db, session) if whole else {}
    if whole:
        retire_exported(store, [session.id, *session.children], asker.now)
    made = archive.CampaignExport(archive.FORMAT, upgrades.FORMAT, commitment(campaign.secret), whole, seen, side=side)
    return *heavy(_file, made, fought, exports.stem(session)), whole


def _with_past(db: Db, session: Session, campaign: Campaign, sides: list[str]) -> Campaign:
    """Built from these sides' views, so that nothing secret can be left in by mistake."""
    world = with_history(db, session.id, campaign.view(None), 0).world
    seen = {side: with_history(db, session.id, campaign.view(side), 0).own for side in sides}
    for own in seen.values():
        if missing := own.credits - sum(entry.credits for entry in own.ledger):
            own.ledger.insert(0, Entry(0, missing, Note("entries-damaged")))
        # A character is its owner's, and its id means nothing in another database.
        for vessel in own.vessels():
            vessel.officers = {}
    return Campaign(secret="", world=world, sides=seen)


def _open_battles(db: Db, session: Session) -> dict[str, Packed]:
    found = {}
    for number, system in campaigns.open_battles(db, session.id).items():
        battle = sessions.get(db, number)
        if not battle or battle.status == "lobby":
            raise Refusal(f"The battle at {system} has not opened yet, or is damaged. Try again once it has opened.")
        found[system] = battles.packed(db, number, battle.stop)
    return found


def _file(made: archive.CampaignExport, fought: dict[str, Packed], stem: str) -> tuple[str, bytes]:
    made.battles = {system: exports.whole_export(stored) for system, stored in fought.items()}
    return archive.pack(made, stem)


def is_campaign(store: Store, name: str, raw: bytes) -> bool:
    return heavy(format_of, name, raw, LARGEST_EXPORT) == archive.FORMAT


def bring_in(store: Store, asker: Asker, name: str, raw: bytes, deadline: str | None = None) -> CampaignViewer:
    """Opens a lobby for a running campaign, whose seats are taken afresh. A finished one comes back to be looked at."""
    with store.read() as db:
        limit = clock.limit_for(db, asker.user, deadline)
    campaign, fought = heavy(archive.playable, name, raw)
    campaign.changes = []
    if not campaign.world.outcome:
        campaign.secret, campaign.earlier_secrets = new_secret(), []
    for side in campaign.sides.values():
        side.delegates = False
    with store.write() as db:
        session = create(db, campaign, asker, limit)
        # A lobby that is past its first stop holds a game in progress, as an imported battle's does.
        session.stop = 1
        session.mark_seen(asker.user, EVERY_SIDE)
        retire_seats(session, campaign.world)
        for system, stored in fought.items():
            imported_battles.put(db, session.id, system, stored)
        announce(db, session, asker.now, Who(asker.user), f" imported {session.title}, and is its GM.")
        if campaign.world.outcome:
            save_round(db, session, campaign, asker.now, campaign.world.round)
        sessions.save(db, session)
        return viewer_of(db, session, campaign, None)
