"""Fixtures that run the real bot, on a real database, against simcord's Discord."""

import logging
import pickle
from concurrent.futures import Executor, Future
from datetime import timedelta

import pytest
import simcord
from discord.app_commands import AppCommandError
from discord.utils import utcnow
from hypothesis import HealthCheck, settings

from bot import make_bot
from games import workers
from games.store import Store, notes

settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    """The database's path. No test can reach the user's own database or token."""
    path = tmp_path / "knighthawks.db"
    monkeypatch.setenv("KNIGHTHAWKS_DB", str(path))
    monkeypatch.setenv("DISCORD_TOKEN", "")
    return path


@pytest.fixture
def store(database):
    store = Store(database)
    yield store
    store.close()


class Pickling(Executor):
    """Copies the call and its result as a worker process would, without the cost of starting one."""

    def submit(self, function, /, *args, **kwargs):
        function, args, kwargs = pickle.loads(pickle.dumps((function, args, kwargs)))
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(function(*args, **kwargs))))
        return future


class Discord(simcord.Env):
    """simcord's environment, quicker and with control of long stretches of time."""

    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"idle": 0.001})

    def watch_commits(self):
        """Makes `settle()` wait for posts that a test commits by itself, through `env.bot.store`."""
        wake = self.bot.store.on_commit

        def on_commit():
            with self._bot_scope():
                wake()

        self.bot.store.on_commit = on_commit

    async def restart(self, **down_for):
        """Starts a new bot on the same database, as in `restart()` or `restart(days=3)`."""
        old = self.bot
        await self.settle()
        old.clock.loop.cancel()
        await self.settle()
        self._move_clock(self._virtual_time + timedelta(**down_for).total_seconds())
        await self.restart_bot(make_bot(old.store.path))
        await old.release()
        self.watch_commits()

    async def wait(self, **span):
        """Jumps ahead with the bot up, as in `wait(hours=24)`, and lets its clock tick once at the end."""
        self.bot.clock.loop.cancel()
        await self.settle()
        self._move_clock(self._virtual_time + timedelta(**span).total_seconds())
        with self.bot.store.write() as db:
            notes.put(db, "last tick", utcnow().isoformat())
        with self._bot_scope():
            self.bot.clock.loop.start()
        await self.settle()


@pytest.fixture
def logged_errors():
    """ERROR records. Any left here fail the test, so one that expects some must check them and clear the list."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not records, "\n".join(logging.Formatter().format(record) for record in records)


@pytest.fixture
async def env(database, logged_errors, monkeypatch):
    monkeypatch.setattr(workers, "_pool", Pickling())
    env = Discord(make_bot(database), shard_count=1, check_errors=False, settle_timeout=60)
    interactions = []
    await env.start()
    env.watch_commits()
    env._register_dispatch_observer(interactions.append)
    yield env
    await env.shutdown()
    await env.bot.release()
    assert not [error for error in env.errors if not isinstance(error, AppCommandError)]
    assert all(simcord.InteractionResult(env, each).acknowledged for each in interactions), "no answer was sent"


@pytest.fixture
def guild(env):
    return env.create_guild()


@pytest.fixture
def channel(guild):
    return guild.create_text_channel("bridge")


@pytest.fixture
def alice(env, guild):
    return guild.add_member(env.create_user("alice"))


@pytest.fixture
def bob(env, guild):
    return guild.add_member(env.create_user("bob"))


@pytest.fixture
def carol(env, guild):
    return guild.add_member(env.create_user("carol"))
