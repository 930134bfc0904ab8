"""Runs heavy pure functions in other processes, where they cannot slow anyone's command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

PROCESSES = 4

_pool: Executor | None = None
_replacing = threading.Lock()


def heavy(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls a module-level function and waits. Arguments and result must pickle: use only what it returns."""
    pool = _pool
    if pool is None:
        return function(*args, **kwargs)
    try:
        return pool.submit(function, *args, **kwargs).result()
    except BrokenProcessPool:
        # One killed worker breaks the whole pool. The function is pure, so it is safe to call again.
        return _replace(pool).submit(function, *args, **kwargs).result()


@contextmanager
def worker_processes() -> Iterator[None]:
    """Outside this block, as in the terminal, `heavy` calls the function in place."""
    global _pool
    _pool = new_pool()
    try:
        yield
    finally:
        _pool.shutdown(cancel_futures=True)
        _pool = None


def _replace(broken: Executor) -> Executor:
    global _pool
    with _replacing:
        if _pool is None or _pool is broken:
            _pool = new_pool()
        return _pool


def new_pool(processes: int = PROCESSES) -> Executor:
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), initializer=_start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
