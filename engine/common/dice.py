"""A battle's dice. Each roll follows from the secret and its own key, so no roll shifts another."""

from hashlib import blake2b
from typing import NamedTuple, Protocol

LOTS = 1_000  # the sides of the die that a computer captain draws by


class Roll(NamedTuple):
    key: str
    sides: int
    value: int


class Dice(Protocol):
    def roll(self, key: str, sides: int) -> int: ...


class KeyedDice:
    def __init__(self, secret: str) -> None:
        self._keyed = blake2b(key=blake2b(secret.encode(), person=b"dice").digest(), digest_size=8)
        # The keyed block is compressed lazily; feeding a byte does it once here, not in every copy.
        self._keyed.update(b"/")

    def roll(self, key: str, sides: int) -> int:
        digest = self._keyed.copy()
        digest.update(key.encode())
        return int.from_bytes(digest.digest()) % sides + 1


def commitment(secret: str) -> str:
    """Returns the hash that is posted before play, and binds the referee to the secret."""
    return blake2b(secret.encode(), digest_size=32).hexdigest()
