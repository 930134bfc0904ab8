"""How a battle ended, and each ship's record."""

from collections.abc import Iterable

from engine.common.text import Labelled, Section, count, listing
from engine.model.battle import Result
from engine.model.events import Event, seen_by
from engine.model.ships import Ship
from engine.model.view import View
from engine.reports.phrases import FATE_WORDS, called, ending, score
from engine.reports.tally import Record, tally

_ENDING_WORDS = {
    "last side": "",
    "concession": " by concession",
    "agreement": " by agreement",
    "turn limit": " at the turn limit",
}


def verdict(result: Result) -> str:
    if result.ending == "called off":
        return "The battle was called off."
    if result.winner is None:
        return f"The battle is a draw{_ENDING_WORDS[result.ending]}."
    grade = result.grades.get(result.winner, "none")
    return f"{result.winner} wins{'' if grade == 'none' else f' a {grade} victory'}{_ENDING_WORDS[result.ending]}."


def summary(view: View, events: Iterable[Event]) -> list[Section]:
    """This takes all of a battle's events. Once it is over no ship is hidden, so every shot and loss is counted."""
    seen = list(events) if view.result else seen_by(events, view.side)
    records = tally(seen)
    turns = max((event.turn for event in seen), default=0)
    shots, hits = sum(r.shots for r in records.values()), sum(r.hits for r in records.values())
    lines = [verdict(view.result)] if view.result else []
    lines.append(f"{count(turns, 'turn')}, {count(shots, 'shot')}, {count(hits, 'hit')}.")
    best = max(view.ships, key=lambda tag: (len(records[tag].kills), records[tag].dealt), default=None)
    if best and (records[best].dealt or records[best].kills):
        lines.append(Labelled("Top gun", f"{called(view, best)}."))
    return [Section(view.title, lines), *(_side_section(view, side, records) for side in view.sides)]


def _side_section(view: View, side: str, records: dict[str, Record]) -> Section:
    ships = [ship for ship in view.ships.values() if ship.side == side]
    lost = sum(ship.fate in ("destroyed", "surrendered") for ship in ships)
    grade = view.result.grades.get(side, "none") if view.result else "none"
    earned = "" if grade == "none" else f"earned a {grade} victory, "
    title = f"{side}: {earned}lost {lost} of {count(len(ships), 'ship')}"
    return Section(title, [_ship_line(view, ship, records[ship.tag]) for ship in ships])


def _ship_line(view: View, ship: Ship, record: Record) -> str:
    if ship.fate == "present":
        fate = f"survived with hull {ship.hull}/{ship.design.hull}"
    elif ship.fate == "due":
        fate = "never arrived"
    else:
        fate = (
            f"{ending(view, record.gone, alone=True)} in turn {record.gone.turn}"
            if record.gone
            else FATE_WORDS[ship.fate]
        )
    parts = [f"{fate}."]
    if record.shots:
        parts.append(f"{count(record.shots, 'shot')}, {score(record.hits, record.dealt)}.")
    if record.kills:
        parts.append(f"Destroyed {listing(record.kills)}.")
    return Labelled(called(view, ship.tag), " ".join(parts))
