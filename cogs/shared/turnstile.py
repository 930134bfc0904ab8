"""Lets work start a little at a time, without ever waiting for the slowest of it."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

# Work that takes longer carries on, but no longer keeps what is behind it waiting.
SECONDS_IN_THE_WAY = 2


class Turnstile:
    """Admits `each` at once for a key and, if it is given, `in_all` among all keys. Keys then take turns."""

    def __init__(self, each: int, in_all: int | None = None) -> None:
        self._each = each
        self._by_key: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._shared = [asyncio.Semaphore(in_all)] if in_all else []

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator[None]:
        held: list[asyncio.Semaphore] = []

        def make_way() -> None:
            while held:
                held.pop().release()

        timer = None
        try:
            for gate in (self._by_key.setdefault(key, asyncio.Semaphore(self._each)), *self._shared):
                await gate.acquire()
                held.append(gate)
            timer = asyncio.get_running_loop().call_later(SECONDS_IN_THE_WAY, make_way)
            yield
        finally:
            if timer:
                timer.cancel()
            make_way()
