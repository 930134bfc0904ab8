"""Moves a game on when all are ready or time is up, and stops its clock when it must."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeAlias

from engine.common.refusal import Refusal
from engine.common.text import Moment
from engine.computer.levels import LEVELS
from games.records.deadlines import Limit, read_limit
from games.records.sessions import DORMANT_AFTER, EVERY_SIDE, MISSES_ALLOWED, Asker, Hold, Seat, Session
from games.records.words import When, Who, Words, people
from games.sessions import refereeing, reminders
from games.sessions.access import (
    announce,
    as_gm,
    changing,
    post,
    require_gm,
    require_open,
    require_part,
    require_running,
)
from games.sessions.campaign_ties import carry_absences, holds_up_campaign
from games.sessions.dice import announce_secret
from games.sessions.notices import SeatOffer
from games.store import Db, Store, outbox, preferences, sessions
from games.store.damage import alone
from games.store.files import is_disk_trouble
from games.workers import Abandoned, Overrun, on_behalf_of

log = logging.getLogger(__name__)

Resolver: TypeAlias = Callable[[Store, Session, datetime], object]

LEAST_GRACE, MOST_GRACE = timedelta(minutes=10), timedelta(hours=24)

_resolvers: dict[str, Resolver] = {}


def resolves(kind: str) -> Callable[[Resolver], Resolver]:
    """`resolve(store, session, now)` plays a turn under the game's lock. In one transaction, it calls `close_stop`,
    then `open_stop` or `finish`, and saves the session."""

    def register(resolve: Resolver) -> Resolver:
        _resolvers[kind] = resolve
        return resolve

    return register


@dataclass(frozen=True)
class Due:
    """The clock's job for one game."""

    game: int
    guild: int | None

    def __call__(self, store: Store, now: datetime) -> None:
        proceed(store, now, self.game)


def due_jobs(store: Store, now: datetime) -> list[Due]:
    with store.read() as db:
        return [Due(game, guild) for game, guild in sessions.due(db, now)]


def proceed(store: Store, now: datetime, game: int, stop: int | None = None) -> None:
    """Does whatever is due in a game, unless it has left `stop`. It is safe to call at any time, from any thread."""
    with store.lock("session", game):
        with store.read() as db:
            session = sessions.get(db, game)
            unheard = session and outbox.is_held_up(db, session.channel)
        if not session:
            with store.write() as db:
                sessions.stop_waking(db, game)
        elif stop not in (None, session.stop):
            return
        elif unheard and session.ticking and session.overdue(now) and not session.all_ready:
            with store.write() as db:
                go_dormant(db, session, now, f"I could not post here when the deadline of {session.title} came")
                sessions.save(db, session)
        elif session.ticking and (session.all_ready or (session.overdue(now) and not _deserted(session, now))):
            _resolve(store, session, now)
        elif session.wake_at and session.wake_at <= now:
            with store.write() as db:
                if not _deserted(session, now):
                    reminders.remind(db, session, now)
                elif holds_up_campaign(db, session):
                    _leave_to_computer(db, session, now)
                else:
                    go_dormant(db, session, now)
                sessions.save(db, session)


def _resolve(store: Store, session: Session, now: datetime) -> None:
    revision = session.revision

    def unchanged() -> Session | None:
        with store.read() as db:
            stored = sessions.get(db, session.id)
        return stored if stored and stored.revision == revision else None

    try:
        with on_behalf_of(session.guild, session.gm, wanted=lambda: unchanged() is not None):
            _resolvers[session.kind](store, session, now)
    except (sessions.Conflict, Abandoned):
        log.info("The turn of session %s was interrupted, and will be played again if it is still due", session.id)
    except Exception as error:
        if is_disk_trouble(error):
            raise
        if isinstance(error, Refusal):
            log.warning("Session %s is stuck: %s", session.id, _cause(error))
        else:
            log.exception("Session %s is stuck", session.id)
        # Trying again each tick would only fail again, with nobody told.
        with store.write() as db:
            if stuck := unchanged():
                hold(stuck, "stuck", now)
                stuck.fault = _cause(error)
                announce(db, stuck, now, why_stuck(stuck))
                sessions.save(db, stuck)


def _cause(error: Exception) -> str:
    if isinstance(error, Overrun):
        return f"Playing the turn {error.why}, so I gave it up."
    return str(error) if isinstance(error, Refusal) else "Something went wrong on my side as I played the turn."


def why_stuck(session: Session) -> str:
    ways_out = "/gm rewind or /gm end" if session.kind == "battle" else "/campaign undo or /campaign end"
    advice = f"The clock is stopped by this fault. /{session.kind} resume tries again, or use {ways_out}."
    return f"{session.fault or 'The turn could not be played.'} {advice}"


def _deserted(session: Session, now: datetime) -> bool:
    if not session.due:
        return now >= session.active_at + DORMANT_AFTER
    playing = (seat for seat in session.seats if not seat.idle)
    return session.overdue(now) and all(seat.misses >= MISSES_ALLOWED - 1 and not seat.acted for seat in playing)


def _leave_to_computer(db: Db, session: Session, now: datetime) -> None:
    """A deserted battle must not stop the rest of its campaign for good."""
    who = people(seat.user for seat in session.active)
    words = ", and the campaign is waiting, so the computer fights on. /battle join takes a side back."
    announce(db, session, now, "No orders have come from ", *who, words)
    if campaign := sessions.get(db, session.parent or 0):
        for seat in session.active:
            seat.misses = MISSES_ALLOWED
        carry_absences(session, campaign)
        sessions.save(db, campaign)
    session.computers |= {
        side: next(iter(LEVELS)) for side in session.sides if side not in (*session.out, *session.computers)
    }
    session.seats, session.active_at = [], now


def go_dormant(db: Db, session: Session, now: datetime, cause: str | None = None) -> None:
    hold(session, "dormant", now)
    cause = cause or f"Nobody is playing {session.title}"
    words = f"{cause}, so it is dormant. Nothing is lost: /{session.kind} resume wakes it."
    announce(db, session, now, words)


def close_stop(db: Db, session: Session, now: datetime) -> None:
    """Counts a miss against those who sent nothing by the deadline, and offers the seats of those who keep missing."""
    announce_secret(db, session, now)
    missing = [seat for seat in session.waiting_for if not seat.acted]
    if not (missing and session.overdue(now)):
        return
    who = people(seat.user for seat in missing)
    announce(db, session, now, "The deadline passed, so standing orders ran for ", *who, ".")
    for seat in missing:
        seat.misses += 1
        if seat.misses == MISSES_ALLOWED:
            post(db, session, SeatOffer(session.id, seat.side, seat.user))


def open_stop(
    db: Db, session: Session, now: datetime, moment: Moment, awaited: Iterable[str], ready: Iterable[Seat] = ()
) -> list[int]:
    """Begins a new wait, with its own deadline. Returns whom to ping in the post that announces it."""
    if session.status != "running":
        session.status, session.active_at = "running", now
    announce_secret(db, session, now)
    session.stop, session.rulings = session.stop + 1, 0
    session.moment, session.moment_in_sentence = moment.title, moment.in_sentence
    session.awaited, session.vote, session.forced = list(awaited), None, False
    session.extended = False
    _restart(session, now)
    already = {(seat.user, seat.side) for seat in ready}
    for seat in session.seats:
        session.mark_seen(seat.user, EVERY_SIDE if seat.referee else seat.side)
        seat.ready, seat.acted, seat.remind_at = (seat.user, seat.side) in already, False, None
    refereeing.turn_to_awaited(session)
    return [] if session.hold else reminders.call(db, session, session.waiting_for, now, first=True)


def keep_waiting(db: Db, session: Session, now: datetime, awaited: Iterable[str]) -> None:
    """Counts a stop that the present wait outlasts, with its deadline, its reminders and who is ready."""
    announce_secret(db, session, now)
    session.stop, session.rulings = session.stop + 1, session.rulings + 1
    session.awaited, session.vote = list(awaited), None
    refereeing.turn_to_awaited(session)


def finish(session: Session, moment: str) -> None:
    session.stop, session.rulings = session.stop + 1, 0
    session.status, session.moment, session.awaited = "over", moment, []
    session.due = session.hold = session.held_at = session.vote = None


def _restart(session: Session, now: datetime) -> None:
    """Gives the stop its whole time limit."""
    session.due = session.limit.deadline(now) if session.limit and session.status == "running" else None
    session.held_at = now if session.hold else None


def attend(db: Db, session: Session, seat: Seat, now: datetime) -> None:
    """Notes that a player has done something: their seat is safe, and a dormant game wakes."""
    for each in session.seats_of(seat.user):
        each.acted, each.acted_at, each.misses = True, session.stop, 0
    session.active_at = now
    if session.hold == "dormant":
        release(db, session, now)
        announce(db, session, now, Who(seat.user), f" woke the {session.kind}.", *deadline_words(session))


def hold(session: Session, why: Hold, now: datetime) -> None:
    session.hold, session.held_at = why, session.held_at or now


def release(db: Db, session: Session, now: datetime) -> None:
    """A pause gives back the time that was left. After anything else, the whole limit starts again."""
    paused_at = session.held_at if session.hold == "paused" else None
    session.hold, session.held_at, session.active_at, session.fault = None, None, now, ""
    if paused_at and session.limit and session.due:
        session.due = session.limit.after_pause(session.due, paused_at, now)
    else:
        _restart(session, now)
    reminders.reschedule(db, session, now)


def deadline_words(session: Session) -> Words:
    return [" The deadline is ", When(session.due), "."] if session.due and session.ticking else []


def pause(store: Store, asker: Asker, kind: str) -> None:
    with changing(store, asker, kind) as (db, session):
        require_running(session)
        require_part(session, asker)
        if session.hold:
            raise Refusal(f"The clock is already stopped. /{kind} resume starts it.")
        hold(session, "paused", asker.now)
        words = f" paused the {kind}. Orders can still be sent, but nothing is played until /{kind} resume."
        announce(db, session, asker.now, Who(asker.user), words)


def resume(store: Store, asker: Asker, kind: str) -> None:
    with changing(store, asker, kind) as (db, session):
        require_running(session)
        require_part(session, asker)
        if not session.hold:
            raise Refusal(f"The {kind} is not paused.")
        release(db, session, asker.now)
        announce(db, session, asker.now, Who(asker.user), f" resumed the {kind}.", *deadline_words(session))
    proceed(store, asker.now, session.id)


def force(store: Store, asker: Asker, kind: str | None) -> None:
    """Plays the turn now, with what has been sent and standing orders for the rest."""
    with changing(store, asker, kind) as (db, session):
        check_force(session, asker)
        late = people(seat.user for seat in session.waiting_for)
        without: Words = [", without waiting for ", *late] if late else []
        announce(
            db,
            session,
            asker.now,
            *as_gm(session, asker),
            f" played on from {session.now_at}",
            *without,
            ".",
        )
        session.forced, session.active_at = True, asker.now
    proceed(store, asker.now, session.id, session.stop)


def check_force(session: Session, asker: Asker) -> None:
    require_gm(session, asker)
    require_running(session)
    if session.hold:
        raise Refusal(f"The clock is stopped. Use /{session.kind} resume first.")
    if session.children:
        raise Refusal(f"The {session.kind} is waiting for its battles. Use /gm force or /gm end in their threads.")


def limit_for(db: Db, user: int, typed: str | None) -> Limit | None:
    """Returns a deadline as this user typed it: a time of day with no zone is in their own."""
    return read_limit(typed, preferences.get(db, user).zone) if typed else None


def set_limit(store: Store, asker: Asker, kind: str | None, typed: str) -> None:
    with changing(store, asker, kind) as (db, session):
        require_open(session)
        require_gm(session, asker)
        session.limit, session.active_at = limit_for(db, asker.user, typed), asker.now
        _restart(session, asker.now)
        reminders.reschedule(db, session, asker.now)
        change = f" set the time limit to {session.limit}." if session.limit else " removed the time limit."
        ping = reminders.may_ping(db, (seat.user for seat in session.waiting_for), asker.now) if session.due else []
        waiting = [" Waiting for ", *people(ping), "."] if ping else []
        announce(db, session, asker.now, *as_gm(session, asker), change, *deadline_words(session), *waiting, ping=ping)


def allow_for_outage(db: Db, since: datetime, now: datetime) -> None:
    """Leaves every game as long as the outage lasted, up to its own time limit or a day."""
    for session in sessions.ticking(db):
        with alone(db, f"The allowance for session {session.id}"):
            _extend(db, session, now - since, now)


def _extend(db: Db, session: Session, outage: timedelta, now: datetime) -> None:
    if session.due and session.limit and not session.all_ready:
        grace = min(max(outage, LEAST_GRACE), session.limit.length, MOST_GRACE)
        if session.due < now + grace:
            session.due = session.limit.not_before(now + grace)
            reminders.reschedule(db, session, now)
            words = "I was offline for a while, so there is extra time, and no turn was missed."
            announce(db, session, now, words, *deadline_words(session))
            sessions.save(db, session)
