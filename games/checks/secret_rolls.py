"""Rolls that only a player and their referee may read."""

from engine.common.refusal import Refusal
from games.records.sessions import Asker
from games.store import Store, parties, secret_rolls, sessions
from games.store.secret_rolls import SecretRoll


def keep_secret(store: Store, number: int, roll: SecretRoll) -> None:
    with store.write() as db:
        secret_rolls.keep(db, number, roll)


def read_secret(store: Store, user: int, number: int) -> str:
    with store.read() as db:
        found = secret_rolls.get(db, number)
    if found is None:
        raise Refusal(f"That roll is gone. I keep only each player's last {secret_rolls.KEPT} secret rolls.")
    if user not in (found.user, found.reader):
        raise Refusal("That roll is only for the two people that it names.")
    return found.text


def referee_of(store: Store, asker: Asker) -> int:
    """A party in this channel comes first, then a game here, and then the asker's party elsewhere on the server."""
    with store.read() as db:
        near = parties.within_reach(db, asker.guild, asker.channel, asker.user)
        gms = {session.gm for session in sessions.open_in(db, asker.channel) if session.gm}
    here = {group.referee for group in near if group.referee and group.channel == asker.channel}
    found = here or gms or {group.referee for group in near if group.referee}
    if len(found) != 1:
        raise Refusal("I cannot tell who the referee is here. Name them with the option “to”, or start a /party.")
    return found.pop()
