"""A message as a cog describes it, and the pages that carry it within Discord's limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

import discord

from cogs.shared.text import Text, escape, paginate, shorten

Item: TypeAlias = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]

# An app that only the user has installed gets five follow-ups.
MOST_PAGES = 4
MOST_FILES = 10
MOST_PINGS = 100
LONGEST_ALT = 1024


class File(NamedTuple):
    """A picture, with its alt text, or a download."""

    name: str
    content: bytes
    alt: str = ""


@dataclass(frozen=True)
class Message:
    text: Text = ""
    files: Sequence[File] = ()
    controls: Sequence[Item] = ()
    ping: Sequence[int] = ()
    skippable: bool = False  # It tells nothing new, so it is sent only to a command, which must have an answer.


@dataclass(frozen=True)
class Page:
    """One message on Discord."""

    content: str
    files: Sequence[File] = ()
    controls: Sequence[Item] = ()
    ping: Sequence[int] = ()

    def to_send(self) -> dict[str, Any]:
        """Arguments for any of discord.py's ways to send. Files are used up, so ask afresh for each try."""
        users = [discord.Object(user) for user in self.ping[:MOST_PINGS]]
        arguments: dict[str, Any] = {
            "content": self.content or None,
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=users or False),
        }
        if self.files:
            arguments["files"] = [
                discord.File(BytesIO(file.content), file.name, description=shorten(file.alt, LONGEST_ALT) or None)
                for file in self.files
            ]
        if self.controls:
            arguments["view"] = _view(self.controls)
        return arguments

    def to_edit(self) -> dict[str, Any]:
        """Arguments that replace all of a message."""
        arguments = {"view": None} | self.to_send()
        arguments["attachments"] = arguments.pop("files", [])
        return arguments


def pages(message: Message, abridge: bool = True) -> list[Page]:
    """Files and controls go on the last page. Abridged text is also attached whole, so that none is lost."""
    text, files = escape(message.text), list(message.files)
    contents = paginate(text.markdown)
    if abridge and len(contents) > MOST_PAGES:
        contents = [contents[0], "… The middle is left out here. The whole text is in the attached file.", contents[-1]]
        files.append(File("whole-text.txt", text.plain.encode()))
    found = [Page(content, ping=message.ping) for content in contents]
    batches = [files[start : start + MOST_FILES] for start in range(0, len(files), MOST_FILES)] or [[]]
    found[-1] = replace(found[-1], files=batches[0])
    found += [Page("", batch) for batch in batches[1:]]
    found[-1] = replace(found[-1], controls=message.controls)
    return found


def _view(controls: Sequence[Item]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for control in controls:
        view.add_item(control)
    # discord.py keeps no stopped view, so none can time out or leak. Presses are routed by their custom ids.
    view.stop()
    return view
