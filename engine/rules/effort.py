"""How hard gunners and pilots search. In a great battle each looks less far, so that a turn still takes seconds.

`size` is a count of ships. The bounds are set so that a battle of up to 30 does not meet them.
"""

from collections.abc import Callable, Iterable
from math import ceil, inf
from typing import TypeVar

Option = TypeVar("Option")

TARGETS, WATCHERS, SPEEDS = 2_400, 1_440, 2_000  # for all ships together
TURNS = ((30, inf), (60, 3), (150, 2), (inf, 1))  # up to each size, the turns in a course


def targets(size: int) -> int:
    """How many enemies a weapon weighs when it picks its own target."""
    return max(1, TARGETS // max(1, size))


def watchers(size: int) -> int:
    """How many defenders get a chance to fire at one hex of a mover's path."""
    return max(1, WATCHERS // max(1, size))


def turns(size: int, speed: int, mr: int) -> int:
    """How many turns a course round a planet may have. A very fast ship costs as much as a great battle."""
    return int(min(mr, next(most for largest, most in TURNS if max(size, speed / 2) <= largest)))


def speeds(size: int, allowed: range, present: int) -> list[int]:
    """The speeds to try on the table. The slowest, the fastest and the present one are always among them."""
    stride = ceil(len(allowed) * max(1, size) / SPEEDS)
    return sorted({*allowed[::stride], allowed[-1], present})


def cheapest(options: Iterable[Option], floor: Callable[[Option], float], cost: Callable[[Option], float]) -> Option:
    """The same as `min` by `cost`, but it skips each option whose quick `floor` shows that it cannot win."""
    listed = list(options)
    if len(listed) == 1:
        return listed[0]
    best = inf, 0
    for bound, place in sorted((floor(option), place) for place, option in enumerate(listed)):
        if (bound, place) > best:
            break
        best = min(best, (cost(listed[place]), place))
    return listed[best[1]]
