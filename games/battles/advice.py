"""Previews and suggested sheets, worked out away from the bot's own process."""

from engine.advice import preview
from games.battles.looking import Sight
from games.workers import heavy


def dangers(sight: Sight) -> list[str]:
    """Crashes and break-up risks in the asker's orders as they stand."""
    return heavy(preview.dangers, sight.view, sight.ships) if preview.at_risk(sight.view, sight.ships) else []
