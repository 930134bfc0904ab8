"""Each campaign's state, and which of its battles is fought where."""

import logging

import msgspec
from sqlite_utils import Migrations

from engine.campaign.state import Campaign, load, save
from engine.refusal import Refusal
from games.store import Db

log = logging.getLogger(__name__)

migrations = Migrations("campaigns")


@migrations()
def create(db: Db) -> None:
    # An older state would fight its battles again and pay their XP twice, so the spare is a copy of the latest.
    db.execute(
        """CREATE TABLE campaigns (
            campaign INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE,
            state BLOB NOT NULL,
            spare BLOB NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE campaign_battles (
            battle INTEGER PRIMARY KEY,
            campaign INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            system TEXT NOT NULL
        )"""
    )
    db.execute("CREATE INDEX campaign_battles_campaign ON campaign_battles (campaign)")


def get(db: Db, number: int) -> Campaign:
    for column in ("state", "spare"):
        row = db.execute(f"SELECT CAST({column} AS BLOB) FROM campaigns WHERE campaign = ?", [number]).fetchone()
        try:
            return load(row[0] if row else b"")
        except (msgspec.DecodeError, UnicodeDecodeError):
            log.warning("A copy of campaign %s is damaged", number)
    raise Refusal("This campaign's save is damaged. The bot's host can restore it from a backup.")


def put(db: Db, number: int, campaign: Campaign) -> None:
    query = "INSERT INTO campaigns VALUES (?1, ?2, ?2) ON CONFLICT DO UPDATE SET state = ?2, spare = ?2"
    db.execute(query, [number, save(campaign)])


def add_battle(db: Db, battle: int, campaign: int, system: str) -> None:
    db.execute("INSERT INTO campaign_battles VALUES (?, ?, ?)", [battle, campaign, system])


def take_battle(db: Db, battle: int) -> tuple[int, str] | None:
    """Its campaign and system, the first time that they are asked for."""
    rows = db.execute("DELETE FROM campaign_battles WHERE battle = ? RETURNING campaign, system", [battle]).fetchall()
    return next(((campaign, system) for campaign, system in rows), None)
