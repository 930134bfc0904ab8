"""The servers that the bot has been a member of, and since when each has been without it."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlite_utils import Migrations

from games.store import Db

migrations = Migrations("servers")

# A table that holds a server's data names the server in one of these columns, and so is erased with it.
_COLUMNS = ("guild", "server")


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE servers (guild INTEGER PRIMARY KEY, removed_at REAL)")
    # The skill rules are left out, because a server can choose them through a user's install, without the bot.
    for table in {"sittings", "house_tables", "shared_designs", "server_figures"}.intersection(db.table_names()):
        db.execute(f"INSERT OR IGNORE INTO servers SELECT guild, NULL FROM {table} WHERE typeof(guild) = 'integer'")


def members(db: Db) -> set[int]:
    return {guild for (guild,) in db.execute("SELECT guild FROM servers WHERE removed_at IS NULL")}


def removed(db: Db) -> dict[int, datetime]:
    rows = db.execute("SELECT guild, removed_at FROM servers WHERE typeof(removed_at) = 'real'")
    return {guild: datetime.fromtimestamp(at, UTC) for guild, at in rows}


def put(db: Db, guilds: Iterable[int], removed_at: datetime | None) -> None:
    at = removed_at and removed_at.timestamp()
    db.conn.executemany("REPLACE INTO servers VALUES (?, ?)", [(guild, at) for guild in guilds])


def postpone(db: Db, span: timedelta) -> None:
    db.execute("UPDATE servers SET removed_at = removed_at + ?", [span.total_seconds()])


def restart_counts(db: Db) -> None:
    """The next roll call finds again which servers have gone."""
    db.execute("UPDATE servers SET removed_at = NULL")


def _places(db: Db) -> list[tuple[str, str]]:
    return [(table.name, column) for table in db.tables for column in _COLUMNS if column in table.columns_dict]


def has_data(db: Db, guild: int) -> bool:
    return any(db.table(table).count_where(f"{column} = ?", [guild]) for table, column in _places(db))


def games(db: Db, guild: int) -> list[int]:
    return [game for (game,) in db.execute("SELECT id FROM sittings WHERE guild = ?", [guild])]


def delete(db: Db, guild: int) -> None:
    for table, column in _places(db):
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", [guild])
