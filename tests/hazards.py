"""Jobs that go wrong, in a module that a worker process can import."""

import os
import time
from pathlib import Path


def spin(*_):
    while True:
        pass


def hoard(*_):
    """It stops at 2 GB, so that a missing cap fails a test and not the machine."""
    return len([bytearray(1 << 20) for _ in range(2048)])


def crash(*_):
    os._exit(1)


def wait_for(flag, started=None):
    if started:
        Path(started).touch()
    while not Path(flag).exists():
        time.sleep(0.02)
    return "done"
