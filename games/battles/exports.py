"""Taking a battle out as a file, and bringing one in."""

from itertools import pairwise

from msgspec.structs import replace

from engine.battle import save
from engine.dice import commitment
from engine.events import seen_by
from engine.reading import fold
from engine.refusal import Refusal
from engine.view import imagine
from games.battles import archive, vetting
from games.battles.archive import Chapter, Export
from games.battles.looking import Sight, sight_from
from games.battles.opening import create
from games.battles.record import KIND, Sheet, Stop
from games.battles.stops import battle_at, current, muster
from games.sittings import clock
from games.sittings.access import announce, as_gm, changing, find, require_neutral_gm
from games.sittings.records import EVERY_SIDE, Asker, Sitting
from games.sittings.words import Who
from games.store import Db, Store, battles, sittings
from games.workers import heavy


def export(store: Store, asker: Asker, whole: bool | None = None) -> tuple[str, bytes, bool]:
    """The file's name and content, and whether it is whole: as it is once over, or by default for a GM with no seat."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        if sitting.status == "lobby":
            raise Refusal("This battle has not started, so there is nothing to export.")
        made = _whole(db, sitting)
    if whole is None:
        whole = asker.user == sitting.gm and sitting.neutral(asker.user)
    if sitting.status == "over":
        whole = True
    elif whole:
        _declare(store, replace(asker, game=sitting.id))
    else:
        made = _narrow(made, sight_from(sitting, made.battle, asker.user, sitting.stop))
    stem = fold(sitting.title).encode("ascii", "ignore").decode() or KIND
    return *archive.pack(made, f"{stem}-{sitting.id}"), whole


def _declare(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, sitting):
        require_neutral_gm(sitting, asker, "export all of it")
        sitting.swear(asker.user, EVERY_SIDE)
        words = " exported the whole battle, with every side's secrets, and so can never take a seat in it."
        announce(db, sitting, asker.now, *as_gm(sitting, asker), words)


def _whole(db: Db, sitting: Sitting) -> Export:
    battle, entries = current(db, sitting), battles.entries(db, sitting.id)
    chapters = [
        Chapter(heading, battles.stop(db, sitting.id, heading.number), entries.get(heading.number, []))
        for heading in battles.headings(db, sitting.id)
    ]
    opening = battle_at(db, sitting.id, 0)
    return Export("knighthawks-battle", archive.VERSION, commitment(opening.secret), battle, chapters, opening)


def _narrow(whole: Export, sight: Sight) -> Export:
    """Built from the view and the events in it, so that nothing secret can be left in by mistake."""
    if sight.view.rules.guessed_ranges:
        raise Refusal(
            "Ranges are guessed in this battle, and its file would give them away. Export it once it is over."
        )
    side = sight.view.side
    chapters = [
        Chapter(
            chapter.heading,
            Stop(chapter.stop.previous, events=seen_by(chapter.stop.events, side), copy_of=chapter.stop.copy_of),
            [entry for entry in chapter.entries if isinstance(entry, Sheet) and entry.side == side],
        )
        for chapter in whole.chapters
    ]
    return Export(whole.format, whole.version, whole.commitment, imagine(sight.view), chapters, side=side)


def sheets(store: Store, asker: Asker) -> list[tuple[str, list[Sheet]]]:
    """Every side's orders at each stop of a finished battle, the computer's too."""
    with store.read() as db:
        sitting = find(db, asker, KIND)
        if sitting.status != "over":
            raise Refusal("Orders stay secret until the battle is over.")
        chapters = _whole(db, sitting).chapters
    found = []
    for chapter, following in pairwise(chapters):
        given = [entry for entry in (*chapter.entries, *following.stop.steps) if isinstance(entry, Sheet)]
        found.append((chapter.heading.moment + " (rewound)" * chapter.heading.undone, given))
    return [(moment, given) for moment, given in found if given]


def bring_in(store: Store, asker: Asker, name: str, raw: bytes, deadline: str | None = None) -> Sight:
    """Opens a lobby for a running battle from a whole export. Its seats are taken afresh."""
    with store.read() as db:
        limit = clock.limit_for(db, asker.user, deadline)
    made, opening = heavy(vetting.playable, name, raw)
    with store.write() as db:
        sitting = create(db, opening, asker.guild, asker.channel, asker.user, limit, asker.now)
        for chapter in made.chapters:
            battles.add_stop(db, sitting.id, chapter.heading, chapter.stop)
            for entry in chapter.entries:
                battles.log(db, sitting.id, chapter.heading.number, entry)
        sitting.stop = len(made.chapters)
        battles.put_snapshot(db, sitting.id, sitting.stop, save(made.battle))
        sitting.swear(asker.user, EVERY_SIDE)
        muster(sitting, made.battle)
        announce(db, sitting, asker.now, Who(asker.user), f" imported {sitting.title}, and is its GM.")
        sittings.save(db, sitting)
    return sight_from(sitting, made.battle, None, sitting.stop)
