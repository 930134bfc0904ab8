"""The computer captains by name, the default first."""

from collections.abc import Callable

from engine.computer import admiral, cadet
from engine.model.view import View

LEVELS: dict[str, Callable[[View], str]] = {"admiral": admiral.sheet, "cadet": cadet.sheet}
