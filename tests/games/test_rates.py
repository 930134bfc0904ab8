from datetime import UTC, datetime, timedelta

import pytest

from engine.common.refusal import Refusal
from games.rates import Rate


def test_one_users_flood_is_refused_until_the_period_ends():
    rate, now = Rate(2, 5, "replays"), datetime(2026, 1, 1, tzinfo=UTC)
    rate.spend(1, now)
    rate.spend(1, now)
    with pytest.raises(Refusal, match=r"2 replays in 5 minutes\. Try again in 240 seconds"):
        rate.spend(1, now + timedelta(minutes=1))
    rate.spend(2, now + timedelta(minutes=1))
    rate.spend(1, now + timedelta(minutes=5))
