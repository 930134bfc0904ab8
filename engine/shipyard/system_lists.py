"""Reads weapons and defences as they are printed: `LB x4`, `RB (x6)`, `2 torpedoes`, `a masking screen`."""

import re
from functools import cache
from typing import NamedTuple

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold
from engine.model.tables import DEFENCES, standard_tables
from engine.shipyard.design import MOST_ROUNDS, MOST_SYSTEMS

STEALTH = "stealth"
_OTHER_NAMES = {
    "PB": ("proton beam battery", "proton beam", "PBB"),
    "EB": ("electron beam battery", "electron beam", "EBB"),
    "DC": ("disruptor beam cannon", "disruptor beam", "disrupter cannon", "disrupter"),
    "LC": ("laser canon",),
    "T": ("torpedo tube", "TT"),
    "M": ("mine spreader",),
    "S": ("seeker missile", "SM"),
    "RH": ("reflective hull coating", "reflec hull"),
    "ICM": ("interceptor missile", "interceptor"),
    STEALTH: (STEALTH, "stealth hull"),
}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ROUNDS = r"(?:rounds?|shots?|salvoe?s?|charges?|rockets?|missiles?|torpedoe?s?|torps?|mines?|seekers?|uses?)"
_FILLER = re.compile(r"\b(?:and|an?|each|with|plus|none|nil|n/a|unarmed)\b|&", re.IGNORECASE)


class Listed(NamedTuple):
    weapons: tuple[str, ...]
    defences: tuple[str, ...]
    assumed: list[str]
    unread: list[str]


@cache
def _codes() -> dict[str, str]:
    """Returns the code for each spelling, singular and plural."""
    weapons = standard_tables().weapons
    names = {code: [code, weapon.name, *weapon.words] for code, weapon in weapons.items()}
    names |= {code: [code, name.removesuffix(" launcher")] for code, name in DEFENCES.items()}
    codes = {}
    for code in (*names, STEALTH):
        for name in (*names.get(code, ()), *_OTHER_NAMES.get(code, ())):
            codes[name.lower()] = code
    plurals = {re.sub("y$", "ie", name) + "s": code for name, code in codes.items() if len(name) > 1}
    return plurals | codes


@cache
def _pattern(count_follows: bool) -> re.Pattern[str]:
    names = "|".join(name.replace(" ", "[ -]?") for name in sorted(_codes(), key=len, reverse=True))
    before = "(?P<before>(?!))?" if count_follows else r"(?:(?<![\w.+/-])(?P<before>\d+) ?(?:x ?)?)?"
    after = [
        rf" ?[(\[] ?(?:x ?)?(\d+) ?(?:x|{_ROUNDS})? ?[)\]]",
        rf" ?x ?(\d+)(?: {_ROUNDS}\b)?",
        rf" (?:w/|with) ?(\d+) {_ROUNDS}\b",
        r"(?: ?: ?|-)?(\d+)\b(?! ?x)",
        *([rf" (?:- )?(\d+)\b(?: {_ROUNDS}\b)?"] if count_follows else []),
    ]
    name = rf"(?<![a-wyz'])(?(before)|(?<!x))(?P<name>{names})(?: (?:launcher|rack|system)s?)?"
    return re.compile(rf"{before}{name}(?:{'|'.join(after)}|(?![a-z']))", re.IGNORECASE)


def read_systems(text: str) -> Listed:
    """A system goes to its own list, whichever heading it stands under."""
    found = Listed((), (), [], [])
    weapons: list[str] = []
    defences: dict[str, int | None] = {}
    for number, word in enumerate(_NUMBER_WORDS, 1):
        text = re.sub(rf"\b{word}\b", str(number), text, flags=re.IGNORECASE)
    # A remark in brackets may hold commas, and words that are also systems.
    remarks = r"\((?!\s*(?:x\s*)?\d)[^()]*\)"
    found.unread.extend(re.findall(remarks, text))
    for part in re.split(r"[,;\n]", re.sub(remarks, ",", text)):
        part = " ".join(part.split()).strip(" .")
        pattern = _pattern(bool(re.search(r"[a-z] (?:- )?\d+$", part, re.IGNORECASE)) and not part[0].isdigit())
        for match in pattern.finditer(part):
            code, mounts, rounds = _counted(match, found.assumed)
            if code == STEALTH:
                defences["MS"] = None
            elif code in DEFENCES:
                defences[code] = rounds and rounds * mounts + (defences.get(code) or 0)
            else:
                weapons += [f"{code}{'' if rounds is None else rounds}"] * mounts
        rest = (_FILLER.sub("", each).strip(" .:-/") for each in pattern.sub("\n", part).split("\n"))
        found.unread.extend(each for each in rest if fold(each))
    if len(weapons) > MOST_SYSTEMS or any((rounds or 0) > MOST_ROUNDS for rounds in defences.values()):
        raise Refusal(f"A ship holds at most {MOST_SYSTEMS} weapons, and {MOST_ROUNDS} rounds for each system.")
    listed = tuple(f"{code}{'' if rounds is None else rounds}" for code, rounds in defences.items())
    return found._replace(weapons=tuple(weapons), defences=listed)


def _counted(match: re.Match[str], assumed: list[str]) -> tuple[str, int, int | None]:
    """Returns a system's code, its mounts and the rounds of each. One number is a beam's mounts, or else the rounds."""
    name = fold(match["name"])
    code = next(code for spelling, code in _codes().items() if fold(spelling) == name)
    numbers = [int(each) for each in (match["before"], *match.groups()[2:]) if each]
    if max(numbers, default=0) > MOST_ROUNDS:
        raise Refusal(f"The number in {quote(match[0])} must be at most {MOST_ROUNDS}.")
    tables = standard_tables()
    if code == STEALTH or not (code == "MS" or tables.has_rounds(code)):
        if len(numbers) > 1 or (code not in tables.weapons and numbers not in ([], [1])):
            raise Refusal(f"{quote(match[0])} has a number too many. Write it like LB(x2), or RH.")
        return code, numbers[0] if numbers else 1, None
    if not numbers:
        if code != "MS" and (name == code.lower() or name.endswith("s")):
            raise Refusal(f"Say how many rounds {quote(match[0])} has, as in {code}(x4).")
        assumed.append(f"{match[0]} has no number, so it is {code}(x1)")
    return code, numbers[0] if len(numbers) > 1 else 1, numbers[-1] if numbers else 1
