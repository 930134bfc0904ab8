"""Pictures that a message can do without."""

from collections.abc import Callable
from dataclasses import replace
from typing import ParamSpec

from cogs.shared.messages import File, Message
from cogs.shared.text import lines, small
from games.workers import Overrun

P = ParamSpec("P")


def with_map(message: Message, draw: Callable[P, tuple[str, bytes, str]], *args: P.args, **kwargs: P.kwargs) -> Message:
    """`draw` starts a job. If that passes a cap, the text and controls go out with a note in the map's place."""
    try:
        return replace(message, files=[File(*draw(*args, **kwargs))])
    except Overrun as overrun:
        return replace(message, text=lines(message.text, small(f"There is no map: drawing it {overrun.why}.")))
