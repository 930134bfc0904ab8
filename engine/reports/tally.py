"""The count of each ship's attacks over a run of events."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.common.text import count
from engine.model.events import Damaged, Event, Fired, Gone
from engine.model.tables import MINE, SEEKER
from engine.model.view import View


@dataclass
class Attacks:
    made: int = 0
    hits: int = 0
    dealt: int = 0


@dataclass
class Record:
    shots: Attacks = field(default_factory=Attacks)
    mines: Attacks = field(default_factory=Attacks)
    seekers: Attacks = field(default_factory=Attacks)
    kills: list[str] = field(default_factory=list)
    gone: Gone | None = None

    @property
    def dealt(self) -> int:
        return self.shots.dealt + self.mines.dealt + self.seekers.dealt


def tally(view: View, events: Iterable[Event]) -> defaultdict[str, Record]:
    """Harm done to a ship's own side, or to an ally, is no part of its score."""
    records: defaultdict[str, Record] = defaultdict(Record)
    scoring: dict[int | None, Attacks] = {}
    for event in events:
        if isinstance(event, Fired) and not _are_allied(view, event.tag, event.target):
            record = records[event.tag]
            kind = scoring[event.number] = {MINE: record.mines, SEEKER: record.seekers}.get(event.weapon, record.shots)
            kind.made += 1
            kind.hits += event.hit
        elif isinstance(event, Damaged) and event.shot in scoring and event.tag in view.ships:
            scoring[event.shot].dealt += event.points
        elif isinstance(event, Gone):
            records[event.tag].gone = event
            is_kill = event.fate == "destroyed" and not event.seeker
            if is_kill and event.by and not _are_allied(view, event.by, event.tag):
                records[event.by].kills.append(event.tag)
    return records


def _are_allied(view: View, tag: str, other: str) -> bool:
    ships = view.ships
    return tag in ships and other in ships and view.relations.allied(ships[tag].side, ships[other].side)


def attacks(record: Record) -> str:
    """Returns `5 shots, 2 hits for 9 hull.`, with a sentence more for mines and for seekers."""
    kinds = {"shot": record.shots, "mine attack": record.mines, "seeker attack": record.seekers}
    return " ".join(f"{count(kind.made, noun)}, {_score(kind)}." for noun, kind in kinds.items() if kind.made)


def _score(kind: Attacks) -> str:
    return f"{count(kind.hits, 'hit')} for {kind.dealt} hull" if kind.hits else "no hit"
