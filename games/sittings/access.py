"""Finding the asker's game, checking their authority in it, and announcing what they did."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta

from engine.refusal import Refusal
from games.sittings.campaign_ties import refresh
from games.sittings.records import EVERY_SIDE, Asker, Seat, Sitting, Stale
from games.sittings.words import Notice, Who, Word, Words, mid_sentence
from games.store import Db, Store, outbox, sittings

MOST_AS_GM = 50
LOBBY_KEPT = timedelta(days=1)
SECONDS_TO_WAIT, SECONDS_IF_URGENT = 10, 1
_GONE = "That game no longer exists. /games lists yours."


def find(db: Db, asker: Asker, kind: str | None) -> Sitting:
    """The game that a control names, or else the channel's: of that kind, or with None whichever is open."""
    if asker.game is not None:
        sitting = sittings.get(db, asker.game)
        if not sitting or kind not in (None, sitting.kind) or _is_elsewhere(sitting, asker):
            sittings.refuse_damaged(db, asker.game, asker.channel)
            raise Refusal(_GONE)
    elif not (sitting := sittings.in_channel(db, kind, asker.channel) if kind else _open_in(db, asker.channel)):
        sittings.refuse_damaged(db, None, asker.channel)
        other = _open_in(db, asker.channel)
        raise Refusal(
            f"There is no {kind or 'game'} in this channel. Open one with /{kind or 'battle'} new, or see /games."
            + (f" For {other.title}, which is played here, use /{other.kind} status." if other else "")
        )
    check_stop(sitting, asker.stop)
    return refresh(db, sitting)


def _is_elsewhere(sitting: Sitting, asker: Asker) -> bool:
    """A game never leaves its server, so a control from another was made for some other game with this id."""
    if sitting.guild is None and sitting.channel is None:
        # A tutorial is in no place, and belongs to its player.
        return asker.user != sitting.gm
    return asker.guild != sitting.guild


def look_up(store: Store, asker: Asker, kind: str | None) -> Sitting:
    with store.read() as db:
        return find(db, asker, kind)


def _open_in(db: Db, channel: int) -> Sitting | None:
    """The newest, so a battle before the campaign that it belongs to."""
    return max(sittings.open_in(db, channel), key=lambda sitting: sitting.id, default=None)


def check_stop(sitting: Sitting, stop: int | None) -> None:
    if stop is not None and stop != sitting.stop:
        now = f"The {sitting.kind} is over" if sitting.status == "over" else f"It is now {mid_sentence(sitting.moment)}"
        raise Stale(f"That is out of date, because play has moved on. {now}.")


@contextmanager
def held(store: Store, asker: Asker, kind: str | None, *, urgent: bool = False) -> Iterator[Sitting]:
    """The asker's game, locked. A command that waited while a turn was played is refused: it was meant for the last.

    What is `urgent` soon goes ahead without the lock. Saving then cancels the turn that holds it."""
    seen = look_up(store, asker, kind)
    lock = store.lock("sitting", seen.id)
    with ExitStack() as stack:
        if lock.acquire(timeout=SECONDS_IF_URGENT if urgent else SECONDS_TO_WAIT):
            stack.callback(lock.release)
        elif not urgent:
            raise Refusal(f"This {seen.kind}'s turn is still being played. Try again when its report is posted.")
        with store.read() as db:
            sitting = sittings.get(db, seen.id)
            if not sitting:
                raise Refusal(_GONE)
            refresh(db, sitting)
        check_stop(sitting, seen.stop)
        yield sitting


@contextmanager
def changing(store: Store, asker: Asker, kind: str | None, *, urgent: bool = False) -> Iterator[tuple[Db, Sitting]]:
    """`held`, in a transaction that saves the sitting at its end. For quick work only."""
    with held(store, asker, kind, urgent=urgent) as sitting, store.write() as db:
        # The game's lock does not cover the rest of its campaign, but the transaction does.
        yield db, refresh(db, sitting)
        sittings.save(db, sitting)


def add(db: Db, sitting: Sitting) -> None:
    """Stores a new sitting. It replaces a lobby of the same GM's, or one that has stood idle for a day."""
    if sitting.gm and not sitting.parent:
        running = sum(other.gm == sitting.gm for other in sittings.naming(db, sitting.gm, open_only=True))
        if running >= MOST_AS_GM:
            raise Refusal(f"You are the GM of {MOST_AS_GM} open games, which is the limit. End one first: see /games.")
    if sitting.channel is not None:
        old = sittings.in_channel(db, sitting.kind, sitting.channel)
        if old and old.status == "lobby" and (old.gm == sitting.gm or sitting.active_at - old.active_at > LOBBY_KEPT):
            if old.seats or old.stop:
                post(db, old, Notice([f"The lobby of {old.title} has made way for a new one. Take your seats again."]))
            sittings.delete(db, old.id)
        claim(db, sitting.kind, sitting.channel)
    sittings.add(db, sitting)


def claim(db: Db, kind: str, channel: int) -> None:
    there = sittings.in_channel(db, kind, channel)
    if there and there.status != "over":
        raise Refusal(
            f"This channel already has a {kind}, {there.title}. Finish it, or use another channel or a thread."
        )
    sittings.vacate(db, kind, channel)


def require_open(sitting: Sitting) -> None:
    if sitting.status == "over":
        raise Refusal(f"This {sitting.kind} is over. Open another with /{sitting.kind} new.")


def require_running(sitting: Sitting) -> None:
    require_open(sitting)
    if sitting.status == "lobby":
        raise Refusal(f"This {sitting.kind} has not started. Fill its seats, then use /{sitting.kind} start.")


def require_seat(sitting: Sitting, user: int) -> Seat:
    if seat := sitting.seat(user):
        return seat
    free = sitting.status == "lobby" or sitting.vacant or any(seat.offered for seat in sitting.seats)
    if sitting.status == "over" or sitting.side_seen(user) == EVERY_SIDE:
        advice = ""
    elif free or sitting.side_seen(user) in sitting.computers:
        advice = f" Take one with /{sitting.kind} join."
    else:
        advice = " None is open, but a captain or the GM can give you one."
    raise Refusal(f"You have no seat in this {sitting.kind}.{advice}")


def require_captain(sitting: Sitting, user: int) -> Seat:
    """The seat of someone whose side is in play."""
    require_running(sitting)
    seat = require_seat(sitting, user)
    if seat.side in sitting.out:
        raise Refusal(f"{seat.side} has no more part in this {sitting.kind}.")
    return seat


def is_gm(sitting: Sitting, asker: Asker) -> bool:
    """The server's managers may stand in."""
    return asker.user == sitting.gm or (asker.manager and asker.guild == sitting.guild)


def is_umpire(sitting: Sitting, asker: Asker) -> bool:
    """A GM with no interest in the result."""
    return is_gm(sitting, asker) and sitting.neutral(asker.user)


def require_gm(sitting: Sitting, asker: Asker) -> None:
    if not is_gm(sitting, asker):
        raise Refusal(f"Only this {sitting.kind}'s GM, or someone with Manage Server, can do that.")


def require_part(sitting: Sitting, asker: Asker) -> None:
    if not (sitting.seat(asker.user) or is_gm(sitting, asker)):
        raise Refusal(f"Only this {sitting.kind}'s players and its GM can do that.")


def as_gm(sitting: Sitting, asker: Asker) -> Words:
    """The subject of an announcement, with any interest that they have."""
    role = "GM" if asker.user == sitting.gm else "standing in for the GM"
    side = sitting.side_seen(asker.user)
    return [Who(asker.user), f" ({role}, playing {side})" if side else f" ({role})"]


def record(db: Db, sitting: Sitting, now: datetime, *words: Word) -> None:
    """Keeps a line in the game's journal."""
    sittings.note(db, sitting.id, now, list(words))
    sittings.name_people(db, sitting.id, [word.user for word in words if isinstance(word, Who)])


def announce(db: Db, sitting: Sitting, now: datetime, *words: Word, ping: Sequence[int] = ()) -> None:
    record(db, sitting, now, *words)
    post(db, sitting, Notice(list(words), tuple(ping)))


def post(db: Db, sitting: Sitting, what: outbox.Post) -> None:
    if sitting.channel is not None:
        outbox.post(db, sitting.channel, what)
