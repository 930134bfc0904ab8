"""Every roll of a stop, in the order that it was made."""

from collections.abc import Iterable
from itertools import groupby

from engine.common.text import Section, count, sentence
from engine.model.events import (
    Announced,
    Arrived,
    Damaged,
    Event,
    Fired,
    Gone,
    Launched,
    Moved,
    Noted,
    Repaired,
    Stressed,
    Warned,
    seen_by,
)
from engine.model.view import View
from engine.reports.credits import credits_for, with_credit
from engine.reports.notes import note_words
from engine.reports.phrases import called, ending, system_lost, whereabouts
from engine.reports.tally import attacks, tally


def detail(view: View, events: Iterable[Event]) -> list[Section]:
    """A section for each minute or turn in which anything happened, then the shots of each ship and where it went."""
    seen = seen_by(events, view.side)
    sections = []
    worded = [(event, words) for event in seen if (words := event_words(view, event))]
    for (turn, minute), group in groupby(worded, key=lambda pair: (pair[0].turn, pair[0].minute)):
        title = f"Turn {turn}, minute {minute}" if minute else f"Turn {turn}"
        sections.append(Section(title, [words for _, words in group]))
    if counts := _counts(view, seen):
        sections.append(Section("Shots", counts))
    if moves := _moves(view, seen):
        sections.append(Section("Moves", moves))
    return sections or [Section("Nothing happened", [])]


def event_words(view: View, event: Event) -> str | None:
    """Returns one event as a sentence. Moves have none: they are too many, and the map shows them."""
    words = _plain_words(view, event)
    return words and with_credit(words, credits_for(view, event))


def _plain_words(view: View, event: Event) -> str | None:
    match event:
        case Fired():
            return _shot(view, event)
        case Damaged():
            return _damage(view, event)
        case Gone():
            return f"{called(view, event.tag)} {ending(view, event)}."
        case Launched():
            return f"{event.by} launched {event.what} {event.tag}{whereabouts(view, event.at)}."
        case Arrived():
            came = "took up position" if event.turn == 1 else "arrived"
            return f"{called(view, event.tag)} {came}{whereabouts(view, event.at)}."
        case Stressed():
            outcome = "broke up" if event.roll <= event.chance else "held together"
            return f"{event.tag} risked breaking up: {event.chance}%, rolled {event.roll}, {outcome}."
        case Repaired():
            return _repair(view, event)
        case Noted() | Warned():
            return sentence(f"{event.tag} {note_words(view, event.note)}")
        case Announced():
            return sentence(note_words(view, event.note))
    return None


def _shot(view: View, shot: Fired) -> str:
    parts = [f"#{shot.number} {shot.tag} {view.tables.name(shot.weapon)} at {shot.target}"]
    if view.tables.weapons[shot.weapon].range and view.ruler:
        parts.append(f"range {shot.odds.range}")
    if shot.aim:
        parts.append(f"aimed at its {view.tables.name(shot.aim)}")
    if shot.icms:
        parts.append(f"met by {count(shot.icms, 'ICM')}")
    return f"{', '.join(parts)}: {shot.chance}%, rolled {shot.roll}, {'HIT' if shot.hit else 'miss'}."


def _damage(view: View, damage: Damaged) -> str:
    source = view.tables.name(damage.cause) if damage.shot is None else f"#{damage.shot}"
    if damage.table_roll is not None:
        source += f" (table {damage.table_roll}{f'{damage.modifier:+}' if damage.modifier else ''})"
    results = list(filter(None, [system_lost(view, damage)]))
    if damage.points:
        doubled = "doubled" if damage.effect == "double hull" else ""
        dice = ", ".join(filter(None, ["+".join(map(str, damage.dice)), doubled]))
        results.append(f"{damage.points} hull{f' (dice {dice})' if dice else ''}, {max(damage.hull, 0)} left")
    return f"{damage.tag} damaged by {source}: {'; '.join(results) or 'no effect'}."


def _repair(view: View, repair: Repaired) -> str:
    if repair.success:
        outcome = f"{repair.hull} hull restored" if repair.hull else "repaired"
    else:
        outcome = "beyond repair here" if repair.ruined else "failed"
    job = view.tables.name(repair.job)
    return f"{repair.tag} worked on {job}: {repair.points} DCR, rolled {repair.roll}, {outcome}."


def _counts(view: View, events: list[Event]) -> list[str]:
    records = tally(view, events)
    return [f"{called(view, tag)}: {words}" for tag in view.ships if (words := attacks(records[tag]))]


def _moves(view: View, events: list[Event]) -> list[str]:
    firsts: dict[str, Moved] = {}
    lasts: dict[str, Moved] = {}
    for event in events:
        if isinstance(event, Moved) and event.path:
            firsts.setdefault(event.tag, event)
            lasts[event.tag] = event
    ruler, lines = view.ruler, []
    for tag, last in lasts.items():
        start, end = firsts[tag].path[0], last.path[-1]
        route = f"{ruler.place(start)} to {ruler.place(end)}, " if ruler and start != end else ""
        lines.append(f"{tag}: {route}facing {view.geometry.heading(last.facing)}.")
    return lines
