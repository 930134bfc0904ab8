"""Each campaign's state, its past rounds' news and ledgers, and which of its battles is fought where."""

import msgspec
from sqlite_utils import Migrations

from engine.campaign.model.state import Campaign, News, RoundLog, load, save
from engine.model.notes import Note
from games.store import Db
from games.store.damage import Reader

migrations = Migrations("campaigns")

_DAMAGED = "This campaign's save is damaged. The bot's host can restore a backup, or the GM can use /campaign end."
_state, _spare = Reader("campaigns", "state", load, _DAMAGED), Reader("campaigns", "spare", load, _DAMAGED)
_undo = Reader(
    "campaign_undo", "state", load, "The save of the last round is damaged, so it cannot be undone. Play can go on."
)
_page = Reader("campaign_pages", "page", msgspec.json.Decoder(RoundLog).decode, "Part of this round's log is damaged.")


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
    row = db.execute("SELECT state, spare FROM campaigns WHERE campaign = ?", [number]).fetchone()
    state, spare = row or (None, None)
    return _state.salvage(state) or _spare.read(spare)


def earlier(db: Db, number: int) -> Campaign | None:
    """Returns the campaign as it stood when its last round was played, orders and all."""
    row = db.execute("SELECT state FROM campaign_undo WHERE campaign = ?", [number]).fetchone()
    return _undo.read(*row) if row else None


def put(db: Db, number: int, campaign: Campaign) -> None:
    for (side, round_), page in campaign.take_old_pages().items():
        db.execute("INSERT INTO campaign_pages VALUES (?, ?, ?, ?)", [number, side, round_, msgspec.json.encode(page)])
    query = "INSERT INTO campaigns VALUES (?1, ?2, ?2) ON CONFLICT (campaign) DO UPDATE SET state = ?2, spare = ?2"
    db.execute(query, [number, save(campaign)])


def keep_for_undo(db: Db, number: int) -> None:
    db.execute("REPLACE INTO campaign_undo VALUES (?, ?)", [number, save(get(db, number))])


def forget_since(db: Db, number: int, round_: int) -> None:
    """An undo drops these rounds' pages, as the state that it restores holds them itself."""
    db.execute("DELETE FROM campaign_undo WHERE campaign = ?", [number])
    db.execute("DELETE FROM campaign_pages WHERE campaign = ? AND round >= ?", [number, round_])


def pages(db: Db, number: int, side: str, since: int) -> list[RoundLog]:
    query = "SELECT round, page FROM campaign_pages WHERE campaign = ? AND side = ? AND round >= ? ORDER BY round"
    rows = db.execute(query, [number, side, since])
    damaged = Note("text", {"text": _page.message})
    return [_page.salvage(page) or RoundLog([News(round_, damaged)]) for round_, page in rows]


def add_battle(db: Db, battle: int, campaign: int, system: str) -> None:
    db.execute("INSERT INTO campaign_battles VALUES (?, ?, ?)", [battle, campaign, system])


def open_battles(db: Db, campaign: int) -> dict[int, str]:
    """Returns the system that each is fought in, by the battle's id."""
    return dict(db.execute("SELECT battle, system FROM campaign_battles WHERE campaign = ?", [campaign]).fetchall())


def take_battle(db: Db, battle: int) -> tuple[int, str] | None:
    """Its campaign and system, the first time that they are asked for."""
    rows = db.execute("SELECT campaign, system FROM campaign_battles WHERE battle = ?", [battle]).fetchall()
    db.execute("DELETE FROM campaign_battles WHERE battle = ?", [battle])
    return next(((campaign, system) for campaign, system in rows), None)
