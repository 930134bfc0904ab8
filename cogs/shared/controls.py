"""Buttons, menus and forms. All their state is in their custom ids, so they outlive any restart."""

import hashlib
import secrets
import string
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import discord
import msgspec

from cogs.shared.messages import Item
from cogs.shared.replies import show_modal
from cogs.shared.text import shorten
from engine.common.refusal import Refusal

LONGEST_ID = 100
MOST_OPTIONS = 25
LARGEST_FIELD = 2**63 - 1  # the most that SQLite can look up

_UNKNOWN = "That control is from an older version of the bot. Run the command again."

_kinds: dict[str, type["Control"]] = {}
_successors: dict[str, Callable[..., "Control"]] = {}


class Control(msgspec.Struct, array_like=True, frozen=True):
    """Subclass Button, Select or Form with a lasting, unique `tag`. Fields are public: put no secret in them."""

    @property
    def custom_id(self) -> str:
        encoded = msgspec.json.encode(self).decode()
        if len(encoded) > LONGEST_ID:
            raise ValueError(f"{encoded} is too long for a custom id")
        return encoded

    async def handle(self, interaction: discord.Interaction[Any], data: Mapping[str, Any]) -> None:
        raise NotImplementedError


class Button(Control, frozen=True):
    def button(
        self,
        label: str,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        *,
        row: int | None = None,
        disabled: bool = False,
    ) -> Item:
        return discord.ui.Button(
            label=shorten(label, 80), style=style, custom_id=self.custom_id, row=row, disabled=disabled
        )

    async def pressed(self, interaction: discord.Interaction[Any]) -> None:
        raise NotImplementedError

    async def handle(self, interaction: discord.Interaction[Any], data: Mapping[str, Any]) -> None:
        await self.pressed(interaction)


class Select(Control, frozen=True):
    def menu(
        self, placeholder: str, options: Iterable[discord.SelectOption], *, most: int = 1, row: int | None = None
    ) -> Item:
        """A menu holds 25 options: page a longer list."""
        listed = list(options)
        if len(listed) > MOST_OPTIONS:
            raise ValueError(f"A menu cannot hold {len(listed)} options")
        for option in listed:
            option.label = shorten(option.label, 100)
            option.description = option.description and shorten(option.description, 100)
        return discord.ui.Select(
            custom_id=self.custom_id,
            placeholder=shorten(placeholder, 150),
            options=listed,
            max_values=min(most, len(listed)),
            row=row,
        )

    async def chosen(self, interaction: discord.Interaction[Any], values: list[str]) -> None:
        raise NotImplementedError

    async def handle(self, interaction: discord.Interaction[Any], data: Mapping[str, Any]) -> None:
        # Values are the bot's own words, which `chosen` may take apart on trust.
        if not data["values"] or not _offered(interaction.message, data["custom_id"]).issuperset(data["values"]):
            raise Refusal("That choice is no longer on the menu. Pick again.")
        await self.chosen(interaction, data["values"])


def _offered(message: discord.Message | None, custom_id: str) -> set[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow)) if message else ()
    menus = (each for row in rows for each in row.children if isinstance(each, discord.SelectMenu))
    return {option.value for menu in menus if menu.custom_id == custom_id for option in menu.options}


def field(
    name: str, label: str, *, default: str = "", hint: str = "", long: bool = False, required: bool = True
) -> discord.ui.Label[discord.ui.Modal]:
    """Returns a text box for a form. It holds 4,000 characters."""
    box = discord.ui.TextInput[discord.ui.Modal](
        custom_id=name,
        default=default or None,
        placeholder=shorten(hint, 100) or None,
        style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
        required=required,
    )
    return discord.ui.Label(text=shorten(label, 45), component=box)


def fingerprint(*texts: str) -> str:
    """A form carries this of what it replaces, so that it can tell whether that changed while it was open."""
    return hashlib.blake2b(msgspec.json.encode(texts), digest_size=4).hexdigest()


class Form(Control, frozen=True):
    async def show(
        self, interaction: discord.Interaction[Any], title: str, *fields: discord.ui.Label[discord.ui.Modal]
    ) -> None:
        """A form must be the first answer, so do nothing slow before it."""
        # Phones keep a form's text by its id, and would show it again in place of the new text.
        showing = (self.custom_id + secrets.token_hex(6))[:LONGEST_ID]
        modal = discord.ui.Modal(title=shorten(title, 45), custom_id=showing)
        for each in fields:
            modal.add_item(each)
        modal.stop()
        await show_modal(interaction, modal)

    async def submitted(self, interaction: discord.Interaction[Any], values: dict[str, str]) -> None:
        raise NotImplementedError

    async def handle(self, interaction: discord.Interaction[Any], data: Mapping[str, Any]) -> None:
        boxes = (label["component"] for label in data["components"])
        await self.submitted(interaction, {box["custom_id"]: box.get("value") or "" for box in boxes})


def register(kind: type[Control]) -> None:
    tag = kind.__struct_config__.tag
    if isinstance(tag, str) and _kinds.setdefault(tag, kind) is not kind:
        raise ValueError(f"Two controls are tagged {tag}")


def retire(tag: str, successor: Callable[..., Control]) -> None:
    """Keeps posted controls answering once their class is gone: `successor` makes today's from their fields."""
    _successors[tag] = successor


def read(custom_id: str) -> Control:
    try:
        # A form's id ends with the digits of its showing.
        fields = msgspec.json.decode(custom_id.rstrip(string.hexdigits), type=list)
        if any(isinstance(each, int) and abs(each) > LARGEST_FIELD for each in fields):
            raise Refusal(_UNKNOWN)
        if fields[0] in _successors:
            return read(_successors[fields[0]](*fields[1:]).custom_id)
        return msgspec.convert(fields, _kinds[fields[0]])
    except (msgspec.DecodeError, LookupError, TypeError):
        raise Refusal(_UNKNOWN) from None


async def dispatch(interaction: discord.Interaction[Any]) -> None:
    data: Mapping[str, Any] = interaction.data or {}
    await read(data["custom_id"]).handle(interaction, data)
