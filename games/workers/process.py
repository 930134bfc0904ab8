"""One worker process. It shares no pipe or lock with another, so killing it at any moment harms no other job.

The pools of the standard library and of Pebble do share them, and can break as a whole when one worker dies."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import psutil

if TYPE_CHECKING:
    from multiprocessing.context import ForkServerContext, SpawnContext

CAN_FORK = sys.platform == "linux"
SECONDS_TO_START = 0.25 if CAN_FORK else 2
LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)  # Windows has classes, and the others numbers.


class Died(Exception):
    """The process ended without an answer."""


@cache
def _context() -> "ForkServerContext | SpawnContext":
    """A worker forked from a server that has the bot's modules loaded starts at once, so killing one is cheap."""
    if not CAN_FORK:
        return multiprocessing.get_context("spawn")
    # The server would otherwise look for modules in the current folder, and not where this process does.
    os.environ.update(PYTHONPATH=os.pathsep.join(sys.path), PYTHONSAFEPATH="1")
    context = multiprocessing.get_context("forkserver")
    # The names are copied first, because another thread may be importing.
    loaded = list(sys.modules)
    context.set_forkserver_preload([name for name in loaded if name.startswith(("cogs.", "games.", "images."))])
    return context


class Worker:
    def __init__(self, megabytes: int) -> None:
        context = _context()
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs.recv_bytes, theirs.send_bytes, megabytes))
        self._process.daemon = True
        with theirs:
            self._process.start()

    def begin(self, call: bytes) -> None:
        # A dead worker shows when its answer is read.
        with suppress(OSError):
            self._pipe.send_bytes(call)

    def cpu_seconds(self) -> float:
        """It leaves out the cost of starting and of importing, which is no job's doing."""
        try:
            used = psutil.Process(self._process.pid).cpu_times()
        except psutil.Error:
            return 0
        return max(used.user + used.system - SECONDS_TO_START, 0)

    def give_way(self) -> None:
        """From now on the process gets the CPU only when others leave it free. That cannot be undone."""
        with suppress(psutil.Error):
            psutil.Process(self._process.pid).nice(LOWEST_PRIORITY)

    def has_ended(self, within: float) -> bool:
        try:
            return self._pipe.poll(within)
        except OSError:
            return True

    def answer(self) -> tuple[Any, Exception | None]:
        """Returns what the function returned, and what it raised."""
        try:
            pickled = self._pipe.recv_bytes()
        except (EOFError, OSError):
            raise Died from None
        result, error = pickle.loads(pickled)
        return result, error

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(receive: Callable[[], bytes], send: Callable[[bytes], None], megabytes: int) -> None:
    settle_in()
    # The collector would search every module in the middle of a job, and copy the pages that workers share.
    gc.freeze()
    # Windows has no such limit, and macOS does not enforce it.
    if sys.platform == "linux":
        import resource

        # A lower limit that the host has set stays.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    with suppress(EOFError, OSError):
        while True:
            send(_answer(receive()))


def _answer(call: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(call)(), None))
    except MemoryError:
        # Leaving this block frees what the job held, so that there is room to answer.
        pass
    except Exception as error:
        error.add_note(f"In the worker: {traceback.format_exc()}")
        return pickle.dumps((None, error))
    return pickle.dumps((None, MemoryError()))


def settle_in() -> None:
    """A worker leaves Ctrl-C to its parent, gives way to it, and ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
