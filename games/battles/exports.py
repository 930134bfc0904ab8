"""Taking a battle out as a file, and bringing one in."""

from itertools import pairwise

from msgspec.structs import replace

from engine import referee
from engine.battle import MOST_SHIPS, MOST_SIDES, Battle, load, save
from engine.dice import commitment
from engine.events import seen_by
from engine.reading import fold
from engine.refusal import Refusal
from engine.reports.status import position
from engine.space.geometry import FARTHEST, FASTEST
from engine.view import imagine
from games.battles import archive
from games.battles.archive import Chapter, Export
from games.battles.looking import Sight, sight_from
from games.battles.opening import create
from games.battles.record import KIND, Sheet, Stop
from games.battles.stops import battle_at, current, muster
from games.sittings import clock
from games.sittings.access import announce, as_gm, changing, find, is_gm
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
    if whole is None:
        whole = asker.user == sitting.gm and sitting.neutral(asker.user)
    if whole and sitting.status != "over":
        _entrust(store, replace(asker, game=sitting.id))
    with store.read() as db:
        sitting = find(db, replace(asker, game=sitting.id), KIND)
        made = _whole(db, sitting)
    if not whole and sitting.status != "over":
        made = _narrow(made, sight_from(sitting, made.battle, asker.user, sitting.stop))
    return *archive.pack(made, f"{fold(sitting.title).encode('ascii', 'ignore').decode() or KIND}-{sitting.id}"), bool(
        made.opening
    )


def _entrust(store: Store, asker: Asker) -> None:
    with changing(store, asker, KIND) as (db, sitting):
        if not (is_gm(sitting, asker) and sitting.neutral(asker.user)):
            raise Refusal("Until the battle ends, only a GM who has never had a seat in it can export all of it.")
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
    made, opening = heavy(_playable, name, raw)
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


def _playable(name: str, raw: bytes) -> tuple[Export, Battle]:
    """Battles are never loaded by replay, so the position is only tried out."""
    made, opening = archive.unpack(name, raw)
    archive.check_dice(made, opening)
    battle = made.battle
    if battle.result:
        raise Refusal("That battle is over, so there is nothing to play. `knighthawks verify` checks its file.")
    if (battle.title, battle.sides) != (opening.title, opening.sides) or not _within_limits(battle):
        raise Refusal("The export is damaged: its position is outside the limits of a battle.")
    try:
        for side in (None, *battle.sides):
            position(referee.view(battle, side))
        referee.advance(load(save(battle)))
    except Exception as error:
        raise Refusal("The export is damaged: its position cannot be played. Use /battle export again.") from error
    return made, opening


def _within_limits(battle: Battle) -> bool:
    craft = [*battle.ships.values(), *battle.seekers.values()]
    return (
        2 <= len(set(battle.sides)) == len(battle.sides) <= MOST_SIDES
        and set(battle.awaited) <= set(battle.sides)
        and len(battle.ships) <= MOST_SHIPS
        and len(battle.seekers) <= 10 * MOST_SHIPS
        and all(0 < len(name) <= 80 for name in (battle.title, *battle.sides))
        and len(battle.briefing) <= 1500
        and 1 <= battle.turn <= battle.turn_limit <= 500
        and all(abs(part) <= 10 * FARTHEST for each in craft for part in each.at)
        and all(abs(part) <= 10 * FASTEST for each in craft for part in (each.speed, each.adf, each.mr, *each.velocity))
    )
