"""A character as a TOML file that a player can keep, edit and bring back."""

import msgspec
from msgspec.structs import asdict, replace

from engine.characters.character import Character, checked, tidy_name
from engine.characters.creation import by_name
from engine.characters.tables import ability_named, area_named, race_named, skill_named
from engine.common.refusal import Refusal
from engine.common.user_input import read_toml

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


def write(character: Character) -> bytes:
    # A key with a space would need quotes.
    skills = {skill.replace(" ", "-"): level for skill, level in character.skills.items()}
    return msgspec.toml.encode(replace(_File(**asdict(character)), skills=skills))


def read(raw: bytes) -> Character:
    if read_toml(raw, _Versioned, "character file").version != VERSION:
        raise Refusal(f"This bot reads character files of version {VERSION}. Ask its host to update it.")
    file = read_toml(raw, _File, "character file")
    abilities = by_name(file.abilities.items(), ability_named)
    skills = {skill: level for skill, level in by_name(file.skills.items(), skill_named).items() if level}
    race, area = race_named(file.race), area_named(file.area)
    return checked(Character(tidy_name(file.name), race, area, abilities, skills, file.xp))
