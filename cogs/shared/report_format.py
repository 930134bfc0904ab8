"""The engine's plain reports, set out for a phone."""

from collections.abc import Iterable

from cogs.shared import Markup, Text, bold, join, lines
from engine.common.text import Labelled, Section
from engine.reports.stops import Report


def sections(found: Iterable[Section]) -> Markup:
    return lines(*(lines(bold(section.title), *section.lines) for section in found))


def fleets(found: Iterable[Section]) -> Markup:
    """Sections with a line for each ship. Most lines wrap on a phone, so each start is marked."""
    return join("\n\n", (lines(bold(section.title), *map(_item, section.lines)) for section in found))


def items(found: Iterable[str]) -> Markup:
    return lines(*map(_item, found))


def _item(line: str) -> Text:
    return "• " + _labelled(line) if isinstance(line, Labelled) else line


def _labelled(line: str) -> Text:
    return bold(line.label) + f": {line.text}" if isinstance(line, Labelled) else line


def format_report(report: Report) -> Markup:
    story = lines(*(f"• {line}" for line in report.headlines))
    paragraphs = (story, lines(*map(_labelled, report.ships)), lines(*report.outlook, report.question or None))
    return lines(bold(report.title), join("\n\n", filter(None, paragraphs)) or None)
