"""How any layer says no to a user."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 12
LONGEST_QUOTE = 60
CLOSE_ENOUGH = 0.74  # one slip in four letters


class Refusal(Exception):
    """The input was bad, and nothing was changed.

    The message is plain text that names the cause and the way forward."""


def quote(typed: str) -> str:
    """Returns a user's words, cut short enough to repeat in a message."""
    return f"“{typed[:LONGEST_QUOTE]}…”" if len(typed) > LONGEST_QUOTE else f"“{typed}”"


def suggest(typed: str, choices: Iterable[str]) -> str:
    """Returns a sentence that offers the nearest choice, or else lists some."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(typed[:LONGEST_QUOTE].casefold(), by_folded, n=1, cutoff=CLOSE_ENOUGH):
        return f"Did you mean {by_folded[close[0]]}?"
    listed = list(by_folded.values())
    if not listed:
        return "There are none to choose from."
    return f"Choose from: {', '.join(listed[:MOST_LISTED])}{'…' if len(listed) > MOST_LISTED else '.'}"
