"""What every cog needs, in one import. docs/adding-a-feature.md shows it in use."""

from cogs.shared.client import Bot, Interaction, run
from cogs.shared.controls import Button, Control, Form, Select, field
from cogs.shared.hooks import Job, on_channel_gone, on_outage, on_tick, renders
from cogs.shared.inputs import autocomplete, choices, read_upload
from cogs.shared.messages import File, Message
from cogs.shared.replies import PUBLIC, reply, update
from cogs.shared.text import (
    Markup,
    Text,
    block,
    bold,
    channel_link,
    code,
    italic,
    join,
    lines,
    mention,
    small,
    timestamp,
)

__all__ = [
    "PUBLIC", "Bot", "Button", "Control", "File", "Form", "Interaction", "Job", "Markup", "Message", "Select", "Text",
    "autocomplete", "block", "bold", "channel_link", "choices", "code", "field", "italic", "join", "lines", "mention",
    "on_channel_gone", "on_outage", "on_tick", "read_upload", "renders", "reply", "run", "small", "timestamp", "update",
]  # fmt: skip
