"""Puts the daily backup on the clock."""

from datetime import datetime

from cogs.shared import Job, on_tick
from games import backups
from games.store import Store


@on_tick
def backup_due(store: Store, now: datetime) -> list[Job]:
    return [backups.back_up_daily] if backups.is_due(store, now) else []
