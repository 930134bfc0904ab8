"""Finds the moment on which a finished battle turned."""

from collections import Counter
from typing import NamedTuple

from engine.model.events import Damaged, Event, Gone, Repaired
from engine.model.view import View
from engine.reports import claims
from engine.reports.moments import Moment, moments

CLEAR_LEAD = 0.2  # of the final one, so that an early scratch is no turning point


class KeyMoment(NamedTuple):
    moment: Moment
    decided: bool  # whether it came in the turn when the winner went ahead for good


def turning_point(view: View, events: list[Event]) -> KeyMoment | None:
    """The heaviest blow to the losers in the turn when the winner took the lead in hull, and kept it.

    A draw has none, and nor has a win from behind, so those give the heaviest blow of all.
    """
    blows = [each for each in moments(view, events, by_turn=True) if _victim(view, each)]
    if view.result and (winner := view.result.winner):
        winners = {tag for tag, ship in view.ships.items() if view.relations.allied(winner, ship.side)}
        turn = _ahead_since(view, events, winners)
        if telling := [each for each in blows if each.turn == turn and _victim(view, each) not in winners]:
            return KeyMoment(max(telling, key=lambda each: each.weight), decided=True)
    return KeyMoment(max(blows, key=lambda each: each.weight), decided=False) if blows else None


def _victim(view: View, moment: Moment) -> str | None:
    match moment.claim:
        case claims.Lost(gone) if gone.tag in view.ships:
            return gone.tag
        case claims.Struck(tag):
            return tag
    return None


def _ahead_since(view: View, events: list[Event], winners: set[str]) -> int | None:
    """The first turn from which, at every turn's end, the winners had lost a clearly smaller share of their hull."""
    at_war = {tag: ship for tag, ship in view.ships.items() if ship.side not in view.relations.neutrals}
    winners_hull = sum(ship.design.hull for tag, ship in at_war.items() if tag in winners)
    losers_hull = sum(ship.design.hull for tag, ship in at_war.items() if tag not in winners)
    lost: Counter[str] = Counter()
    leads: dict[int, float] = {}
    lead = 0.0
    for event in events:
        if isinstance(event, Damaged | Repaired | Gone) and event.tag in at_war:
            most = view.ships[event.tag].design.hull
            change = min(_hull_lost(event, most), most - lost[event.tag])
            lost[event.tag] += change
            lead += -change / winners_hull if event.tag in winners else change / losers_hull
            leads[event.turn] = round(lead, 9)
    since = None
    for turn in reversed(leads):
        if leads[turn] <= max(0, lead * CLEAR_LEAD):
            break
        since = turn
    return since


def _hull_lost(event: Damaged | Repaired | Gone, most: int) -> int:
    if isinstance(event, Gone):
        return most if event.fate == "destroyed" else 0
    return event.points if isinstance(event, Damaged) else -event.hull
