"""Keeps the dice fair when a finished battle is rewound, although its secret has been published.

The old secret serves to the end of the turn in which the battle had ended, so the same shots roll the same. A new one
then takes over."""

import secrets
from datetime import datetime

from engine.battle import Battle
from engine.dice import commitment
from games.battles.playing import take
from games.battles.record import Rekeyed, Stop
from games.sittings.access import announce
from games.sittings.records import Sitting
from games.store import Db, battles


def new_secret() -> str:
    return secrets.token_hex(16)


def expose(db: Db, sitting: Sitting, battle: Battle) -> None:
    """Notes that the battle's secret is being published, and chooses its successor."""
    battles.add_exposure(db, sitting.id, battle.secret, battle.turn, new_secret())


def rekey(db: Db, sitting: Sitting, battle: Battle, stop: Stop, now: datetime) -> None:
    while successor := battles.successor(db, sitting.id, battle.secret, battle.turn):
        take(battle, stop, Rekeyed(successor))
        words = f"The old dice secret was published, so a new one takes over. Its hash: {commitment(successor)}"
        announce(db, sitting, now, words)
