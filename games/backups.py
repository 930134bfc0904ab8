"""Daily backups, backups on request, and restoring one."""

import secrets
import shutil
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from engine.common.refusal import Refusal
from games.sessions.dice import announce_secret, retire_secret
from games.store import Db, Store, files, ids, notes, servers, sessions

KEPT = 7
EVERY = timedelta(days=1)
RETRY = timedelta(hours=1)
FEWEST_SKIPPED, MOST_SKIPPED = 10**6, 10**8


def folder(database: Path) -> Path:
    return database.parent / "backups"


def daily_backups(database: Path) -> list[Path]:
    """Their names sort by date, so the oldest comes first."""
    prefix = f"{database.stem}-daily-"
    return sorted(path for path in folder(database).glob("*.db") if path.name.startswith(prefix))


def back_up(database: Path, now: datetime, target: Path | None = None, label: str = "manual") -> Path:
    """Copies the database to a new file, or into a folder."""
    if not database.is_file():
        raise Refusal(f"There is no database at {database} to back up. Check KNIGHTHAWKS_DB.")
    name = file_name(database, label, now)
    if target is None:
        target = folder(database) / name
    elif target.is_dir():
        target /= name
    if target.exists():
        raise Refusal(f"{target} already exists. Choose another name.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A backup that filled the disk would stop the games that it is meant to protect.
        if shutil.disk_usage(target.parent).free < 2 * database.stat().st_size:
            raise Refusal(f"{target.parent} has too little room: a backup needs twice the database's size free.")
        files.copy(database, target)
    except OSError as error:
        raise Refusal(f"Cannot write {target}: {error.strerror}.") from None
    return target


def is_due(store: Store, now: datetime) -> bool:
    with store.read() as db:
        due = notes.time(db, "backup due", if_damaged=now)
    return due is None or due <= now


def back_up_daily(store: Store, now: datetime) -> None:
    """An old backup goes only once a new one has passed its check."""
    _next_at(store, now + RETRY)
    back_up(store.path, now, label="daily")
    for old in daily_backups(store.path)[:-KEPT]:
        old.unlink()
    _next_at(store, now + EVERY)


def restore(database: Path, backup: Path, now: datetime) -> Path | None:
    """Puts a backup in the database's place. Returns where the replaced database now is, if there was one."""
    if backup.is_dir():
        raise Refusal(f"{backup} is a folder. Name one of the backups in it.")
    database = database.resolve()
    with files.claim(database):
        files.check(backup)
        incoming = database.with_name(database.name + "-incoming")
        files.copy(backup, incoming)
        with closing(Store(incoming)) as store, store.write() as db:
            # A server may have added the bot again, and removed it again, since the backup.
            servers.restart_counts(db)
            _disown_lost_play(db, now)
        replaced = database.with_name(file_name(database, "replaced", now))
        if replaced.exists():
            raise Refusal(f"{replaced} already exists. Try again in a moment.")
        files.rename(database, replaced)
        incoming.replace(database)
    return replaced if replaced.exists() else None


def _disown_lost_play(db: Db, now: datetime) -> None:
    """What was posted after the backup is still in the channels: dice secrets, and buttons with numbers in them."""
    # The lost database may be unreadable, and this backup may have been restored before, so the gap is random.
    skipped = FEWEST_SKIPPED + secrets.randbelow(MOST_SKIPPED - FEWEST_SKIPPED)
    ids.skip(db, skipped)
    for game in ids.of_games(db):
        retire_secret(db, game, "restored")
        if session := sessions.get(db, game):
            session.votes_called += skipped
            if session.status == "running":
                announce_secret(db, session, now)
            sessions.save(db, session)


def file_name(database: Path, label: str, now: datetime) -> str:
    return f"{database.stem}-{label}-{now:%Y%m%d-%H%M%S}.db"


def _next_at(store: Store, when: datetime) -> None:
    with store.write() as db:
        notes.put(db, "backup due", when.isoformat())
