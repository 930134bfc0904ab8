"""What the /character commands do. A character belongs to its user, and goes with them to every server."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from engine.characters import character_sheet, creation, files, skills
from engine.characters.character import Character, checked, tidy_name, with_credits, with_stamina
from engine.characters.tables import TABLES, area_named, race_named, skill_or_ability_named
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from games import rolls
from games.store import Db, Store, characters
from games.store.characters import Stored

MOST_CHARACTERS = 25
MOST_NPCS = 50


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
    """Returns the user's character of that name, or else their active one."""
    owned = characters.owned(db, user)
    if not owned:
        raise Refusal("There is no character yet. Make one with /character roll or /character enter.")
    if name is not None:
        return pick(name, {stored.name: stored for stored in owned}, "character")
    if not (active := _active(owned)):
        raise Refusal("There are only non-player characters. Name one, or make it active with /character use.")
    return active


def _active(owned: list[Stored]) -> Stored | None:
    """After the active character is deleted, the newest player character takes over."""
    chosen = next((stored for stored in owned if stored.active), None)
    return chosen or next((stored for stored in reversed(owned) if not stored.npc), None)


def has_active(db: Db, user: int) -> bool:
    return _active(characters.owned(db, user)) is not None


def active(store: Store, user: int) -> Character | None:
    with store.read() as db:
        stored = _active(characters.owned(db, user))
    return stored.character if stored else None


def roster(store: Store, user: int) -> list[Stored]:
    with store.read() as db:
        owned = characters.owned(db, user)
    chosen = _active(owned)
    return [replace(stored, active=stored is chosen) for stored in owned]


def look_up(store: Store, user: int, name: str | None) -> Stored:
    with store.read() as db:
        return find(db, user, name)


def sheet(store: Store, owner: Owner, name: str | None) -> CharacterSheet:
    with store.read() as db:
        return CharacterSheet(find(db, owner.user, name).character, characters.by_the_book(db, owner.server))


def roll_up(
    store: Store,
    owner: Owner,
    name: str,
    race: str,
    area: str,
    typed_skills: str,
    boost: str | None,
    shifts: str,
    npc: bool = False,
) -> CharacterSheet:
    d100s = [rolls.d100() for _ in TABLES.pairs]
    character = creation.with_shifts(creation.roll_up(name, race, area, d100s, typed_skills, boost, npc), shifts)
    news = "Rolled " + ", ".join(
        f"{roll} for {'/'.join(pair)} {creation.pair_score(roll)}"
        for roll, pair in zip(d100s, TABLES.pairs, strict=True)
    )
    news += f", before the changes for a {character.race}."
    if not character.skills and not character.npc:
        news += " Choose two level-1 skills with /character edit."
    return _add(store, owner, character, news)


def enter(
    store: Store,
    owner: Owner,
    name: str,
    race: str,
    area: str,
    scores: str,
    typed_skills: str,
    xp: int,
    credits: int = 0,
    npc: bool = False,
) -> CharacterSheet:
    levels = {skill: level for skill, level in creation.read_skills(typed_skills).items() if level}
    race, abilities = race_named(race), creation.read_scores(scores)
    npc = npc or TABLES.races[race].npc
    character = checked(Character(tidy_name(name), race, area_named(area), abilities, levels, xp, 0, credits, npc))
    return _add(store, owner, character, " ".join(["Saved.", *creation.derived_notes(character, scores)]))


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

    done = _change(store, owner, name, edited, "Changed, at no cost in XP.")
    return replace(done, news=" ".join([done.news, *creation.derived_notes(done.character, scores)]))


def train(store: Store, owner: Owner, name: str | None, typed: str, level: int | None) -> CharacterSheet:
    """For an ability, `level` is the score to reach."""
    what = skill_or_ability_named(typed)

    def trained(old: Character, book: bool) -> Character:
        if what in TABLES.abilities:
            return skills.raise_ability(old, what, level)
        return skills.train(old, what, level, book=book)

    with store.write() as db:
        before = find(db, owner.user, name).character.xp
        done = _change(store, owner, name, trained, "")
    reached = (done.character.abilities | done.character.skills)[what]
    return replace(done, news=f"Bought {what} {reached} for {before - done.character.xp} XP.")


def change_stamina(store: Store, owner: Owner, name: str | None, change: int) -> CharacterSheet:
    with store.write() as db:
        before = find(db, owner.user, name).character.stamina
        done = _change(store, owner, name, lambda old, _book: with_stamina(old, change), "")
    after = done.character
    verb = f"loses {-change:,}" if change < 0 else f"regains {after.stamina - before:,}"
    return replace(done, news=f"{after.name} {verb}: {character_sheet.stamina(after)}.")


def change_credits(store: Store, owner: Owner, name: str | None, change: int) -> CharacterSheet:
    done = _change(store, owner, name, lambda old, _book: with_credits(old, change), "")
    verb = f"pays {-change:,}" if change < 0 else f"gains {change:,}"
    return replace(done, news=f"{done.character.name} {verb} Cr, and now has {done.character.credits:,}.")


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
    """Returns whether the server plays by the book, after changing that if asked to."""
    if book is not None and (server is None or not manager):
        raise Refusal("Only someone with Manage Server can change a server's skill rules. DMs use the house rules.")
    with store.write() as db:
        if book is not None and server is not None:
            characters.set_by_the_book(db, server, book)
        return characters.by_the_book(db, server)


def _namesake(db: Db, user: int, name: str) -> Stored | None:
    return next((each for each in characters.owned(db, user) if fold(each.name) == fold(name)), None)


def _require_room(db: Db, user: int, character: Character) -> None:
    most, what = (MOST_NPCS, "non-player characters") if character.npc else (MOST_CHARACTERS, "characters")
    if sum(stored.npc == character.npc for stored in characters.owned(db, user)) >= most:
        raise Refusal(f"The limit is {most} {what} each. Export and delete one first.")


def _add(store: Store, owner: Owner, character: Character, news: str) -> CharacterSheet:
    with store.write() as db:
        book = characters.by_the_book(db, owner.server)
        if _namesake(db, owner.user, character.name):
            raise Refusal(
                f"You already have a character called {character.name}. "
                "Choose another name, or import with overwrite to replace it."
            )
        _require_room(db, owner.user, character)
        number = characters.add(db, owner.user, skills.qualified(character, book=book))
        if character.npc:
            return CharacterSheet(character, book, f"{news} To roll for it, name it in /check.")
        characters.activate(db, owner.user, number)
    return CharacterSheet(character, book, f"{news} This is now your active character.")


def _change(
    store: Store, owner: Owner, name: str | None, change: Callable[[Character, bool], Character], news: str
) -> CharacterSheet:
    with store.write() as db:
        stored, book = find(db, owner.user, name), characters.by_the_book(db, owner.server)
        character = skills.qualified(checked(change(stored.character, book)), book=book)
        if _namesake(db, owner.user, character.name) not in (None, stored):
            raise Refusal(f"You already have a character called {character.name}. Choose another name.")
        if character.npc != stored.npc:
            _require_room(db, owner.user, character)
        characters.save(db, stored.id, character)
    return CharacterSheet(character, book, news)
