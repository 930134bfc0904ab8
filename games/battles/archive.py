"""A battle's export: what it holds, and the checks that it holds together."""

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.battle import REVISION, Battle
from engine.scenarios.integrity import first_fault
from games.records import export_file, key_order
from games.records.battles import (
    Amended,
    RecordedStop,
)
from games.records.export_file import LARGEST_TO_VERIFY, NEWER, Envelope


class BattleExport(Envelope, omit_defaults=True):
    """Only a whole export has an `opening`. Any other holds what `side`, or the public, may see."""

    commitment: str
    battle: Battle
    chapters: list[RecordedStop]
    opening: Battle | None = None
    side: str | None = None
    order: key_order.KeyOrder = {}

    def positions(self) -> dict[str, Battle | None]:
        edited = {
            f"chapters/{number}/entries/{place}/battle": entry.battle
            for number, chapter in enumerate(self.chapters)
            for place, entry in enumerate(chapter.entries)
            if isinstance(entry, Amended)
        }
        upgraded = {
            f"chapters/{number}/stop/steps/0/battle": chapter.stop.upgrade.battle
            for number, chapter in enumerate(self.chapters)
            if chapter.stop.upgrade
        }
        return {"opening": self.opening, "battle": self.battle} | edited | upgraded


def pack(export: BattleExport, stem: str) -> tuple[str, bytes]:
    return export_file.write(with_order(export), stem)


def with_order(export: BattleExport) -> BattleExport:
    return replace(export, order=key_order.note(export.positions()))


def read(name: str, raw: bytes, limit: int = LARGEST_TO_VERIFY) -> BattleExport:
    return export_file.read(name, raw, limit, "knighthawks-battle", BattleExport)


def unpack(name: str, raw: bytes, limit: int = LARGEST_TO_VERIFY) -> tuple[BattleExport, Battle]:
    """Returns a whole export, and its opening position."""
    return opened(read(name, raw, limit))


def opened(export: BattleExport) -> tuple[BattleExport, Battle]:
    """Puts an export that has just been read in order, and refuses one that is partial or does not hold together."""
    if not export.opening:
        raise Refusal(
            f"That export holds only what {export.side or 'a spectator'} could see, without the dice. "
            "Export the battle once it is over, or ask a GM who has no seat."
        )
    if export.battle.revision > REVISION:
        raise Refusal(NEWER)
    known = {0}
    for chapter in export.chapters:
        number, stop = chapter.heading.number, chapter.stop
        if number != len(known) or not {stop.previous, stop.copy_of or 0} <= known:
            raise Refusal(f"The export is damaged: stop {len(known)} is missing or out of place.")
        known.add(number)
    if not export.chapters:
        raise Refusal("The export is damaged: it has no stops.")
    key_order.restore(export.positions(), export.order)
    require_sound(export.opening, "opening position")
    require_sound(export.battle, "last position")
    return export, export.opening


def require_sound(battle: Battle, which: str) -> None:
    if fault := first_fault(battle):
        raise Refusal(f"The export is damaged, in its {which}: {fault}. Export the battle again.")
