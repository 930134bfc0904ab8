"""Reads a ship as the books and fan pages print it, and prints one the same way. All that is not used is reported."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, plain
from engine.model.ship_classes import ShipClass, split_system, standard_classes
from engine.shipyard.system_lists import STEALTH, read_systems

LONGEST_BLOCK = 4000
EXAMPLE = "HP 40 ADF 4 MR 3 DCR 70 Weapons: LC, LB, T(x2) Defenses: RH, ICM(x4)"


class Figure(NamedTuple):
    label: str
    spellings: str
    least: int
    most: int


FIGURES = {
    "hull_size": Figure("Hull size", "hull size|hs|size", 1, 20),
    "hull": Figure(
        "HP", "hull points?|hull pts|hit points|hps?|(?<!reflective )(?<!reflec )(?<!stealth )hull", 1, 1000
    ),
    "adf": Figure("ADF", "adf|acceleration", 0, 10),
    "mr": Figure("MR", "mr|man(?:eu|oeu)v(?:er|re) rating", 0, 10),
    "dcr": Figure("DCR", "dcr|damage control(?: rating)?", 0, 1000),
    "bays": Figure("Bays", "(?:fighter )?bays|fighters(?=:)", 0, 50),
}
_NEEDED = ("hull", "adf", "mr")
_FIGURE = "|".join(f"(?P<{key}>{figure.spellings})" for key, figure in FIGURES.items())
_LABEL = re.compile(
    rf"(?<![a-z])(?:{_FIGURE}|(?P<weapons>weapons?|weaponry|armaments?)|(?P<defences>defen[cs]es?)"
    r"|(?P<drive>engines?|drives?)(?= ?:))(?![a-z])",
    re.IGNORECASE,
)
_NUMBER = r"(?:\d+ )?\d+/[1-9]\d*|\d{1,3},\d{3}\b|\d*\.\d+|\d+"
_NUMBER_AFTER = re.compile(rf"[\s:=.]*?(?:- )?\(?({_NUMBER})\)?(?![\w/]|\.\d)")
_NUMBER_BEFORE = re.compile(rf"(?<![\w/.-])({_NUMBER}) ?$")
_OTHER_FIELD = re.compile(r"(?:^|(?<=\n))[A-Za-z][A-Za-z /]{2,30}:|\b[A-Za-z]{3,}:")
_NAME_COLUMNS = ("", "name", "ship", "class", "type")
_SHORT_NAMES = {
    "scout": "assault scout",
    "carrier": "assault carrier",
    "cruiser": "light cruiser",
    "station": "armed station",
}


class StatBlock(NamedTuple):
    ship: ShipClass
    heading: str  # none in a copy of a stock class
    assumed: list[str]
    unread: list[str]


def read_block(typed: str, name: str = "", models: Mapping[str, ShipClass] | None = None) -> StatBlock:
    """A class that the heading names supplies the figures that the block leaves out."""
    if len(typed) > LONGEST_BLOCK:
        raise Refusal(f"A stat block is at most {LONGEST_BLOCK:,} characters. Give one ship at a time.")
    heading, figures, passages = _split(_in_rows(_tidy(_by_column(typed))))
    known = {**standard_classes(), **(models or {})}
    if field := _OTHER_FIELD.search(heading, 1):
        heading, rest = heading[: field.start()].strip(), heading[field.start() :]
        passages.insert(0, ("", rest))
    elif "," in heading and not _class_in(heading, known) and not read_systems(heading).unread:
        heading, passages = "", [("", heading), *passages]
    named = _class_in(heading, known)
    missing = [FIGURES[key].label for key in _NEEDED if key not in figures]
    if missing and not named:
        raise Refusal(
            f"I find no {' or '.join(missing)} in that. Write it like {EXAMPLE}, "
            "or start with a class to copy, as in: frigate HP 45."
        )
    like = named or _class_in(name, standard_classes()) or _most_like(figures)
    fields: dict[str, Any] = msgspec.to_builtins(known[like]) | figures | {"custom": False}
    copied = [figure.label for key, figure in FIGURES.items() if key not in figures and fields.get(key)]
    assumed, unread = [], []
    systems = []
    for label, text in passages:
        if label == "drive":
            unread += _read_engines(text, fields)
            continue
        listed, rest = _before_other_field(text)
        systems.append(listed)
        unread += [rest] if rest else []
    read = read_systems("\n".join(systems))
    for key, given in (("weapons", read.weapons), ("defences", read.defences)):
        if given or not missing or any(label == key for label, _ in passages):
            fields[key] = given
        else:
            copied.append(key)
    if missing and (rest := _without(heading, like)):
        unread.append(rest)
    assumed.append(f"from the {like} class: {', '.join([*copied, 'its kind of ship'])}")
    if missing and like in standard_classes():
        heading = ""
    return StatBlock(msgspec.convert(fields, ShipClass), heading, assumed + read.assumed, unread + read.unread)


def _by_column(typed: str) -> str:
    """Puts each cell of a table after its column's label, so that a number in a name cannot pass for a figure."""
    rows = [line.strip(" |") for line in typed.splitlines() if re.search(r"\w", line)]
    for mark in "\t|;,":
        cells = [[cell.strip(" *") for cell in next(csv.reader([row], delimiter=mark))] for row in rows]
        for place, (labels, values) in enumerate(pairwise(cells)):
            found = [_LABEL.fullmatch(label) for label in labels]
            if len(labels) != len(values) or sum(bool(each and each.lastgroup in FIGURES) for each in found) < 2:
                continue
            if any(len(row) == len(labels) and sum(map(str.isdigit, row)) > 1 for row in cells[place + 2 :]):
                raise Refusal("That table has several ships. Give its top row and one ship at a time.")
            columns = list(zip(labels, values, strict=True))
            names = [value for label, value in columns if fold(label) in _NAME_COLUMNS]
            others = [f"{label}: {value}" for label, value in columns if fold(label) not in _NAME_COLUMNS]
            return "\n".join([*(names or rows[:place]), *others, *rows[place + 2 :], *(rows[:place] if names else ())])
    return typed


def _tidy(typed: str) -> str:
    """Takes out the marks of Markdown, wikis and tables, and mends what copying from a page does."""
    text = plain(re.sub("(?<=[0-9])(?=[¼½¾⅓⅔])", " ", typed).replace("×", "x")).replace("⁄", "/")
    text = re.sub(r"(?<=[A-Za-z( ])\*(?= ?\d+(?:[),]|$| [A-Z]{1,3}\b))(?<!\*\*)", "x", text.replace("**", ""))
    text = re.sub(r"<br ?/?>|\r\n?", "\n", text)
    text = re.sub(r"(?m)'{2,}|-{3,}|^[ \t]*[-+>]+ |[*_`#|•·\t]", " ", text)
    text = re.sub(r"(?<=[a-z])(?=HP\b)", " ", text)
    text = re.sub(r"\b(ADF|MR)(:? *)O\b", r"\1 0", text)
    return re.sub(" +", " ", text).strip()


def _in_rows(text: str) -> str:
    """Puts each number beside its label, where a table or `ADF/MR 4/3` gives the labels first."""
    labels = [match for match in _LABEL.finditer(text) if match.lastgroup in FIGURES]
    for place, first in enumerate(labels):
        run = [first]
        for following in labels[place + 1 :]:
            if text[run[-1].end() : following.start()].strip(" /,"):
                break
            run.append(following)
        row = re.compile(r"(?<![\w.+])" + "[ /,]+".join([r"(\d+(?:\.\d+)?)"] * len(run))).search(text, run[-1].end())
        if len(run) > 1 and row:
            pairs = " ".join(f"{label[0]} {number}" for label, number in zip(run, row.groups(), strict=True))
            between = _LABEL.sub("", text[run[-1].end() : row.start()]).strip(" :\n")
            return _in_rows(f"{text[: first.start()]} {between} {pairs} {text[row.end() :]}")
    return text


def _split(text: str) -> tuple[str, dict[str, int | float], list[tuple[str, str]]]:
    """Returns the heading, the figures, and the text after each label.

    It works from the end, so that in `40 HP 4 ADF` the last label takes its number before the first can."""
    figures: dict[str, int | float] = {}
    passages: list[tuple[str, str]] = []
    for match in reversed(list(_LABEL.finditer(text))):
        key, before, after = match.lastgroup or "", text[: match.start()], text[match.end() :]
        if key in FIGURES:
            if number := _NUMBER_AFTER.match(after):
                after = after[number.end() :]
            elif number := _NUMBER_BEFORE.search(before):
                before = before[: number.start()]
            elif key in ("hull_size", "bays") or match[0].lower() == "hull":
                continue
            else:
                raise Refusal(f"{match[0]} has no number that I can read. Write it like {EXAMPLE}.")
            if key in figures:
                raise Refusal(f"That gives {FIGURES[key].label} twice. Give one ship at a time.")
            figures[key] = _figure(key, number[1])
        passages.insert(0, (key, after.lstrip(" :=")))
        text = before
    return " ".join(text.split()).strip(" ,:;-"), figures, passages


def _figure(key: str, typed: str) -> int | float:
    figure, value = FIGURES[key], sum(map(Fraction, typed.replace(",", "").split()), Fraction())
    if not figure.least <= value <= figure.most or (key != "adf" and value.denominator > 1):
        whole = "" if key == "adf" else "a whole number "
        raise Refusal(f"{figure.label} must be {whole}from {figure.least} to {figure.most:,}, not {quote(typed)}.")
    return int(value) if value.denominator == 1 else float(value)


def _before_other_field(text: str) -> tuple[str, str]:
    """Parts the systems from a field such as `Crew: 25`, which may name systems that it does not fit."""
    for field in _OTHER_FIELD.finditer(text):
        if read_systems(f"{field[0]} 1").unread:
            return text[: field.start()], " ".join(text[field.start() :].split())
    return text, ""


def _read_engines(text: str, fields: dict[str, Any]) -> list[str]:
    """Sets the drive and the number of engines, and returns what else the text holds."""
    if found := re.match(
        r"(?:([0-8]) ?x? ?)?(?:(?:class |size )?[ABC] )?(atomic|ion|chemical)s?\b", text, re.IGNORECASE
    ):
        fields["drive"] = found[2].lower()
        fields["engines"] = int(found[1] or fields.get("engines", 1))
    rest = " ".join(text[found.end() if found else 0 :].split())
    return [rest] if fold(rest) else []


def _class_in(heading: str, known: Mapping[str, ShipClass]) -> str | None:
    """The class in brackets comes first, since a ship's own name may hold that of another."""
    names = {name: name for name in known} | {short: name for short, name in _SHORT_NAMES.items() if short not in known}
    for text in (*re.findall(r"\((.*?)\)", heading), heading):
        if found := [name for name in names if re.search(_word(name), text, re.IGNORECASE)]:
            return names[max(found, key=len)]
    return None


def _word(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}s?(?!\w)"


def _without(heading: str, like: str) -> str:
    """Returns what a copy's heading says beyond the class to copy."""
    words = "|".join([_word(like), *map(_word, _SHORT_NAMES), r"\b(?:like|copy|of|an?|the|stock|class|with|but)\b"])
    rest = re.sub(words, "", heading, flags=re.IGNORECASE).strip(" ,:;()")
    return rest if fold(rest) else ""


def _most_like(figures: Mapping[str, int | float]) -> str:
    """Returns the stock class nearest in size. Only what cannot move is a station."""
    key, fixed = "hull_size" if "hull_size" in figures else "hull", not (figures["adf"] or figures["mr"])
    stock = {name: ship for name, ship in standard_classes().items() if (ship.kind == "station") == fixed}
    return min(
        (name for name, ship in stock.items() if fixed or not ship.bays),
        key=lambda name: abs(getattr(stock[name], key) - figures[key]),
    )


def write_block(ship: ShipClass) -> str:
    """Returns the class as `read_block` takes it."""
    figures = [f"{FIGURES[key].label} {getattr(ship, key):g}" for key in (*_NEEDED, "dcr")]
    extras = [f"{FIGURES[key].label} {getattr(ship, key)}" for key in ("hull_size", "bays") if getattr(ship, key)]
    if ship.drive != "atomic" or ship.engines != 1:
        extras.append(f"Engines: {ship.engines} {ship.drive}")
    rows = [
        " ".join(figures),
        " ".join(extras),
        f"Weapons: {_printed(ship.weapons)}",
        f"Defenses: {_printed(ship.defences)}",
    ]
    return "\n".join(rows)


def _printed(systems: tuple[str, ...]) -> str:
    printed = []
    for (code, rounds), mounts in Counter(map(split_system, systems)).items():
        if rounds is not None:
            printed += [f"{code}(x{rounds})"] * mounts
        elif code == "MS":
            printed.append(STEALTH)
        else:
            printed.append(f"{code}(x{mounts})" if mounts > 1 else code)
    return ", ".join(printed) or "none"
