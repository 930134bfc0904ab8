"""What to tell a captain whose sheet cannot be read: the word, and how to write what was probably meant."""

import re
from difflib import get_close_matches

from engine.common.refusal import CLOSE_ENOUGH, LONGEST_QUOTE, quote
from engine.model.view import View
from engine.orders.entries import ENTRIES
from engine.orders.grammar import keywords, vocabulary
from engine.orders.names import ShipNames
from engine.orders.tokens import Word

EXPECTED = {
    "NUMBER": "a number",
    "SHIP": "a ship",
    "DIRECTION": "a direction (N, NE, SE, S, SW or NW)",
    "SYSTEM": "a system",
    "WEAPON": "a weapon",
    "SUBJECT": "hull, range, odds, risk, speed, turn, adf, mr or ammo",
    "SIGN": "<, <=, =, >= or >",
}
SHARED_USAGE = {
    "if when": "if hull < 20 and adf < 2 then flee",
    "pass ready": "no sheet at all, since standing orders hold; then press Ready",
}
# This says how an order is written, under each word that people use for it.
USAGE = {
    word: example
    for usage in (SHARED_USAGE, *(entry.usage for entry in ENTRIES.values()))
    for words, example in usage.items()
    for word in words.split()
}


def complaint(view: View, sheet: str, words: list[Word], place: int, accepted: set[str], names: ShipNames) -> str:
    """`accepted` holds the terminals that could have come at `place`."""
    word = words[place] if place < len(words) and not words[place].reads_as("END") else None
    start = word.start if word else words[place - 1].end
    order = quote((re.split(r"[;\n\r]", sheet[:start])[-1][-40:] + (sheet[start : word.end] if word else "")).strip())
    usage = _usage(view, words, place if word and "END" in accepted else place - 1)
    if word is None:
        return f"{order} stops short: it needs {_wanted(accepted)}. {usage}".strip()
    typed = sheet[word.start : word.end]
    heads = "HEAD" in accepted and any(after.reads_as("COLON") for after in words[place + 1 : place + 2])
    if word.folded and not word.readings and (heads or ("SHIP" in accepted and accepted <= {"SHIP", "WILL", "AT"})):
        names.only(typed, [])
    advice = _misplaced(view, words, place, accepted, typed) or _misspelt(view, word, accepted, names)
    if not advice and "END" in accepted:
        advice = usage or f"An order looks like: {view.rules.movement.example}, or: fire at S1. See /help orders."
    advice = advice or f"It needs {_wanted(accepted)} there. {usage}"
    return f"I could not read {quote(typed)} in {order}. {advice}".strip()


def _misplaced(view: View, words: list[Word], place: int, accepted: set[str], typed: str) -> str | None:
    word = words[place]
    if word.reads_as("IF"):
        return "Put the condition first, as in: if hull < 20 then flee"
    if "END" in accepted and word.reads_as("SHIP") and (not place or words[place - 1].reads_as("END")):
        return f"To give it orders, put a colon after it, as in: {typed}: {view.rules.movement.example}"
    if "END" in accepted and word.reads_as("COLON"):
        return "Before a colon goes the tag of one of your ships, or all."
    return None


def _misspelt(view: View, word: Word, accepted: set[str], names: ShipNames) -> str | None:
    if word.readings or word.folded in USAGE:
        return None
    meant = vocabulary(view.tables)
    known = {each: each for each, meanings in meant.items() if any(kind in accepted for kind, _ in meanings)}
    known |= names.tags if "SHIP" in accepted else {}
    close = get_close_matches(word.folded[:LONGEST_QUOTE], known, n=1, cutoff=CLOSE_ENOUGH)
    return f"Did you mean {known[close[0]]}?" if close else None


def _usage(view: View, words: list[Word], place: int) -> str:
    """Returns the hint of the nearest word that has one, at or before `place` in the same order."""
    example = None
    for word in words[place::-1]:
        if word.reads_as("END") or word.reads_as("COLON"):
            break
        meanings = (word.folded, *(str(value) for _, value in word.readings[:1]))
        if known := next((USAGE[meant] for meant in meanings if meant in USAGE), None):
            example = known
            break
        if word.reads_as("WEAPON"):
            example = USAGE["fire"]
    return f"Write it like: {example.format(plot=view.rules.movement.example)}" if example else ""


def _wanted(terminals: set[str]) -> str:
    words = [words for terminal, words in EXPECTED.items() if terminal in terminals]
    words += [f"“{word}”" for word, terminal in keywords().items() if terminal in terminals]
    return " or ".join(words[:5])
