"""Finding the asker's game, checking their authority in it, and announcing what they did."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta

from engine.common.refusal import Refusal
from games.records.sessions import EVERY_SIDE, Asker, Seat, Session, Stale
from games.records.words import Who, Word, Words
from games.sessions.campaign_ties import refresh
from games.sessions.notices import Notice
from games.store import Db, Store, outbox, sessions

MOST_AS_GM = 50
LOBBY_KEPT = timedelta(days=1)
SECONDS_TO_WAIT, SECONDS_IF_URGENT = 10, 1
_GONE = "That game no longer exists. /games lists yours."


def find(db: Db, asker: Asker, kind: str | None) -> Session:
    """Returns the game that a control names, or else the channel's: of that kind, or with None whichever is open."""
    if asker.game is not None:
        session = sessions.get(db, asker.game)
        if not session or kind not in (None, session.kind) or _is_elsewhere(session, asker):
            sessions.refuse_damaged(db, asker.game, asker.channel)
            raise Refusal(_GONE)
    elif not (session := sessions.in_channel(db, kind, asker.channel) if kind else _open_in(db, asker.channel)):
        sessions.refuse_damaged(db, None, asker.channel)
        other = _open_in(db, asker.channel)
        raise Refusal(
            f"There is no {kind or 'game'} in this channel. Open one with /{kind or 'battle'} new, or see /games."
            + (f" For {other.title}, which is played here, use /{other.kind} status." if other else "")
        )
    check_stop(session, asker.stop)
    return refresh(db, session)


def _is_elsewhere(session: Session, asker: Asker) -> bool:
    """A game never leaves its server, so a control from another was made for some other game with this id."""
    if session.guild is None and session.channel is None:
        # A tutorial is in no place, and belongs to its player.
        return asker.user != session.gm
    return asker.guild != session.guild


def look_up(store: Store, asker: Asker, kind: str | None) -> Session:
    with store.read() as db:
        return find(db, asker, kind)


def _open_in(db: Db, channel: int) -> Session | None:
    """Returns the newest, so a battle comes before the campaign that it belongs to."""
    return max(sessions.open_in(db, channel), key=lambda session: session.id, default=None)


def check_stop(session: Session, stop: int | None) -> None:
    if stop is not None and stop not in session.present_stops:
        now = f"The {session.kind} is over" if session.status == "over" else f"It is now {session.now_at}"
        raise Stale(f"That is out of date, because play has moved on. {now}.")


@contextmanager
def held(store: Store, asker: Asker, kind: str | None, *, urgent: bool = False) -> Iterator[Session]:
    """Locks the asker's game. A command that waited while a turn was played is refused: it was meant for the last.

    What is `urgent` soon goes ahead without the lock. Saving then cancels the turn that holds it."""
    seen = look_up(store, asker, kind)
    lock = store.lock("session", seen.id)
    with ExitStack() as stack:
        if lock.acquire(timeout=SECONDS_IF_URGENT if urgent else SECONDS_TO_WAIT):
            stack.callback(lock.release)
        elif not urgent:
            raise Refusal(f"This {seen.kind}'s turn is still being played. Try again when its report is posted.")
        with store.read() as db:
            session = sessions.get(db, seen.id)
            if not session:
                raise Refusal(_GONE)
            refresh(db, session)
        check_stop(session, seen.stop)
        yield session


@contextmanager
def changing(store: Store, asker: Asker, kind: str | None, *, urgent: bool = False) -> Iterator[tuple[Db, Session]]:
    """Locks the game in a transaction that saves the session at its end, so the work must be quick."""
    with held(store, asker, kind, urgent=urgent) as session, store.write() as db:
        # The game's lock does not cover the rest of its campaign, but the transaction does.
        yield db, refresh(db, session)
        sessions.save(db, session)


def add(db: Db, session: Session) -> None:
    """Stores a new session. It replaces a lobby of the same GM's, or one that has stood idle for a day."""
    if session.gm and not session.parent:
        running = sum(other.gm == session.gm for other in sessions.naming(db, session.gm, open_only=True))
        if running >= MOST_AS_GM:
            raise Refusal(f"You are the GM of {MOST_AS_GM} open games, which is the limit. End one first: see /games.")
    if session.channel is not None:
        old = sessions.in_channel(db, session.kind, session.channel)
        if old and old.status == "lobby" and (old.gm == session.gm or session.active_at - old.active_at > LOBBY_KEPT):
            if old.seats or old.stop:
                post(db, old, Notice([f"The lobby of {old.title} has made way for a new one. Take your seats again."]))
            sessions.delete(db, old.id)
        claim(db, session.kind, session.channel)
    sessions.add(db, session)


def claim(db: Db, kind: str, channel: int) -> None:
    there = sessions.in_channel(db, kind, channel)
    if there and there.status != "over":
        raise Refusal(
            f"This channel already has a {kind}, {there.title}. Finish it, or use another channel or a thread."
        )
    sessions.vacate(db, kind, channel)


def require_open(session: Session) -> None:
    if session.status == "over":
        raise Refusal(f"This {session.kind} is over. Open another with /{session.kind} new.")


def require_running(session: Session) -> None:
    require_open(session)
    if session.status == "lobby":
        raise Refusal(f"This {session.kind} has not started. Fill its seats, then use /{session.kind} start.")


def require_seat(session: Session, user: int) -> Seat:
    if seat := session.seat(user):
        return seat
    free = session.status == "lobby" or session.vacant or any(seat.offered for seat in session.seats)
    if session.is_referee(user) and session.status == "running":
        advice = f" As its referee, you can take a side back from the computer with /{session.kind} join."
    elif session.status == "over" or session.side_seen(user) == EVERY_SIDE or session.is_referee(user):
        advice = ""
    elif free or session.side_seen(user) in session.computers:
        advice = f" Take one with /{session.kind} join."
    else:
        advice = " None is open, but a captain or the GM can give you one."
    raise Refusal(f"You have no seat in this {session.kind}.{advice}")


def require_captain(session: Session, user: int) -> Seat:
    """Returns the seat of someone whose side is in play. A referee orders neutrals too."""
    require_running(session)
    seat = require_seat(session, user)
    if seat.side in session.out and not (seat.referee and seat.side in session.relations.neutrals):
        raise Refusal(f"{seat.side} has no more part in this {session.kind}.")
    return seat


def is_gm(session: Session, asker: Asker) -> bool:
    """The server's managers may stand in."""
    return asker.user == session.gm or asker.manages(session.guild)


def is_umpire(session: Session, asker: Asker) -> bool:
    """Returns whether the asker is a GM with no interest in the result."""
    return is_gm(session, asker) and session.neutral(asker.user)


def require_gm(session: Session, asker: Asker) -> None:
    if not is_gm(session, asker):
        raise Refusal(f"Only this {session.kind}'s GM, or someone with Manage Server, can do that.")


def require_part(session: Session, asker: Asker) -> None:
    if not (session.seat(asker.user) or is_gm(session, asker)):
        raise Refusal(f"Only this {session.kind}'s players and its GM can do that.")


def as_gm(session: Session, asker: Asker) -> Words:
    """Returns the subject of an announcement, with any interest that they have."""
    office = "referee" if session.refereed else "GM"
    role = office if asker.user == session.gm else f"standing in for the {office}"
    side = session.side_seen(asker.user)
    return [Who(asker.user), f" ({role}, playing {side})" if side else f" ({role})"]


def record(db: Db, session: Session, now: datetime, *words: Word) -> None:
    """Keeps a line in the game's journal."""
    sessions.note(db, session.id, now, list(words))
    sessions.name_people(db, session.id, [word.user for word in words if isinstance(word, Who)])


def announce(db: Db, session: Session, now: datetime, *words: Word, ping: Sequence[int] = ()) -> None:
    record(db, session, now, *words)
    post(db, session, Notice(list(words), tuple(ping)))


def post(db: Db, session: Session, what: outbox.Post) -> None:
    if session.channel is not None:
        outbox.post(db, session.channel, what)
