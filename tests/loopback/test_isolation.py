"""Turns that hang, hoard or crash, in the real process with its real workers."""

import sys
from contextlib import closing
from pathlib import Path

import pytest
from discord.utils import utcnow

from games.store import Store, sessions
from tests.loopback import crowd
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord
from tests.tabletop import APART, scenario

EXTRA_COGS = Path(__file__).parent / "extra_cogs"


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


def overdue(discord, database, *titles):
    with closing(Store(database)) as store:
        return [crowd.start_falling_due(store, discord.channel(), utcnow(), crowd.armada(2, each)) for each in titles]


def stored(database, battle):
    with closing(Store(database)) as store, store.read() as db:
        return sessions.in_channel(db, "battle", battle.channel.id)


async def confirm(discord, battle, command):
    question = await discord.ask(battle.users[0], battle.channel, command)
    return (await (await discord.press(battle.users[0], question.original, "Confirm"))).text


async def test_hung_turns_hold_up_no_deadline_and_no_command_and_can_be_ended(discord, database):
    *hung, ordinary = overdue(discord, database, "spin", "spin", "spin", "spin", "Ordinary")
    async with BotProcess(discord, database, EXTRA_COGS) as bot:
        await until(ordinary.reports)
        assert (await discord.ask(ordinary.users[0], ordinary.channel, "map")).original.files
        assert "Done" in await confirm(discord, hung[0], "gm end")
        await until(lambda: "was interrupted" in bot.log)
    assert [stored(database, each).status for each in hung] == ["over", "running", "running", "running"]


async def test_a_gm_can_rewind_while_their_own_ready_hangs(discord, database):
    with closing(Store(database)) as store:
        file = scenario(*APART).replace(b"Trial", b"spin")
        battle = crowd.start(store, discord.channel(), file=file, computer="cadet")
        crowd.play_a_turn(store, battle)
    async with BotProcess(discord, database, EXTRA_COGS) as bot:
        ready = await discord.slash(battle.users[0], battle.channel, "ready")
        await until(lambda: "Playing spin" in bot.log)
        assert "Done" in await confirm(discord, battle, "gm rewind")
        await ready
    session = stored(database, battle)
    assert "turn 1" in session.moment.lower() and session.hold is None


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory")
async def test_only_the_game_at_fault_is_stuck_and_a_restart_leaves_it_so(discord, database):
    hoards, crashes, ordinary = overdue(discord, database, "hoard", "crash", "Ordinary")
    causes = [(hoards, "needed over 1,024 MB of memory"), (crashes, "crashed its worker process")]
    async with BotProcess(discord, database, EXTRA_COGS) as bot:
        await until(lambda: ordinary.reports() and hoards.channel.posts and crashes.channel.posts)
        await bot.kill()
        bot.log = ""
        (later,) = overdue(discord, database, "Ordinary")
        await bot.start()
        await until(later.reports)
        for battle, cause in causes:
            assert cause in battle.channel.posts[0].content
            assert cause in (await discord.ask(battle.users[0], battle.channel, "battle status")).text
            assert "Done" in await confirm(discord, battle, "gm end")
        assert "Playing" not in bot.log


@pytest.mark.parametrize("thread_hangs", [False, True])
async def test_sigterm_ends_the_bot_whatever_is_running(discord, database, thread_hangs):
    (battle,) = overdue(discord, database, "spin")
    async with BotProcess(discord, database, EXTRA_COGS) as bot:
        await until(lambda: "Playing spin" in bot.log)
        await discord.ask(1, battle.channel, "hazard hurry")
        if thread_hangs:
            hanging = await discord.slash(1, battle.channel, "hazard hang")
            await until(lambda: hanging.deferred)
        bot.process.terminate()
        assert await bot.exit_code() == 0
        assert ("without waiting" in bot.log) == thread_hangs and "Traceback" not in bot.log
    assert stored(database, battle).hold is None
