"""Reads a party's log: all of it, its ledger, or one ship's part."""

from typing import NamedTuple

from engine.party.state import LogLine
from games.parties.access import PartyView, find, view_of
from games.records.sessions import Asker
from games.store import Store, party_log


class Logged(NamedTuple):
    line: LogLine
    user: int | None
    purse: int  # after this line


def read(store: Store, asker: Asker, ship: int = 0) -> tuple[PartyView, list[Logged]]:
    """The latest line comes first. With a ship's number, there are only the lines about it."""
    with store.read() as db:
        seen = view_of(db, find(db, asker))
        entries = party_log.entries(db, seen.group.id)
    purse, found = seen.books.party.credits, []
    for entry in entries:
        for line in reversed(entry.lines):
            found.append(Logged(line, entry.user, purse))
            purse -= line.credits
    return seen, [each for each in found if not ship or ship in each.line.ships]
