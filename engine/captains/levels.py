"""The computer captains by name, the default first."""

from collections.abc import Callable

from engine.captains import cadet
from engine.view import View

LEVELS: dict[str, Callable[[View], str]] = {"admiral": cadet.sheet, "cadet": cadet.sheet}
