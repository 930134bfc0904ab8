"""Caps and fair shares, with real worker processes."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from games import workers
from games.workers import Abandoned, Overrun, heavy, on_behalf_of
from games.workers.lanes import Caller, Lane
from games.workers.pool import WorkerPool
from tests import hazards


@pytest.fixture
def threads():
    with ThreadPoolExecutor(20) as threads:
        yield threads


@pytest.fixture
def use_pool(monkeypatch, threads):
    yield lambda *seconds, **caps: monkeypatch.setattr(workers, "_pool", WorkerPool(seconds or (60,), **caps))
    workers.stop()


def until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


def test_a_job_that_never_ends_is_killed(use_pool):
    use_pool(0.1, 0.2)
    before = set(multiprocessing.active_children())
    with pytest.raises(Overrun, match=r"took over 0\.2 seconds"):
        heavy(hazards.spin)
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory")
def test_a_job_that_hoards_memory_is_stopped(use_pool):
    use_pool(megabytes=200)
    with pytest.raises(Overrun, match="needed over 200 MB"):
        heavy(hazards.hoard)
    assert heavy(abs, -1) == 1


def test_a_job_that_keeps_killing_its_worker_fails_alone(use_pool, threads, tmp_path):
    use_pool()
    bystander = threads.submit(heavy, hazards.wait_for, tmp_path / "go", tmp_path / "started")
    until((tmp_path / "started").exists)
    for _ in range(2):
        with pytest.raises(Overrun, match="crashed"):
            heavy(hazards.crash)
    (tmp_path / "go").touch()
    assert bystander.result() == "done"


def test_an_error_comes_back_with_its_traceback_and_costs_no_worker(use_pool):
    use_pool()
    worker = heavy(os.getpid)
    with pytest.raises(ValueError, match="invalid literal") as caught:
        heavy(int, "x")
    assert "Traceback" in caught.value.__notes__[0]
    assert heavy(os.getpid) == worker != os.getpid()


def test_slow_jobs_of_one_server_make_way_for_others_and_all_finish(use_pool, threads, tmp_path):
    use_pool(0.1, 60)

    def job(server, flag):
        with on_behalf_of(server, background=True):
            return heavy(hazards.wait_for, flag)

    slow = [threads.submit(job, 1, tmp_path / "go") for _ in range(5)]
    assert threads.submit(job, 2, tmp_path).result(30) == "done"
    assert not any(each.done() for each in slow)
    (tmp_path / "go").touch()
    assert [each.result() for each in slow] == ["done"] * 5


def test_a_job_is_abandoned_when_unwanted_or_when_the_bot_stops(use_pool, threads, tmp_path):
    use_pool()
    with on_behalf_of(wanted=lambda: False), pytest.raises(Abandoned, match="changed"):
        heavy(hazards.spin)
    hung = threads.submit(heavy, hazards.wait_for, tmp_path / "never", tmp_path / "started")
    until((tmp_path / "started").exists)
    workers.stop()
    assert isinstance(hung.exception(30), Abandoned)


@pytest.mark.parametrize(
    "crowd",
    [[Caller(frozenset({1, server})) for server in range(10, 16)], [Caller(background=True)] * 6],
    ids=["one user on many servers", "background work"],
)
def test_nobody_takes_the_last_place(crowd):
    lane = Lane(4, 1, keeps_one=True)
    with ExitStack() as stack:
        queued = [stack.enter_context(lane.queue(who)) for who in (*crowd, Caller(frozenset({2})), Caller())]
        assert [each.is_set() for each in queued] == [True, True, True, False, False, False, True, False]
