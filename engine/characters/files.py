"""A character as a TOML file that a player can keep, edit and bring back."""

import msgspec
from msgspec import UNSET, UnsetType

from engine.characters.character import LEAST_STAMINA, Character, checked, tidy_name, with_stamina
from engine.characters.creation import by_name
from engine.characters.tables import TABLES, ability_named, area_named, race_named, skill_named
from engine.common.refusal import Refusal
from engine.common.user_input import in_range, read_toml

VERSION = 1


class _Versioned(msgspec.Struct):
    version: int = VERSION


class _File(_Versioned, forbid_unknown_fields=True, kw_only=True):
    name: str
    race: str
    area: str
    abilities: dict[str, int]
    skills: dict[str, int] = {}
    xp: int = 0
    stamina: int | UnsetType = UNSET
    credits: int = 0
    npc: bool = False


def write(character: Character) -> bytes:
    # A key with a space would need quotes.
    skills = {skill.replace(" ", "-"): level for skill, level in character.skills.items()}
    file = _File(
        name=character.name,
        race=character.race,
        area=character.area,
        abilities=character.abilities,
        skills=skills,
        xp=character.xp,
        # Left out when full, so that a STA score can be edited alone.
        stamina=character.stamina if character.wounds else UNSET,
        credits=character.credits,
        npc=character.npc,
    )
    return msgspec.toml.encode(file)


def read(raw: bytes) -> Character:
    if read_toml(raw, _Versioned, "character file").version != VERSION:
        raise Refusal(f"This bot reads character files of version {VERSION}. Ask its host to update it.")
    file = read_toml(raw, _File, "character file")
    abilities = by_name(file.abilities.items(), ability_named)
    skills = {skill: level for skill, level in by_name(file.skills.items(), skill_named).items() if level}
    race, area = race_named(file.race), area_named(file.area)
    npc = file.npc or TABLES.races[race].npc
    character = checked(Character(tidy_name(file.name), race, area, abilities, skills, file.xp, 0, file.credits, npc))
    if file.stamina is UNSET:
        return character
    stamina = in_range(file.stamina, LEAST_STAMINA, character.stamina, "With that STA score, the stamina")
    return with_stamina(character, stamina - character.stamina)
