"""Posts that wait to be sent. They are written in a command's own transaction, so a crash loses none."""

import secrets
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.damage import Reader

migrations = Migrations("outbox")

# The waits between tries double, so this many take about a quarter of a minute.
FAILURES_THAT_PASS = 5


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE outbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            target INTEGER NOT NULL,  -- a channel, or a user if direct
            direct INTEGER NOT NULL,
            kind TEXT NOT NULL,
            payload BLOB NOT NULL,
            nonce TEXT NOT NULL,
            pages_sent INTEGER NOT NULL DEFAULT 0,
            last_message INTEGER,
            in_doubt_since REAL,  -- set while the next page may or may not have arrived
            failures INTEGER NOT NULL DEFAULT 0,
            retry_at REAL DEFAULT 0  -- NULL while the channel is gone
        )"""
    )
    db.execute("CREATE INDEX outbox_target ON outbox (target, id)")
    db.execute("CREATE TABLE outbox_marks (channel INTEGER PRIMARY KEY, last_message INTEGER NOT NULL)")


class Delivery(NamedTuple):
    channel: int
    message: int
    thread: int | None
    now: datetime


class Post(msgspec.Struct, tag_field="kind"):
    """What to say, as data. Subclass it with a lasting name: `class Report(Post, tag="battle.report")`."""

    def thread_name(self) -> str | None:
        """Returns the name of a thread to open on the message."""
        return None

    def delivered(self, db: Db, delivery: Delivery) -> None:
        """Runs once, in the transaction that marks this as sent. `delivery.thread` is None if it was refused."""

    def undelivered(self, db: Db) -> None:
        """Runs once if this is given up, as when the user's DMs are closed."""


class Waiting(NamedTuple):
    id: int
    target: int
    direct: bool
    kind: str
    payload: bytes
    nonce: str
    pages_sent: int
    last_message: int | None
    in_doubt_since: float | None
    failures: int
    retry_at: float | None

    def is_due(self, now: datetime) -> bool:
        return self.retry_at is not None and self.retry_at <= now.timestamp()


class _Envelope(msgspec.Struct):
    kind: str


def _decode(payload: bytes, kind: type[Post] | type[_Envelope] = _Envelope) -> Any:
    """Only the sender knows every kind of post, so `doctor` reads no more than their envelopes."""
    return msgspec.json.decode(payload, type=kind)


_payload = Reader(
    "outbox",
    "payload",
    _decode,
    "It was damaged as it waited. /battle status or /campaign status shows where play stands.",
)
_progress = Reader(
    "outbox",
    "pages_sent, last_message, in_doubt_since, failures, retry_at",
    lambda *cells: msgspec.convert(cells, tuple[int, int | None, float | None, int, float | None]),
)
_mark = Reader("outbox_marks", "last_message", int)


def read(row: Waiting, kind: type[Post]) -> Post:
    post: Post = _payload.read(row.payload, kind)
    return post


def kind_of(post: type[Post]) -> str:
    return str(post.__struct_config__.tag)


def post(db: Db, channel: int, what: Post) -> None:
    _add(db, channel, False, what)


def dm(db: Db, user: int, what: Post) -> None:
    _add(db, user, True, what)


def _add(db: Db, target: int, direct: bool, what: Post) -> None:
    db.execute(
        "INSERT INTO outbox (target, direct, kind, payload, nonce) VALUES (?, ?, ?, ?, ?)",
        [target, direct, kind_of(type(what)), msgspec.json.encode(what), secrets.token_hex(10)],
    )


def move(db: Db, old: int, new: int) -> None:
    """Sends what still waits for one channel to another."""
    db.execute(
        """UPDATE outbox SET target = ?, nonce = lower(hex(randomblob(10))), pages_sent = 0, last_message = NULL,
        in_doubt_since = NULL, failures = 0, retry_at = 0 WHERE target = ?""",
        [new, old],
    )


def discard(db: Db, target: int) -> None:
    """Forgets what waits for a channel or a user."""
    db.execute("DELETE FROM outbox WHERE target = ?", [target])


def waiting(db: Db, target: int, most: int = -1) -> list[Waiting]:
    rows = db.execute("SELECT * FROM outbox WHERE target = ? ORDER BY id LIMIT ?", [target, most])
    return [_readable(row) for row in rows]


def _readable(row: tuple[Any, ...]) -> Waiting:
    """A post whose progress is damaged is sent from its start, since a repeat is better than a gap."""
    return Waiting._make((*row[:6], *(_progress.salvage(*row[6:]) or (0, None, None, 0, 0))))


def due_targets(db: Db, now: datetime) -> list[int]:
    """Returns the channels and users whose oldest post may be tried now."""
    rows = db.execute(
        """SELECT target FROM outbox WHERE id IN (SELECT min(id) FROM outbox GROUP BY target)
        AND CAST(retry_at AS REAL) <= ?""",
        [now.timestamp()],
    )
    return [target for (target,) in rows]


def has_untried(db: Db) -> bool:
    return db.execute("SELECT 1 FROM outbox WHERE retry_at = 0 LIMIT 1").fetchone() is not None


def stalled_channels(db: Db) -> list[int]:
    return [target for (target,) in db.execute("SELECT DISTINCT target FROM outbox WHERE failures AND NOT direct")]


def is_held_up(db: Db, channel: int | None) -> bool:
    """Returns whether its oldest post has failed for longer than a passing fault lasts."""
    query = "SELECT 1 FROM outbox WHERE target = ? AND failures >= ?"
    return db.execute(query, [channel, FAILURES_THAT_PASS]).fetchone() is not None


def last_message(db: Db, channel: int) -> int:
    """Returns the last message known to have been posted there from the outbox, or 0."""
    row = db.execute("SELECT last_message FROM outbox_marks WHERE channel = ?", [channel]).fetchone()
    return (_mark.salvage(*row) if row else None) or 0


def mark_in_doubt(db: Db, row: Waiting, now: datetime) -> None:
    db.execute("UPDATE outbox SET in_doubt_since = ? WHERE nonce = ? AND id = ?", [now.timestamp(), row.nonce, row.id])


def mark_page_sent(db: Db, row: Waiting, channel: int, message: int) -> None:
    db.execute(
        """UPDATE outbox SET pages_sent = pages_sent + 1, last_message = ?, in_doubt_since = NULL, failures = 0
        WHERE nonce = ? AND id = ?""",
        [message, row.nonce, row.id],
    )
    db.execute("INSERT OR REPLACE INTO outbox_marks VALUES (?, ?)", [channel, message])


def postpone(db: Db, row: Waiting, until: datetime | None) -> None:
    """With no time, the channel's posts are held until they are moved or resumed."""
    db.execute(
        "UPDATE outbox SET failures = failures + 1, retry_at = ? WHERE nonce = ? AND id = ?",
        [until and until.timestamp(), row.nonce, row.id],
    )


def resume(db: Db, target: int) -> None:
    db.execute("UPDATE outbox SET retry_at = 0 WHERE target = ?", [target])


def stop_waiting(db: Db) -> None:
    """Makes every postponed post due, except those that are held."""
    db.execute("UPDATE outbox SET retry_at = 0 WHERE retry_at > 0")


def replace(db: Db, row: Waiting, what: Post) -> bool:
    """Puts another post in this one's place in the queue. False if it was moved or discarded meanwhile."""
    changed = db.execute(
        """UPDATE outbox SET kind = ?, payload = ?, nonce = ?, pages_sent = 0, in_doubt_since = NULL, failures = 0
        WHERE nonce = ? AND id = ?""",
        [kind_of(type(what)), msgspec.json.encode(what), secrets.token_hex(10), row.nonce, row.id],
    )
    return changed.rowcount > 0


def remove(db: Db, row: Waiting) -> bool:
    """Returns False if the post was moved or discarded meanwhile."""
    return db.execute("DELETE FROM outbox WHERE nonce = ? AND id = ?", [row.nonce, row.id]).rowcount > 0
