"""Sentences that name people, times and channels, as the journal and the outbox store them."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct


class Who(Struct, frozen=True, tag="Who"):
    user: int


class When(Struct, frozen=True, tag="When"):
    at: datetime


class Where(Struct, frozen=True, tag="Where"):
    channel: int


Word = str | Who | When | Where


Words = list[Word]


def people(users: Iterable[int]) -> Words:
    words: Words = [word for user in dict.fromkeys(users) for word in (", ", Who(user))]
    return words[1:]
