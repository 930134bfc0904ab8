"""How many of a hull's or a weapon's certification levels count against a character (B11)."""

from collections.abc import Callable

# It takes the certification level that is needed, and the character's own.
LevelsCharged = Callable[[int, int], int]


def levels_above_own(needed: int, own: int) -> int:
    return max(0, needed - own)


def every_level(needed: int, own: int) -> int:
    return needed
