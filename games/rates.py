"""Limits how often one user may do something."""

import threading
from collections import Counter
from datetime import datetime, timedelta
from math import ceil

from engine.common.refusal import Refusal


class Rate:
    """Allows each user `most` uses in a period. Counts last only for the period, so memory stays flat."""

    def __init__(self, most: int, minutes: int, what: str) -> None:
        self.most, self.minutes, self.what = most, minutes, what
        self._used: Counter[int] = Counter()
        self._began: datetime | None = None
        self._lock = threading.Lock()

    def spend(self, user: int, now: datetime) -> None:
        period = timedelta(minutes=self.minutes)
        with self._lock:
            if self._began is None or not self._began <= now < self._began + period:
                self._began = now
                self._used.clear()
            if self._used[user] >= self.most:
                wait = ceil((self._began + period - now).total_seconds())
                raise Refusal(
                    f"The limit is {self.most} {self.what} in {self.minutes} minutes. Try again in {wait} seconds."
                )
            self._used[user] += 1
