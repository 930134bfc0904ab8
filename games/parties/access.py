"""Finding the asker's party, and checking their authority in it."""

from typing import NamedTuple

from engine.common.dice import KeyedDice
from engine.common.refusal import Refusal
from engine.party.bookkeeping import Bookkeeping
from games.battles import party_ships
from games.records.sessions import Asker, Session
from games.shipyard import designs
from games.store import Db, Store, characters, parties
from games.store.parties import Member, PartyGroup


class PartyView(NamedTuple):
    """A party as it stands. It has no secrets, apart from the group's dice."""

    group: PartyGroup
    books: Bookkeeping
    members: list[Member]
    fighting: dict[int, Session]  # by the ship's number
    by_the_book: bool  # the server's skill rules

    def member(self, user: int) -> Member | None:
        return next((member for member in self.members if member.user == user), None)


def find(db: Db, asker: Asker) -> PartyGroup:
    """Returns the party that a control names as its game, or else the channel's, or else the asker's on this server."""
    if asker.game is not None:
        group = parties.get(db, asker.game)
        if not group or group.guild != asker.guild:
            raise Refusal("That party has been disbanded.")
        return group
    found = parties.within_reach(db, asker.guild, asker.channel, asker.user)
    if len(found) > 1:
        raise Refusal(f"You are in {len(found)} parties on this server. Use this command in the party's own channel.")
    if not found:
        raise Refusal("There is no party in this channel. Its referee starts one with /party new.")
    return found[0]


def is_referee(group: PartyGroup, asker: Asker) -> bool:
    """The server's managers may stand in."""
    return asker.user == group.referee or asker.manages(group.guild)


def require_referee(group: PartyGroup, asker: Asker) -> None:
    if not is_referee(group, asker):
        raise Refusal("Only the party's referee, or someone with Manage Server, can do that.")


def require_part(db: Db, group: PartyGroup, asker: Asker) -> None:
    if not (is_referee(group, asker) or parties.has_part(db, group, asker.user)):
        raise Refusal("Only the party's members and its referee can do that. Join with /party join.")


def open_books(db: Db, group: PartyGroup) -> Bookkeeping:
    party, catalogue = parties.books(db, group.id), designs.catalogue(db, group.guild)
    return Bookkeeping(party, parties.crew(db, group.id), catalogue, KeyedDice(group.secret))


def view_of(db: Db, group: PartyGroup) -> PartyView:
    members, fighting = parties.members(db, group.id), party_ships.fighting(db, group.id)
    return PartyView(group, open_books(db, group), members, fighting, characters.by_the_book(db, group.guild))


def look(store: Store, asker: Asker) -> PartyView:
    with store.read() as db:
        return view_of(db, find(db, asker))
