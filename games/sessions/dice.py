"""Keeps a game from rolling with a secret that anyone may know.

Saved positions keep the secret that they had. Once that may be known, the game has a replacement, which every later
roll uses whatever position it is played from, so that a rewind still rolls the same."""

import secrets
from datetime import datetime

from engine.common.dice import commitment
from games.records.sessions import Session
from games.sessions.access import announce
from games.store import Db, Store, dice_secrets, sessions
from games.store.dice_secrets import Cause

_CAUSES: dict[Cause, str] = {
    "published": "The old dice secret was published",
    "exported": "The old dice secret is in an exported file",
    "restored": "This game was restored from a backup, and its dice secret may have been published since",
}


def new_secret() -> str:
    return secrets.token_hex(16)


def retire_secret(db: Db, game: int, cause: Cause) -> None:
    """No secret that the game has had so far rolls again."""
    dice_secrets.put(db, game, new_secret(), cause)


def retire_exported(store: Store, games: list[int], now: datetime) -> None:
    """Call it once the games have been read for a whole export, so that the file cannot hold a replacement."""
    with store.write() as db:
        for game in games:
            if (session := sessions.get(db, game)) and session.status == "running":
                retire_secret(db, game, "exported")
                announce_secret(db, session, now)


def announce_secret(db: Db, session: Session, now: datetime) -> None:
    """Posts the hash of a replacement, once."""
    if news := dice_secrets.take_unannounced(db, session.id):
        secret, cause = news
        why = _CAUSES.get(cause, _CAUSES["published"])
        announce(db, session, now, f"{why}, so a new secret takes over. Its hash: {commitment(secret)}")
