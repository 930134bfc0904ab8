"""The posts that every kind of game makes."""

from games.records.words import Words
from games.store import Db, outbox
from games.store.outbox import Post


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
