"""Starting and ending a party, who belongs to it, and its settings."""

from dataclasses import dataclass

from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, tidy_name
from engine.party import crewing, edits
from engine.party.state import Party
from engine.travel.stars import frontier
from games import characters
from games.parties.access import PartyView, find, open_books, require_referee, view_of
from games.parties.changes import PartyChange, changing, commit
from games.records.sessions import Asker
from games.records.words import Where, Who, Words
from games.sessions.dice import new_secret
from games.store import Db, Store, parties
from games.store.parties import PartyGroup

HOME = "Prenglar"
MOST_MEMBERS = 12
MOST_CHARACTERS = 24
MOST_PARTIES = 25


def create(store: Store, asker: Asker, name: str, at: str | None, credits: int) -> PartyView:
    party = Party(name=tidy_name(name, "party"), at=frontier().named(at or HOME))
    with store.write() as db:
        group = add_party(db, asker, party)
        change = PartyChange(db, group, open_books(db, group))
        change.books.log(f"{party.name} set out from {party.at}.", credits=credits)
        commit(change, asker.user, can_undo=False)
        return view_of(db, group)


def add_party(db: Db, asker: Asker, party: Party) -> PartyGroup:
    _require_free(db, asker.channel)
    _require_room_for(db, asker.user)
    return parties.add(db, asker.guild, asker.channel, asker.user, new_secret(), party)


def _require_free(db: Db, channel: int) -> None:
    if parties.in_channel(db, channel):
        raise Refusal("This channel has a party already: see /party status. Use another channel or a thread.")


def _require_room_for(db: Db, user: int) -> None:
    if sum(group.referee == user for group in parties.of_user(db, user)) >= MOST_PARTIES:
        raise Refusal(f"Nobody can referee more than {MOST_PARTIES} parties. End one first, with /party disband.")


def refereed_group(store: Store, asker: Asker) -> PartyGroup:
    """It reads no books, so a damaged party can still be disbanded."""
    with store.read() as db:
        group = find(db, asker)
        require_referee(group, asker)
        return group


def join(store: Store, asker: Asker, name: str | None) -> tuple[PartyView, str | None]:
    """Brings a character, by default the active one. Returns its name, or None for a player who has none yet."""
    with store.write() as db:
        group = find(db, asker)
        stored = characters.find(db, asker.user, name) if name or characters.has_active(db, asker.user) else None
        _admit(db, group, asker.user, stored.id if stored else None, stored.character.name if stored else "")
        if stored:
            change = PartyChange(db, group, open_books(db, group))
            crewing.claim_berth(change.books, stored.id)
            commit(change, asker.user, can_undo=False)
        return view_of(db, group), stored.character.name if stored else None


def _admit(db: Db, group: PartyGroup, user: int, character: int | None, name: str) -> None:
    crew, is_new = parties.crew(db, group.id), not parties.has_part(db, group, user)
    if is_new and group.closed:
        raise Refusal("This party is closed to new members. Its referee can open it with /party settings.")
    if is_new and len(parties.members(db, group.id)) >= MOST_MEMBERS:
        raise Refusal(f"A party has at most {MOST_MEMBERS} members.")
    if character in crew:
        raise Refusal(f"{name} is in the party already. To bring another character, name them in /party join.")
    if character and len(crew) >= MOST_CHARACTERS:
        raise Refusal(f"A party has at most {MOST_CHARACTERS} characters. One can go with /party leave.")
    if any(fold(name) == fold(other.name) for other in crew.values()):
        raise Refusal(f"The party has a character called {name}. Rename yours with /character edit.")
    parties.add_member(db, group.id, user, character)


def leave(store: Store, asker: Asker, name: str | None, player: int | None) -> Words:
    """A member goes, or only one character. The referee can send anyone's."""
    user = player or asker.user
    with store.write() as db:
        group = find(db, asker)
        if user != asker.user:
            require_referee(group, asker)
        member = next((each for each in parties.members(db, group.id) if each.user == user), None)
        if not member:
            who = "You are" if user == asker.user else "They are"
            raise Refusal(f"{who} not a member of this party. A referee hands it over with /party settings.")
        if name is None:
            parties.remove_member(db, group.id, user)
            return [Who(user), " left the party." if user == asker.user else " was sent from the party."]
        number = pick(name, {each.name: number for number, each in member.characters.items()}, "character called")
        parties.remove_character(db, group.id, number)
        return [f"{member.characters[number].name} left the party."]


@dataclass(frozen=True)
class PartySettings:
    """Whatever is None stays as it is."""

    name: str | None = None
    referee: int | None = None
    captain: int | None = None
    captain_readies: bool | None = None
    wages: bool | None = None
    closed: bool | None = None
    move_here: bool = False


def configure(store: Store, asker: Asker, wanted: PartySettings) -> list[Words]:
    """Returns a sentence for each setting that was given."""
    with changing(store, asker, referee_only=True) as change:
        said = _configure_group(change.db, change.group, asker, wanted)
        parties.put_group(change.db, change.group)
        if wanted.name is not None:
            edits.rename(change.books, wanted.name)
        if wanted.wages is not None:
            crewing.set_wages(change.books, wanted.wages)
    said += ([line.text] for line in change.books.lines)
    return said


def _configure_group(db: Db, group: PartyGroup, asker: Asker, wanted: PartySettings) -> list[Words]:
    said: list[Words] = []
    if wanted.referee not in (None, group.referee) and wanted.referee:
        _require_room_for(db, wanted.referee)
        group.referee = wanted.referee
        said.append([Who(wanted.referee), " is now the referee."])
    if wanted.captain:
        if all(member.user != wanted.captain for member in parties.members(db, group.id)):
            raise Refusal("The captain must be a member. They can join with /party join.")
        group.captain = wanted.captain
        said.append([Who(wanted.captain), " is now the captain."])
    if wanted.captain_readies is not None:
        if wanted.captain_readies and not group.captain:
            raise Refusal("The party has no captain yet. Name one too.")
        group.captain_readies = wanted.captain_readies
        ready = "the captain's Ready stands for the whole crew" if group.captain_readies else "everyone presses Ready"
        said.append([f"From the next battle, {ready}. In one that is under way, /gm seat changes the captain."])
    if wanted.closed is not None:
        group.closed = wanted.closed
        said.append([f"The party is {'closed' if group.closed else 'open'} to new members."])
    if wanted.move_here and group.channel != asker.channel:
        _require_free(db, asker.channel)
        group.channel = asker.channel
        said.append(["The party now plays in ", Where(asker.channel), "."])
    return said
