"""Who sits where, and how the clock stands, in words."""

from collections.abc import Container

from msgspec.structs import replace

from cogs.shared import Markup, Text, bold, join, lines, mention
from cogs.sittings.asking import say
from engine.reports.words import listing
from games.sittings.clock import why_stuck
from games.sittings.records import Seat, Sitting
from games.sittings.words import When

_HELD = {
    "paused": "Paused. /{} resume starts the clock.",
    "dormant": "Dormant, as nobody was playing. /{} resume wakes it.",
    "parked": "Parked, as I could not post in its channel. Use /gm move elsewhere, or /{} resume there.",
}


def roster(sitting: Sitting, in_sight: Container[str] = (), readiness: bool = True) -> Markup:
    """A line for each side. A captain's ships are named only if they are in sight."""
    sitting = sitting if readiness else replace(sitting, status="lobby")
    return lines(*(bold(side) + ": " + _team(sitting, side, in_sight) for side in sitting.sides))


def _team(sitting: Sitting, side: str, in_sight: Container[str]) -> Text:
    if side in sitting.computers:
        return f"the computer ({sitting.computers[side]})"
    captains = join(", ", (_captain(sitting, seat, in_sight) for seat in sitting.team(side)))
    return captains or ("out of play" if side in sitting.out else "open")


def _captain(sitting: Sitting, seat: Seat, in_sight: Container[str]) -> Markup:
    notes = [listing(ships)] if (ships := [tag for tag in seat.ships if tag in in_sight]) else []
    if sitting.status == "running":
        if seat in sitting.waiting_for:
            notes.append("awaited")
        elif seat.locked_in:
            notes.append("ready until contact" if seat.until_contact else "ready")
        notes += ["seat on offer"] * seat.offered
    return mention(seat.user) + (f" ({'; '.join(notes)})" if notes else "")


def clock_line(sitting: Sitting) -> Text:
    if sitting.status == "over":
        return "It is over."
    if sitting.hold == "stuck":
        return why_stuck(sitting)
    if sitting.hold:
        return _HELD[sitting.hold].format(sitting.kind)
    if sitting.due:
        return say(["Deadline: ", When(sitting.due), "."])
    return f"Time limit: {sitting.limit}." if sitting.limit else "No deadline."
