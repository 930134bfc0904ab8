"""Reads what people type and the files that they save."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from io import BytesIO, TextIOWrapper
from typing import Any, TypeVar

import msgspec

import data
from engine.common.refusal import CLOSE_ENOUGH, LONGEST_QUOTE, Refusal, quote, suggest

T = TypeVar("T")

LARGEST_FILE = 256 * 1024
LONGEST_NAME = 30

_PHONE_PUNCTUATION = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚ʼ", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad", "")
    | {"≤": "<=", "≥": ">=", "×": "*", "÷": "/", "、": ",", "。": "."}
)
# Web pages and word processors put these in place of a space.
_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")


def plain(typed: str) -> str:
    """Returns the text as a desk keyboard would have typed it."""
    return unicodedata.normalize("NFKC", typed).translate(_PHONE_PUNCTUATION)


def fold(name: str) -> str:
    """Returns a name without the case, spacing and punctuation that people vary."""
    return re.sub(r"[\W_]", "", plain(name).casefold())


def pick(typed: str, choices: Mapping[str, T], what: str) -> T:
    """Returns the choice that someone named, in full or by an unambiguous start."""
    wanted = fold(typed)
    found = [name for name in choices if fold(name) == wanted]
    found = found or [name for name in choices if wanted and fold(name).startswith(wanted)]
    if not found:
        raise Refusal(f"There is no {what} {quote(typed)}. {suggest(typed, choices)}")
    if any(choices[name] != choices[found[0]] for name in found):
        raise Refusal(f"{quote(typed)} could be {' or '.join(found[:6])}. Type more of it.")
    return choices[found[0]]


def in_range(figure: int, least: int, most: int, what: str) -> int:
    if not least <= figure <= most:
        raise Refusal(f"{what} must be from {least:,} to {most:,}.")
    return figure


def read_number(typed: str, what: str) -> int:
    """Returns a whole number, with or without a sign and commas or spaces between its thousands."""
    text = plain(typed).strip()
    if not re.fullmatch(r"[+-]? ?(?:[0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})", text):
        raise Refusal(f"The {what} must be a whole number, like 12 or 30,000, not {quote(typed)}.")
    return int(re.sub("[, ]", "", text))


def has_control_character(text: str) -> bool:
    return any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)


def tidy_name(typed: str, what: str) -> str:
    """Returns a name that can stand in a sheet of orders."""
    name = " ".join(plain(typed).split())
    if not fold(name) or len(name) > LONGEST_NAME:
        raise Refusal(f"The name of a {what} needs a letter or digit, and at most {LONGEST_NAME} characters.")
    if any(mark in name for mark in ":;,") or has_control_character(name):
        raise Refusal(f"The name {quote(name)} cannot hold a colon, semicolon, comma or control character.")
    return name


def read_bundled(folder: str, first: str, read: Callable[[bytes], T]) -> dict[str, T]:
    """Reads each TOML file in a folder of `data`, by name, starting with `first`."""
    names = sorted(data.names(folder), key=lambda name: name != first)
    return {name: read(data.read(f"{folder}/{name}.toml")) for name in names}


def read_toml(raw: bytes, kind: type[T], what: str, prepare: Callable[[dict[str, Any]], None] | None = None) -> T:
    """Returns a TOML file as `kind`, or a refusal that gives the place and the cause.

    `prepare` rewrites what was parsed, where a file may say one thing in several ways."""
    if len(raw) > LARGEST_FILE:
        raise Refusal(f"The {what} is over the limit of {LARGEST_FILE // 1024} KB.")
    try:
        text = TextIOWrapper(BytesIO(raw), encoding="utf-8-sig").read().translate(_SPACES)
        if not text.strip():
            raise Refusal(f"The {what} is empty. Save it again, and send it again.")
        parsed = tomllib.loads(text)
        if prepare:
            prepare(parsed)
        return msgspec.convert(parsed, kind)
    except UnicodeDecodeError:
        raise Refusal(f"The {what} is not UTF-8 text. Save it as UTF-8 and send it again.") from None
    except RecursionError:
        raise Refusal(f"The {what} nests its brackets too deeply.") from None
    except msgspec.ValidationError as error:
        mistake = _in_plain_words(_with_entry_named(str(error), parsed, kind))
        raise Refusal(f"The {what} has a mistake: {mistake}.{_choices(str(error), kind)}") from None
    except ValueError as error:
        raise Refusal(f"The {what} is not valid TOML: {error}. {_advice(text, str(error))}") from None


def _advice(text: str, error: str) -> str:
    """Returns what to do about the line at which reading stopped."""
    lines = text.split("\n")
    number = re.search(r"at line (\d+)", error)
    line = lines[int(number[1]) - 1] if number else lines[-1]
    if any(each.lstrip().startswith(("```", "~~~")) for each in lines):
        return "It is inside a Markdown code fence. Keep only what stands between the two lines of the fence."
    if re.search("[‘’‚“”„«»]", line):
        return 'That line has curly quotes. Use straight quotes, as in name = "Pelor".'
    if odd := re.search(r"[^\w\t -~]", re.sub(r'"[^"]*"|#.*', "", line)):
        return f"That line has the character {unicodedata.name(odd[0], ascii(odd[0])).lower()}. Type the line again."
    return 'Write lines like name = "Pelor".'


_JARGON = {
    "Object contains unknown field": "unknown key",
    "Object missing required field": "missing key",
    "Invalid enum value": "unknown value",
    "Expected": "expected",
    " | null": "",
    "`int`": "a whole number",
    "`float`": "a number",
    "`int | float`": "a number",
    "`str` of length >= 1": "some text",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`": "",
}


def _with_entry_named(error: str, parsed: dict[str, Any], kind: type) -> str:
    """msgspec does not say which entry of a table such as [class.NAME] is wrong, so each is tried alone."""
    table = "".join(re.findall(r" - at `\$\.(\w+)\[\.\.\.\]", error)[-1:])
    for name, entry in parsed[table].items() if table and isinstance(parsed.get(table), dict) else ():
        try:
            msgspec.convert({table: {name: entry}}, kind)
        except msgspec.ValidationError as alone:
            if str(alone) == error:
                return error.replace("[...]", f" {name[:LONGEST_QUOTE]}", 1)
    return error


def _choices(error: str, kind: type) -> str:
    """Returns what was probably meant by an unknown key, or by a value that is not one of a fixed few."""
    records = [record.get("properties", {}) for record in msgspec.json.schema(kind).get("$defs", {}).values()]
    if key := re.match(r"Object contains unknown field `(.*?)`", error):
        close = get_close_matches(
            key[1][:LONGEST_QUOTE].casefold(), {name for keys in records for name in keys}, 1, CLOSE_ENOUGH
        )
        return f" Did you mean {close[0]}?" if close and close[0] != key[1] else ""
    if value := re.fullmatch(r"Invalid enum value '(.*)' - at `.*\.(\w+)`", error):
        fields = [keys[value[2]] for keys in records if value[2] in keys]
        known = [each for field in fields for option in field.get("anyOf", [field]) for each in option.get("enum", ())]
        return f" {suggest(value[1], map(str, known))}" if known else ""
    return ""


def _in_plain_words(error: str) -> str:
    cause, _, path = error.partition(" - at `$.")
    for jargon, words in _JARGON.items():
        cause = cause.replace(jargon, words)
    # People count entries from one.
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.rstrip("`")).replace("[...]", "")
    return f"{cause[:200]} (in {place.replace('.', ', ')})" if place else cause[:200]
