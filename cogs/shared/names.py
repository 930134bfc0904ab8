"""People's names. A mention that does not ping reaches many clients as an unknown user, so the name is written out.

Names come from interactions, or else from Discord when they are needed. They are held in memory, and never stored.
"""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import discord
from discord.utils import utcnow

from cogs.shared.messages import MOST_PINGS, Message
from cogs.shared.text import escape, mentioned, with_names

FRESH_FOR = timedelta(hours=1)


def unpinged(message: Message) -> set[int]:
    return mentioned(escape(message.text)) - set(message.ping[:MOST_PINGS])


class Names:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        # By server and user, the oldest first. The name is None if Discord knows no such user.
        self._known: OrderedDict[tuple[int | None, int], tuple[str | None, datetime]] = OrderedDict()

    def note(self, interaction: discord.Interaction[Any]) -> None:
        self._keep(interaction.guild_id, interaction.user.id, interaction.user.display_name)

    async def look_up(self, message: Message, guild: int | None) -> None:
        self._drop_stale()
        if missing := [user for user in unpinged(message) if (guild, user) not in self._known]:
            await asyncio.gather(*(self._fetch(guild, user) for user in missing))

    def written_into(self, message: Message, guild: int | None) -> Message:
        """Anyone whose name is not known stays a mention."""
        known = {user: self._known[guild, user][0] for user in unpinged(message) if (guild, user) in self._known}
        names = {user: name for user, name in known.items() if name}
        return replace(message, text=with_names(escape(message.text), names)) if names else message

    async def _fetch(self, guild: int | None, user: int) -> None:
        name = None
        with suppress(discord.NotFound, discord.Forbidden):
            if guild:
                member = await self._client.http.get_member(guild, user)
                name = member.get("nick") or member["user"].get("global_name") or member["user"]["username"]
        with suppress(discord.NotFound, discord.Forbidden):
            name = name or (await self._client.fetch_user(user)).display_name
        self._keep(guild, user, name)

    def _keep(self, guild: int | None, user: int, name: str | None) -> None:
        self._known[guild, user] = name, utcnow()
        self._known.move_to_end((guild, user))
        self._drop_stale()

    def _drop_stale(self) -> None:
        while self._known and utcnow() - next(iter(self._known.values()))[1] > FRESH_FOR:
            self._known.popitem(last=False)
