"""Small facts that the bot keeps about itself, such as when it was last running."""

from sqlite_utils import Migrations

from games.store import Db

migrations = Migrations("notes")


@migrations()
def create(db: Db) -> None:
    db.execute("CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)")


def get(db: Db, name: str) -> str | None:
    row = db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
    return str(row[0]) if row else None


def put(db: Db, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [name, value])
