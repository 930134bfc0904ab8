"""Erases a server's games and settings: at the host's word, or some time after it has removed the bot."""

import logging
from collections.abc import Set
from contextlib import ExitStack
from datetime import datetime, timedelta

from games.store import Db, Store, erasing, servers, wiping

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL = timedelta(days=30)


def roll_call(store: Store, present: Set[int], now: datetime) -> None:
    """`present` is every server that has the bot now, including those that Discord cannot reach."""
    with store.read() as db:
        members, removed = servers.members(db), servers.removed(db)
    if members != present:
        with store.write() as db:
            servers.put(db, present - members, None)
            servers.put(db, members - present, now)
        for guild in members - present:
            log.info("Server %s has removed the bot. Its games are kept for %s days", guild, KEPT_AFTER_REMOVAL.days)
    for guild, since in removed.items():
        if guild not in present and now - since >= KEPT_AFTER_REMOVAL:
            erase(store, guild, now)
            log.info("Erased server %s, which had removed the bot", guild)


def allow_for_outage(db: Db, since: datetime, now: datetime) -> None:
    """Nobody could have used a bot that was down, so that time does not count."""
    servers.postpone(db, now - since)


def stored(store: Store, guild: int) -> list[str]:
    with store.read() as db:
        if not servers.has_data(db, guild):
            return []
        return [
            f"Its games ({len(servers.games(db, guild))})",
            "Its parties, settings, tables and list of shared designs",
        ]


def erase(store: Store, guild: int, now: datetime) -> None:
    """Characters and designs are their owners', and stay."""
    with store.read() as db:
        games = servers.games(db, guild)
    with ExitStack() as locks:
        for game in games:
            locks.enter_context(store.lock("session", game))
        with store.write() as db:
            erasing.delete_games(db, servers.games(db, guild))
            servers.delete(db, guild)
            wiping.request(db)
    wiping.wipe(store, now)
