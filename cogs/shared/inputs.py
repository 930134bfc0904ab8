"""Uploads and autocomplete."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from functools import wraps
from typing import Any

import discord
from discord.app_commands import Choice

from cogs.shared.client import Interaction
from cogs.shared.controls import MOST_OPTIONS
from cogs.shared.replies import report
from cogs.shared.text import shorten
from engine.reading import LARGEST_FILE, fold
from engine.refusal import Refusal, quote

LONGEST_CHOICE = 100


async def read_upload(upload: discord.Attachment, limit: int = LARGEST_FILE) -> bytes:
    """The file's bytes. One that is too large is refused before it is fetched."""
    if upload.size > limit:
        raise Refusal(f"{quote(upload.filename)} is over the limit of {limit // 1024:,} KB.")
    try:
        return await upload.read()
    except (discord.HTTPException, OSError):
        raise Refusal(f"Discord would not give me {quote(upload.filename)}. Attach it again.") from None


def choices(options: Mapping[str, str] | Iterable[str], typed: str) -> list[Choice[str]]:
    """Up to 25 of the names, or of the labels mapped to values, that hold what was typed; best matches first."""
    values = options if isinstance(options, Mapping) else {name: name for name in options}
    wanted = fold(typed)
    found = [label for label, value in values.items() if wanted in fold(label) and len(value) <= LONGEST_CHOICE]
    if wanted:
        found.sort(key=lambda label: (fold(values[label]) != wanted, not fold(label).startswith(wanted)))
    return [Choice(name=shorten(label, LONGEST_CHOICE), value=values[label]) for label in found[:MOST_OPTIONS]]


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
