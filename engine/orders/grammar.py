"""The order language: the grammar and the vocabulary, put together from the entries and what they share."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark

from engine.common.refusal import Refusal, quote
from engine.model.tables import Tables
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
condition: [SHIP] SUBJECT [SYSTEM] ["to" SHIP] SIGN NUMBER [percent]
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
# A weapon's words are in the battle's tables.
SYSTEM_WORDS = {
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
SUBJECTS = ("hull", "range", "odds", "risk", "speed", "turn", "adf", "mr", "ammo")
CLEARABLE = {"plot": "plot", "goal": "goal", "fire": "fire", "defence": "defence", "defense": "defence"}
CLEARABLE |= {"triggers": "triggers", "trigger": "triggers", "repairs": "repairs", "repair": "repairs"}

# A grammar terminal, and what the word stands for there.
Reading = tuple[str, str | int | float | tuple[int, int] | list[str]]
Vocabulary = dict[str, list[Reading]]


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


def vocabulary(tables: Tables) -> Vocabulary:
    """Returns each word or two-word phrase with all that it can mean, the likeliest first."""
    return _vocabulary(tuple((code, weapon.kind, weapon.words) for code, weapon in tables.weapons.items()))


def check_weapon_words(tables: Tables) -> None:
    """Refuses tables in which the code or a word of a beam or a rocket means something else in orders too."""
    for word, readings in vocabulary(tables).items():
        codes = [code for terminal, code in readings if terminal == "WEAPON"]
        if codes and any(reading not in (("WEAPON", codes[0]), ("SYSTEM", codes[0])) for reading in readings):
            raise Refusal(f"The weapon {codes[0]} cannot be called {quote(word)}, which has another meaning in orders.")


@lru_cache(maxsize=32)
def _vocabulary(weapons: tuple[tuple[str, str, tuple[str, ...]], ...]) -> Vocabulary:
    fired = {code: words for code, kind, words in weapons if kind in ("beam", "rocket")}
    systems = {code: words for code, _, words in weapons} | SYSTEM_WORDS
    meanings: list[tuple[str, Reading]] = [(word, ("KIND", kind)) for word, kind in CLEARABLE.items()]
    meanings += [(word, (terminal, word)) for word, terminal in keywords().items()]
    for spellings in (SHARED_SPELLINGS, *(entry.spellings for entry in ENTRIES.values())):
        meanings += [(word, (keywords()[meant], meant)) for meant, words in spellings.items() for word in words]
    meanings += [(word, ("DIRECTION", facing)) for word, facing in HEADINGS.items()]
    for terminal, table in (("WEAPON", fired), ("SYSTEM", systems)):
        meanings += [(word, (terminal, code)) for code, words in table.items() for word in (code.lower(), *words)]
    meanings += [(word, ("SUBJECT", word)) for word in SUBJECTS]
    meanings += [(word, ("SIGN", sign)) for word, sign in SIGNS.items()]
    meanings += [("if", ("IF", "if"))]
    words: Vocabulary = {}
    for word, reading in meanings:
        words.setdefault(word, []).append(reading)
    return words
