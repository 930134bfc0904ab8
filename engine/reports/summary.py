"""How a battle ended, and each ship's record."""

from collections.abc import Iterable

from engine.common.text import Labelled, Section, count, listing
from engine.model.battle import Result
from engine.model.events import Event, seen_by
from engine.model.ships import Ship
from engine.model.view import View
from engine.reports.phrases import FATE_WORDS, called, ending
from engine.reports.tally import Record, attacks, tally
from engine.reports.telling import tell
from engine.reports.turning_point import turning_point

_ENDING_WORDS = {
    "last side": "",
    "escape settled": "",
    "stand-off": " after a stand-off",
    "concession": " by concession",
    "agreement": " by agreement",
    "ruling": " by the referee's ruling",
    "turn limit": " at the turn limit",
}


def verdict(result: Result) -> str:
    if result.ending == "called off":
        return "The battle was called off."
    if result.winner is None:
        level = [side for side, grade in result.grades.items() if grade != "none"]
        why = f": {listing(level)} each met an aim" if len(level) > 1 else ""
        return f"The battle is a draw{_ENDING_WORDS[result.ending]}{why}."
    grade = result.grades.get(result.winner, "none")
    winners = f"{listing(result.winners)} {'win' if result.allies else 'wins'}"
    return f"{winners}{'' if grade == 'none' else f' a {grade} victory'}{_ENDING_WORDS[result.ending]}."


def summary(view: View, events: Iterable[Event]) -> list[Section]:
    """The battle as a whole, and then each side. It takes all of the events, and hides none once play is over."""
    seen = list(events) if view.result else seen_by(events, view.side)
    records = tally(view, seen)
    lines = [verdict(view.result)] if view.result else []
    lines.append(f"It lasted {count(view.turn, 'turn')}.")
    if key := turning_point(view, seen):
        label = "Turning point" if key.decided else "Biggest moment"
        lines.append(Labelled(f"{label}, turn {key.moment.turn}", tell(view, key.moment.claim)))
    best = max(view.ships, key=lambda tag: (len(records[tag].kills), records[tag].dealt), default=None)
    if best and len(view.ships) > 2 and (records[best].dealt or records[best].kills):
        kills = [count(len(records[best].kills), "kill")] if records[best].kills else []
        lines.append(Labelled("Top gun", f"{called(view, best)}, {listing([*kills, f'{records[best].dealt} hull'])}."))
    return [Section(view.title, lines), *(_side_section(view, side, records) for side in view.sides)]


def _side_section(view: View, side: str, records: dict[str, Record]) -> Section:
    ships = [ship for ship in view.ships.values() if ship.side == side]
    words = f"lost {sum(ship.lost for ship in ships)} of {count(len(ships), 'ship')}"
    if view.result and side in view.result.credit:
        words += f", with credit for {count(view.result.credit[side], 'kill')}"
    title = Labelled(side, words)
    return Section(title, [_ship_line(view, ship, records[ship.tag]) for ship in ships])


def _ship_line(view: View, ship: Ship, record: Record) -> str:
    if ship.fate == "present" and ship.surrendered:
        fate = f"surrendered, with hull {ship.hull}/{ship.design.hull}"
    elif ship.fate == "present":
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
    if words := attacks(record):
        parts.append(words)
    if record.kills:
        parts.append(f"Destroyed {listing(record.kills)}.")
    return Labelled(called(view, ship.tag), " ".join(parts))
