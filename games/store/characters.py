"""Each user's characters, the XP offers that they have taken, and each server's choice of skill rules."""

import msgspec
from sqlite_utils import Migrations

from engine.characters.character import Character, checked
from engine.characters.skills import award
from games.store import Db
from games.store.damage import Reader

migrations = Migrations("characters")

_sheet = Reader(
    "characters",
    "sheet",
    lambda sheet: checked(msgspec.json.decode(sheet, type=Character)),
    "The sheet of the character now called Damaged {number} cannot be read. Remove it with /character delete, "
    "then import or enter it again. /character use picks another.",
)


class Stored(msgspec.Struct, frozen=True):
    id: int
    user: int
    active: bool
    sheet: bytes

    @property
    def character(self) -> Character:
        return _sheet.read(self.sheet, number=self.id)

    @property
    def damaged(self) -> bool:
        return not _sheet.can_read(self.sheet)

    @property
    def npc(self) -> bool:
        return not self.damaged and self.character.npc

    @property
    def name(self) -> str:
        return f"Damaged {self.id}" if self.damaged else self.character.name


@migrations()
def create(db: Db) -> None:
    # Buttons and campaigns hold ids, so a deleted character's id is never given out again.
    db.execute(
        """CREATE TABLE characters (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            user INTEGER NOT NULL,
            active INTEGER NOT NULL DEFAULT 0,
            sheet BLOB NOT NULL)"""
    )
    db.execute("CREATE INDEX characters_by_user ON characters (user)")
    db.execute("CREATE TABLE xp_taken (user INTEGER, offer INTEGER, PRIMARY KEY (user, offer))")
    db.execute("CREATE TABLE book_skill_servers (server INTEGER PRIMARY KEY)")


def _where(db: Db, condition: str, value: int) -> list[Stored]:
    rows = db.execute(f"SELECT id, user, active, sheet FROM characters WHERE {condition} ORDER BY id", [value])
    return [Stored(number, user, bool(active), sheet) for number, user, active, sheet in rows]


def owned(db: Db, user: int) -> list[Stored]:
    return _where(db, "user = ?", user)


def get(db: Db, character_id: int) -> Stored | None:
    """A damaged one counts as deleted, so that a campaign goes on without it."""
    return next((stored for stored in _where(db, "id = ?", character_id) if not stored.damaged), None)


def add(db: Db, user: int, character: Character) -> int:
    sheet = msgspec.json.encode(character)
    return db.execute("INSERT INTO characters (user, sheet) VALUES (?, ?)", [user, sheet]).lastrowid or 0


def save(db: Db, character_id: int, character: Character) -> None:
    db.execute("UPDATE characters SET sheet = ? WHERE id = ?", [msgspec.json.encode(character), character_id])


def activate(db: Db, user: int, character_id: int) -> None:
    db.execute("UPDATE characters SET active = (id = ?) WHERE user = ?", [character_id, user])


def remove(db: Db, character_id: int) -> None:
    db.execute("DELETE FROM characters WHERE id = ?", [character_id])


def award_xp(db: Db, character_id: int, xp: int) -> Character | None:
    """Returns the character with the XP added, or None if it has been deleted."""
    stored = get(db, character_id)
    if stored is None:
        return None
    character = award(stored.character, xp)
    save(db, character_id, character)
    return character


def take_offer(db: Db, user: int, offer: int) -> bool:
    """Returns False if the user has taken it before."""
    return db.execute("INSERT OR IGNORE INTO xp_taken VALUES (?, ?)", [user, offer]).rowcount == 1


def by_the_book(db: Db, server: int | None) -> bool:
    return db.execute("SELECT 1 FROM book_skill_servers WHERE server = ?", [server]).fetchone() is not None


def set_by_the_book(db: Db, server: int, book: bool) -> None:
    db.execute("DELETE FROM book_skill_servers WHERE server = ?", [server])
    if book:
        db.execute("INSERT INTO book_skill_servers VALUES (?)", [server])


def held(db: Db, user: int) -> list[str]:
    """Returns what is stored about a user, a line for each thing."""
    found = [f"The character {stored.name}" for stored in owned(db, user)]
    [(offers,)] = db.execute("SELECT count(*) FROM xp_taken WHERE user = ?", [user]).fetchall()
    return [*found, f"Which XP awards you have accepted ({offers})"] if offers else found


def forget(db: Db, user: int) -> None:
    db.execute("DELETE FROM characters WHERE user = ?", [user])
    db.execute("DELETE FROM xp_taken WHERE user = ?", [user])
