import itertools
import secrets

import pytest


@pytest.fixture(autouse=True)
def fixed_dice(monkeypatch):
    """Secrets of games are the same in every run, and the outbox's nonces still differ."""
    numbers = itertools.count()
    monkeypatch.setattr(secrets, "token_hex", lambda size: "5ec2e7" if size == 16 else f"{next(numbers):020}")
