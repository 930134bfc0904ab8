"""Taking a battle out as a file, and bringing one in."""

from itertools import pairwise

from msgspec.structs import replace

from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model import upgrades
from engine.model.events import seen_by
from engine.model.view import View, imagine
from games.battles import archive, import_checks
from games.battles.archive import BattleExport
from games.battles.looking import Viewer, hides_ships, viewer_from, viewer_of
from games.battles.opening import create_imported
from games.battles.stops import current, post_ending
from games.records.battles import KIND, RecordedStop, Sheet, StopRecord
from games.records.sessions import EVERY_SIDE, Asker, Session
from games.records.words import Who
from games.sessions import clock
from games.sessions.access import announce, as_gm, changing, find
from games.sessions.dice import retire_exported
from games.sessions.secrecy import admit_gm, clearance
from games.store import Store, battles, sessions
from games.store.battles import Packed
from games.workers import heavy


def export(store: Store, asker: Asker, whole: bool | None = None) -> tuple[str, bytes, bool]:
    """Returns the file's name and content, and whether it is whole.

    It is whole once the battle is over, and by default for a GM with no seat."""
    with store.read() as db:
        session = find(db, asker, KIND)
        stored, battle = battles.packed(db, session.id, session.stop), current(db, session)
    whole = grant_whole(store, asker, session, whole, hides_ships=hides_ships(battle))
    if whole:
        retire_exported(store, [session.id], asker.now)
    view = None if whole else viewer_from(session, battle, asker.user, session.stop).view
    return *heavy(_file, stored, view, stem(session)), whole


def grant_whole(store: Store, asker: Asker, session: Session, whole: bool | None, *, hides_ships: bool = False) -> bool:
    """Returns whether the asker's export of a battle or a campaign is to hold every secret."""
    if session.status == "lobby":
        raise Refusal(f"This {session.kind} has not started, so there is nothing to export.")
    if clearance(session, asker.user, hides_ships=hides_ships).everything:
        return True
    if whole is None:
        whole = asker.user == session.gm and session.neutral(asker.user) and session.status != "over"
    if whole:
        _declare(store, replace(asker, game=session.id))
    return whole


def stem(session: Session) -> str:
    return f"{fold(session.title).encode('ascii', 'ignore').decode() or session.kind}-{session.id}"


def _file(stored: Packed, view: View | None, stem: str) -> tuple[str, bytes]:
    """With a view, the file holds only what that view may."""
    return archive.pack(_narrow(whole_export(stored), view) if view else whole_export(stored), stem)


def _declare(store: Store, asker: Asker) -> None:
    with changing(store, asker, None) as (db, session):
        admit_gm(db, session, asker, "export all of it")
        announce(db, session, asker.now, *as_gm(session, asker), f" exported the whole {session.kind}.")


def whole_export(stored: Packed) -> BattleExport:
    opening, battle = stored.positions()
    return BattleExport(
        "knighthawks-battle", upgrades.FORMAT, commitment(opening.secret), battle, stored.chapters(), opening
    )


def _narrow(whole: BattleExport, view: View) -> BattleExport:
    """The file is built from the view and its events, so that nothing secret can be left in by mistake."""
    if not view.ruler:
        raise Refusal(
            "Ranges are guessed in this battle, and its file would give them away. Export it once it is over."
        )
    side = view.side
    chapters = [
        RecordedStop(
            chapter.heading,
            StopRecord(chapter.stop.previous, events=seen_by(chapter.stop.events, side), copy_of=chapter.stop.copy_of),
            [entry for entry in chapter.entries if isinstance(entry, Sheet) and entry.side == side],
        )
        for chapter in whole.chapters
    ]
    return BattleExport(whole.format, whole.version, whole.commitment, imagine(view), chapters, side=side)


def sheets(store: Store, asker: Asker) -> list[tuple[str, list[Sheet]]]:
    """Returns every side's orders at each stop of a finished battle, the computer's too."""
    with store.read() as db:
        session = find(db, asker, KIND)
        if not viewer_of(db, session, None).published:
            game = "campaign" if session.status == "over" else "battle"
            raise Refusal(f"Orders stay secret until the {game} is over.")
        stored = battles.packed(db, session.id, session.stop)
    return heavy(_sheets, stored)


def _sheets(stored: Packed) -> list[tuple[str, list[Sheet]]]:
    found = []
    for chapter, following in pairwise(stored.chapters()):
        given = [entry for entry in (*chapter.entries, *following.stop.steps) if isinstance(entry, Sheet)]
        heading = chapter.heading
        found.append((f"{heading.moment} (rewound)" if heading.undone else heading.moment, given))
    return [(moment, given) for moment, given in found if given]


def bring_in(
    store: Store, asker: Asker, name: str, raw: bytes, deadline: str | None = None, refereed: bool = False
) -> Viewer:
    """Opens a lobby for a running battle, whose seats are taken afresh. A finished one comes back to be looked at."""
    with store.read() as db:
        limit = clock.limit_for(db, asker.user, deadline)
    stored = heavy(import_checks.playable, name, raw)
    with store.write() as db:
        session, battle = create_imported(db, stored, asker.guild, asker.channel, asker.user, limit, asker.now)
        session.mark_seen(asker.user, EVERY_SIDE)
        session.refereed = refereed
        announce(db, session, asker.now, Who(asker.user), f" imported {session.title}, and is its GM.")
        if battle.result:
            session.status, session.moment = "over", stored.stops[-1].heading.moment
            post_ending(db, session, battle)
        sessions.save(db, session)
    return viewer_from(session, battle, None, session.stop)
