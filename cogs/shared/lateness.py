"""How old an interaction is as it arrives, on a host whose clock may be wrong."""

from collections import deque

# Discord allows three seconds for the first answer, the trips there and back included.
ALLOWED = 3.0
# From this age on, only Discord can say whether it is still waiting.
DOUBTFUL = 1.5
REMEMBERED = 20


class Lateness:
    """A lag is the host's time of an arrival less Discord's time of the sending. The least is the clock's error."""

    def __init__(self) -> None:
        self._lags: deque[float] = deque(maxlen=REMEMBERED)

    def age(self, lag: float) -> float:
        return max(lag - min(self._lags, default=0), 0)

    def came_in_time(self, lag: float) -> None:
        if self.age(lag) > ALLOWED:
            # Discord would not have waited so long, so the host's clock has jumped.
            self._lags.clear()
        self._lags.append(lag)
