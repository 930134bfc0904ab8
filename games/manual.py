"""The pages of /help and /rules, with their tables drawn from the figures in play."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

import data
from engine.advice.why import dice_words
from engine.common.refusal import Refusal, quote, suggest
from engine.common.user_input import fold, read_toml
from engine.model.ship_classes import standard_classes
from engine.model.tables import COLUMNS, DEFENCES, Tables
from engine.rulesets.registry import OPTIONS, RULE_SETS
from engine.scenarios.library import bundled

BOOKS = ("help", "rules")
FIRST_PAGE = "start"
LEARNING = "Glossary and tactics"  # a menu of /help

_BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


class HelpPage(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    text: str
    menu: str
    about: str = ""
    also: tuple[str, ...] = ()  # other words for the topic


class Part(NamedTuple):
    """Markdown, or a fixed-width block. An example's `label` names the rules that it is written for."""

    text: str
    label: str | None = None


@cache
def book(name: str) -> dict[str, HelpPage]:
    return _pages(name) | (glossary_pages() | tactics_pages() if name == "help" else {})


def _pages(name: str) -> dict[str, HelpPage]:
    return read_toml(data.read(f"{name}.toml"), dict[str, HelpPage], f"{name} file")


def tactics_pages() -> dict[str, HelpPage]:
    return _pages("tactics")


@cache
def _glossary() -> dict[str, dict[str, str]]:
    return read_toml(data.read("glossary.toml"), dict[str, dict[str, str]], "glossary")


def glossary_pages() -> dict[str, HelpPage]:
    ships, play = (
        "\n".join(f"- **{term}**: {meaning}" for term, meaning in _glossary()[part].items())
        for part in ("ships", "play")
    )
    return {
        "glossary": HelpPage("Glossary: ships", ships, LEARNING, "ADF, MR, ICM and the rest", ("ADF", "MR", "DCR")),
        "terms": HelpPage("Glossary: play", play, LEARNING, "Stops, goals, plots and doctrines"),
        "codes": HelpPage("Glossary: codes", "```codes\n```", LEARNING, "The letters for weapons and defences"),
    }


def abbreviations_in(text: str) -> dict[str, str]:
    """Returns the meaning of each of a ship's terms in capitals that the text uses."""
    terms = _glossary()["ships"].items()
    return {term: meaning for term, meaning in terms if term.isupper() and re.search(rf"\b{term}s?\b", text)}


def about(topic: str, page: HelpPage) -> str:
    """A rule set or an option describes itself."""
    return page.about or (RULE_SETS[topic].summary if topic in RULE_SETS else OPTIONS[topic].summary)


def look_up(first: str, typed: str) -> tuple[str, str]:
    """Returns the book and topic that some words mean: by name, by the page that says them most, or by one word."""
    pages = {(name, topic): page for name in sorted(BOOKS, key=first.__ne__) for topic, page in book(name).items()}
    names = {key: [fold(name) for name in (key[1], page.title, *page.also)] for key, page in pages.items()}
    # A question's subject tends to come last.
    for words in (typed.strip(), *reversed(re.findall(r"\w{4,}", typed)[-8:])):
        wanted = fold(words)
        found = [key for key in pages if wanted in names[key]]
        if found := found or [key for key in pages if any(name.startswith(wanted) for name in names[key])]:
            return found[0]
        mentions = {key: page.text.casefold().count(words.casefold()) for key, page in pages.items()}
        if any(mentions.values()):
            return max(mentions, key=mentions.__getitem__)
    raise Refusal(f"There is no page on {quote(typed)}. {suggest(typed, book(first))}")


def parts(page: HelpPage, tables: Tables) -> Iterator[Part]:
    """In a page, `{combat.head_on}` stands for that figure, and an empty block labelled `damage` for that table."""
    figures = {name: getattr(tables, name) for name in ("combat", "seekers", "defaults", "sensors", "power")}
    pieces = _BLOCK.split(page.text.format(**figures))
    for place in range(0, len(pieces), 3):
        if prose := pieces[place].strip():
            yield Part(prose)
        if place + 1 < len(pieces):
            label, text = pieces[place + 1 : place + 3]
            yield Part(text.strip(), label) if text else Part("\n".join(TABLES[label](tables)), "")


def _weapons(tables: Tables) -> Iterator[str]:
    yield f"{'':<19}Rng Damage"
    for code, weapon in tables.weapons.items():
        yield f"{code:<3}{weapon.name[:16]:<16}{weapon.range or '-':>3} {dice_words(weapon.damage)}"


def _codes(tables: Tables) -> Iterator[str]:
    return (f"{code:<4}{tables.name(code)}" for code in (*tables.weapons, *DEFENCES))


def _to_hit(tables: Tables) -> Iterator[str]:
    yield "  " + "".join(f"{column or '-':>4}" for column in COLUMNS) + " ICM"
    for code, weapon in tables.weapons.items():
        cells = (
            f"*{weapon.to_hit[place]}" if column and column == weapon.halved_by else str(weapon.to_hit[place])
            for column, place in COLUMNS.items()
        )
        yield f"{code:<2}{''.join(f'{cell:>4}' for cell in cells)}{-weapon.per_icm or '':>4}".rstrip()


def _damage(tables: Tables) -> Iterator[str]:
    low = None
    for row in tables.damage:
        if low is None:
            span = f"to {row.up_to}"
        elif low == row.up_to:
            span = str(low)
        else:
            span = f"{low}-{row.up_to}"
        what = tables.name(row.systems[0]) if len(row.systems) == 1 else " ".join(row.systems) or row.effect
        yield f"{span:<8}{what}"
        low = row.up_to + 1


def _modifiers(tables: Tables) -> Iterator[str]:
    codes: dict[int, list[str]] = {}
    for code, weapon in tables.weapons.items():
        codes.setdefault(weapon.table_modifier, []).append(code)
    return (f"{modifier:>+3} {' '.join(codes[modifier])}" for modifier in sorted(codes) if modifier)


def _classes(tables: Tables) -> Iterator[str]:
    for name, design in standard_classes().items():
        yield f"{name} {design.hull}/{design.adf:g}/{design.mr}"
        if design.weapons:
            yield f"  {' '.join(design.weapons)}"


def _scenarios(tables: Tables) -> Iterator[str]:
    return (f"{name:<13}{len(scenario.ships):>3} ships" for name, scenario in bundled().items())


TABLES: dict[str, Callable[[Tables], Iterator[str]]] = {
    "weapons": _weapons,
    "codes": _codes,
    "to-hit": _to_hit,
    "damage": _damage,
    "modifiers": _modifiers,
    "classes": _classes,
    "scenarios": _scenarios,
}
