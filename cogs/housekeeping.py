"""Puts backups and the wiping of deleted data on the clock, and keeps outages from counting against a server."""

from datetime import datetime

from cogs.shared import Job, on_outage, on_tick
from games import backups, servers
from games.store import Store, wiping


@on_tick
def backup_due(store: Store, now: datetime) -> list[Job]:
    return [backups.back_up_daily] if backups.is_due(store, now) else []


on_tick(wiping.due_jobs)
on_outage(servers.allow_for_outage)
