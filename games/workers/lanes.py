"""Decides whose job gets a worker next."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Caller:
    owners: frozenset[int] = frozenset()
    background: bool = False
    wanted: Callable[[], bool] = lambda: True


caller: ContextVar[Caller] = ContextVar("caller", default=Caller())  # noqa: B039 (it is frozen)


@contextmanager
def on_behalf_of(
    *owners: int | None, background: bool = False, wanted: Callable[[], bool] | None = None
) -> Iterator[None]:
    """Jobs in this block count against these users and servers too, and are abandoned once they are not `wanted`."""
    outer = caller.get()
    everyone = outer.owners.union(filter(None, owners))
    token = caller.set(Caller(everyone, background or outer.background, wanted or outer.wanted))
    try:
        yield
    finally:
        caller.reset(token)


class Lane:
    """Places for jobs, each held for at most `seconds`. No user or server gets the last one, so others can pass.

    With `keeps_one`, background work as a whole is held to the same share, which leaves a place for commands."""

    def __init__(self, places: int, seconds: float, keeps_one: bool = False) -> None:
        self.places, self.seconds, self.keeps_one = places, seconds, keeps_one
        self._jobs: dict[threading.Event, Caller] = {}
        self._lock = threading.Lock()

    @contextmanager
    def queue(self, who: Caller) -> Iterator[threading.Event]:
        """The event is set once the job has a place, which it keeps until the block ends."""
        admitted = threading.Event()
        with self._lock:
            self._jobs[admitted] = who
            self._admit()
        try:
            yield admitted
        finally:
            with self._lock:
                del self._jobs[admitted]
                self._admit()

    def _admit(self) -> None:
        running = [who for admitted, who in self._jobs.items() if admitted.is_set()]
        for admitted, who in self._jobs.items():
            if len(running) < self.places and not admitted.is_set() and self._within_share(who, running):
                admitted.set()
                running.append(who)

    def _within_share(self, who: Caller, running: list[Caller]) -> bool:
        held = [sum(owner in other.owners for other in running) for owner in who.owners]
        if self.keeps_one and who.background:
            held.append(sum(other.background for other in running))
        return all(count < self.places - 1 for count in held)
