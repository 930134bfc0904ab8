"""Changed combat tables, as uploaded: a server's own, and each GM's on that server."""

from sqlite_utils import Migrations

from games.store import Db

migrations = Migrations("house_tables")

EVERYONE = 0


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE house_tables (
            guild INTEGER NOT NULL, gm INTEGER NOT NULL, file BLOB NOT NULL, PRIMARY KEY (gm, guild)
        )"""
    )


def get(db: Db, guild: int | None, gm: int | None) -> bytes | None:
    """The GM's own, or else the server's."""
    query = "SELECT file FROM house_tables WHERE guild = ? AND gm IN (?, ?) ORDER BY gm DESC"
    row = db.execute(query, [guild, gm, EVERYONE]).fetchone()
    return bytes(row[0]) if row else None


def put(db: Db, guild: int, gm: int, file: bytes | None) -> None:
    db.execute("DELETE FROM house_tables WHERE guild = ? AND gm = ?", [guild, gm])
    if file:
        db.execute("INSERT INTO house_tables VALUES (?, ?, ?)", [guild, gm, file])


def held(db: Db, user: int) -> list[str]:
    [(count,)] = db.execute("SELECT count(*) FROM house_tables WHERE gm = ?", [user]).fetchall()
    return [f"Combat tables that you uploaded ({count})"] * (count > 0)


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM house_tables WHERE gm = ?", [user])
