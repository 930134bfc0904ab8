"""How any layer says no to a user."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 12
LONGEST_QUOTE = 60
CLOSE_ENOUGH = 0.74  # one slip in four letters


class Refusal(Exception):
    """Bad input. The message is plain text that names the cause and the way forward; nothing was changed."""


def quote(typed: str) -> str:
    """A user's words, cut short enough to repeat in a message."""
    return f"“{typed[:LONGEST_QUOTE]}{'…' * (len(typed) > LONGEST_QUOTE)}”"


def suggest(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists some."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(typed[:LONGEST_QUOTE].casefold(), by_folded, n=1, cutoff=CLOSE_ENOUGH):
        return f"Did you mean {by_folded[close[0]]}?"
    listed = list(by_folded.values())
    if not listed:
        return "There are none to choose from."
    return f"Choose from: {', '.join(listed[:MOST_LISTED])}{'…' if len(listed) > MOST_LISTED else '.'}"
