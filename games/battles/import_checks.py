"""Checks a file for import. It may hold anything at all, and battles are never loaded by replay, so it is tried out."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import load, save
from engine.reports.status import position
from engine.reports.stops import detail, private_notes, recap
from games.battles import archive, verifying
from games.battles.archive import BattleExport
from games.records import export_file
from games.store.battles import Packed


def playable(name: str, raw: bytes) -> Packed:
    """Returns an exported battle, ready to be stored."""
    return tried_out(archive.read(name, raw, export_file.LARGEST_EXPORT))


def tried_out(made: BattleExport) -> Packed:
    made, opening = archive.opened(made)
    verifying.check_dice(made, opening)
    battle = made.battle
    if not all(2000 < chapter.heading.at.year < 9000 for chapter in made.chapters):
        raise Refusal("The export is damaged: one of its dates is impossible.")
    if (battle.title, battle.sides) != (opening.title, opening.sides):
        raise Refusal("The export is damaged: its first and last positions differ in their title or sides.")
    with trial("battle"):
        _try_out(made)
    return Packed.of(save(opening), save(battle), made.chapters)


@contextmanager
def trial(kind: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise Refusal(f"The export is damaged: its position cannot be played. Use /{kind} export again.") from error


def _try_out(made: BattleExport) -> None:
    battle = made.battle
    events = [event for chapter in made.chapters if not chapter.heading.undone for event in chapter.stop.events]
    for side in (None, *battle.sides):
        view = referee.view(battle, side)
        position(view)
        recap(view, events)
        private_notes(view, events)
        detail(view, made.chapters[-1].stop.events)
    referee.advance(load(save(battle)))
