"""Whose skill counted in what happened. A character is named only where they did better than the ship's own crew."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.characters.crews import veterans
from engine.common.text import listing
from engine.model.events import Event, Fired, Noted, Repaired, Stressed
from engine.model.view import View

MOST_NAMED = 3
_STATIONS = {
    "forward": "pilot",
    "evasion": "pilot",
    "extra_mr": "pilot",
    "repair": "engineer",
    "stress": "engineer",
    "search": "astrogator",
}
_ROLLED_ON = {"extra-turn-made": "extra_mr", "extra-turn-failed": "extra_mr", "searched": "search"}


class Credit(NamedTuple):
    name: str
    role: str


def officer(view: View, tag: str, figure: str) -> list[Credit]:
    """Returns the character from whom one of a crew's figures comes, if any."""
    ship, station = view.ships.get(tag), _STATIONS[figure]
    if not (ship and station in ship.crew.names):
        return []
    own = view.tables.sensors.search if figure == "search" else getattr(veterans(ship.crew.level), figure)
    return [Credit(ship.crew.names[station], station)] if (getattr(ship.crew, figure) or 0) > own else []


def gunner(event: Event) -> list[Credit]:
    note = event.odds.note if isinstance(event, Fired) else None
    return [Credit(note.figures["gunner"], "gunner")] if note and note.code == "gunner-fires" else []


def credits_for(view: View, event: Event) -> list[Credit]:
    """A shot records its gunner. The officers are those now aboard, so the view must be of the event's own stop."""
    match event:
        case Fired():
            return gunner(event) + (officer(view, event.tag, "forward") if "pilot" in event.odds.modifiers else [])
        case Repaired():
            return officer(view, event.tag, "repair")
        case Stressed():
            return officer(view, event.tag, "stress")
        case Noted() if event.note.code in _ROLLED_ON:
            return officer(view, event.tag, _ROLLED_ON[event.note.code])
    return []


def with_credit(sentence: str, credits: Iterable[Credit]) -> str:
    """Ends a sentence with who had a hand in it, as in `, with Rell as gunner.`"""
    roles: dict[str, list[str]] = {}
    for name, role in list(dict.fromkeys(credits))[:MOST_NAMED]:
        roles.setdefault(role, []).append(name)
    parts = [f"{listing(names)} as {role}{'s' if len(names) > 1 else ''}" for role, names in roles.items()]
    return f"{sentence.removesuffix('.')}, with {listing(parts)}." if parts else sentence
