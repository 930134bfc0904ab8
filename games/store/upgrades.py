"""Rewrites every stored battle and campaign when the format changes, so that readers know only the present one.

Store modules are migrated in the order of their names, so the tables that these steps rewrite exist already.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from sqlite_utils import Migrations

from engine.model.upgrades import DAMAGE, UPGRADES, Plain, Upgrade
from games.records.upgrades import upgrade_entry, upgrade_events, upgrade_stop
from games.store import Db
from games.store.battles import pack, unpack

migrations = Migrations("upgrades")


@migrations()
def to_format_2(db: Db) -> None:
    _upgrade_all(db, UPGRADES[1])


def _upgrade_all(db: Db, step: Upgrade) -> None:
    _rewrite(db, "battle_snapshots", "state", step.battle, pack)
    _rewrite(db, "battle_stops", "record", partial(upgrade_stop, step), pack)
    _rewrite(db, "battle_stops", "secret_events", partial(upgrade_events, step), pack)
    _rewrite(db, "battle_log", "entry", partial(upgrade_entry, step), pack)
    for table, column in (("campaigns", "state"), ("campaigns", "spare"), ("campaign_undo", "state")):
        _rewrite(db, table, column, step.campaign)
    _rewrite(db, "campaign_pages", "page", step.page)
    _rewrite(db, "outbox", "payload", partial(_upgrade_post, step))


def _upgrade_post(step: Upgrade, post: Plain) -> None:
    if post["kind"] == "campaign.bulletin":
        step.world(post["world"])


def _rewrite(
    db: Db, table: str, column: str, upgrade: Callable[[Any], None], store: Callable[[bytes], bytes] = bytes
) -> None:
    """A damaged row is left as it is, for its owner to be told of, and does not stop the others."""
    for (row,) in db.execute(f"SELECT rowid FROM {table}").fetchall():
        (stored,) = db.execute(f"SELECT CAST({column} AS BLOB) FROM {table} WHERE rowid = ?", [row]).fetchone()
        with suppress(*DAMAGE, zlib.error):
            plain = msgspec.json.decode(before := unpack(stored))
            upgrade(plain)
            if (after := msgspec.json.encode(plain)) != before:
                db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [store(after), row])
