"""Tells those who are awaited, in the way and at the hours that each of them chose."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, plain
from games.records.deadlines import Appointment, read_time, read_zone
from games.records.sessions import Seat, Session
from games.sessions.access import post
from games.sessions.notices import Reminder
from games.store import Db, Store, outbox, preferences
from games.store.preferences import Preferences, Reminders

WITHOUT_DEADLINE = timedelta(hours=24)
LEAST_GAP = timedelta(minutes=30)


def quiet_spell(wanted: Preferences, at: datetime) -> tuple[datetime, datetime] | None:
    """Returns the start and end of the user's quiet hours, if `at` falls within them."""
    if not (wanted.quiet and wanted.zone):
        return None
    just_after = at + timedelta(microseconds=1)
    begins, ends = (Appointment(edge, wanted.zone).not_before(just_after) for edge in wanted.quiet)
    return (begins - timedelta(days=1), ends) if ends < begins else None


def call(db: Db, session: Session, seats: Iterable[Seat], now: datetime, *, first: bool) -> list[int]:
    """Sends the direct messages, sets each seat's next reminder, and returns whom to ping in the channel."""
    ping, written_to = [], set()
    for seat in seats:
        wanted = preferences.in_force(db, seat.user)
        if wanted.reminders == "off" or session.channel is None:
            seat.remind_at = None
        elif quiet := quiet_spell(wanted, now):
            seat.remind_at = quiet[1]
        else:
            seat.remind_at = _last_call(session, wanted, now, first)
            # A referee may be awaited for several sides.
            if seat.user in written_to:
                continue
            written_to.add(seat.user)
            if wanted.reminders == "dm":
                outbox.dm(
                    db, seat.user, Reminder(session.id, session.stop, [seat.user], direct=True, channel=session.channel)
                )
            else:
                ping.append(seat.user)
    return ping


def may_ping(db: Db, users: Iterable[int], now: datetime) -> list[int]:
    """Returns the users who take pings at this hour."""
    wishes = {user: preferences.in_force(db, user) for user in users}
    return [user for user, wanted in wishes.items() if wanted.reminders != "off" and not quiet_spell(wanted, now)]


def _last_call(session: Session, wanted: Preferences, now: datetime, first: bool) -> datetime | None:
    """It comes with a quarter of the time left, or before quiet hours that would last past the deadline."""
    if not (session.due and session.limit):
        return now + WITHOUT_DEADLINE if first else None
    at = session.due - session.limit.length / 4
    if (quiet := quiet_spell(wanted, at)) and quiet[1] + LEAST_GAP > session.due:
        at = quiet[0] - LEAST_GAP
    return at if at >= now + LEAST_GAP else None


def remind(db: Db, session: Session, now: datetime) -> None:
    late = [seat for seat in session.waiting_for if seat.remind_at and seat.remind_at <= now]
    if ping := call(db, session, late, now, first=False):
        post(db, session, Reminder(session.id, session.stop, ping))


def reschedule(db: Db, session: Session, now: datetime) -> None:
    """Plans the reminders again, after the deadline has moved."""
    for seat in session.seats:
        seat.remind_at = _last_call(session, preferences.in_force(db, seat.user), now, first=True)


def choose(store: Store, user: int, reminders: Reminders | None, zone: str | None, quiet: str | None) -> Preferences:
    """Changes whichever settings are given. Any change replaces damaged settings."""
    with store.write() as db:
        wanted = preferences.in_force(db, user) if reminders or zone or quiet else preferences.get(db, user)
        wanted.reminders = reminders or wanted.reminders
        wanted.zone = read_zone(zone) if zone else wanted.zone
        if quiet and fold(quiet) in ("none", "off", "no", "never"):
            wanted.quiet = None
        elif quiet:
            edges = re.split(r"-|\bto\b|\buntil\b", plain(quiet).casefold())
            if len(edges) != 2 or read_time(edges[0]) == read_time(edges[1]):
                raise Refusal(f"I cannot read the quiet hours {quote(quiet)}. Write them like 22:00-08:00, or none.")
            if not wanted.zone:
                raise Refusal("Quiet hours need your time zone. Give the timezone option too, as in Europe/London.")
            wanted.quiet = read_time(edges[0]), read_time(edges[1])
        preferences.put(db, user, wanted)
    return wanted
