"""How long each forward beam pointed away from an enemy in range, worked out from a battle's events."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from engine.model.events import Arrived, Damaged, Event, Fired, Gone, Moved, Noted, Repaired
from engine.model.notes import Note
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.timing import MINUTES
from engine.space.geometry import Point


@dataclass
class Bearing:
    """The counts are of minutes, or of turns where there are none. Each is judged as it ends."""

    tag: str
    weapon: str
    in_range: int = 0
    off: int = 0  # with no enemy in its arc, and no shot fired
    enemy: str = ""  # the last that it could have faced


class _Board:
    """Where ships stood. A ship that moves has no known facing before its first move, and is left off until then."""

    def __init__(self, view: View, events: list[Event]) -> None:
        self.view = view
        placed = {event.tag for event in events if isinstance(event, Moved | Arrived)}
        still = (ship for ship in view.ships.values() if ship.tag not in placed and ship.fate != "due")
        self.poses: dict[str, tuple[Point, int]] = {s.tag: (s.at, s.facing) for s in still if not s.docked_at}
        self.out: set[tuple[str, str | None]] = set()

    def apply(self, event: Event) -> None:
        match event:
            case Moved(tag, path, facing) if path and tag in self.view.ships:
                self.poses[tag] = path[-1], facing
            case Gone(tag) | Noted(tag, Note("docked")):
                self.poses.pop(tag, None)
            case Damaged():
                self.out.add((event.tag, event.system))
            case Repaired(tag, job, success=True):
                self.out.discard((tag, job))

    def judge(self, ship: Ship, bearing: Bearing, *, fired: bool) -> None:
        ruler = self.view.ruler
        if not ruler or ship.tag not in self.poses or (ship.tag, bearing.weapon) in self.out:
            return
        view, (at, facing) = self.view, self.poses[ship.tag]
        reach = view.tables.weapons[bearing.weapon].range * view.geometry.scale
        near = {
            tag: spot
            for tag, (spot, _) in self.poses.items()
            if view.relations.hostile(ship.side, view.ships[tag].side) and ruler.range(at, spot) <= reach
        }
        if near or fired:
            bearing.in_range += 1
        if near and not fired and not any(view.geometry.arc(at, facing, spot) for spot in near.values()):
            bearing.off += 1
            bearing.enemy = next(iter(near))


def off_target(view: View, events: list[Event], side: str) -> list[Bearing]:
    """Lists the side's forward beams that were ever off target."""
    beams = [code for code, weapon in view.tables.weapons.items() if weapon.forward and weapon.kind == "beam"]
    own = (ship for ship in view.ships.values() if ship.side == side)
    bearings = [Bearing(ship.tag, code) for ship in own for code in beams if ship.systems(code)]
    periods: defaultdict[tuple[int, int], list[Event]] = defaultdict(list)
    for event in events:
        periods[event.turn, event.minute].append(event)
    board, last = _Board(view, events), max(periods, default=(0, 0))
    minutes = range(1, MINUTES + 1) if view.minute else [0]
    # A minute in which nothing stirred has no events, but it counts.
    for period in (each for each in product(range(1, last[0] + 1), minutes) if each <= last):
        for event in periods[period]:
            board.apply(event)
        fired = {(event.tag, event.weapon) for event in periods[period] if isinstance(event, Fired)}
        for bearing in bearings:
            board.judge(view.ships[bearing.tag], bearing, fired=(bearing.tag, bearing.weapon) in fired)
    return [bearing for bearing in bearings if bearing.off]
