"""Uploads and autocomplete."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from functools import wraps
from typing import Any

import discord
from discord.app_commands import Choice

from cogs.shared.client import Interaction
from cogs.shared.controls import MOST_OPTIONS
from cogs.shared.labels import LONGEST_LABEL, label
from cogs.shared.replies import report
from cogs.shared.text import width
from engine.common.refusal import Refusal, quote
from engine.common.user_input import LARGEST_FILE, fold


async def read_upload(upload: discord.Attachment, limit: int = LARGEST_FILE) -> bytes:
    """A file that is too large is refused before it is fetched."""
    if upload.size > limit:
        raise Refusal(f"{quote(upload.filename)} is over the limit of {limit // 1024:,} KB.")
    try:
        return await upload.read()
    except (discord.HTTPException, OSError):
        raise Refusal(f"Discord would not give me {quote(upload.filename)}. Attach it again.") from None


def choices(options: Mapping[str, str] | Iterable[str], typed: str) -> list[Choice[str]]:
    """Returns up to 25 of the values, each perhaps mapped to a note, that hold what was typed; best matches first."""
    notes = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
    wanted = fold(typed)
    words = {value: fold(value + note) for value, note in notes.items() if width(value) <= LONGEST_LABEL}
    found = [value for value in words if wanted in words[value]]
    if wanted:
        found.sort(key=lambda value: (fold(value) != wanted, not words[value].startswith(wanted)))
    return [Choice(name=label(value, notes[value]), value=value) for value in found[:MOST_OPTIONS]]


def autocomplete(
    suggest: Callable[[Interaction, str], Awaitable[list[Choice[str]]]],
) -> Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    """Wraps a module-level autocomplete function, so that a refusal or an error offers nothing."""

    @wraps(suggest)
    async def guarded(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            return await suggest(interaction, typed)
        except Exception as error:
            await report(interaction, error)
            return []

    return guarded
