"""What each ship did and suffered over a run of events."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.model.events import Damaged, Event, Fired, Gone, Noted, Repaired
from engine.model.notes import Note


@dataclass
class Record:
    targets: Counter[str] = field(default_factory=Counter)  # shots at each
    hits: int = 0
    unlanded: dict[int | None, str] = field(default_factory=dict)  # the target of each hit with no damage rolled
    dealt: int = 0
    taken: int = 0
    kills: list[str] = field(default_factory=list)
    damage: list[Damaged] = field(default_factory=list)
    repairs: list[Repaired] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    gone: Gone | None = None

    @property
    def shots(self) -> int:
        return self.targets.total()


def tally(events: Iterable[Event]) -> defaultdict[str, Record]:
    records: defaultdict[str, Record] = defaultdict(Record)
    firers: dict[int | None, str] = {}
    for event in events:
        if isinstance(event, Fired):
            firers[event.number] = event.tag
            records[event.tag].targets[event.target] += 1
            if event.hit:
                records[event.tag].hits += 1
                records[event.tag].unlanded[event.number] = event.target
        elif isinstance(event, Damaged):
            records[event.tag].damage.append(event)
            records[event.tag].taken += event.points
            if event.shot in firers:
                records[firers[event.shot]].dealt += event.points
                records[firers[event.shot]].unlanded.pop(event.shot, None)
        elif isinstance(event, Gone):
            records[event.tag].gone = event
            if event.by and event.fate == "destroyed" and not event.seeker:
                records[event.by].kills.append(event.tag)
        elif isinstance(event, Repaired):
            records[event.tag].repairs.append(event)
        elif isinstance(event, Noted):
            records[event.tag].notes.append(event.note)
    return records
