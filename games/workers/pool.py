"""Runs each job within its caps. A job moves to a slower lane as it ages, so quick ones never wait long behind it."""

import pickle
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from engine.common.refusal import Refusal
from games.workers.lanes import Lane, caller
from games.workers.process import Died, Worker

P = ParamSpec("P")
T = TypeVar("T")

# A job's CPU time in the quick, the slow and the last lane. By the wall clock, a busy machine would demote every job.
SECONDS = (2, 8, 100)
# A job that is blocked uses no CPU time, so the wall clock does count, at this many to one.
WALL_CLOCK_ALLOWANCE = 5
MEGABYTES = 1024
QUICK_PLACES, SLOW_PLACES = 4, 2
SECONDS_BETWEEN_CHECKS = 0.25
RESTARTING = "I am restarting. Try again in a minute."


class Overrun(Refusal):
    """A job passed a cap, or kept killing its worker. `why` follows a subject, as in "The turn took over…"."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why

    def __str__(self) -> str:
        return f"That {self.why}, so I stopped it. Try something smaller."


class Abandoned(Refusal):
    """A job was stopped through no fault of its own."""


class WorkerPool(Executor):
    def __init__(self, seconds: Sequence[float] = SECONDS, megabytes: int = MEGABYTES) -> None:
        quick, *slow = seconds
        self._lanes = [Lane(QUICK_PLACES, quick, keeps_one=True), *(Lane(SLOW_PLACES, each) for each in slow)]
        self._megabytes = megabytes
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._stopped = False

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """The calling thread watches the job, so this returns or raises only when the job has ended."""
        if self._stopped:
            raise Abandoned(RESTARTING)
        done: Future[T] = Future()
        done.set_result(self._run_twice_at_most(pickle.dumps(partial(function, *args, **kwargs))))
        return done

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._stopped = True
            while self._idle:
                self._idle.pop().kill()

    def _run_twice_at_most(self, call: bytes) -> Any:
        # The first death may be none of this job's doing, as when the worker was killed while idle.
        for hire in (self._idle_or_new, self._new):
            with suppress(Died):
                return self._run(call, hire)
        raise Overrun("crashed its worker process twice")

    def _run(self, call: bytes, hire: Callable[[], Worker]) -> Any:
        worker, quick = None, self._lanes[0]
        try:
            for lane in self._lanes:
                with lane.queue(caller.get()) as admitted:
                    if worker and not admitted.is_set():
                        # The job is pure, so it can start again when there is room.
                        worker.kill()
                        worker = None
                    while not admitted.wait(SECONDS_BETWEEN_CHECKS):
                        self._require_wanted()
                    if not worker:
                        worker = hire()
                        worker.begin(call)
                    if lane is not quick:
                        worker.give_way()
                    if self._ends_within(worker, lane.seconds):
                        result, error = worker.answer()
                        if isinstance(error, MemoryError):
                            raise Overrun(f"needed over {self._megabytes:,} MB of memory")
                        if lane is quick and self._keep(worker):
                            worker = None
                        if error:
                            raise error
                        return result
            raise Overrun(f"took over {self._lanes[-1].seconds:g} seconds")
        finally:
            if worker:
                worker.kill()

    def _ends_within(self, worker: Worker, seconds: float) -> bool:
        cpu_limit, wall_limit = worker.cpu_seconds() + seconds, time.monotonic() + seconds * WALL_CLOCK_ALLOWANCE
        while not worker.has_ended(SECONDS_BETWEEN_CHECKS):
            self._require_wanted()
            if worker.cpu_seconds() >= cpu_limit or time.monotonic() >= wall_limit:
                return False
        return True

    def _require_wanted(self) -> None:
        if self._stopped:
            raise Abandoned(RESTARTING)
        if not caller.get().wanted():
            raise Abandoned("The game changed meanwhile. Try again.")

    def _new(self) -> Worker:
        return Worker(self._megabytes)

    def _idle_or_new(self) -> Worker:
        with self._lock:
            if self._idle:
                return self._idle.pop()
        return self._new()

    def _keep(self, worker: Worker) -> bool:
        with self._lock:
            if self._stopped or len(self._idle) >= QUICK_PLACES:
                return False
            self._idle.append(worker)
            return True
