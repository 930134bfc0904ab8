"""Previews and suggested sheets, worked out away from the bot's own process."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from engine.advice import preview
from engine.advice.sheets import share_of
from engine.computer import salvage
from engine.computer.captain import Plan
from games.battles.looking import Viewer
from games.workers import heavy


def dangers(viewer: Viewer) -> list[str]:
    """Returns crashes, break-up risks and seeker strikes in the asker's orders as they stand."""
    return heavy(preview.dangers, viewer.view, viewer.ships) if preview.at_risk(viewer.view, viewer.ships) else []


class Risks(NamedTuple):
    warnings: list[str]
    digest: str  # stands for these warnings in this turn, so that accepting them accepts no others


def new_risks(viewer: Viewer, *others: Viewer) -> Risks | None:
    """Returns the crashes and break-ups that Ready would commit the asker to, unless they have accepted them already.

    `others` are a referee's other sides."""
    warnings = [warning for each in (viewer, *others) for warning in _risks(each)]
    if not (warnings and viewer.seat):
        return None
    digest = blake2b(repr((viewer.view.plotting_turn, warnings)).encode(), digest_size=6).hexdigest()
    return Risks(warnings, digest) if digest != viewer.seat.accepted else None


def _risks(viewer: Viewer) -> list[str]:
    view = viewer.view
    moves_next = view.asking == "orders" or view.side not in view.awaited
    if not (viewer.seat and moves_next and viewer.session.status == "running" and preview.at_risk(view, viewer.ships)):
        return []
    return heavy(preview.risks, view, viewer.ships)


def known_contact(viewer: Viewer) -> bool:
    """Returns whether the asker's side is in contact by their own view. Under `sensors`, the referee's may differ."""
    view = viewer.view
    return view.side is not None and view.rules.detection.in_contact(view, view.side)


def commanded(viewer: Viewer) -> list[str]:
    """Returns the asker's ships, and the seekers of theirs that take orders."""
    view, ships = viewer.view, viewer.ships
    seekers = view.rules.seekers.taking_orders(view)
    seat, session = viewer.seat, viewer.session
    mine = (each for each in seekers if each.side == view.side and seat and session.commands(seat, each.launcher))
    return [*ships, *(seeker.tag for seeker in mine)]


def suggestion(viewer: Viewer, tags: Sequence[str]) -> Plan:
    """Returns every order that the admiral would leave these ships with, and why."""
    sheet, reasons = heavy(salvage.suggestion, viewer.view)
    return Plan(share_of(viewer.view, sheet, tags), {tag: reasons[tag] for tag in tags if tag in reasons})
