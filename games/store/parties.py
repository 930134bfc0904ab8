"""Parties: their books, their referees and their members."""

from msgspec import Struct
from sqlite_utils import Migrations

from engine.characters.character import Character
from engine.party.state import Party, load, save
from games.store import Db, characters
from games.store.damage import Reader

migrations = Migrations("parties")

_state = Reader(
    "parties",
    "state",
    load,
    "This party's books are damaged. Its referee can use /party disband, and then /party import or /party new.",
)


class PartyGroup(Struct):
    """The people of a party, and where they play."""

    id: int
    guild: int | None
    channel: int
    referee: int | None
    secret: str  # of its dice
    captain: int | None = None
    captain_readies: bool = False  # in a battle, the captain's Ready stands for the whole crew
    closed: bool = False  # nobody new may join


class Member(Struct, frozen=True):
    user: int
    characters: dict[int, Character]  # by id


@migrations()
def create(db: Db) -> None:
    # Buttons hold ids, so a disbanded party's id is never given out again.
    db.execute(
        """CREATE TABLE parties (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            guild INTEGER,
            channel INTEGER NOT NULL UNIQUE,
            referee INTEGER,
            secret TEXT NOT NULL,
            captain INTEGER,
            captain_readies INTEGER NOT NULL DEFAULT 0,
            closed INTEGER NOT NULL DEFAULT 0,
            state BLOB NOT NULL)"""
    )
    db.execute("CREATE INDEX parties_referee ON parties (referee)")
    db.execute(
        """CREATE TABLE party_members (
            party INTEGER NOT NULL REFERENCES parties ON DELETE CASCADE,
            user INTEGER NOT NULL,
            PRIMARY KEY (party, user))"""
    )
    db.execute("CREATE INDEX party_members_user ON party_members (user)")
    db.execute(
        """CREATE TABLE party_characters (
            party INTEGER NOT NULL,
            user INTEGER NOT NULL,
            character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
            PRIMARY KEY (character, party),
            FOREIGN KEY (party, user) REFERENCES party_members ON DELETE CASCADE)"""
    )
    db.execute("CREATE INDEX party_characters_member ON party_characters (party, user)")


def _where(db: Db, condition: str, *values: int | None) -> list[PartyGroup]:
    # A person whose id is damaged counts as gone, so that a manager can name another.
    referee, captain = (f"CASE typeof({role}) WHEN 'integer' THEN {role} END" for role in ("referee", "captain"))
    columns = f"id, guild, channel, {referee}, CAST(secret AS TEXT), {captain}, captain_readies, closed"
    rows = db.execute(f"SELECT {columns} FROM parties WHERE {condition} ORDER BY id", values)
    return [
        PartyGroup(number, guild, channel, runner, secret, leader, bool(readies), bool(closed))
        for number, guild, channel, runner, secret, leader, readies, closed in rows
    ]


def get(db: Db, party: int) -> PartyGroup | None:
    return next(iter(_where(db, "id = ?", party)), None)


def in_channel(db: Db, channel: int) -> PartyGroup | None:
    return next(iter(_where(db, "channel = ?", channel)), None)


def of_user(db: Db, user: int) -> list[PartyGroup]:
    """Returns the parties that a user referees or belongs to, on every server."""
    return _where(db, "referee = ?1 OR id IN (SELECT party FROM party_members WHERE user = ?1)", user)


def within_reach(db: Db, guild: int | None, channel: int, user: int) -> list[PartyGroup]:
    """Returns the channel's party or, in a thread or another channel with none, the user's own on that server."""
    if here := in_channel(db, channel):
        return [here]
    return [group for group in of_user(db, user) if guild and group.guild == guild]


def add(db: Db, guild: int | None, channel: int, referee: int, secret: str, party: Party) -> PartyGroup:
    query = "INSERT INTO parties (guild, channel, referee, secret, state) VALUES (?, ?, ?, ?, ?)"
    number = db.execute(query, [guild, channel, referee, secret, save(party)]).lastrowid
    return PartyGroup(number or 0, guild, channel, referee, secret)


def put_group(db: Db, group: PartyGroup) -> None:
    db.execute(
        "UPDATE parties SET channel = ?, referee = ?, captain = ?, captain_readies = ?, closed = ? WHERE id = ?",
        [group.channel, group.referee, group.captain, group.captain_readies, group.closed, group.id],
    )


def delete(db: Db, party: int) -> None:
    db.execute("DELETE FROM parties WHERE id = ?", [party])


def _stored(db: Db, party: int) -> bytes:
    [(state,)] = db.execute("SELECT CAST(state AS BLOB) FROM parties WHERE id = ?", [party]).fetchall()
    return bytes(state)


def books(db: Db, party: int) -> Party:
    return _state.read(_stored(db, party))


def readable_books(db: Db, party: int) -> Party | None:
    return _state.salvage(_stored(db, party))


def put_books(db: Db, party: int, books: Party) -> None:
    db.execute("UPDATE parties SET state = ? WHERE id = ?", [save(books), party])


def members(db: Db, party: int) -> list[Member]:
    """They come in the order that they joined. A damaged character counts as deleted."""
    users = db.execute("SELECT user FROM party_members WHERE party = ? ORDER BY rowid", [party])
    found = {user: Member(user, {}) for (user,) in users}
    rows = db.execute("SELECT user, character FROM party_characters WHERE party = ? ORDER BY rowid", [party])
    for user, number in rows.fetchall():
        if stored := characters.get(db, number):
            found[user].characters[number] = stored.character
    return list(found.values())


def crew(db: Db, party: int) -> dict[int, Character]:
    return {number: character for member in members(db, party) for number, character in member.characters.items()}


def has_part(db: Db, group: PartyGroup, user: int) -> bool:
    query = "SELECT 1 FROM party_members WHERE party = ? AND user = ?"
    return user == group.referee or db.execute(query, [group.id, user]).fetchone() is not None


def add_member(db: Db, party: int, user: int, character: int | None) -> None:
    db.execute("INSERT OR IGNORE INTO party_members VALUES (?, ?)", [party, user])
    if character is not None:
        db.execute("INSERT OR IGNORE INTO party_characters VALUES (?, ?, ?)", [party, user, character])


def remove_member(db: Db, party: int, user: int) -> None:
    db.execute("DELETE FROM party_members WHERE party = ? AND user = ?", [party, user])
    db.execute("UPDATE parties SET captain = NULL, captain_readies = 0 WHERE id = ? AND captain = ?", [party, user])


def remove_character(db: Db, party: int, character: int) -> None:
    db.execute("DELETE FROM party_characters WHERE party = ? AND character = ?", [party, character])


def held(db: Db, user: int) -> list[str]:
    found = []
    for group in of_user(db, user):
        party, role = readable_books(db, group.id), "its referee" if group.referee == user else "a member"
        found.append(f"The party {party.name if party else 'with damaged books'}: you are {role}")
    return found


def forget(db: Db, user: int) -> None:
    """A party goes on without them, unless nobody else is left in it."""
    for group in of_user(db, user):
        remove_member(db, group.id, user)
        if group.referee in (user, None) and not members(db, group.id):
            delete(db, group.id)
    db.execute("UPDATE parties SET referee = NULL WHERE referee = ?", [user])
