"""A finished picture."""

from typing import NamedTuple


class Picture(NamedTuple):
    name: str
    content: bytes
    alt: str
