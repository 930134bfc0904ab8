"""What the /character commands do. A character belongs to its user, and goes with them to every server."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from engine.characters import creation, files, skills
from engine.characters.character import Character, checked, tidy_name
from engine.characters.tables import TABLES, area_named, race_named, skill_named
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from games import rolls
from games.store import Db, Store, characters
from games.store.characters import Stored

MOST_CHARACTERS = 25


class Owner(Struct, frozen=True):
    """Who asks, and on which server; None in a DM."""

    user: int
    server: int | None = None


class CharacterSheet(Struct, frozen=True):
    """A character, whether the book's skill rules hold here, and a line on what just happened."""

    character: Character
    book: bool
    news: str = ""


def find(db: Db, user: int, name: str | None = None) -> Stored:
    """The user's character of that name, or else their active one."""
    owned = characters.owned(db, user)
    if not owned:
        raise Refusal("There is no character yet. Make one with /character roll or /character enter.")
    if name is not None:
        return pick(name, {stored.name: stored for stored in owned}, "character")
    # After the active character is deleted, the newest takes over.
    return next((stored for stored in owned if stored.active), owned[-1])


def roster(store: Store, user: int) -> list[Stored]:
    with store.read() as db:
        owned = characters.owned(db, user)
        active = find(db, user).id if owned else None
    return [replace(stored, active=stored.id == active) for stored in owned]


def look_up(store: Store, user: int, name: str | None) -> Stored:
    with store.read() as db:
        return find(db, user, name)


def sheet(store: Store, owner: Owner, name: str | None) -> CharacterSheet:
    with store.read() as db:
        return CharacterSheet(find(db, owner.user, name).character, characters.by_the_book(db, owner.server))


def roll_up(
    store: Store, owner: Owner, name: str, race: str, area: str, typed_skills: str, boost: str | None, shifts: str
) -> CharacterSheet:
    d100s = [rolls.d100() for _ in TABLES.pairs]
    character = creation.with_shifts(creation.roll_up(name, race, area, d100s, typed_skills, boost), shifts)
    news = "Rolled " + ", ".join(
        f"{roll} for {'/'.join(pair)} {creation.pair_score(roll)}"
        for roll, pair in zip(d100s, TABLES.pairs, strict=True)
    )
    news += f", before the changes for a {character.race}."
    if not character.skills:
        news += " Choose two level-1 skills with /character edit."
    return _add(store, owner, character, news)


def enter(
    store: Store, owner: Owner, name: str, race: str, area: str, scores: str, typed_skills: str, xp: int
) -> CharacterSheet:
    levels = {skill: level for skill, level in creation.read_skills(typed_skills).items() if level}
    character = Character(tidy_name(name), race_named(race), area_named(area), creation.read_scores(scores), levels, xp)
    return _add(store, owner, checked(character), "Saved.")


def bring_in(store: Store, owner: Owner, raw: bytes, overwrite: bool) -> CharacterSheet:
    character = files.read(raw)
    with store.write() as db:
        if overwrite and _namesake(db, owner.user, character.name):
            return _change(store, owner, character.name, lambda _old, _book: character, "Replaced from the file.")
        return _add(store, owner, character, "Imported.")


def edit(
    store: Store, owner: Owner, name: str | None, rename: str | None, scores: str, typed_skills: str
) -> CharacterSheet:
    if rename is None and not scores.strip() and not typed_skills.strip():
        raise Refusal("Give what to change: scores like LOG 60, skills like computer 2, or a new name.")

    def edited(old: Character, _book: bool) -> Character:
        levels = old.skills | creation.read_skills(typed_skills)
        return replace(
            old,
            name=old.name if rename is None else tidy_name(rename),
            abilities=old.abilities | creation.read_scores(scores),
            skills={skill: level for skill, level in levels.items() if level},
        )

    return _change(store, owner, name, edited, "Changed, at no cost in XP.")


def train(store: Store, owner: Owner, name: str | None, typed_skill: str, level: int | None) -> CharacterSheet:
    skill = skill_named(typed_skill)
    with store.write() as db:
        before = find(db, owner.user, name).character.xp
        done = _change(store, owner, name, lambda old, book: skills.train(old, skill, level, book=book), "")
    return replace(done, news=f"Bought {skill} {done.character.level(skill)} for {before - done.character.xp} XP.")


def award(store: Store, user: int, name: str | None, xp: int, offer: int | None = None) -> str:
    """Adds XP to the user's own character. An `offer` from someone else can be taken once."""
    with store.write() as db:
        stored = find(db, user, name)
        if offer is not None and not characters.take_offer(db, user, offer):
            raise Refusal("You have already accepted that award.")
        before = stored.character
        characters.award_xp(db, stored.id, xp)
    return f"{before.name}: {xp:+,} XP, and now has {before.xp + xp:,} to spend."


def use(store: Store, user: int, name: str) -> Character:
    with store.write() as db:
        stored = find(db, user, name)
        characters.activate(db, user, stored.id)
        return stored.character


def delete(store: Store, user: int, character_id: int) -> Stored:
    with store.write() as db:
        stored = next((each for each in characters.owned(db, user) if each.id == character_id), None)
        if stored is None:
            raise Refusal("That character is already gone. /character list shows yours.")
        characters.remove(db, stored.id)
    return stored


def skill_rules(store: Store, server: int | None, manager: bool, book: bool | None) -> bool:
    """Whether the server plays by the book, after changing that if asked to."""
    if book is not None and (server is None or not manager):
        raise Refusal("Only someone with Manage Server can change a server's skill rules. DMs use the house rules.")
    with store.write() as db:
        if book is not None and server is not None:
            characters.set_by_the_book(db, server, book)
        return characters.by_the_book(db, server)


def _namesake(db: Db, user: int, name: str) -> Stored | None:
    return next((each for each in characters.owned(db, user) if fold(each.name) == fold(name)), None)


def _add(store: Store, owner: Owner, character: Character, news: str) -> CharacterSheet:
    with store.write() as db:
        book = characters.by_the_book(db, owner.server)
        if _namesake(db, owner.user, character.name):
            raise Refusal(
                f"You already have a character called {character.name}. "
                "Choose another name, or import with overwrite to replace it."
            )
        if len(characters.owned(db, owner.user)) >= MOST_CHARACTERS:
            raise Refusal(f"The limit is {MOST_CHARACTERS} characters each. Export and delete one first.")
        characters.activate(db, owner.user, characters.add(db, owner.user, skills.qualified(character, book=book)))
    return CharacterSheet(character, book, f"{news} This is now your active character.")


def _change(
    store: Store, owner: Owner, name: str | None, change: Callable[[Character, bool], Character], news: str
) -> CharacterSheet:
    with store.write() as db:
        stored, book = find(db, owner.user, name), characters.by_the_book(db, owner.server)
        character = skills.qualified(checked(change(stored.character, book)), book=book)
        if _namesake(db, owner.user, character.name) not in (None, stored):
            raise Refusal(f"You already have a character called {character.name}. Choose another name.")
        characters.save(db, stored.id, character)
    return CharacterSheet(character, book, news)
