"""What the loopback Discord remembers: channels, messages and interactions, and their JSON."""

import asyncio
import re
import time
from dataclasses import dataclass, field

import discord

from cogs.shared.permissions import PERMISSIONS

BOT = 900_000_000_000_000_001
GUILD = 900_000_000_000_000_002
TOKEN = "OTAwMDAwMDAwMDAwMDAwMDAx.loopback.not-a-real-token"
TEXT, DM, VOICE, THREAD, PRIVATE_THREAD = 0, 1, 2, 11, 12
# A server that has added the commands, but not the bot's user.
GUILD_WITHOUT_BOT = 900_000_000_000_000_003
EPHEMERAL = 64
STAMP = "2026-01-01T00:00:00+00:00"

_last_id = 0


def snowflake():
    global _last_id
    _last_id = max(_last_id + 1, (int(time.time() * 1000) - discord.utils.DISCORD_EPOCH) << 22)
    return _last_id


class Rejected(Exception):
    """An error response, with one of Discord's codes."""

    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


def user_json(user):
    return {"id": str(user), "username": f"user{user}", "discriminator": "0", "avatar": None, "bot": user == BOT}


def member_json(user, nick=None):
    return {"user": user_json(user), "nick": nick, "roles": [], "joined_at": STAMP, "flags": 0, "permissions": "0"}


@dataclass
class Channel:
    id: int = field(default_factory=snowflake)
    type: int = TEXT
    name: str = "bridge"
    parent: int | None = None
    recipient: int | None = None
    # Just what the invite link asks for.
    permissions: discord.Permissions = field(default_factory=lambda: discord.Permissions(PERMISSIONS.value))
    archived: bool = False
    closed: bool = False
    guild: int = GUILD
    bot_added: bool = False  # to a private thread
    messages: list = field(default_factory=list)

    @property
    def posts(self):
        """The bot's own posts, without its replies to interactions."""
        return [message for message in self.messages if message.nonce]

    def need(self, permission):
        shut_out = self.guild != GUILD or (self.type == PRIVATE_THREAD and not self.bot_added)
        if shut_out or not self.permissions.view_channel:
            raise Rejected(403, 50001, "Missing Access")
        if not getattr(self.permissions, permission):
            raise Rejected(403, 50013, "Missing Permissions")

    @property
    def app_permissions(self):
        """What an interaction reports. It says nothing of who is in a private thread."""
        if self.type == DM or self.guild != GUILD:
            return discord.Permissions(embed_links=True, attach_files=True, mention_everyone=True)
        return self.permissions

    @property
    def is_thread(self):
        return self.type in (THREAD, PRIVATE_THREAD)

    def json(self):
        if self.type == DM:
            return {"id": str(self.id), "type": DM, "recipients": [user_json(self.recipient)]}
        found = {"id": str(self.id), "type": self.type, "name": self.name, "guild_id": str(self.guild), "position": 0}
        if self.type == VOICE:
            found |= {"bitrate": 64000, "user_limit": 0}
        if self.is_thread:
            metadata = {"archived": self.archived, "auto_archive_duration": 60, "archive_timestamp": STAMP}
            found |= {"parent_id": str(self.parent), "owner_id": str(BOT), "thread_metadata": metadata}
            found |= {"message_count": 0, "member_count": 0}
        return found


@dataclass
class Message:
    channel: Channel = field(repr=False)
    id: int = field(default_factory=snowflake)
    content: str = ""
    components: list = field(default_factory=list, repr=False)
    files: list = field(default_factory=list, repr=False)
    pings: list = field(default_factory=list)
    flags: int = 0
    nonce: str | None = None
    loading: bool = False

    @property
    def private(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def shown(self):
        """The text on a client that knows only the users whom the message pings."""
        return re.sub(
            r"(?<!\\)<@(\d+)>",
            lambda found: f"@user{found[1]}" if int(found[1]) in self.pings else "@unknown-user",
            self.content,
        )

    def publish(self):
        if not self.private:
            self.channel.messages.append(self)
        return self

    def write(self, body, files):
        self.content = (body.get("content", self.content) or "").strip()
        self.components = body.get("components", self.components) or []
        self.files = files if "attachments" in body else self.files
        self.pings = [int(user) for user in body.get("allowed_mentions", {}).get("users", [])]
        self.loading = False

    def button(self, label):
        """The first button whose label starts so."""
        controls = (control for row in self.components for control in row["components"])
        return next((control for control in controls if control.get("label", "").startswith(label)), None)

    def json(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": user_json(BOT),
            "content": self.content,
            "components": self.components,
            "flags": self.flags,
            "type": 0,
            "timestamp": STAMP,
            "attachments": [],
            "embeds": [],
            **({} if self.nonce else {"webhook_id": str(BOT)}),
        }


@dataclass
class Exchange:
    """One interaction, and what the bot did about it."""

    channel: Channel = field(repr=False)
    source: Message | None = field(default=None, repr=False)
    id: int = field(default_factory=snowflake)
    sent: float = field(default_factory=time.perf_counter)
    acknowledged_after: float | None = None
    answered_after: float | None = None
    deferred: bool = False
    original: Message | None = None
    form: dict | None = None
    choices: list | None = None
    expired: bool = False
    followups: list = field(default_factory=list)
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def token(self):
        return f"interaction-token-{self.id}"

    @property
    def replies(self):
        untouched = self.original is self.source and self.followups
        return [self.original] * (self.original is not None and not untouched) + self.followups

    @property
    def text(self):
        return "\n".join(reply.content for reply in self.replies)

    def answer(self):
        if not self.answered.is_set():
            self.answered_after = time.perf_counter() - self.sent
            self.answered.set()

    async def wait(self):
        await self.answered.wait()
        return self

    def __await__(self):
        return asyncio.wait_for(self.wait(), 60).__await__()
