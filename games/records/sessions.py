"""A session is one game in one channel: who plays it, whom it waits for, and until when."""

from collections.abc import Callable
from datetime import datetime, timedelta
from hashlib import blake2b
from typing import Literal

from msgspec import Struct, field

from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.model.relations import Relations
from games.records.deadlines import Limit

VoteTopic = Literal["draw", "rewind", "extension"]
Hold = Literal["paused", "dormant", "parked", "stuck"]

MOST_SEATS = 40
MISSES_ALLOWED = 3
DORMANT_AFTER = timedelta(days=30)
# In place of a side, for someone who has been given every side's secrets.
EVERY_SIDE = ""


class Stale(Refusal):
    """Play has moved on since the asker last saw it."""


class Asker(Struct, frozen=True):
    """Who gives a command, where and when. A control also names its game, and the stop that it was made for."""

    user: int
    channel: int
    guild: int | None
    now: datetime
    manager: bool = False
    game: int | None = None
    stop: int | None = None

    def manages(self, guild: int | None) -> bool:
        return self.manager and self.guild == guild


class Seat(Struct, omit_defaults=True):
    user: int
    side: str
    ships: list[str] = []  # crewmates may hold the same one; what nobody holds, the whole side shares
    referee: bool = False  # the GM holds it for want of a player, and may hold several
    leads: bool = False  # their Ready stands for the whole side, apart from its guests
    guest: bool = False  # not of the party whose captain leads the side
    idle: bool = False  # nothing left to command
    ready: bool = False
    early: bool = False  # locked in before the side's move came up
    until_contact: bool | None = None  # ready at each stop; None in a seat from 0.1.0, where an order said so
    acted: bool = False  # at this stop
    acted_at: int = 0  # the last stop at which they did
    notes_read: int = 0  # the last stop whose private notes they were shown
    accepted: str = ""  # the digest of the last risks that they chose to run
    undo: tuple[int, str] | None = None  # a stop, and the sheet that takes back the last one sent there
    misses: int = 0  # deadlines in a row
    remind_at: datetime | None = None

    @property
    def offered(self) -> bool:
        return self.misses >= MISSES_ALLOWED

    @property
    def locked_in(self) -> bool:
        return bool(self.ready or self.early or self.until_contact)

    def unlock(self) -> None:
        self.ready = self.early = self.until_contact = False


class Vote(Struct):
    """A proposal that needs every side's consent. It lapses when play moves on."""

    number: int
    what: VoteTopic
    agreed: list[str]
    to: int = 0  # the stop to rewind to, or the minutes to extend by


class Session(Struct, kw_only=True, omit_defaults=True):
    id: int = 0
    revision: int = 0
    kind: str  # also the name of its slash command
    title: str
    guild: int | None
    channel: int | None  # None while it has nowhere to post
    gm: int | None
    gm_changed: bool = False
    refereed: bool = False  # the GM orders the sides that have no players, and stays neutral
    parent: int | None = None  # the session that opened this one
    parent_over: bool = False
    plays: dict[str, str] = {}  # the parent's side for each of this one's
    children: list[int] = []  # games of its own; its clock waits for them
    status: Literal["lobby", "running", "over"] = "lobby"
    sides: list[str]
    out: list[str] = []  # sides that need no captain: the beaten, and neutrals
    relations: Relations = Relations()  # as the game has them, so that a roster need not load it
    seats: list[Seat] = []
    computers: dict[str, str] = {}  # the level, by side
    seen: dict[str, str] = field(default_factory=dict, name="oaths")  # whose secrets, by a digest of each user
    stop: int = 0  # only ever rises, even in a rewind
    rulings: int = 0  # how many of the latest stops were a referee's, made while the same wait went on
    moment: str = ""  # the stop in words, as a title
    moment_in_sentence: str = ""
    awaited: list[str] = []
    forced: bool = False  # the GM will wait no longer
    limit: Limit | None = None
    due: datetime | None = None
    extended: bool = False  # this stop's deadline, by consent
    hold: Hold | None = None
    held_at: datetime | None = None
    fault: str = ""  # why it is stuck
    active_at: datetime
    vote: Vote | None = field(default=None, name="motion")
    votes_called: int = field(default=0, name="motions")

    @property
    def now_at(self) -> str:
        """Names the stop within a sentence. A stop that 0.1.0 opened has only its title."""
        return self.moment_in_sentence or self.moment

    @property
    def present_stops(self) -> range:
        """Returns the stop at which this wait began, and the rulings since.

        A control made for any of them still works."""
        return range(self.stop - self.rulings, self.stop + 1)

    def seat(self, user: int) -> Seat | None:
        """A referee's is that of the side which they are ordering at present."""
        return next(iter(self.seats_of(user)), None)

    def seats_of(self, user: int) -> list[Seat]:
        return [seat for seat in self.seats if seat.user == user]

    def is_referee(self, user: int) -> bool:
        return self.refereed and user == self.gm

    def team(self, side: str) -> list[Seat]:
        return [seat for seat in self.seats if seat.side == side]

    def side_named(self, typed: str) -> str:
        return pick(typed, {side: side for side in self.sides}, "side")

    def commands(self, seat: Seat, ship: str) -> bool:
        return ship in seat.ships or not any(ship in mate.ships for mate in self.team(seat.side))

    def side_seen(self, user: int) -> str | None:
        """Returns the side whose secrets a user has seen."""
        return self.seen.get(self._digest(user))

    def mark_seen(self, user: int, side: str) -> None:
        self.seen[self._digest(user)] = side

    def _digest(self, user: int) -> str:
        # This must outlast a request to be forgotten, or that would be a way to change sides.
        # A game's own games share its digests, so that they can share what people have seen.
        return blake2b(f"{self.parent or self.id}/{user}".encode(), digest_size=6).hexdigest()

    def neutral(self, user: int) -> bool:
        """Returns whether the user has never had a side's interest in this game."""
        return all(seat.referee for seat in self.seats_of(user)) and self.side_seen(user) in (None, EVERY_SIDE)

    def plays_alone(self, user: int) -> bool:
        """Returns whether the user has the only seat, and nobody else has a rival side to come back to."""
        if [seat.user for seat in self.seats] != [user]:
            return False
        return set(self.seen.values()) <= {self.seats[0].side, EVERY_SIDE}

    @property
    def vacant(self) -> list[str]:
        return [side for side in self.sides if not (self.team(side) or side in self.computers or side in self.out)]

    @property
    def active(self) -> list[Seat]:
        """Returns the captains whom play waits for. The absent count if nobody else is left, so that it cannot race."""
        playing = [seat for seat in self.seats if not seat.idle]
        return [seat for seat in playing if not seat.offered] or playing

    @property
    def absent_sides(self) -> set[str]:
        """Returns the sides that have captains, none of whom play waits for."""
        return {seat.side for seat in self.seats if not seat.idle} - {seat.side for seat in self.active}

    @property
    def waiting_for(self) -> list[Seat]:
        return [seat for seat in self._silent(lambda seat: seat.ready) if seat.side in self.awaited]

    def sides_where(self, said: Callable[[Seat], object]) -> set[str]:
        """Returns the sides that have said something, by or on behalf of every seat that play waits for."""
        heard = {seat.side for seat in self.active} | self._led_to(said)
        return heard - {seat.side for seat in self._silent(said)}

    def _led_to(self, said: Callable[[Seat], object]) -> set[str]:
        return {seat.side for seat in self.seats if seat.leads and said(seat)}

    def _silent(self, said: Callable[[Seat], object]) -> list[Seat]:
        led = self._led_to(said)
        return [seat for seat in self.active if not said(seat) and (seat.guest or seat.side not in led)]

    def led_by(self, seat: Seat) -> str:
        """Names those whom a leader's Ready stands for."""
        return "the party" if any(mate.guest for mate in self.team(seat.side)) else "the whole side"

    @property
    def all_ready(self) -> bool:
        return self.forced or not (self.waiting_for or any(side in self.awaited for side in self.vacant))

    @property
    def ticking(self) -> bool:
        return self.status == "running" and not self.hold and not self.children

    def overdue(self, now: datetime) -> bool:
        return self.due is not None and self.due <= now

    @property
    def wake_at(self) -> datetime | None:
        """Returns when the clock next has something to do here."""
        if not self.ticking:
            return None
        if self.all_ready:
            return self.active_at
        reminders = (seat.remind_at for seat in self.waiting_for if seat.remind_at)
        return min([self.due or self.active_at + DORMANT_AFTER, *reminders])
