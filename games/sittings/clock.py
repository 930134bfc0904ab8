"""Moves a game on when all are ready or time is up, and stops its clock when it must."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeAlias

from engine.refusal import Refusal
from games.sittings import reminders
from games.sittings.access import (
    announce,
    as_gm,
    changing,
    post,
    require_gm,
    require_open,
    require_part,
    require_running,
)
from games.sittings.dice import announce_secret
from games.sittings.limits import Limit, read_limit
from games.sittings.records import DORMANT_AFTER, MISSES_ALLOWED, Asker, Hold, Seat, Sitting
from games.sittings.words import SeatOffer, When, Who, Words, mid_sentence, people
from games.store import Db, Store, outbox, preferences, sittings
from games.store.damage import alone
from games.store.files import is_disk_trouble
from games.workers import Abandoned, Overrun, on_behalf_of

log = logging.getLogger(__name__)

Resolver: TypeAlias = Callable[[Store, Sitting, datetime], object]

LEAST_GRACE, MOST_GRACE = timedelta(minutes=10), timedelta(hours=24)

_resolvers: dict[str, Resolver] = {}


def resolves(kind: str) -> Callable[[Resolver], Resolver]:
    """`resolve(store, sitting, now)` plays a turn under the game's lock. In one transaction, it calls `close_stop`,
    then `open_stop` or `finish`, and saves the sitting."""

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
        return [Due(game, guild) for game, guild in sittings.due(db, now)]


def proceed(store: Store, now: datetime, game: int, stop: int | None = None) -> None:
    """Does whatever is due in a game, unless it has left `stop`. It is safe to call at any time, from any thread."""
    with store.lock("sitting", game):
        with store.read() as db:
            sitting = sittings.get(db, game)
            unheard = sitting and outbox.is_held_up(db, sitting.channel)
        if not sitting:
            with store.write() as db:
                sittings.stop_waking(db, game)
        elif stop not in (None, sitting.stop):
            return
        elif unheard and sitting.ticking and sitting.overdue(now) and not sitting.all_ready:
            with store.write() as db:
                go_dormant(db, sitting, now, f"I could not post here when the deadline of {sitting.title} came")
                sittings.save(db, sitting)
        elif sitting.ticking and (sitting.all_ready or (sitting.overdue(now) and not _deserted(sitting, now))):
            _resolve(store, sitting, now)
        elif sitting.wake_at and sitting.wake_at <= now:
            with store.write() as db:
                if _deserted(sitting, now):
                    go_dormant(db, sitting, now)
                else:
                    reminders.remind(db, sitting, now)
                sittings.save(db, sitting)


def _resolve(store: Store, sitting: Sitting, now: datetime) -> None:
    revision = sitting.revision

    def unchanged() -> Sitting | None:
        with store.read() as db:
            stored = sittings.get(db, sitting.id)
        return stored if stored and stored.revision == revision else None

    try:
        with on_behalf_of(sitting.guild, sitting.gm, wanted=lambda: unchanged() is not None):
            _resolvers[sitting.kind](store, sitting, now)
    except (sittings.Conflict, Abandoned):
        log.info("The turn of sitting %s was interrupted, and will be played again if it is still due", sitting.id)
    except Exception as error:
        if is_disk_trouble(error):
            raise
        if isinstance(error, Refusal):
            log.warning("Sitting %s is stuck: %s", sitting.id, _cause(error))
        else:
            log.exception("Sitting %s is stuck", sitting.id)
        # Trying again each tick would only fail again, with nobody told.
        with store.write() as db:
            if stuck := unchanged():
                hold(stuck, "stuck", now)
                stuck.fault = _cause(error)
                announce(db, stuck, now, why_stuck(stuck))
                sittings.save(db, stuck)


def _cause(error: Exception) -> str:
    if isinstance(error, Overrun):
        return f"Playing the turn {error.why}, so I gave it up."
    return str(error) if isinstance(error, Refusal) else "Something went wrong on my side as I played the turn."


def why_stuck(sitting: Sitting) -> str:
    ways_out = "/gm rewind or /gm end" if sitting.kind == "battle" else "/campaign undo or /campaign end"
    advice = f"The clock is stopped by this fault. /{sitting.kind} resume tries again, or use {ways_out}."
    return f"{sitting.fault or 'The turn could not be played.'} {advice}"


def _deserted(sitting: Sitting, now: datetime) -> bool:
    if not sitting.due:
        return now >= sitting.active_at + DORMANT_AFTER
    playing = (seat for seat in sitting.seats if not seat.idle)
    return sitting.overdue(now) and all(seat.misses >= MISSES_ALLOWED - 1 and not seat.acted for seat in playing)


def go_dormant(db: Db, sitting: Sitting, now: datetime, cause: str | None = None) -> None:
    hold(sitting, "dormant", now)
    cause = cause or f"Nobody is playing {sitting.title}"
    words = f"{cause}, so it is dormant. Nothing is lost: /{sitting.kind} resume wakes it."
    announce(db, sitting, now, words)


def close_stop(db: Db, sitting: Sitting, now: datetime) -> None:
    """Counts a miss against those who sent nothing by the deadline, and offers the seats of those who keep missing."""
    announce_secret(db, sitting, now)
    missing = [seat for seat in sitting.waiting_for if not seat.acted]
    if not (missing and sitting.overdue(now)):
        return
    who = people(seat.user for seat in missing)
    announce(db, sitting, now, "The deadline passed, so standing orders ran for ", *who, ".")
    for seat in missing:
        seat.misses += 1
        if seat.misses == MISSES_ALLOWED:
            post(db, sitting, SeatOffer(sitting.id, seat.side, seat.user))


def open_stop(
    db: Db, sitting: Sitting, now: datetime, moment: str, awaited: Iterable[str], ready: Iterable[int] = ()
) -> list[int]:
    """Begins a new wait, with its own deadline. Returns whom to ping in the post that announces it."""
    if sitting.status != "running":
        sitting.status, sitting.active_at = "running", now
    announce_secret(db, sitting, now)
    sitting.stop += 1
    sitting.moment, sitting.awaited, sitting.motion, sitting.forced = moment, list(awaited), None, False
    _restart(sitting, now)
    already = set(ready)
    for seat in sitting.seats:
        sitting.mark_seen(seat.user, seat.side)
        seat.ready, seat.acted, seat.remind_at = seat.user in already, False, None
    return [] if sitting.hold else reminders.call(db, sitting, sitting.waiting_for, now, first=True)


def finish(sitting: Sitting, moment: str) -> None:
    sitting.stop += 1
    sitting.status, sitting.moment, sitting.awaited = "over", moment, []
    sitting.due = sitting.hold = sitting.held_at = sitting.motion = None


def _restart(sitting: Sitting, now: datetime) -> None:
    """Gives the stop its whole time limit."""
    sitting.due = sitting.limit.deadline(now) if sitting.limit and sitting.status == "running" else None
    sitting.held_at = now if sitting.hold else None


def attend(db: Db, sitting: Sitting, seat: Seat, now: datetime) -> None:
    """Notes that a player has done something: their seat is safe, and a dormant game wakes."""
    seat.acted, seat.acted_at, seat.misses, sitting.active_at = True, sitting.stop, 0, now
    if sitting.hold == "dormant":
        release(db, sitting, now)
        announce(db, sitting, now, Who(seat.user), f" woke the {sitting.kind}.", *deadline_words(sitting))


def hold(sitting: Sitting, why: Hold, now: datetime) -> None:
    sitting.hold, sitting.held_at = why, sitting.held_at or now


def release(db: Db, sitting: Sitting, now: datetime) -> None:
    """A pause gives back the time that was left. After anything else, the whole limit starts again."""
    paused_at = sitting.held_at if sitting.hold == "paused" else None
    sitting.hold, sitting.held_at, sitting.active_at, sitting.fault = None, None, now, ""
    if paused_at and sitting.limit and sitting.due:
        sitting.due = sitting.limit.after_pause(sitting.due, paused_at, now)
    else:
        _restart(sitting, now)
    reminders.reschedule(db, sitting, now)


def deadline_words(sitting: Sitting) -> Words:
    return [" The deadline is ", When(sitting.due), "."] if sitting.due and sitting.ticking else []


def pause(store: Store, asker: Asker, kind: str) -> None:
    with changing(store, asker, kind) as (db, sitting):
        require_running(sitting)
        require_part(sitting, asker)
        if sitting.hold:
            raise Refusal(f"The clock is already stopped. /{kind} resume starts it.")
        hold(sitting, "paused", asker.now)
        words = f" paused the {kind}. Orders can still be sent, but nothing is played until /{kind} resume."
        announce(db, sitting, asker.now, Who(asker.user), words)


def resume(store: Store, asker: Asker, kind: str) -> None:
    with changing(store, asker, kind) as (db, sitting):
        require_running(sitting)
        require_part(sitting, asker)
        if not sitting.hold:
            raise Refusal(f"The {kind} is not paused.")
        release(db, sitting, asker.now)
        announce(db, sitting, asker.now, Who(asker.user), f" resumed the {kind}.", *deadline_words(sitting))
    proceed(store, asker.now, sitting.id)


def force(store: Store, asker: Asker, kind: str | None) -> None:
    """Plays the turn now, with what has been sent and standing orders for the rest."""
    with changing(store, asker, kind) as (db, sitting):
        check_force(sitting, asker)
        late = people(seat.user for seat in sitting.waiting_for)
        without: Words = [", without waiting for ", *late] if late else []
        announce(
            db,
            sitting,
            asker.now,
            *as_gm(sitting, asker),
            f" played on from {mid_sentence(sitting.moment)}",
            *without,
            ".",
        )
        sitting.forced, sitting.active_at = True, asker.now
    proceed(store, asker.now, sitting.id, sitting.stop)


def check_force(sitting: Sitting, asker: Asker) -> None:
    require_gm(sitting, asker)
    require_running(sitting)
    if sitting.hold:
        raise Refusal(f"The clock is stopped. Use /{sitting.kind} resume first.")
    if sitting.children:
        raise Refusal(f"The {sitting.kind} is waiting for its battles. Use /gm force or /gm end in their threads.")


def limit_for(db: Db, user: int, typed: str | None) -> Limit | None:
    """A deadline as this user typed it: a time of day with no zone is in their own."""
    return read_limit(typed, preferences.get(db, user).zone) if typed else None


def set_limit(store: Store, asker: Asker, kind: str | None, typed: str) -> None:
    with changing(store, asker, kind) as (db, sitting):
        require_open(sitting)
        require_gm(sitting, asker)
        sitting.limit, sitting.active_at = limit_for(db, asker.user, typed), asker.now
        _restart(sitting, asker.now)
        reminders.reschedule(db, sitting, asker.now)
        change = f" set the time limit to {sitting.limit}." if sitting.limit else " removed the time limit."
        ping = reminders.may_ping(db, (seat.user for seat in sitting.waiting_for), asker.now) if sitting.due else []
        waiting = [" Waiting for ", *people(ping), "."] if ping else []
        announce(db, sitting, asker.now, *as_gm(sitting, asker), change, *deadline_words(sitting), *waiting, ping=ping)


def allow_for_outage(db: Db, since: datetime, now: datetime) -> None:
    """Leaves every game as long as the outage lasted, up to its own time limit or a day."""
    for sitting in sittings.ticking(db):
        with alone(db, f"The allowance for sitting {sitting.id}"):
            _extend(db, sitting, now - since, now)


def _extend(db: Db, sitting: Sitting, outage: timedelta, now: datetime) -> None:
    if sitting.due and sitting.limit and not sitting.all_ready:
        grace = min(max(outage, LEAST_GRACE), sitting.limit.length, MOST_GRACE)
        if sitting.due < now + grace:
            sitting.due = sitting.limit.not_before(now + grace)
            reminders.reschedule(db, sitting, now)
            words = "I was offline for a while, so there is extra time, and no turn was missed."
            announce(db, sitting, now, words, *deadline_words(sitting))
            sittings.save(db, sitting)
