"""Taking a battle out as a file, and bringing one in."""

from itertools import pairwise

from msgspec.structs import replace

from engine import upgrades
from engine.dice import commitment
from engine.events import seen_by
from engine.reading import fold
from engine.refusal import Refusal
from engine.view import View, imagine
from games.battles import archive, vetting
from games.battles.archive import Export
from games.battles.looking import Sight, hides_ships, sight_from, sight_of
from games.battles.opening import create_imported
from games.battles.record import KIND, Chapter, Sheet, Stop
from games.battles.stops import current, post_ending
from games.sittings import clock
from games.sittings.access import announce, as_gm, changing, find
from games.sittings.dice import retire_exported
from games.sittings.records import EVERY_SIDE, Asker, Sitting
from games.sittings.secrecy import admit_gm, clearance
from games.sittings.words import Who
from games.store import Store, battles, sittings
from games.store.battles import Packed
from games.workers import heavy


def export(store: Store, asker: Asker, whole: bool | None = None) -> tuple[str, bytes, bool]:
    """The file's name and content, and whether it is whole: as it is once over, or by default for a GM with no seat."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        stored, battle = battles.packed(db, sitting.id, sitting.stop), current(db, sitting)
    whole = grant_whole(store, asker, sitting, whole, hides_ships=hides_ships(battle))
    if whole:
        retire_exported(store, [sitting.id], asker.now)
    view = None if whole else sight_from(sitting, battle, asker.user, sitting.stop).view
    return *heavy(_file, stored, view, stem(sitting)), whole


def grant_whole(store: Store, asker: Asker, sitting: Sitting, whole: bool | None, *, hides_ships: bool = False) -> bool:
    """Whether the asker's export of a battle or a campaign is to hold every secret."""
    if sitting.status == "lobby":
        raise Refusal(f"This {sitting.kind} has not started, so there is nothing to export.")
    if clearance(sitting, asker.user, hides_ships=hides_ships).everything:
        return True
    if whole is None:
        whole = asker.user == sitting.gm and sitting.neutral(asker.user) and sitting.status != "over"
    if whole:
        _declare(store, replace(asker, game=sitting.id))
    return whole


def stem(sitting: Sitting) -> str:
    return f"{fold(sitting.title).encode('ascii', 'ignore').decode() or sitting.kind}-{sitting.id}"


def _file(stored: Packed, view: View | None, stem: str) -> tuple[str, bytes]:
    """With a view, the file holds only what that view may."""
    return archive.pack(_narrow(whole_export(stored), view) if view else whole_export(stored), stem)


def _declare(store: Store, asker: Asker) -> None:
    with changing(store, asker, None) as (db, sitting):
        admit_gm(db, sitting, asker, "export all of it")
        announce(db, sitting, asker.now, *as_gm(sitting, asker), f" exported the whole {sitting.kind}.")


def whole_export(stored: Packed) -> Export:
    opening, battle = stored.positions()
    return Export("knighthawks-battle", upgrades.FORMAT, commitment(opening.secret), battle, stored.chapters(), opening)


def _narrow(whole: Export, view: View) -> Export:
    """Built from the view and the events in it, so that nothing secret can be left in by mistake."""
    if view.rules.guessed_ranges:
        raise Refusal(
            "Ranges are guessed in this battle, and its file would give them away. Export it once it is over."
        )
    side = view.side
    chapters = [
        Chapter(
            chapter.heading,
            Stop(chapter.stop.previous, events=seen_by(chapter.stop.events, side), copy_of=chapter.stop.copy_of),
            [entry for entry in chapter.entries if isinstance(entry, Sheet) and entry.side == side],
        )
        for chapter in whole.chapters
    ]
    return Export(whole.format, whole.version, whole.commitment, imagine(view), chapters, side=side)


def sheets(store: Store, asker: Asker) -> list[tuple[str, list[Sheet]]]:
    """Every side's orders at each stop of a finished battle, the computer's too."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        if not sight_of(db, sitting, None).published:
            game = "campaign" if sitting.status == "over" else "battle"
            raise Refusal(f"Orders stay secret until the {game} is over.")
        stored = battles.packed(db, sitting.id, sitting.stop)
    return heavy(_sheets, stored)


def _sheets(stored: Packed) -> list[tuple[str, list[Sheet]]]:
    found = []
    for chapter, following in pairwise(stored.chapters()):
        given = [entry for entry in (*chapter.entries, *following.stop.steps) if isinstance(entry, Sheet)]
        found.append((chapter.heading.moment + " (rewound)" * chapter.heading.undone, given))
    return [(moment, given) for moment, given in found if given]


def bring_in(store: Store, asker: Asker, name: str, raw: bytes, deadline: str | None = None) -> Sight:
    """Opens a lobby for a running battle, whose seats are taken afresh. A finished one comes back to be looked at."""
    with store.read() as db:
        limit = clock.limit_for(db, asker.user, deadline)
    stored = heavy(vetting.playable, name, raw)
    with store.write() as db:
        sitting, battle = create_imported(db, stored, asker.guild, asker.channel, asker.user, limit, asker.now)
        sitting.mark_seen(asker.user, EVERY_SIDE)
        announce(db, sitting, asker.now, Who(asker.user), f" imported {sitting.title}, and is its GM.")
        if battle.result:
            sitting.status, sitting.moment = "over", stored.stops[-1].heading.moment
            post_ending(db, sitting, battle)
        sittings.save(db, sitting)
    return sight_from(sitting, battle, None, sitting.stop)
