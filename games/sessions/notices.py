"""Sentences that name people, times and channels, and the posts that carry them."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from games.store import Db, outbox
from games.store.outbox import Post


class Who(Struct, frozen=True, tag="Who"):
    user: int


class When(Struct, frozen=True, tag="When"):
    at: datetime


class Where(Struct, frozen=True, tag="Where"):
    channel: int


Word = str | Who | When | Where
Words = list[Word]


class Notice(Post, tag="sitting.notice"):
    words: Words
    ping: tuple[int, ...] = ()


class Reminder(Post, tag="sitting.reminder"):
    """It is dropped if those awaited have answered by the time that it can be sent."""

    game: int
    stop: int
    users: list[int]
    direct: bool = False
    channel: int | None = None  # where a direct one goes instead, if the user's DMs are closed
    bounced: bool = False

    def undelivered(self, db: Db) -> None:
        if self.channel:
            outbox.post(db, self.channel, Reminder(self.game, self.stop, self.users, bounced=True))


class SeatOffer(Post, tag="sitting.offer"):
    game: int
    side: str
    user: int | None  # who is missing; None if the side has no captain at all


def people(users: Iterable[int]) -> Words:
    words: Words = [word for user in users for word in (", ", Who(user))]
    return words[1:]
