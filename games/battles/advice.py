"""Previews and suggested sheets, worked out away from the bot's own process."""

from collections.abc import Sequence

from engine.advice import preview
from engine.advice.sheets import share_of
from engine.computer.levels import LEVELS
from games.battles.looking import Sight
from games.sessions.seats import DEFAULT_LEVEL
from games.workers import heavy


def dangers(sight: Sight) -> list[str]:
    """Crashes, break-up risks and seeker strikes in the asker's orders as they stand."""
    return heavy(preview.dangers, sight.view, sight.ships) if preview.at_risk(sight.view, sight.ships) else []


def known_contact(sight: Sight) -> bool:
    """Whether the asker's side is in contact by their own view, which under `sensors` is not the one that decides."""
    view = sight.view
    return view.side is not None and view.rules.detection.in_contact(view, view.side)


def commanded(sight: Sight) -> list[str]:
    """The asker's ships, and the seekers of theirs that take orders."""
    view, ships = sight.view, sight.ships
    seekers = view.rules.seekers.taking_orders(view)
    seat, session = sight.seat, sight.session
    mine = (each for each in seekers if each.side == view.side and seat and session.commands(seat, each.launcher))
    return [*ships, *(seeker.tag for seeker in mine)]


def suggestion(sight: Sight, tags: Sequence[str]) -> str:
    """Every order that the best computer captain would leave these ships with."""
    return share_of(sight.view, heavy(LEVELS[DEFAULT_LEVEL], sight.view), tags)
