"""Each campaign's state, its past rounds' news and ledgers, and which of its battles is fought where."""

import logging

import msgspec
from sqlite_utils import Migrations

from engine.campaign.state import Campaign, Page, load, save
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
    db.execute(
        """CREATE TABLE campaign_undo (
            campaign INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE,
            state BLOB NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE campaign_pages (
            campaign INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
            side TEXT NOT NULL,
            round INTEGER NOT NULL,
            page BLOB NOT NULL,
            PRIMARY KEY (campaign, side, round)
        )"""
    )


def get(db: Db, number: int) -> Campaign:
    if campaign := _copy(db, "campaigns", "state", number) or _copy(db, "campaigns", "spare", number):
        return campaign
    raise Refusal("This campaign's save is damaged. The bot's host can restore it from a backup.")


def earlier(db: Db, number: int) -> Campaign | None:
    """As it stood when its last round was played, orders and all."""
    return _copy(db, "campaign_undo", "state", number)


def _copy(db: Db, table: str, column: str, number: int) -> Campaign | None:
    row = db.execute(f"SELECT CAST({column} AS BLOB) FROM {table} WHERE campaign = ?", [number]).fetchone()
    try:
        return load(row[0]) if row else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        log.warning("A copy of campaign %s is damaged", number)
        return None


def put(db: Db, number: int, campaign: Campaign) -> None:
    for (side, round_), page in campaign.shed().items():
        db.execute("INSERT INTO campaign_pages VALUES (?, ?, ?, ?)", [number, side, round_, msgspec.json.encode(page)])
    query = "INSERT INTO campaigns VALUES (?1, ?2, ?2) ON CONFLICT DO UPDATE SET state = ?2, spare = ?2"
    db.execute(query, [number, save(campaign)])


def keep_for_undo(db: Db, number: int) -> None:
    db.execute("REPLACE INTO campaign_undo SELECT campaign, state FROM campaigns WHERE campaign = ?", [number])


def forget_since(db: Db, number: int, round_: int) -> None:
    """For an undo, whose state holds these rounds' pages itself."""
    db.execute("DELETE FROM campaign_undo WHERE campaign = ?", [number])
    db.execute("DELETE FROM campaign_pages WHERE campaign = ? AND round >= ?", [number, round_])


def pages(db: Db, number: int, side: str, since: int) -> list[Page]:
    query = "SELECT page FROM campaign_pages WHERE campaign = ? AND side = ? AND round >= ? ORDER BY round"
    return [msgspec.json.decode(page, type=Page) for [page] in db.execute(query, [number, side, since])]


def add_battle(db: Db, battle: int, campaign: int, system: str) -> None:
    db.execute("INSERT INTO campaign_battles VALUES (?, ?, ?)", [battle, campaign, system])


def take_battle(db: Db, battle: int) -> tuple[int, str] | None:
    """Its campaign and system, the first time that they are asked for."""
    rows = db.execute("DELETE FROM campaign_battles WHERE battle = ? RETURNING campaign, system", [battle]).fetchall()
    return next(((campaign, system) for campaign, system in rows), None)
