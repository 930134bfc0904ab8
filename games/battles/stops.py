"""Brings a battle to each new stop: its snapshot, its record, who is awaited and the report, in one transaction."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeAlias

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import Battle, load, save
from engine.reports.status import moment_words
from games.battles.playing import Half, play_on, take
from games.records.battles import KIND, Ended, Heading, Rekeyed, StopRecord
from games.records.sessions import Seat, Session
from games.sessions import clock, extensions
from games.sessions.access import announce, post
from games.sessions.dice import retire_secret
from games.store import Db, Store, battles, dice_secrets, outbox, sessions, standings
from games.workers import heavy

Listener: TypeAlias = Callable[[Db, Session, Battle, datetime], object]

FULL = f"This battle's record has reached its limit of {battles.ROOM // 2**20} MB"

_listeners: list[Listener] = []

extensions.offer_in(KIND)


class ReportPost(outbox.Post, tag="battle.report"):
    game: int
    stop: int
    waiting: list[int]
    ping: list[int]
    due: datetime | None
    events_told: int = 0  # by a `HalfPost`


class HalfPost(outbox.Post, tag="battle.half"):
    """The report of the players' half, which goes ahead of the computer's reply."""

    game: int
    stop: int
    steps: int


class Finale(outbox.Post, tag="battle.finale"):
    game: int
    stop: int
    secret: str


def on_battle_end(listener: Listener) -> Listener:
    """`listener(db, session, battle, now)` runs in the transaction that stores a battle's result.

    That is once for a battle with a parent, which is never rewound after its end."""
    _listeners.append(listener)
    return listener


def battle_at(db: Db, game: int, stop: int) -> Battle:
    return battles.snapshot(db, game, stop)


def current(db: Db, session: Session) -> Battle:
    return battle_at(db, session.id, session.stop)


def readable(db: Db, session: Session, number: int) -> Battle | None:
    try:
        return battle_at(db, session.id, number)
    except Refusal:
        return None


def rekey(db: Db, session: Session, battle: Battle, stop: StopRecord) -> None:
    """Must come before any play from a saved position, whose secret may have become known."""
    secret = dice_secrets.replacement(db, session.id)
    if secret and secret != battle.secret:
        take(battle, stop, Rekeyed(secret))


@clock.resolves(KIND)
def resolve(store: Store, session: Session, now: datetime) -> None:
    with store.read() as db:
        before, stop = current(db, session), StopRecord(session.stop)
        rekey(db, session, before, stop)
    for seat in session.seats:
        if seat.until_contact is None:
            seat.until_contact = seat not in session.waiting_for and referee.coasts_until_contact(before, seat.side)
    locked = session.sides_where(lambda seat: seat.early)
    until_contact = session.sides_where(lambda seat: seat.until_contact)
    watched = not (session.parent or session.active)
    outcome = heavy(
        play_on, save(before), stop, session.computers, locked, until_contact, watched, session.absent_sides
    )
    for seat in session.seats:
        seat.early = seat.early and seat.side not in locked - outcome.still_locked
    battle = load(outcome.state)
    with store.write() as db:
        clock.close_stop(db, session, now)
        save_stop(db, session, battle, outcome.stop, now, _ready_already(session, battle), outcome.half)
        sessions.save(db, session)


def _ready_already(session: Session, battle: Battle) -> list[Seat]:
    """Returns the seats whose early sheets now fall due, or that are Ready until contact, which lapses here."""
    asked = [seat for seat in session.seats if seat.side in battle.awaited]
    waiting_sides = {seat.side for seat in asked if seat.until_contact}
    quiet = {side for side in waiting_sides if not referee.in_contact(battle, side)}
    ready = []
    for seat in asked:
        seat.until_contact = seat.until_contact and seat.side in quiet
        if seat.early and battle.asking == "orders":
            seat.early = False
            ready.append(seat)
        elif seat.until_contact:
            ready.append(seat)
    return ready


def save_stop(
    db: Db,
    session: Session,
    battle: Battle,
    stop: StopRecord,
    now: datetime,
    ready: Iterable[Seat] = (),
    half: Half | None = None,
    *,
    is_ruling: bool = False,
) -> None:
    """The caller saves the session. A ruling has its own announcement, so it needs no report unless it ends play."""
    if not battle.result and battles.is_full(db, session.id):
        if session.status == "over":
            raise Refusal(f"{FULL}, so it cannot be played on.")
        announce(db, session, now, f"{FULL}, so it ends here and is judged as at its turn limit.")
        take(battle, stop, Ended("turn limit"))
    update_idle_seats(session, battle)
    now_at = moment_words(referee.view(battle, None))
    if battle.result:
        clock.finish(session, now_at.title)
        ping = []
    elif is_ruling:
        rekey(db, session, battle, stop)
        clock.keep_waiting(db, session, now, battle.awaited)
    else:
        rekey(db, session, battle, stop)
        ping = clock.open_stop(db, session, now, now_at, battle.awaited, ready)
    battles.put_snapshot(db, session.id, session.stop, save(battle))
    standings.put(db, session.id, now, battle.result)
    battles.add_stop(db, session.id, Heading(session.stop, battle.turn, now_at.title, now), stop)
    if half:
        post(db, session, HalfPost(session.id, session.stop, half.steps))
    events_told = half.events if half else 0
    if battle.result:
        post_ending(db, session, battle, events_told)
        for listener in _listeners:
            listener(db, session, battle, now)
    elif is_ruling:
        return
    # Where the computer opens play, the first that people need to hear is what it did.
    elif stop.source or not (session.seats and session.ticking and session.all_ready):
        post_report(db, session, ping, events_told)


def post_ending(db: Db, session: Session, battle: Battle, events_told: int = 0) -> None:
    retire_secret(db, session.id, "published")
    post_report(db, session, [], events_told)
    post(db, session, Finale(session.id, session.stop, battle.secret))


def post_report(db: Db, session: Session, ping: list[int], events_told: int = 0) -> None:
    waiting = [seat.user for seat in session.waiting_for]
    due = session.due if session.ticking else None
    post(db, session, ReportPost(session.id, session.stop, waiting, ping, due, events_told))


def update_idle_seats(session: Session, battle: Battle) -> None:
    """Works out which sides and captains still have something to command."""
    in_play, in_sight = referee.sides_in_play(battle), referee.view(battle, None).ships
    # Everyone sees who is awaited, so a ship that was lost unseen still counts.
    counted = [ship for ship in battle.ships.values() if ship.fate == "present" or ship.tag not in in_sight]
    session.relations = battle.relations
    session.out = [side for side in battle.sides if side not in in_play]
    for side in session.sides:
        team = session.team(side)
        active = [ship.tag for ship in counted if ship.side == side and not ship.surrendered]
        busy = [seat for seat in team if any(session.commands(seat, tag) for tag in active)] or team
        for seat in team:
            seat.idle = side in session.out or seat not in busy
