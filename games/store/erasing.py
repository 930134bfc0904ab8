"""Deletes games together with their queued posts, and takes a person out of the posts that stay."""

from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import msgspec
from sqlite_utils import Migrations

from games.records.words import Who
from games.store import Db, outbox, sessions
from games.store.damage import Reader

Payload: TypeAlias = dict[str, Any]

_payload = Reader("outbox", "payload", msgspec.json.Decoder(Payload).decode)

migrations = Migrations("erasing")


@migrations()
def delete_orphans(db: Db) -> None:
    """Version 0.1.0 left a solo campaign's battles behind when its player deleted their data."""
    if db.table("sittings").exists():
        db.execute(
            """DELETE FROM sittings WHERE id NOT IN (SELECT sitting FROM sitting_people) AND CASE
            WHEN json_valid(CAST(record AS TEXT))
            THEN json_extract(CAST(record AS TEXT), '$.parent') NOT IN (SELECT id FROM sittings) END"""
        )


def games_naming(db: Db, user: int) -> list[int]:
    """It reads no record, so it finds damaged games too."""
    return [game for (game,) in db.execute("SELECT sitting FROM sitting_people WHERE user = ?", [user])]


def families(db: Db, games: Collection[int]) -> list[set[int]]:
    """Groups each of these games with its campaign and all that campaign's battles."""
    rows = db.execute(
        """SELECT id, CASE
            WHEN json_valid(CAST(record AS TEXT)) THEN json_extract(CAST(record AS TEXT), '$.parent')
            WHEN json_valid(CAST(spare AS TEXT)) THEN json_extract(CAST(spare AS TEXT), '$.parent') END
        FROM sittings WHERE id IN (SELECT value FROM json_each(?1))
        OR guild IN (SELECT guild FROM sittings WHERE id IN (SELECT value FROM json_each(?1)))""",
        [msgspec.json.encode(list(games)).decode()],
    )
    found: dict[int, set[int]] = {}
    for game, parent in rows:
        found.setdefault(parent or game, set()).add(game)
    return [family for family in found.values() if not family.isdisjoint(games)]


def delete_games(db: Db, games: Collection[int]) -> None:
    """A notice does not name its game, so notices go when their channel is left with no game."""
    channels: set[int] = set()
    for game in games:
        channels.update(channel for (channel,) in db.execute("SELECT channel FROM sittings WHERE id = ?", [game]))
        sessions.delete(db, game)
    # Posts that are held for a lost channel can only ever leave it with a game.
    channels.update(channel for (channel,) in db.execute("SELECT target FROM outbox WHERE retry_at IS NULL"))
    for channel in channels:
        if not db.execute("SELECT 1 FROM sittings WHERE channel = ?", [channel]).fetchone():
            outbox.discard(db, channel)
    # This also drops the marks of DM channels, which cannot be told apart by user.
    db.execute(
        """DELETE FROM outbox_marks WHERE channel NOT IN
        (SELECT channel FROM sittings WHERE channel IS NOT NULL UNION SELECT target FROM outbox)"""
    )
    revise_posts(db, lambda _, post: None if post.get("game") in games else post)


def unname_in_posts(db: Db, user: int, instead: str) -> None:
    """A post names people in its words, or in lists of ids. One that is about a single person goes."""
    who = msgspec.to_builtins(Who(user))

    def unname(_: int, post: Payload) -> Payload | None:
        if post.get("user") == user:
            return None
        lists = {name: items for name, items in post.items() if isinstance(items, list)}
        return post | {
            name: [instead if item == who else item for item in items if item != user] for name, items in lists.items()
        }

    outbox.discard(db, user)
    revise_posts(db, unname)


def revise_posts(db: Db, change: Callable[[int, Payload], Payload | None]) -> None:
    """`change(target, post)` gives each queued post as it is to be, or None to drop it."""
    for number, target, payload in db.execute("SELECT id, target, CAST(payload AS BLOB) FROM outbox").fetchall():
        if (post := _payload.salvage(payload)) is None:
            # The sender gives a damaged post up, with an apology in its channel.
            continue
        if (changed := change(target, post)) is None:
            db.execute("DELETE FROM outbox WHERE id = ?", [number])
        elif changed != post:
            db.execute("UPDATE outbox SET payload = ? WHERE id = ?", [msgspec.json.encode(changed), number])
