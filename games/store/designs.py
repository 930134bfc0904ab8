"""Each user's ship designs, and each server's own shipyard figures."""

from functools import lru_cache

import msgspec
from sqlite_utils import Migrations

from engine.shipyard.catalogue import read_catalogue
from engine.shipyard.design import Design
from games.store import Db
from games.store.damage import Reader, upload_reader

migrations = Migrations("designs")

catalogue_in = lru_cache(64)(read_catalogue)

_figures = upload_reader(
    "server_figures",
    catalogue_in,
    "This server's shipyard figures are damaged. "
    "Someone with Manage Server can upload them again with /shipyard figures, or reset them.",
)
_design = Reader(
    "designs",
    "design",
    msgspec.json.Decoder(Design).decode,
    "The design now called Damaged {number} cannot be read. Remove it with /shipyard delete, then upload it again.",
)


class Saved(msgspec.Struct, frozen=True):
    id: int
    user: int
    record: bytes

    @property
    def design(self) -> Design:
        return _design.read(self.record, number=self.id)

    @property
    def damaged(self) -> bool:
        return not _design.can_read(self.record)

    @property
    def name(self) -> str:
        return f"Damaged {self.id}" if self.damaged else self.design.name


@migrations()
def create(db: Db) -> None:
    # Menus hold ids, so a deleted design's id is never given out again.
    db.execute(
        "CREATE TABLE designs (id INTEGER PRIMARY KEY AUTOINCREMENT, user INTEGER NOT NULL, design BLOB NOT NULL)"
    )
    db.execute("CREATE INDEX designs_user ON designs (user)")
    db.execute(
        """CREATE TABLE shared_designs (
            guild INTEGER NOT NULL,
            design INTEGER NOT NULL REFERENCES designs ON DELETE CASCADE,
            PRIMARY KEY (guild, design)
        )"""
    )
    db.execute("CREATE INDEX shared_designs_design ON shared_designs (design)")
    db.execute("CREATE TABLE server_figures (guild INTEGER PRIMARY KEY, file BLOB NOT NULL)")


def _where(db: Db, condition: str, value: int | None) -> list[Saved]:
    rows = db.execute(f"SELECT id, user, design FROM designs WHERE {condition} ORDER BY id", [value])
    return [Saved(*row) for row in rows]


def owned(db: Db, user: int) -> list[Saved]:
    return _where(db, "user = ?", user)


def shared(db: Db, guild: int | None) -> list[Saved]:
    """Damaged designs are left out: only their owners see them."""
    found = _where(db, "id IN (SELECT design FROM shared_designs WHERE guild = ?)", guild)
    return [saved for saved in found if not saved.damaged]


def put(db: Db, number: int | None, user: int, design: Design) -> Saved:
    record = msgspec.json.encode(design)
    query = "INSERT INTO designs VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET design = excluded.design"
    added = db.execute(query, [number, user, record]).lastrowid
    return Saved(number or added or 0, user, record)


def remove(db: Db, number: int) -> None:
    db.execute("DELETE FROM designs WHERE id = ?", [number])


def share(db: Db, guild: int, number: int) -> None:
    db.execute("INSERT OR IGNORE INTO shared_designs VALUES (?, ?)", [guild, number])


def unshare(db: Db, guild: int, number: int) -> None:
    db.execute("DELETE FROM shared_designs WHERE guild = ? AND design = ?", [guild, number])


def figures(db: Db, guild: int | None) -> bytes | None:
    row = db.execute("SELECT file FROM server_figures WHERE guild = ?", [guild]).fetchone()
    return _figures.read(*row) if row else None


def put_figures(db: Db, guild: int, file: bytes | None) -> None:
    db.execute("DELETE FROM server_figures WHERE guild = ?", [guild])
    if file is not None:
        db.execute("INSERT INTO server_figures VALUES (?, ?)", [guild, file])


def held(db: Db, user: int) -> list[str]:
    return [f"The ship design {saved.name}" for saved in owned(db, user)]


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM designs WHERE user = ?", [user])
