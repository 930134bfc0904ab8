"""The report of a stop: the few moments that mattered, each fleet's state, and what needs deciding."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple, TypeGuard

from engine.common.text import alike, listing, possessive, sentence
from engine.model.events import Announced, Arrived, Event, Moved, Noted, Warned, seen_by
from engine.model.view import View
from engine.reports import claims, standing
from engine.reports.detail import detail, event_words
from engine.reports.moments import Moment, moments
from engine.reports.notes import note_words, topic_of
from engine.reports.status import incoming, moment, moment_words
from engine.reports.summary import verdict
from engine.reports.telling import tell

__all__ = ["Report", "detail", "private_notes", "recap", "report", "span", "split_notes"]

# A phone shows about this many letters in a row, and this many rows above a report's buttons and map.
COLUMNS, ROWS = 38, 14
RECAP_ROWS = 36
LEAST_STORY = 6  # The rest of a report is cut short to leave the moments this many rows.
MOST_MOMENTS = 6
MOST_OUTLOOK = 2
MOST_NAMED = 2  # more mines than this share a line

_QUESTIONS = {
    "set-up": "Next: place your ships.",
    "initiative": "Next: the side with the initiative chooses to move first or last.",
    "defensive fire": "Next: defensive fire.",
    "offensive fire": "Next: offensive fire.",
}
_PAUSES = {
    "defensive fire": ", before defensive fire",
    "offensive fire": ", before offensive fire",
    "defence": ", {weapons} incoming",
}


class Report(NamedTuple):
    title: str
    headlines: list[str]  # the moments, in order
    ships: list[str]
    outlook: list[str]  # what the captains must weigh, or the verdict
    question: str  # what play has stopped for; empty once it is over

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.title, *self.headlines, *self.ships, *self.outlook, self.question]))


def report(view: View, events: Iterable[Event]) -> Report:
    """What happened since the last stop. It fits a phone's screen with its map."""
    seen = seen_by(events, view.side)
    # Play can run on for many turns unasked.
    is_long = bool(seen) and seen[-1].turn - seen[0].turn > 1
    return _report(view, seen, ROWS, MOST_MOMENTS, dated=is_long)


def recap(view: View, events: Iterable[Event]) -> Report:
    """A recap covers any number of turns, so it has more room and says where each turn begins."""
    return _report(view, seen_by(events, view.side), RECAP_ROWS, RECAP_ROWS, dated=True)


def rows(lines: Iterable[str]) -> int:
    """The rows that some lines take on a phone, where each may have a bullet."""
    return sum(map(_rows_of, lines))


@lru_cache(maxsize=1024)
def _rows_of(line: str) -> int:
    """Fitting a story measures the same lines again for each moment that it tries."""
    return len(wrap(line, COLUMNS, initial_indent="• "))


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


def split_notes(events: Iterable[Event]) -> tuple[list[Event], list[Event]]:
    """Parts the notes for one side from all else, so that an account shown beside them does not repeat them."""
    notes: list[Event] = []
    rest: list[Event] = []
    for event in events:
        is_private = isinstance(event, Warned) or (isinstance(event, Noted) and event.audience is not None)
        (notes if is_private else rest).append(event)
    return notes, rest


def _subject(tags: list[str]) -> str:
    return f"{listing(tags)} each" if len(tags) > 1 else tags[0]


def _lays_a_mine(event: Event) -> TypeGuard[Noted]:
    return isinstance(event, Noted) and topic_of(event.note) == "mine"


def span(view: View, events: Sequence[Event]) -> str:
    """The stretch of play that some events cover: `Turn 3, minutes 1–4`."""
    played = [event for event in events if not isinstance(event, Warned | Announced)]
    only_placed = (view.turn, view.round) == (1, 0) and all(isinstance(event, Arrived | Noted) for event in played)
    if not played and view.asking == "orders" and view.minute > 1 and not view.result:
        return f"Turn {view.turn}, before minute {view.minute}"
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
        return _whose_move(view, played, first)
    # Minutes in which nothing stirred have no events, but the clock has passed them.
    start, end = min(minutes), 10 if view.turn > first else max(*minutes, view.round)
    if start == end:
        return f"Turn {first}, minute {start}"
    if start == 1:
        return f"Turn {first}" if end == 10 else f"Turn {first}, minutes 1–{end}"
    # Nor do they show how many such minutes came first, so no start is claimed.
    return f"End of turn {first}" if end == 10 else f"Turn {first}, to minute {end}"


def _whose_move(view: View, played: list[Event], turn: int) -> str:
    movers = {view.ships[e.tag].side for e in played if isinstance(e, Moved) and e.tag in view.ships}
    # A side that stood still has no moves to go by.
    if not movers and view.turn == turn and view.round and view.asking == "orders" and not view.result:
        movers = {view.order_of_play[view.round - 1]}
    if len(movers) == 1:
        return f"Turn {turn}, {possessive(*movers)} move"
    return f"End of turn {turn}" if view.turn > turn and not movers else f"Turn {turn}"


def _report(view: View, events: list[Event], room: int, most: int, dated: bool) -> Report:
    found = moments(view, events, by_turn=dated)
    wanted = rows(_story(view, found, LEAST_STORY, most, dated))
    for frame in _frames(view, f"{view.title}: {span(view, events)}{_pause(view)}"):
        left = room - rows(str(frame).splitlines())
        if left >= wanted:
            break
    return frame._replace(headlines=_story(view, found, left, most, dated))


def _frames(view: View, title: str) -> Iterator[Report]:
    """Reports with no moments in them, each shorter than the last."""
    outlook = [verdict(view.result)] if view.result else [tell(view, claim) for claim in standing.outlook(view)]
    for brief, most in ((False, MOST_OUTLOOK), (False, 1), (True, 1)):
        fleets = [tell(view, claim) for claim in standing.fleets(view, brief=brief)]
        yield Report(title, [], fleets, outlook[:most], _question(view))


def _story(view: View, found: list[Moment], room: int, most: int, dated: bool) -> list[str]:
    """Tells the weightiest moments that fit, in order. A ship's loss is named even where its story does not fit."""
    ranked = sorted(found, key=lambda each: -each.weight)
    # A moment takes a row at least, and the weightiest is told whatever the room.
    told = [(each, tell(view, each.claim)) for each in ranked[: min(most, max(1, room))]]
    story: list[str] = []
    for number in range(len(told), 0, -1):
        story = _in_order(told[:number], dated)
        untold = sorted(ranked[number:], key=lambda each: each.place)
        losses = [each.claim.gone for each in untold if isinstance(each.claim, claims.Lost)]
        if tags := tuple(gone.tag for gone in losses if not gone.seeker):
            story.append(tell(view, claims.AlsoLost(tags)))
        if rows(story) <= room:
            break
    return story


def _in_order(told: list[tuple[Moment, str]], dated: bool) -> list[str]:
    lines, turn = [], None
    for each, words in sorted(told, key=lambda pair: pair[0].place):
        lines.append(f"Turn {each.turn}: {words}" if dated and each.turn != turn else words)
        turn = each.turn
    return lines


def _pause(view: View) -> str:
    """Live pace stops several times in one minute or move, so a title says which time this is."""
    if view.result or view.asking not in _PAUSES:
        return ""
    weapons = dict.fromkeys(view.tables.name(shot.weapon) for shot in incoming(view))
    return _PAUSES[view.asking].format(weapons=listing(weapons, most=2) or "fire")


def _question(view: View) -> str:
    if view.result:
        return ""
    if view.asking == "defence":
        shots = (f"{view.tables.name(shot.weapon)} at {shot.target}" for shot in incoming(view))
        return f"Next: defence against {listing(shots, most=4) or 'incoming fire'}."
    asked = _QUESTIONS.get(view.asking) or f"Next: orders for {moment_words(view).to_play}."
    if view.turn > view.turn_limit:
        asked = f"Play runs on past turn {view.turn_limit}, as a seeker could still hit. {asked}"
    return f"Play stopped early: {sentence(note_words(view, view.news))} {asked}" if view.news else asked
