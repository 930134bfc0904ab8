"""The labels of suggestions.

Once an option's text is edited or pasted, Discord sends the label in place of the value. So a label is its value,
followed by a note in brackets that nobody types, and the notes are taken out of whatever arrives.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import discord
from discord import app_commands

from cogs.shared.text import shorten, width
from engine.common.refusal import Refusal

LONGEST_LABEL = 100
SHORTEST_NOTE = 8
OPEN, CLOSE = "⟨", "⟩"

_NOTE = re.compile(f" ?{OPEN}[^{OPEN}{CLOSE}]*{CLOSE}")


def label(value: str, note: str) -> str:
    """The note is shortened or left out, so that the value always stands whole."""
    room = LONGEST_LABEL - width(f"{value} {OPEN}{CLOSE}")
    if not note or room < SHORTEST_NOTE:
        return value
    return f"{value} {OPEN}{shorten(note.replace(OPEN, '(').replace(CLOSE, ')'), room)}{CLOSE}"


def read_as_values(interaction: discord.Interaction[Any]) -> None:
    """Rewrites each option that has suggestions, before discord.py reads it."""
    if not isinstance(interaction.command, app_commands.Command):
        return
    suggested = {option.display_name for option in interaction.command.parameters if option.autocomplete}
    for option in _options(interaction.data or {}):
        if option["name"] in suggested and isinstance(option["value"], str):
            value, cut_short, _ = _NOTE.sub("", option["value"]).partition(OPEN)
            # Nothing shows where the rest of a note ends and the user's own words begin.
            if cut_short and interaction.type is not discord.InteractionType.autocomplete:
                raise Refusal(f"Part of a suggestion is left in {option['name']}. Delete the {OPEN} and its note.")
            option["value"] = value.rstrip() if cut_short else value


def _options(level: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for option in level.get("options", ()):
        if "value" in option:
            yield option
        yield from _options(option)
