"""`doctor`: check a host's set-up. Each check returns what it found, or refuses with what to do."""

import shutil
import sqlite3
import tomllib
from collections.abc import Callable

import click

import data
from engine.common.refusal import Refusal
from games import backups, settings
from games.store import damage, files, outbox
from games.store.database import all_migrations, check_sqlite

MEGABYTE = 1024 * 1024
LEAST_FREE = 100 * MEGABYTE


def token() -> str:
    settings.token()
    return "has the form of a bot token; only Discord can say whether it is current"


def sqlite() -> str:
    check_sqlite()
    return f"{sqlite3.sqlite_version} is new enough"


def database() -> str:
    path = settings.database()
    if not path.exists():
        return f"{path} will be made when the bot first starts"
    files.check(path)
    with files.inspect(path) as db:
        stalled = outbox.stalled_channels(db)
    waiting = f"; posts are held up in channels {', '.join(map(str, stalled))}" if stalled else ""
    return f"{path} is sound ({path.stat().st_size / MEGABYTE:.1f} MB){waiting}"


def rows() -> str:
    path = settings.database()
    if not path.exists():
        return "none yet"
    with files.inspect(path) as db:
        if any(subject.pending(db) for subject in all_migrations()):
            return "not checked, since the bot has yet to bring them up to date as it starts"
        found = damage.damaged_rows(db)
    if found:
        advice = (
            "Each harms only its owner, who is told the way forward. Restoring a backup undoes everyone's play since."
        )
        raise Refusal("\n      ".join([f"{len(found):,} damaged. {advice}", *found]))
    return "every one can be read"


def disk() -> str:
    path = settings.database().absolute()
    free = shutil.disk_usage(next(folder for folder in path.parents if folder.exists())).free
    if free < LEAST_FREE + (2 * path.stat().st_size if path.exists() else 0):
        raise Refusal(f"Only {free // MEGABYTE:,} MB is free, too little for play and a backup. Make room.")
    return f"{free // MEGABYTE:,} MB free"


def backup() -> str:
    found = backups.daily_backups(settings.database())
    if not found:
        return "no daily one yet; the bot makes one each day that it runs"
    files.check(found[-1])
    return f"{len(found)} kept; the newest, {found[-1].name}, is sound"


def data_files() -> str:
    found = sorted(data.FOLDER.rglob("*.toml"))
    for path in found:
        try:
            tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise Refusal(f"{path} cannot be read: {error}. Undo the change, or install again.") from None
    _use_data()
    return f"{len(found)} files and the font read; every scenario sets up"


def _use_data() -> None:
    # Imported here, so that a broken file fails this check and not the whole command.
    from engine.campaign.setup.library import ready_campaigns
    from engine.scenarios.library import bundled
    from engine.scenarios.setup import set_up
    from engine.shipyard.catalogue import standard_catalogue
    from engine.travel.stars import frontier_file
    from images.lettering import measure

    for load in (standard_catalogue, frontier_file, ready_campaigns):
        load()
    for scenario in bundled().values():
        set_up(scenario, secret="doctor")
    measure("U1", 28)


CHECKS: dict[str, Callable[[], str]] = {
    "Token": token,
    "SQLite": sqlite,
    "Database": database,
    "Rows": rows,
    "Disk": disk,
    "Backups": backup,
    "Data": data_files,
}


@click.command()
def doctor() -> None:
    """Check the token's form, the database and its rows, the backups and the data files.

    It changes nothing, needs no network, and exits with 1 if something is wrong.
    """
    failed = False
    for name, check in CHECKS.items():
        try:
            click.echo(f"ok    {name}: {check()}")
        except (Refusal, OSError) as fault:
            failed = True
            click.echo(f"FAIL  {name}: {fault}")
    if failed:
        raise click.exceptions.Exit(1)
