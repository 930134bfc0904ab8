"""Lets the classes of a scenario or campaign file be written as stat blocks, whole or in part."""

import re
from typing import Any

import msgspec

from engine.common.refusal import Refusal, quote
from engine.common.user_input import plain
from engine.model.ship_classes import split_system
from engine.model.tables import standard_tables
from engine.shipyard.stat_blocks import read_block
from engine.shipyard.system_lists import read_systems

_KEYS = {"defenses": "defences", "hp": "hull", "hull_points": "hull"}


def spell_out_classes(file: dict[str, Any]) -> None:
    """Rewrites each class of a parsed file in the one form that is stored. What is no class is left to be refused."""
    classes = file.get("class")
    if not isinstance(classes, dict):
        return
    for name, entry in classes.items():
        try:
            if isinstance(entry, str | dict):
                classes[name] = _spelt_out(name, {"block": entry} if isinstance(entry, str) else entry)
        except Refusal as refusal:
            raise Refusal(f"The class {quote(name)} has a mistake. {refusal}") from None


def _spelt_out(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    fields = {_KEYS.get(key.lower(), key.lower()): value for key, value in entry.items()}
    if len(fields) < len(entry):
        raise Refusal("It gives one key twice, in two spellings. Take one out.")
    for key in ("weapons", "defences"):
        listed = [fields[key]] if isinstance(fields.get(key), str) else fields.get(key)
        if isinstance(listed, list) and all(isinstance(each, str) for each in listed):
            fields[key] = [system for each in listed for system in _systems(each)]
    if not isinstance(fields.get("block"), str):
        return fields
    block = read_block(fields.pop("block"), name)
    _refuse_unread(block.unread)
    return dict(msgspec.to_builtins(block.ship)) | fields


def _systems(typed: str) -> list[str]:
    """A code that the standard tables lack may be the battle's own, and is checked later. `MS` alone is stealth."""
    code, rounds = split_system(typed)
    weapon = standard_tables().weapons.get(code)
    is_counted_beam = weapon and weapon.kind == "beam" and rounds
    if re.fullmatch("[A-Z]{1,3}", code) and not is_counted_beam:
        return [typed]
    read = read_systems(plain(typed.replace("×", "x")))
    if own := read.unread and re.fullmatch(r"([A-Z]{1,3}) ?\(x?([0-9]{1,2})\)", typed.strip()):
        return [own[1] + own[2]]
    _refuse_unread(read.unread)
    return [*read.weapons, *read.defences]


def _refuse_unread(unread: list[str]) -> None:
    if unread:
        raise Refusal(f"{quote(unread[0])} is no figure, weapon or defence that I know. Correct it, or take it out.")
