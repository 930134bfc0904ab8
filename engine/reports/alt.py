"""Alt text: enough of a picture in words to give orders from."""

from collections.abc import Iterable, Iterator, Sequence

from engine.common.text import within
from engine.model.events import Event
from engine.model.ships import Ship
from engine.model.view import View
from engine.reports.phrases import FAULT_WORDS, offset, whereabouts
from engine.reports.status import course, nearest_enemy, ship_status, terrain_lines
from engine.reports.stops import recap, span

LONGEST = 1024


def map_alt(view: View, events: Sequence[Event], first: str | None = None, notes: Iterable[str] = ()) -> str:
    """The ship that the map is about comes first, then the viewer's own."""
    lines = [f"Map. {span(view, events)}.", *notes, *_craft_lines(view, first), *terrain_lines(view)]
    return " ".join(within(lines, LONGEST, "{} more: see /battle status."))


def replay_alt(view: View, events: Sequence[Event]) -> str:
    report = recap(view, events)
    lines = [f"Animated replay. {report.title}.", *report.headlines, *report.ships]
    return " ".join(within(lines, LONGEST, "{} more: see /battle log."))


def record_alt(view: View, tag: str) -> str:
    status = ship_status(view, tag)
    return " ".join(within([f"Record sheet of {status.title}.", *status.lines], LONGEST, "{} more lines."))


def _craft_lines(view: View, first: str | None) -> Iterator[str]:
    ships = [ship for ship in view.ships.values() if ship.targetable]
    ships.sort(key=lambda ship: (ship.tag != first, ship.side != view.side))
    # Past a handful of ships, more of them fit if each says less.
    full = len(ships) <= 6
    for ship in ships:
        yield _ship_line(view, ship, full or ship.tag == first)
    for seeker in view.seekers.values():
        target = view.own.targets.get(seeker.tag)
        yield f"{seeker.tag}, {seeker.side} seeker, {course(view, seeker)}{f', hunting {target}' if target else ''}."
    for tag, seeker in view.own.dormant.items():
        yield f"{tag}, your dormant seeker{whereabouts(view, seeker.at)}."
    for tag, seen in view.own.sightings.items():
        if tag not in view.ships:
            yield f"{tag} last seen in turn {seen.turn}{whereabouts(view, seen.at)}."


def _ship_line(view: View, ship: Ship, full: bool) -> str:
    hull = f"hull {ship.hull}/{ship.design.hull}"
    if ship.surrendered:
        hull += ", surrendered"
    elif ship.side in view.relations.neutrals:
        hull += ", neutral"
    if "fire" in ship.faults:
        hull += f", {FAULT_WORDS['fire']}"
    if not full:
        return f"{ship.tag} {course(view, ship)}, {hull}."
    enemy = nearest_enemy(view, ship)
    threat = f"; {enemy.tag} is {offset(view, ship.at, enemy.at)}" if enemy else ""
    return f"{ship.tag}, {ship.side} {ship.class_name}, {course(view, ship)}, {hull}{threat}."
