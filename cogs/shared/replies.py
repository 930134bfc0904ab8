"""The one way to answer an interaction: in a single call when quick, and after an acknowledgement when slow."""

import asyncio
import logging
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

import aiohttp
import discord

from cogs.shared.lateness import DOUBTFUL
from cogs.shared.messages import Message, Page, pages
from cogs.shared.permissions import JOIN_THREAD
from cogs.shared.text import Text
from engine.common.refusal import Refusal
from games.store.files import is_disk_trouble

if TYPE_CHECKING:
    from cogs.shared.client import Bot

log = logging.getLogger(__name__)

Interaction: TypeAlias = discord.Interaction["Bot"]

# Discord allows three seconds, the trips there and back included.
PATIENCE = 1.0
# However old an interaction is, a quick answer is still worth the wait.
LEAST_PATIENCE = 0.3
# An answer counts only once it has all arrived, so a larger upload is acknowledged first.
QUICK_UPLOAD = 200_000
# The answer goes out with mentions in place of names if Discord is slower than this to give them.
SECONDS_FOR_NAMES = 2
EXPIRED = (10015, 10062, 50027)
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)

# A command's `extras`, when its answer is public: everyone then sees that the bot is thinking.
PUBLIC = {"public": True}


@dataclass
class _Progress:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Whether a "thinking" placeholder is private, while there is one.
    private_placeholder: bool | None = None
    acknowledging: asyncio.Task[None] | None = None


def _progress(interaction: Interaction) -> _Progress:
    if "progress" not in interaction.extras:
        interaction.extras["progress"] = _Progress()
    progress: _Progress = interaction.extras["progress"]
    return progress


class Expired(Exception):
    """Discord has shown the user that the interaction failed, so they will expect it to have done nothing."""


def acknowledge_if_slow(interaction: Interaction, replayed: bool) -> asyncio.TimerHandle | None:
    """One that may have expired already is acknowledged at once, which is the only way to find out."""
    lateness, progress = interaction.client.lateness, _progress(interaction)
    private = not (interaction.command and interaction.command.extras.get("public"))
    lag = (discord.utils.utcnow() - interaction.created_at).total_seconds()
    age = lateness.age(lag)

    async def find_out() -> None:
        await _acknowledge(interaction, private)
        if interaction.response.is_done():
            lateness.came_in_time(lag)

    def start() -> None:
        progress.acknowledging = asyncio.create_task(_acknowledge(interaction, private))

    if replayed or age > DOUBTFUL:
        progress.acknowledging = asyncio.create_task(find_out())
        return None
    lateness.came_in_time(lag)
    return asyncio.get_running_loop().call_later(max(PATIENCE - age, LEAST_PATIENCE), start)


async def require_unexpired(interaction: Interaction) -> None:
    if acknowledging := _progress(interaction).acknowledging:
        await asyncio.shield(acknowledging)
        if not interaction.response.is_done():
            raise Expired("It could not be acknowledged, so its work was not done.")


async def _acknowledge(interaction: Interaction, private: bool) -> None:
    progress = _progress(interaction)
    async with progress.turn:
        if interaction.response.is_done():
            return
        try:
            if interaction.message:
                await interaction.response.defer()
            else:
                await interaction.response.defer(thinking=True, ephemeral=private)
                progress.private_placeholder = private
        except UNREACHABLE as error:
            log.warning("Could not acknowledge an interaction: %s", error)


async def reply(interaction: Interaction, message: Message | Text, *, private: bool = True) -> None:
    """Answers with a new message, which only the asker sees unless `private` is False."""
    if isinstance(message, Message) and message.skippable and interaction.message:
        await _acknowledge(interaction, private)
        return
    found = await _prepare(interaction, message, private)
    async with _progress(interaction).turn:
        for page in found:
            await _send(interaction, page, private)


async def update(interaction: Interaction, message: Message | Text) -> None:
    """Replaces the message whose control was used. If there is none, replies privately."""
    if interaction.message is None:
        await reply(interaction, message)
        return
    first, *rest = await _prepare(interaction, message, interaction.message.flags.ephemeral)
    async with _progress(interaction).turn:
        if interaction.response.is_done():
            await interaction.edit_original_response(**first.to_edit())
        else:
            await interaction.response.edit_message(**first.to_edit())
        for page in rest:
            await _send(interaction, page, interaction.message.flags.ephemeral)


async def show_modal(interaction: Interaction, modal: discord.ui.Modal) -> None:
    async with _progress(interaction).turn:
        if interaction.response.is_done():
            raise Refusal("The form took too long to open. Try again.")
        await interaction.response.send_modal(modal)


async def _prepare(interaction: Interaction, message: Message | Text, private: bool) -> list[Page]:
    message = message if isinstance(message, Message) else Message(message)
    names = interaction.client.names
    with suppress(*UNREACHABLE):
        async with asyncio.timeout(SECONDS_FOR_NAMES):
            await names.look_up(message, interaction.guild_id)
    found = pages(names.written_into(message, interaction.guild_id))
    if sum(len(file.content) for file in found[0].files) > QUICK_UPLOAD:
        await _acknowledge(interaction, private)
    return found


async def _send(interaction: Interaction, page: Page, private: bool) -> None:
    progress = _progress(interaction)
    if not interaction.response.is_done():
        await interaction.response.send_message(**page.to_send(), ephemeral=private)
    elif progress.private_placeholder is None:
        await interaction.followup.send(**page.to_send(), ephemeral=private)
    elif progress.private_placeholder == private:
        await interaction.edit_original_response(**page.to_edit())
        progress.private_placeholder = None
    else:
        # A first follow-up would take the placeholder's visibility, whatever it asked for. So use the placeholder up.
        await interaction.edit_original_response(content="…")
        progress.private_placeholder = None
        await interaction.followup.send(**page.to_send(), ephemeral=private)
        await interaction.delete_original_response()


async def report(interaction: Interaction, error: BaseException) -> None:
    """The one error handler: a refusal is explained, and anything else gets an apology and a line in the log."""
    if isinstance(error, discord.app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, Expired) or (isinstance(error, discord.HTTPException) and error.code in EXPIRED):
        log.warning("An answer came too late for Discord: %s", error)
        return
    text = _explain(error) or _apologise(error)
    # The interaction may have expired, and then there is nobody left to tell.
    with suppress(*UNREACHABLE):
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        else:
            await reply(interaction, text)


def _apologise(error: BaseException) -> str:
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    cause = (
        "I could not save that: the disk may be full" if is_disk_trouble(error) else "something went wrong on my side"
    )
    return f"Sorry, {cause}. If it goes on, give the bot's host this reference: {reference}"


def _explain(error: BaseException) -> str | None:
    match error:
        case Refusal() | discord.app_commands.CheckFailure():
            return str(error)
        case discord.app_commands.TransformerError(value=discord.app_commands.AppCommandThread()):
            return f"I cannot see that thread. If it is archived, post in it first. {JOIN_THREAD}"
        case discord.app_commands.TransformerError():
            return "I could not read one of those options. Pick it from the list that Discord offers."
        case discord.app_commands.CommandNotFound() | discord.app_commands.CommandSignatureMismatch():
            return "That command has changed. Reload Discord and try again."
    return None
