"""The order language: the grammar and the vocabulary, put together from the entries and what they share."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark

from engine.orders.entries import ENTRIES
from engine.space.geometry import DIRECTIONS

# The frame of a sheet, and the parts that any order may use. `building` gives those parts their values.
SHARED_RULES = r"""
start: (header | minutes | trigger | end | order)*
header: (HEAD+ | "all") ":"
minutes: MINUTES
trigger: TRIGGER conditions "then"
end: END

conditions: condition ("and" condition)*
condition: [SHIP] SUBJECT ["to" SHIP] SIGN NUMBER [percent]
!percent: "%"
!switch: "on" | "off"
heading: DIRECTION | NUMBER
point: NUMBER NUMBER

%declare HEAD SHIP MINUTES TRIGGER IF END NUMBER DIRECTION WEAPON SYSTEM SUBJECT SIGN KIND
"""

SHARED_SPELLINGS: dict[str, tuple[str, ...]] = {"all": ("all ships", "everyone")}
HEADINGS = {name.lower(): facing for name, facing in DIRECTIONS.items()} | {
    spelled: facing
    for words, facing in (
        ("north", 0),
        ("north east", 60),
        ("east", 90),
        ("south east", 120),
        ("south", 180),
        ("south west", 240),
        ("west", 270),
        ("north west", 300),
    )
    for spelled in (words, words.replace(" ", ""))
}
WEAPON_WORDS = {
    "LC": ("laser cannon", "laser cannons"),
    "LB": ("laser battery", "laser batteries"),
    "PB": ("proton battery", "proton batteries"),
    "EB": ("electron battery", "electron batteries"),
    "DC": ("disruptor cannon", "disruptor"),
    "LP": ("laser piston", "piston"),
    "T": ("torpedo", "torpedoes", "torpedos", "torp", "torps"),
    "AR": ("assault rocket", "assault rockets"),
    "RB": ("rocket battery", "rocket batteries"),
}
SYSTEM_WORDS = WEAPON_WORDS | {
    "M": ("mine", "mines"),
    "S": ("seeker", "seekers"),
    "PS": ("proton", "proton screen"),
    "ES": ("electron", "electron screen"),
    "SS": ("stasis", "stasis screen"),
    "MS": ("mask", "masking screen"),
    "ICM": ("icms", "icm launcher"),
    "drive": ("adf", "engine", "engines"),
    "steering": ("mr",),
    "hull": (),
    "fire": ("electrical fire",),
    "navigation": ("nav",),
    "control": ("combat control",),
    "power": ("short circuit",),
    "DCR": ("damage control",),
}
SIGNS = {"<": "<", "<=": "<=", "=<": "<=", "=": "=", "==": "=", ">=": ">=", "=>": ">=", ">": ">"}
SIGNS |= {"under": "<", "below": "<", "within": "<=", "over": ">", "above": ">", "less than": "<", "more than": ">"}
SUBJECTS = ("hull", "range", "odds", "risk", "speed", "turn", "adf", "mr")
CLEARABLE = {"plot": "plot", "goal": "goal", "fire": "fire", "defence": "defence", "defense": "defence"}
CLEARABLE |= {"triggers": "triggers", "trigger": "triggers", "repairs": "repairs", "repair": "repairs"}

# A grammar terminal, and what the word stands for there.
Reading = tuple[str, str | int | float | tuple[int, int] | list[str]]


class Form(NamedTuple):
    """One way to write an order, or a part of one."""

    part: str
    rule: str
    build: Callable[..., Any]


@cache
def forms() -> dict[str, Form]:
    """Returns every method that the entries mark with `reads`, by the name of its node in a parse tree."""
    return {
        f"{entry.record.__name__.lower()}_{name}": Form(method.part, method.rule, getattr(entry, name))
        for entry in ENTRIES.values()
        for name, method in vars(type(entry)).items()
        if hasattr(method, "rule")
    }


@cache
def parser() -> Lark:
    parts: dict[str, list[str]] = {}
    for name, form in forms().items():
        parts.setdefault(form.part, []).append(f"{form.rule} -> {name}")
    rules = [f"{part}: " + "\n | ".join(ways) for part, ways in parts.items()]
    return Lark("\n".join([*rules, SHARED_RULES]), parser="lalr", lexer="basic", propagate_positions=True)


@cache
def keywords() -> dict[str, str]:
    """Returns each word of the grammar, with the name of its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in parser().terminals}


@cache
def vocabulary() -> dict[str, list[Reading]]:
    """Returns each word or two-word phrase with all that it can mean, the likeliest first."""
    meanings: list[tuple[str, Reading]] = [(word, ("KIND", kind)) for word, kind in CLEARABLE.items()]
    meanings += [(word, (terminal, word)) for word, terminal in keywords().items()]
    for spellings in (SHARED_SPELLINGS, *(entry.spellings for entry in ENTRIES.values())):
        meanings += [(word, (keywords()[meant], meant)) for meant, words in spellings.items() for word in words]
    meanings += [(word, ("DIRECTION", facing)) for word, facing in HEADINGS.items()]
    for terminal, table in (("WEAPON", WEAPON_WORDS), ("SYSTEM", SYSTEM_WORDS)):
        meanings += [(word, (terminal, code)) for code, words in table.items() for word in (code.lower(), *words)]
    meanings += [(word, ("SUBJECT", word)) for word in SUBJECTS]
    meanings += [(word, ("SIGN", sign)) for word, sign in SIGNS.items()]
    meanings += [("if", ("IF", "if"))]
    words: dict[str, list[Reading]] = {}
    for word, reading in meanings:
        words.setdefault(word, []).append(reading)
    return words
