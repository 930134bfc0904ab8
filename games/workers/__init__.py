"""Runs heavy pure functions in other processes, where they cannot slow anyone's command."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import ParamSpec, TypeVar

from games.workers.lanes import on_behalf_of
from games.workers.pool import Abandoned, Overrun, WorkerPool
from games.workers.process import settle_in

__all__ = ["Abandoned", "Overrun", "heavy", "new_pool", "on_behalf_of", "stop", "worker_processes"]

P = ParamSpec("P")
T = TypeVar("T")

_pool: Executor | None = None


def heavy(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls a module-level function and waits, so never call it inside a write. It raises `Overrun` past a cap.

    The function may be run more than once. Arguments and result must pickle: use only what it returns."""
    if _pool is None:
        return function(*args, **kwargs)
    return _pool.submit(function, *args, **kwargs).result()


@contextmanager
def worker_processes() -> Iterator[None]:
    """Outside this block, as in the terminal, `heavy` calls the function in place."""
    global _pool
    _pool = WorkerPool()
    try:
        yield
    finally:
        stop()
        _pool = None


def stop() -> None:
    """Every job under way, and every later one, raises `Abandoned`."""
    if _pool:
        _pool.shutdown()


def new_pool(processes: int) -> Executor:
    """Returns a pool with no caps, for a batch that the host runs from a terminal."""
    return ProcessPoolExecutor(processes, get_context("spawn"), initializer=settle_in)
