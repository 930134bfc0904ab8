"""The report of a stop: what mattered first, then the rest by ship."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeGuard

from engine.common.text import Labelled, alike, count, listing, possessive, sentence, within
from engine.model.events import Announced, Arrived, Damaged, Event, Gone, Launched, Moved, Noted, Warned, seen_by
from engine.model.ships import Ship
from engine.model.view import View
from engine.reports.detail import detail, event_words
from engine.reports.notes import note_words, topic_of
from engine.reports.phrases import called, ending, score, system_lost, whereabouts
from engine.reports.status import closest_enemies, incoming, moment, moment_words, troubles
from engine.reports.summary import verdict
from engine.reports.tally import Record, tally

__all__ = ["Report", "detail", "private_notes", "recap", "report", "span"]

# Leaves room in one message for who is awaited, and for escaping.
ROOM = 1400
HEADLINE_ROOM = 700
CRIPPLING_FAULTS = ("fire", "navigation", "power")
# The share of its hull that a ship must lose at once to make the headlines.
HEAVY = 1 / 3
MOST_NAMED = 2  # more arrivals or mines than this share a line

_QUESTIONS = {
    "set-up": "Next: place your ships.",
    "initiative": "Next: the side with the initiative chooses to move first or last.",
    "defensive fire": "Next: defensive fire.",
    "offensive fire": "Next: offensive fire.",
}


class Report(NamedTuple):
    title: str
    headlines: list[str]
    ships: list[str]
    question: str  # what play has stopped for; empty once it is over

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.title, *self.headlines, *self.ships, self.question]))


def report(view: View, events: Iterable[Event]) -> Report:
    """What happened since the last stop."""
    return _report(view, seen_by(events, view.side), dated=False)


def recap(view: View, events: Iterable[Event]) -> Report:
    """A recap covers any number of turns, so it gives the turn of each loss and arrival."""
    return _report(view, seen_by(events, view.side), dated=True)


def private_notes(view: View, events: Iterable[Event]) -> list[str]:
    """What this side knows and the channel does not, each thing once."""
    secrets = [e for e in seen_by(events, view.side) if e.audience is not None or isinstance(e, Warned)]
    mines = Counter(event.tag for event in secrets if _lays_a_mine(event))
    notes = []
    for event in secrets:
        if _lays_a_mine(event) and mines[event.tag] > MOST_NAMED:
            notes.append((event.tag, f"laid {mines[event.tag]} mines."))
        elif isinstance(event, Noted | Warned):
            notes.append((event.tag, sentence(note_words(view, event.note))))
        elif words := event_words(view, event):
            notes.append(("", words))
    return [f"{_subject(tags)} {words}".strip() for words, tags in alike(notes).items()]


def _subject(tags: list[str]) -> str:
    return f"{listing(tags)} each" if len(tags) > 1 else tags[0]


def _lays_a_mine(event: Event) -> TypeGuard[Noted]:
    return isinstance(event, Noted) and topic_of(event.note) == "mine"


def span(view: View, events: Sequence[Event]) -> str:
    """The stretch of play that some events cover: `Turn 3, minutes 1–4`."""
    played = [event for event in events if not isinstance(event, Warned | Announced)]
    only_placed = (view.turn, view.round) == (1, 0) and all(isinstance(event, Arrived | Noted) for event in played)
    if not played or only_placed or view.asking == "set-up":
        return moment(view)
    first, last = played[0].turn, played[-1].turn
    # Reinforcements come as the next turn opens, which is not yet play in that turn.
    if last > first and all(isinstance(event, Arrived) for event in played if event.turn == last):
        last -= 1
    if first != last:
        return f"Turns {first}–{last}"
    minutes = [event.minute for event in played if event.minute and event.turn == first]
    if not minutes:
        movers = {view.ships[e.tag].side for e in played if isinstance(e, Moved) and e.tag in view.ships}
        return f"Turn {first}, {possessive(*movers)} move" if len(movers) == 1 else f"Turn {first}"
    # Minutes in which nothing stirred have no events, but the clock has passed them.
    start, end = min(minutes), 10 if view.turn > first else max(*minutes, view.round)
    if start == end:
        return f"Turn {first}, minute {start}"
    if start == 1:
        return f"Turn {first}" if end == 10 else f"Turn {first}, minutes 1–{end}"
    # Nor do they show how many such minutes came first, so no start is claimed.
    return f"End of turn {first}" if end == 10 else f"Turn {first}, to minute {end}"


def _report(view: View, events: list[Event], dated: bool) -> Report:
    records = tally(events)
    title, question = f"{view.title}: {span(view, events)}", _question(view)
    headlines = within(list(_headlines(view, events, records, dated)), HEADLINE_ROOM, "…and {} more in the detail.")
    ships = [ship for ship in view.ships.values() if ship.tag in records]
    lines = _ship_lines(view, ships, records, dated)
    room = ROOM - len(str(Report(title, headlines, [], question)))
    if sum(len(line) + 1 for line in lines) > room:
        # Too many for one message: each side's totals, then the worst hurt.
        ships.sort(key=lambda ship: (ship.fate != "present", -records[ship.tag].taken / ship.design.hull))
        lines = [*_side_totals(view, records), *_ship_lines(view, ships, records, dated)]
    if not view.result and not any(record.shots for record in records.values()):
        lines += _standoff(view)
    return Report(title, headlines, within(lines, room, "…and {} more in the detail."), question)


def _headlines(view: View, events: list[Event], records: dict[str, Record], dated: bool) -> Iterator[str]:
    def when(event: Event) -> str:
        return f" in turn {event.turn}" if dated else ""

    if view.result:
        yield verdict(view.result)
    gone = [event for event in events if isinstance(event, Gone)]
    for event in sorted(gone, key=lambda event: event.fate != "destroyed"):
        if not event.seeker:
            yield f"{called(view, event.tag)} {ending(view, event)}{when(event)}."
    yield from _launches(view, events, dated)
    hurt = [ship for ship in view.ships.values() if ship.tag in records and ship.fate == "present" and not dated]
    for ship in sorted(hurt, key=lambda ship: -records[ship.tag].taken):
        if blows := _crippling(view, ship, records[ship.tag]):
            yield f"{called(view, ship.tag)} is hit hard: {', '.join(blows)}."
    arrivals = [event for event in events if isinstance(event, Arrived)]
    if len(arrivals) > MOST_NAMED:
        yield from (f"{listing(tags)} arrived{at}." for at, tags in alike((e.tag, when(e)) for e in arrivals).items())
    else:
        yield from (f"{called(view, e.tag)} arrived{when(e) or whereabouts(view, e.at)}." for e in arrivals)
    if not dated:
        yield from (f"Seeker {event.tag} {ending(view, event)}." for event in gone if event.seeker)
        yield from dict.fromkeys(sentence(note_words(view, e.note)) for e in events if isinstance(e, Announced))


def _crippling(view: View, ship: Ship, record: Record) -> list[str]:
    blows = [f"down to {ship.hull}/{ship.design.hull} hull"] if record.taken >= ship.design.hull * HEAVY else []
    blows += [system_lost(view, damage) for damage in record.damage if _still_cripples(ship, damage)]
    return list(dict.fromkeys(filter(None, blows)))


def _still_cripples(ship: Ship, damage: Damaged) -> bool:
    """Whether the damage is grave, and has not been repaired since."""
    lasting = {"lose all ADF": not ship.adf, "lose all MR": not ship.mr, "disastrous fire": True}
    return lasting.get(damage.effect) or (damage.system in CRIPPLING_FAULTS and damage.system in ship.faults)


def _launches(view: View, events: list[Event], dated: bool) -> Iterator[str]:
    launched: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for event in events:
        if isinstance(event, Launched):
            launched[event.by, event.what].append(event.tag)
    for (by, what), tags in launched.items():
        noun = f"{what}s" if len(tags) > 1 else what
        things = count(len(tags), what) if dated else f"{noun} {listing(tags)}"
        yield f"{called(view, by)} launched {things}."


def _ship_lines(view: View, ships: list[Ship], records: dict[str, Record], dated: bool) -> list[str]:
    """Ships that did just the same share a line."""
    stories = alike((ship.tag, _story(view, ship, records[ship.tag], dated)) for ship in ships)
    return [
        Labelled(f"{listing(tags)}, each" if len(tags) > 1 else called(view, tags[0]), f"{story}.")
        for story, tags in stories.items()
        if story
    ]


def _story(view: View, ship: Ship, record: Record, dated: bool) -> str:
    parts = []
    if record.shots:
        targets = listing((tag for tag, _ in record.targets.most_common()), most=3)
        parts.append(f"{count(record.shots, 'shot')} at {targets}, {score(record.hits, record.dealt)}")
        # On the table, damage waits for the end of the turn.
        if not view.result and any(map(view.craft, record.unlanded.values())):
            parts[-1] += ", more damage pending" if record.dealt else ", damage pending"
    if ship.fate == "present":
        if record.taken:
            parts.append(f"took {record.taken}, hull {ship.hull}/{ship.design.hull}")
        # Over many turns, what is still broken matters more than all that broke and was mended.
        parts += [listing(troubles(view, ship), most=4)] if dated else _changes(view, ship, record)
    return "; ".join(filter(None, parts))


def _changes(view: View, ship: Ship, record: Record) -> list[str]:
    like_hits: defaultdict[tuple[str, str | None], list[Damaged]] = defaultdict(list)
    for damage in record.damage:
        if not _still_cripples(ship, damage):  # the headlines have the rest
            like_hits[damage.effect, damage.system].append(damage)
    lost = [words for hits in like_hits.values() if (words := system_lost(view, hits[0], times=len(hits)))]
    changes = [", ".join(lost) if len(lost) <= 4 else listing(lost, most=4)]
    patched = f"{sum(repair.hull for repair in record.repairs)} hull"
    if mended := dict.fromkeys(patched if r.hull else view.tables.name(r.job) for r in record.repairs if r.success):
        changes.append(f"repaired {listing(mended, most=4)}")
    return [*changes, *{topic_of(note): note_words(view, note) for note in record.notes}.values()]


def _side_totals(view: View, records: dict[str, Record]) -> Iterator[str]:
    for side in view.sides:
        own = [record for tag, record in records.items() if tag in view.ships and view.ships[tag].side == side]
        if shots := sum(record.shots for record in own):
            hits, dealt = sum(record.hits for record in own), sum(record.dealt for record in own)
            yield Labelled(side, f"{count(shots, 'shot')}, {score(hits, dealt)}.")


def _standoff(view: View) -> list[str]:
    """A report with no shots in it says how near the sides are."""
    geometry, pair = view.geometry, closest_enemies(view)
    if not (pair and view.ruler):
        return []
    a, b = pair
    (x, y), (other_x, other_y) = geometry.xy(a.at), geometry.xy(b.at)
    (dx, dy), (other_dx, other_dy) = (geometry.xy(view.drift(ship)) for ship in (a, b))
    opening = round((other_x - x) * (other_dx - dx) + (other_y - y) * (other_dy - dy), 6)
    trend = ""
    if opening:
        trend = " and opening" if opening > 0 else " and closing"
    return [f"{a.tag} and {b.tag} are {view.ruler.span(a.at, b.at)} apart{trend}."]


def _question(view: View) -> str:
    if view.result:
        return ""
    if view.asking == "defence":
        shots = (f"{view.tables.name(shot.weapon)} at {shot.target}" for shot in incoming(view))
        return f"Next: defence against {listing(shots, most=4) or 'incoming fire'}."
    asked = _QUESTIONS.get(view.asking) or f"Next: orders for {moment_words(view).to_play}."
    return f"Play stopped early: {sentence(note_words(view, view.news))} {asked}" if view.news else asked
