"""Splits a sheet into words, each with everything that it could mean. The parser picks the meaning that fits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold
from engine.orders.grammar import Reading, Vocabulary
from engine.orders.names import ShipNames

LONGEST_NAME = 8  # words
LONGEST_NUMBER = 9
UNITS = {"in", "inch", "inches", "hex", "hexes", "hexside", "hexsides", "point", "points", "deg", "degrees"}

_PIECES = re.compile(
    r"""(?P<minutes>\bm(?:in(?:ute)?s?)?[ ]?(?P<first>[0-9]{1,3})(?:[ ]*-[ ]*m?(?P<last>[0-9]{1,3}))?\b:?)
      | (?P<number>-?(?:[0-9]+\.[0-9]+|[0-9]+|(?<![^\s,])\.[0-9]+))
      | (?P<word>[^\W_](?:[\w'-]*\w)?)
      | (?P<end>[;\n\r\u2028\u2029\x85.!])
      | (?P<sign>[<>=]+|[:%])
      | (?P<comma>[,&])
      | [\s`"'()°*•]+ | (?<!\S)-(?=\s)
      | (?P<other>.)""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKS: dict[str, list[Reading]] = {"end": [("END", "")], "comma": [("COMMA", "")], "other": []}
_RUN_TOGETHER = re.compile(r"([a-z]{2,})([0-9]+)")


@dataclass(slots=True)
class Word:
    start: int
    end: int
    folded: str
    readings: list[Reading]

    def reads_as(self, terminal: str) -> bool:
        return any(reading[0] == terminal for reading in self.readings)


def split_words(sheet: str, names: ShipNames, known: Vocabulary) -> list[Word]:
    words = _join_phrases(_pieces(sheet, names, known), names, known)
    words = list(_without_joiners(words))
    _read_in_context(words)
    return words


def _pieces(sheet: str, names: ShipNames, known: Vocabulary) -> list[Word]:
    words: list[Word] = []
    for piece in _PIECES.finditer(sheet):
        kind, typed, (start, end) = piece.lastgroup, piece[0], piece.span()
        if kind == "word":
            folded = fold(typed)
            both = _RUN_TOGETHER.fullmatch(typed.lower())
            if both and both[1] in known and folded not in names.tags:
                words += [Word(start, start + both.end(1), both[1], []), _number(both[2], start + both.end(1))]
            elif not (folded in UNITS and words and words[-1].reads_as("NUMBER")):
                words.append(Word(start, end, folded, []))
        elif kind == "number":
            words.append(_number(typed, start))
        elif kind == "minutes":
            words.append(
                Word(start, end, "", [("MINUTES", (int(piece["first"]), int(piece["last"] or piece["first"])))])
            )
        elif kind:
            readings = known.get(typed, []) if kind == "sign" else _MARKS[kind]
            words.append(Word(start, end, "", list(readings)))
    return words


def _number(typed: str, start: int) -> Word:
    if len(typed.partition(".")[0]) > LONGEST_NUMBER:
        raise Refusal(f"{quote(typed)} is too large a number.")
    value = float(typed)
    return Word(start, start + len(typed), typed, [("NUMBER", int(value) if value.is_integer() else value)])


def _join_phrases(pieces: list[Word], names: ShipNames, known: Vocabulary) -> list[Word]:
    """Runs of words that name one thing become one word. A comma breaks a run, and is then dropped."""
    words, place = [], 0
    while place < len(pieces):
        word, length = pieces[place], 1
        run = _run(pieces, place)
        if len(run) > 1 and names.begins_long_name(word.folded):
            length = next((count for count in range(len(run), 1, -1) if names.matching(run[:count])), 1)
        if length > 1:
            word.readings = [("SHIP", names.matching(run[:length]))]
        elif len(run) > 1 and f"{run[0]} {run[1]}" in known:
            length, word.readings = 2, list(known[f"{run[0]} {run[1]}"])
        elif word.folded and not word.readings:
            word.readings = list(known.get(word.folded, ()))
            # Keywords and directions win over the start of a name.
            may_be_ship = not word.readings or _before_colon(pieces, place) or names.is_whole_name(word.folded)
            if may_be_ship and (tags := names.matching([word.folded])):
                word.readings.append(("SHIP", tags))
        word.end = pieces[place + length - 1].end
        place += length
        if not word.reads_as("COMMA"):
            words.append(word)
    return words


def _run(pieces: list[Word], place: int) -> list[str]:
    run = []
    for piece in pieces[place : place + LONGEST_NAME]:
        if not piece.folded:
            break
        run.append(piece.folded)
    return run


def _before_colon(pieces: list[Word], place: int) -> bool:
    return pieces[place].folded != "all" and place + 1 < len(pieces) and pieces[place + 1].reads_as("COLON")


def _without_joiners(words: list[Word]) -> Iterator[Word]:
    """Outside a condition, `and` and `then` only join one step or name to the next."""
    in_condition = False
    for word, after in zip(words, [*words[1:], None], strict=False):
        if word.folded in ("if", "when") or word.reads_as("END"):
            in_condition = not word.reads_as("END")
        if word.folded == "and":
            needed = in_condition and after is not None and (after.reads_as("SUBJECT") or after.reads_as("SHIP"))
        else:
            needed = in_condition or word.folded != "then"
        if needed:
            in_condition = in_condition and word.folded != "then"
            yield word


def _read_in_context(words: list[Word]) -> None:
    """Settles, from what follows it, each word that one word of lookahead cannot."""
    in_header = then_follows = False
    for place in range(len(words) - 1, -1, -1):
        word = words[place]
        after = words[place + 1] if place + 1 < len(words) else None
        if in_header and word.reads_as("SHIP"):
            word.readings.insert(0, ("HEAD", word.readings[-1][1]))
        else:
            in_header = word.reads_as("COLON")
        if word.folded in ("if", "when"):
            starts_order = place == 0 or any(map(words[place - 1].reads_as, ("END", "COLON", "MINUTES")))
            # `when` is also a limit on fire, so it needs both signs of a trigger, where `if` needs either.
            signs = (then_follows, starts_order)
            if all(signs) or (word.folded == "if" and any(signs)):
                word.readings = [("TRIGGER", "if")]
            then_follows = then_follows and word.folded != "if"
        elif word.folded == "then" or word.reads_as("END"):
            then_follows = word.folded == "then"
        elif word.reads_as("SYSTEM") and _is_a_job(word, after):
            word.readings.sort(key=lambda reading: reading[0] != "SYSTEM")


def _is_a_job(word: Word, after: Word | None) -> bool:
    """In a list of repairs, `fire` and a weapon are things to mend unless they go on like fire orders."""
    if after and after.reads_as("NUMBER"):
        return word.folded != "icm"
    goes_on = after and any(map(after.reads_as, ("AT", "SHIP", "WHEN", "IF", "KEEP", "SALVO", "AIM")))
    return not goes_on and (word.folded == "fire" or word.reads_as("WEAPON"))
