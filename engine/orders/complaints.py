"""What to tell a captain whose sheet cannot be read: the word, and how to write what was probably meant."""

import re
from difflib import get_close_matches

from engine.common.refusal import CLOSE_ENOUGH, LONGEST_QUOTE, quote
from engine.model.view import View
from engine.orders.grammar import keywords, vocabulary
from engine.orders.names import ShipNames
from engine.orders.tokens import Word

EXPECTED = {
    "NUMBER": "a number",
    "SHIP": "a ship",
    "DIRECTION": "a direction (N, NE, SE, S, SW or NW)",
    "SYSTEM": "a system",
    "WEAPON": "a weapon",
    "SUBJECT": "hull, range, odds, risk, speed, turn, adf or mr",
    "SIGN": "<, <=, =, >= or >",
}
# How an order is written, by the words that people use for it. Plots differ by rule set, so theirs is None.
USAGE = {
    word: usage
    for words, usage in {
        "speed fwd left right face turn rotate burn trim accelerate decelerate move straight": None,
        "intercept approach close": "intercept S1 at 6",
        "hold keep": "hold range 8 from S1; hold course; hold fire; hold torpedo; torpedo keep 1",
        "stop position": "stop (to brake), or hold fire",
        "firing": "hold fire",
        "goto": "goto 12,7, or for a ship: intercept S1",
        "orbit": "orbit, which takes the nearest planet",
        "flee": "flee, which runs from every enemy",
        "screen": "screen U2 from S1, or raise stasis",
        "fire shoot lasers rockets lc lb torpedo torpedoes": "fire at S1 else S2; LC LB at S1; torpedo when range <= 4",
        "aim": "fire at S1 aim drive",
        "icm": "icm 2 v torpedo keep 1, or icm 0",
        "raise stasis proton electron shields": "raise stasis, raise proton, raise electron or lower screens",
        "launch seeker": "launch seeker at S1 (vector rules), drop seeker (the others), or launch fighters",
        "mine drop": "mine, once for each; in a free set-up, mine 10,7",
        "repair": "repair fire 40, drive 30",
        "if when": "if hull < 20 and adf < 2 then flee",
        "clear cancel": "clear, or clear plot, goal, fire, defence, repairs or triggers",
        "pass ready": "no sheet at all, since standing orders hold; then press Ready",
    }.items()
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
    advice = _misplaced(view, words, place, accepted, typed) or _misspelt(word, accepted, names)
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


def _misspelt(word: Word, accepted: set[str], names: ShipNames) -> str | None:
    if word.readings or word.folded in USAGE:
        return None
    known = {each: each for each, meanings in vocabulary().items() if any(kind in accepted for kind, _ in meanings)}
    known |= names.tags if "SHIP" in accepted else {}
    close = get_close_matches(word.folded[:LONGEST_QUOTE], known, n=1, cutoff=CLOSE_ENOUGH)
    return f"Did you mean {known[close[0]]}?" if close else None


def _usage(view: View, words: list[Word], place: int) -> str:
    """That of the nearest word before or at `place`, in the same order, that has one."""
    for word in words[place::-1]:
        if word.reads_as("END") or word.reads_as("COLON"):
            break
        for meant in (word.folded, *(str(value) for _, value in word.readings[:1])):
            if meant in USAGE:
                return f"Write it like: {USAGE[meant] or view.rules.movement.example}"
    return ""


def _wanted(terminals: set[str]) -> str:
    words = [words for terminal, words in EXPECTED.items() if terminal in terminals]
    words += [f"“{word}”" for word, terminal in keywords().items() if terminal in terminals]
    return " or ".join(words[:5])
