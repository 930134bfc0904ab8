"""Plays a battle on to where a person is needed. It is pure, so that it can run in a worker process."""

import logging
from collections.abc import Container
from typing import NamedTuple

from engine import referee
from engine.common.refusal import Refusal
from engine.computer.levels import LEVELS
from engine.computer.salvage import acceptable_sheets
from engine.model.battle import REVISION, Battle, load, save
from engine.model.events import Fired, seen_by
from games.records.battles import (
    Advanced,
    Awarded,
    Conceded,
    Destroyed,
    Ended,
    Paced,
    PlanetAdded,
    Realigned,
    Rekeyed,
    Sheet,
    Step,
    StopRecord,
    Upgraded,
)

log = logging.getLogger(__name__)

# One report covers at most this many turns.
MOST_TURNS = 10
# In place of a computer level, this leaves a side to the orders that it already has.
SCRIPTED = "standing orders"


class Half(NamedTuple):
    """So many of a stop's steps and events came before the computer's reply."""

    steps: int
    events: int


class PlayedOn(NamedTuple):
    state: bytes
    stop: StopRecord
    still_locked: set[str]
    half: Half | None


def take(battle: Battle, stop: StopRecord, step: Step) -> None:
    """Does one thing to the battle, and adds it to the stop's record with all that came of it."""
    if battle.revision != REVISION:
        stop.steps.append(Upgraded(REVISION, load(save(battle))))
        referee.set_revision(battle, REVISION)
    played = referee.Played([], [])
    match step:
        case Sheet():
            referee.give_orders(battle, step.side, step.text, step.ships)
        case Rekeyed():
            referee.replace_secret(battle, step.secret)
        case Paced():
            referee.set_pace(battle, step.pace)
        case Advanced():
            played = referee.advance(battle)
        case Conceded():
            played = referee.concede(battle, step.side)
        case Ended():
            played = referee.end(battle, step.ending)
        case Destroyed():
            played = referee.destroy_ship(battle, step.ship)
        case PlanetAdded():
            played = referee.add_planet(battle, step.planet)
        case Realigned():
            played = referee.realign(battle, step.relations)
        case Awarded():
            played = referee.award(battle, step.winner)
    stop.events += played.events
    stop.rolls += played.rolls
    stop.steps.append(step)


def play_on(
    state: bytes,
    stop: StopRecord,
    computers: dict[str, str],
    locked: set[str],
    until_contact: set[str],
    watched: bool,
    absent: Container[str] = (),
) -> PlayedOn:
    """`locked` sides sent their next sheet early. A battle that is only `watched` goes a turn at a time.

    Play does not stop for an `absent` side."""
    battle, locked = load(state), set(locked)
    last_turn = battle.turn + (1 if watched else MOST_TURNS)
    half = None
    while True:
        by_a_person = _mover(battle) not in (None, *computers)
        for side in battle.awaited:
            if side in computers:
                _ask_computer(battle, stop, side, computers[side])
        take(battle, stop, Advanced())
        if by_a_person and _mover(battle) in computers and not battle.result and _shows_fire(stop):
            half = Half(len(stop.steps), len(stop.events))
        answered = locked if battle.asking == "orders" else set()
        needed = (
            side for side in battle.awaited if side not in computers and side not in answered and side not in absent
        )
        must_ask = (side not in until_contact or referee.in_contact(battle, side) for side in needed)
        if battle.result or battle.turn >= last_turn or any(must_ask):
            return PlayedOn(save(battle), stop, locked, half if half and half.steps < len(stop.steps) else None)
        locked -= answered.intersection(battle.awaited)


def _mover(battle: Battle) -> str | None:
    return referee.view(battle, None).mover


def _shows_fire(stop: StopRecord) -> bool:
    """A half with nothing but moves is not worth a post of its own."""
    return any(isinstance(event, Fired) for event in seen_by(stop.events, None))


def _ask_computer(battle: Battle, stop: StopRecord, side: str, level: str) -> None:
    if level == SCRIPTED:
        return
    if text := LEVELS[level](referee.view(battle, side), referee.lot(battle, side)):
        try:
            take(battle, stop, Sheet(side, text))
        except Refusal:
            log.exception("The computer's sheet was refused, so it loses the orders at fault")
            for sheet in acceptable_sheets(referee.view(battle, side), text):
                take(battle, stop, Sheet(side, sheet))
