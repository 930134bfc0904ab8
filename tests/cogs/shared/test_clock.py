import threading
from datetime import timedelta
from functools import partial

import pytest

from bot import make_bot
from cogs.shared import hooks
from tests.loopback.process import until


@pytest.fixture
def seen(env, monkeypatch):
    seen = []
    monkeypatch.setattr(hooks, "after_outage", [lambda db, since, now: seen.append(now - since)])
    monkeypatch.setattr(hooks, "job_finders", [lambda store, now: [lambda store, now: seen.append("job")]])
    return seen


async def test_an_outage_is_allowed_for_once_and_before_any_job(env, seen):
    await env.restart(days=3)
    await env.restart(minutes=1)
    assert seen == [timedelta(days=3), "job", "job"]


async def test_time_without_the_gateway_is_an_outage(env, seen):
    await env.bot.on_shard_disconnect(0)
    await env.advance_time(601)
    assert seen == []
    await env.bot.on_shard_resumed(0)
    await env.advance_time(30)
    assert seen == [timedelta(seconds=630), "job"]


async def test_a_failing_job_stops_neither_the_others_nor_the_clock(env, seen, logged_errors):
    def fail(store, now):
        raise ValueError("damaged")

    hooks.job_finders[:0] = [fail, lambda store, now: [fail, partial(fail), lambda store, now: seen.append("job")]]
    await env.advance_time(61)
    assert seen == ["job"] * 4
    assert len(logged_errors) == 6
    logged_errors.clear()


async def test_a_slow_job_is_not_started_twice_and_later_ticks_go_on_without_it(database, monkeypatch):
    bot, seen, free = make_bot(database), [], threading.Event()

    def slow(store, now):
        seen.append("slow")
        free.wait()

    monkeypatch.setattr(hooks, "job_finders", [lambda store, now: [slow, lambda store, now: seen.append("quick")]])
    try:
        for ticks in (1, 2, 3):
            await bot.clock.tick()
            await until(lambda ticks=ticks: seen.count("quick") == ticks, 10)
    finally:
        free.set()
        await bot.release()
    assert seen.count("slow") == 1
