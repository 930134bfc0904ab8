"""Who sits where, and how the clock stands, in words."""

from collections.abc import Container

from msgspec.structs import replace

from cogs.sessions.asking import format_words
from cogs.shared import Markup, Text, bold, join, lines, mention
from engine.common.text import listing
from engine.reports.status import side_label
from games.records.sessions import Seat, Session
from games.records.words import When
from games.sessions.clock import why_stuck

_HELD = {
    "paused": "Paused. /{} resume starts the clock.",
    "dormant": "Dormant, as nobody was playing. /{} resume wakes it.",
    "parked": "Parked, as I could not post in its channel. Use /gm move elsewhere, or /{} resume there.",
}


def roster(session: Session, in_sight: Container[str] = (), readiness: bool = True) -> Markup:
    """Returns a line for each side. A captain's ships are named only if they are in sight."""
    session = session if readiness else replace(session, status="lobby")
    return lines(*(_side(session, side) + ": " + team_line(session, side, in_sight) for side in session.sides))


def _side(session: Session, side: str) -> Markup:
    return bold(side) + side_label(session.relations, side).removeprefix(side)


def team_line(session: Session, side: str, in_sight: Container[str] = ()) -> Text:
    if side in session.relations.neutrals and not session.refereed:
        return "needs no captain"
    if side in session.computers:
        return f"the computer ({session.computers[side]})"
    captains = join(", ", (_captain(session, seat, in_sight) for seat in session.team(side)))
    if session.refereed and session.gm and not captains:
        return "the referee" if side in session.out else "the referee, unless someone joins"
    return captains or ("out of play" if side in session.out else "open")


def _captain(session: Session, seat: Seat, in_sight: Container[str]) -> Markup:
    notes = [listing(ships)] if (ships := [tag for tag in seat.ships if tag in in_sight]) else []
    if seat.referee:
        notes.append("referee")
    if seat.leads and session.status != "over":
        notes.append(f"says Ready for {session.led_by(seat)}")
    if session.status == "running":
        if seat in session.waiting_for:
            notes.append("awaited")
        elif seat.locked_in:
            notes.append("ready until contact" if seat.until_contact else "ready")
        if seat.offered:
            notes.append("absent; seat on offer")
    return mention(seat.user) + (f" ({'; '.join(notes)})" if notes else "")


def clock_line(session: Session) -> Text:
    if session.status == "over":
        return "It is over."
    if session.hold == "stuck":
        return why_stuck(session)
    if session.hold:
        return _HELD[session.hold].format(session.kind)
    if session.due:
        return format_words(["Deadline: ", When(session.due), "."])
    return f"Time limit: {session.limit}." if session.limit else "No deadline."
