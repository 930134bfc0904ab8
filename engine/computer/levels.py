"""The computer captains by name, the default first."""

from typing import Protocol

from engine.computer import admiral, cadet, captain
from engine.model.view import View


class Level(Protocol):
    def __call__(self, view: View, lot: int = 0) -> str:
        """A side's sheet. `lot` comes from `referee.lot`, and settles any choice that is best left to chance."""


NOVICE = "cadet"
LEVELS: dict[str, Level] = {"admiral": admiral.sheet, "captain": captain.sheet, NOVICE: cadet.sheet}
MANNERS = {
    "cadet": "makes a beginner's mistakes, for your first games",
    "captain": "sound and direct, with no tricks",
    "admiral": "plans for its whole fleet, and for yours",
}
