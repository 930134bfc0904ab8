"""What the bot needs in order to post in a channel, and how to say what it lacks."""

from typing import Any

import discord

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    attach_files=True,
    read_message_history=True,
)

JOIN_THREAD = "To add me to a private thread, mention me in a message there."


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def is_guest(interaction: discord.Interaction[Any]) -> bool:
    """Returns whether only a user's own install brings the bot here, so that it can answer but never post."""
    return interaction.is_user_integration() and not (
        interaction.is_guild_integration() or interaction.context.dm_channel
    )


def lacking(allowed: discord.Permissions, channel: object) -> str | None:
    """Returns the names of the permissions that posting there needs, if any of them is missing."""
    if isinstance(channel, discord.Thread):
        can_send, send = allowed.send_messages_in_threads, "Send Messages in Threads"
    else:
        can_send, send = allowed.send_messages, "Send Messages"
    return None if allowed.view_channel and can_send else f"the View Channel and {send} permissions"


async def obstacle(
    interaction: discord.Interaction[Any], elsewhere: discord.TextChannel | discord.Thread | None = None
) -> str | None:
    """Returns why the bot cannot post in this channel of a server, or in another, with the way forward."""
    if interaction.guild_id is None:
        return None
    client, channel, place = interaction.client, elsewhere or interaction.channel, "there" if elsewhere else "here"
    if client.get_guild(interaction.guild_id) is None:
        return (
            "This server has my commands, but my bot user is not a member, so I cannot post. "
            f"A server manager can add it: {invite_link(client)}"
        )
    allowed = elsewhere.permissions_for(elsewhere.guild.me) if elsewhere else interaction.app_permissions
    if needed := lacking(allowed, channel):
        return f"I need {needed} {place}. A server manager can grant them."
    if isinstance(channel, discord.Thread):
        if channel.locked and not allowed.manage_threads:
            return f"I cannot post {place}, because the thread is locked. A moderator can unlock it."
        if channel.is_private() and not await _can_open(client, channel):
            return f"I cannot post {place}, because I am not in the thread. {JOIN_THREAD}"
    return None


async def _can_open(client: discord.Client, thread: discord.Thread) -> bool:
    """A private thread has its parent's permissions, so only a request shows whether the bot is in it."""
    try:
        await client.fetch_channel(thread.id)
    except discord.Forbidden:
        return False
    return True


def after_refusal(interaction: discord.Interaction[Any]) -> str:
    """Returns the likely cause when Discord has refused a post, and the interaction shows no obstacle."""
    if interaction.guild_id is None:
        return (
            "Discord lets me message you only if we share a server, and you allow direct messages from it. "
            f"To add me to one: {invite_link(interaction.client)}"
        )
    return "Discord refuses them. A server manager can check my access, or the GM can use /gm move."
