"""Discord's markdown. A `str` is always shown literally; only a `Markup` carries formatting."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeAlias

from discord.utils import TimestampStyle, escape_mentions, format_dt
from msgspec import Struct

FENCE = "```"
# Discord allows 2,000. The rest is room for a note, such as that a permission is missing.
LONGEST_MESSAGE = 1920

_SPECIAL = re.compile(
    r"""(?P<link>\bhttps?://[A-Za-z0-9][\w./?=&+%-]*[A-Za-z0-9])  # a backslash here would spoil the address
    | [\\*_~`|]
    | <(?=[@\#:/a-z])  # mentions, emoji, timestamps
    | (?<=\])\(  # masked links
    """,
    re.VERBOSE,
)
_LINE_START = re.compile(r"^( *)(>|#(?=#* )|-(?=#? ))", re.MULTILINE)
_NUMBERED = re.compile(r"^( *\d+)\.(?= )", re.MULTILINE)
# Most text has none of what those look for, and one search says so.
_SUSPECT = re.compile(r"[\\*_~`|<>#@\]\n]|^ *(?:-|\d+\. )")
# Code and escaped characters are matched so as to be passed over: what looks like a mention there is users' text.
_MENTION = re.compile(r"\\.|```.*?```|`[^`]*`|<@(\d+)>", re.DOTALL)


class Markup(Struct, frozen=True):
    """Markdown that is safe to send, and the same words without it. Combine with `+`, `join` or `lines`."""

    markdown: str
    plain: str

    def __add__(self, other: "Text") -> "Markup":
        return join("", (self, other))

    def __radd__(self, other: str) -> "Markup":
        return join("", (other, self))

    def __bool__(self) -> bool:
        return bool(self.markdown)

    def __format__(self, spec: str) -> str:
        raise TypeError("An f-string would lose the formatting: combine Markup with +, join or lines.")


Text: TypeAlias = str | Markup


def escape(text: Text) -> Markup:
    if isinstance(text, Markup):
        return text
    if not _SUSPECT.search(text):
        return Markup(text, text)
    escaped = _SPECIAL.sub(lambda found: found["link"] or "\\" + found[0], text)
    escaped = _NUMBERED.sub(r"\1\\.", _LINE_START.sub(r"\1\\\2", escaped))
    return Markup(escape_mentions(escaped), text)


def join(separator: str, parts: Iterable[Text]) -> Markup:
    between, safe = escape(separator), [escape(part) for part in parts]
    return Markup(between.markdown.join(part.markdown for part in safe), separator.join(part.plain for part in safe))


def lines(*parts: Text | None) -> Markup:
    """Puts each part on its own line. None is left out, and "" is an empty line."""
    return join("\n", (part for part in parts if part is not None))


def bold(text: Text) -> Markup:
    return _each_line("**", text, "**")


def italic(text: Text) -> Markup:
    return _each_line("*", text, "*")


def small(text: Text) -> Markup:
    """Discord shows this as grey small print. It must start its line."""
    return _each_line("-# ", text, "")


def code(text: str) -> Markup:
    """Words to type, within a line."""
    return escape(text) if "`" in text or "\n" in text or not text else Markup(f"`{text}`", text)


def block(text: str) -> Markup:
    """A block of fixed-width text must stand on lines of its own; a phone shows about 36 columns."""
    unfenced = re.sub("`(?=`)", "`\u200b", text)
    return Markup(f"{FENCE}\n{unfenced}\n{FENCE}", text)


def mention(user: int) -> Markup:
    """Pings those listed in the message's `ping`. For anyone else, their name is written out as it is sent."""
    return Markup(f"<@{user}>", f"@{user}")


def mentioned(text: Markup) -> set[int]:
    return {int(user) for user in _MENTION.findall(text.markdown) if user} if "<@" in text.markdown else set()


def with_names(text: Markup, names: Mapping[int, str]) -> Markup:
    shown = {str(user): _name(name) for user, name in names.items()}
    return Markup(
        _MENTION.sub(lambda found: shown[found[1]].markdown if found[1] in shown else found[0], text.markdown),
        re.sub(r"@(\d+)", lambda found: shown[found[1]].plain if found[1] in shown else found[0], text.plain),
    )


def _name(name: str) -> Markup:
    """A name can neither turn the rest of its line around nor become a link."""
    visible = "".join(filter(str.isprintable, name))
    return escape("@" + visible.replace("/", "/\u200b"))


def channel_link(channel: int) -> Markup:
    return Markup(f"<#{channel}>", f"#{channel}")


def timestamp(when: datetime, style: TimestampStyle = "R") -> Markup:
    """Discord shows it in each reader's own zone: "R" is "in 2 hours", and "f" the date and time."""
    return Markup(format_dt(when, style), f"{when:%Y-%m-%d %H:%M %Z}")


def _each_line(before: str, text: Text, after: str) -> Markup:
    safe = escape(text)
    marked = (f"{before}{line.strip()}{after}" if line.strip() else "" for line in safe.markdown.split("\n"))
    return Markup("\n".join(marked), safe.plain)


def width(text: str) -> int:
    """Returns the length in UTF-16 units, the larger of the ways in which Discord might count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shorten(label: str, most: int) -> str:
    """Cuts a label or a name short, as it cannot be continued elsewhere."""
    return label if width(label) <= most else _start(label, most - 1) + "…"


def _start(text: str, most: int) -> str:
    return text[:most].encode("utf-16-le", "surrogatepass")[: 2 * most].decode("utf-16-le", "ignore")


def paginate(markdown: str) -> list[str]:
    """Cuts text into messages, between lines where it can. A code block that is cut is closed and reopened."""
    if width(markdown) <= LONGEST_MESSAGE:
        return [markdown]
    room = LONGEST_MESSAGE - 2 * len(FENCE + "\n")
    pages: list[list[str]] = [[]]
    used, fenced = 0, False
    for line in markdown.split("\n"):
        for piece in _pieces(line, room):
            closing = fenced and line == FENCE
            if used + width(piece) > room and not closing:
                if fenced:
                    pages[-1].append(FENCE)
                pages.append([FENCE] if fenced else [])
                used = 0
            pages[-1].append(piece)
            used += width(piece) + 1
        if line == FENCE:
            fenced = not fenced
    joined = ("\n".join(page).removesuffix(f"{FENCE}\n{FENCE}") for page in pages)
    return [page for page in joined if page.strip()]


def _pieces(line: str, room: int) -> Iterable[str]:
    while width(line[: room + 1]) > room:
        piece = _start(line, room)
        if (space := piece.rfind(" ")) > room // 2:
            piece = piece[: space + 1]
        # A backslash stays with the character that it escapes.
        elif (len(piece) - len(piece.rstrip("\\"))) % 2:
            piece = piece[:-1]
        yield piece
        line = line[len(piece) :]
    yield line
