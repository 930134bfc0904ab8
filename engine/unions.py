"""Lets msgspec store any member of a family of tagged records."""

from functools import reduce
from operator import or_


def any_of(family: type) -> object:
    """The union of a class's most derived subclasses."""
    members: list[type] = family.__subclasses__()
    return reduce(or_, map(any_of, members)) if members else family
