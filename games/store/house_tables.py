"""Changed combat tables, as uploaded: a server's own, and each GM's on that server."""

from sqlite_utils import Migrations

from engine.model.tables import read_tables
from games.store import Db
from games.store.damage import upload_reader

migrations = Migrations("house_tables")

EVERYONE = 0

_file = upload_reader(
    "house_tables",
    read_tables,
    "The combat tables that {owner} uploaded are damaged. {who} can upload them again with /gm tables, or reset them.",
)


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE house_tables (
            guild INTEGER NOT NULL, gm INTEGER NOT NULL, file BLOB NOT NULL, PRIMARY KEY (gm, guild)
        )"""
    )


def get(db: Db, guild: int | None, gm: int | None) -> bytes | None:
    """Returns the GM's own tables, or else the server's."""
    query = "SELECT file, gm FROM house_tables WHERE guild = ? AND gm IN (?, ?) ORDER BY gm DESC"
    row = db.execute(query, [guild, gm, EVERYONE]).fetchone()
    if not row:
        return None
    if row[1] == EVERYONE:
        return _file.read(row[0], owner="this server", who="Someone with Manage Server")
    return _file.read(row[0], owner="this battle's GM", who="They")


def has_own(db: Db, guild: int, gm: int) -> bool:
    return db.execute("SELECT 1 FROM house_tables WHERE guild = ? AND gm = ?", [guild, gm]).fetchone() is not None


def put(db: Db, guild: int, gm: int, file: bytes | None) -> None:
    db.execute("DELETE FROM house_tables WHERE guild = ? AND gm = ?", [guild, gm])
    if file:
        db.execute("INSERT INTO house_tables VALUES (?, ?, ?)", [guild, gm, file])


def held(db: Db, user: int) -> list[str]:
    [(count,)] = db.execute("SELECT count(*) FROM house_tables WHERE gm = ?", [user]).fetchall()
    return [f"Combat tables that you uploaded ({count})"] if count else []


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM house_tables WHERE gm = ?", [user])
