"""The order panel: a private message whose menus and buttons write sheets."""

from cogs.panel.desk import Desk, serve
from cogs.sessions.asking import asker
from cogs.shared import Interaction, reply, run


async def open_panel(interaction: Interaction, game: int | None = None, note: str = "") -> None:
    await reply(interaction, await run(interaction, serve, asker(interaction, game), Desk(), note=note))
