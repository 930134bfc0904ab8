"""The open battles of an imported campaign, which wait here until its seats are taken and it starts."""

import msgspec
from sqlite_utils import Migrations

from games.store import Db
from games.store.battles import Packed
from games.store.damage import Reader

migrations = Migrations("imported_battles")

_battle = Reader(
    "imported_battles",
    "battle",
    msgspec.msgpack.Decoder(Packed).decode,
    "The imported battle at {system} is damaged. Import the campaign's file again.",
)


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE imported_battles (
            campaign INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            system TEXT NOT NULL,
            battle BLOB NOT NULL,
            PRIMARY KEY (campaign, system)
        )"""
    )


def put(db: Db, campaign: int, system: str, battle: Packed) -> None:
    db.execute("INSERT INTO imported_battles VALUES (?, ?, ?)", [campaign, system, msgspec.msgpack.encode(battle)])


def take(db: Db, campaign: int, system: str) -> Packed:
    where = "FROM imported_battles WHERE campaign = ? AND system = ?"
    [stored] = db.execute(f"SELECT battle {where}", [campaign, system]).fetchone() or [None]
    db.execute(f"DELETE {where}", [campaign, system])
    return _battle.read(stored, system=system)
