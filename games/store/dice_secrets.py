"""The secret that a game rolls with, once those in its saved positions may be known."""

import secrets
from typing import Literal

from sqlite_utils import Migrations

from games.store import Db

migrations = Migrations("dice_secrets")

Cause = Literal["published", "exported", "restored"]


@migrations()
def create(db: Db) -> None:
    db.execute(
        """CREATE TABLE dice_secrets (
            sitting INTEGER PRIMARY KEY REFERENCES sittings ON DELETE CASCADE,
            secret TEXT NOT NULL,
            cause TEXT  -- until it has been announced
        )"""
    )


@migrations()
def replace_known_secrets(db: Db) -> None:
    """Version 0.1.0 listed the secrets that it published. Only its journal tells of imports and whole exports."""
    if db.table("sittings").exists():
        in_files = db.execute(
            """SELECT DISTINCT sitting FROM sitting_journal WHERE sitting IN (SELECT id FROM sittings) AND (
            instr(CAST(words AS TEXT), ', and is its GM.')
            OR instr(CAST(words AS TEXT), ' exported the whole battle'))"""
        )
        for (battle,) in in_files.fetchall():
            put(db, battle, secrets.token_hex(16), "exported")
        published = db.execute("SELECT id FROM sittings WHERE id IN (SELECT battle FROM battle_exposures)")
        for (battle,) in published.fetchall():
            put(db, battle, secrets.token_hex(16), "published")
    db.execute("DROP TABLE battle_exposures")


def put(db: Db, session: int, secret: str, cause: Cause) -> None:
    db.execute("REPLACE INTO dice_secrets VALUES (?, ?, ?)", [session, secret, cause])


def replacement(db: Db, session: int) -> str | None:
    row = db.execute("SELECT CAST(secret AS TEXT) FROM dice_secrets WHERE sitting = ?", [session]).fetchone()
    return str(row[0]) if row else None


def take_unannounced(db: Db, session: int) -> tuple[str, Cause] | None:
    query = "SELECT CAST(secret AS TEXT), cause FROM dice_secrets WHERE sitting = ? AND cause IS NOT NULL"
    if row := db.execute(query, [session]).fetchone():
        db.execute("UPDATE dice_secrets SET cause = NULL WHERE sitting = ?", [session])
        return row[0], row[1]
    return None
