"""The real process against the loopback Discord: starting, stopping, dying and being let down."""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

import pytest
import pytest_asyncio

from games.store import files, notes, outbox
from tests.loopback.gateway import IDENTIFY, RESUME
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord, respond
from tests.loopback.world import THREAD, TOKEN

DRILL = Path(__file__).parent / "extra_cogs"
ALICE, BOB = 1, 2

# Starting a process is the slow part, so the tests share one bot and each takes a channel of its own.
pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot(tmp_path_factory):
    async with Discord() as discord, BotProcess(discord, tmp_path_factory.mktemp("bot") / "games.db", DRILL) as bot:
        yield bot


@pytest_asyncio.fixture(loop_scope="module")
async def bot(shared_bot):
    if shared_bot.process.returncode is not None:
        await shared_bot.start()
    yield shared_bot
    shared_bot.discord.interfere = None
    assert not shared_bot.discord.breaches


@pytest.fixture
def discord(bot):
    return bot.discord


@pytest.fixture
def channel(discord):
    return discord.channel()


def said(channel):
    return [message.content for message in channel.posts]


def stored(bot, query, *arguments):
    with files.inspect(bot.database) as db:
        return query(db, *arguments)


async def drained(bot, channel):
    await until(lambda: not stored(bot, outbox.waiting, channel.id))
    return said(channel)


def on_posts(discord, *faults):
    """Meets the next posts with these faults, one each."""
    left = list(faults)

    async def interfere(request, proceed):
        if request.match_info.route.name == "post" and left:
            return await left.pop(0)(request, proceed)
        return proceed()

    discord.interfere = interfere


async def fine(request, proceed):
    return proceed()


async def rate_limited(request, proceed):
    return respond({"retry_after": 0.05, "global": False}, 429)


async def unavailable(request, proceed):
    return respond({}, 503)


async def posted_but_unavailable(request, proceed):
    proceed()
    return respond({}, 503)


async def posted_but_cut_off(request, proceed):
    response = proceed()
    request.transport.abort()
    return response


async def test_the_invite_link_asks_for_six_permissions(bot):
    # View, send, attach, read history, create public threads, send in threads.
    wanted = sum(1 << bit for bit in (10, 11, 15, 16, 35, 38))
    await until(lambda: re.search(rf"oauth2/authorize\?client_id=\d+&scope=\S+&permissions={wanted}\b", bot.log))


@pytest.mark.parametrize("fault", [rate_limited, unavailable, posted_but_unavailable, posted_but_cut_off])
async def test_posts_arrive_once_and_in_order_through_a_fault(bot, discord, channel, fault):
    async def then_forget_nonces(request, proceed):
        response = await fault(request, proceed)
        discord.nonces.clear()
        return response

    on_posts(discord, fine, then_forget_nonces)
    await discord.ask(ALICE, channel, "drill post", texts="same,same,last")
    assert await drained(bot, channel) == ["same", "same", "last"]


async def test_the_nonce_prevents_a_repeat_where_history_cannot_be_read(bot, discord, channel):
    channel.permissions.read_message_history = False
    on_posts(discord, posted_but_unavailable)
    await discord.ask(ALICE, channel, "drill post", texts="one,two")
    assert await drained(bot, channel) == ["one", "two"]


async def test_a_kill_between_posting_and_noting_it_repeats_nothing_after_a_long_outage(bot, discord, channel):
    async def posted_then_killed(request, proceed):
        response = proceed()
        bot.process.kill()
        return response

    on_posts(discord, fine, posted_then_killed)
    await discord.slash(ALICE, channel, "drill post", texts="one," + "a" * 1900 + "\n" + "b" * 1900 + ",three")
    await bot.exit_code()
    await bot.kill()
    discord.nonces.clear()
    await bot.start()
    assert await drained(bot, channel) == ["one", "a" * 1900, "b" * 1900, "three"]
    assert discord.calls["sync"] == 1


async def test_a_dropped_gateway_is_resumed(discord, channel):
    identified = discord.gateway.received[IDENTIFY]
    discord.gateway.drop()
    await until(discord.gateway.connected.is_set)
    assert (await discord.ask(ALICE, channel, "drill post", texts="one")).text == "Saved."
    assert (discord.gateway.received[IDENTIFY], discord.gateway.received[RESUME]) == (identified, 1)


async def test_without_attach_files_the_text_goes_out_and_names_the_permission(bot, discord, channel):
    channel.permissions.attach_files = False
    await discord.ask(ALICE, channel, "drill post", texts="x" * 1920, picture=True)
    (text,) = await drained(bot, channel)
    assert text.startswith("x" * 1920) and "Attach Files" in text


async def test_posts_wait_for_a_lost_permission_and_the_next_player_is_told_which(bot, discord, channel):
    channel.permissions.send_messages = False
    await discord.ask(ALICE, channel, "drill post", texts="one")
    await until(lambda: stored(bot, outbox.waiting, channel.id)[0].failures)
    told = await discord.ask(ALICE, channel, "drill post", texts="two")
    (note,) = await until(lambda: told.followups)
    assert "Send Messages" in note.content and note.private
    channel.permissions.send_messages = True
    await discord.ask(ALICE, channel, "drill post", texts="three")
    assert await drained(bot, channel) == ["one", "two", "three"]


async def test_closed_dms_never_fall_back_to_public(bot, discord, channel):
    discord.dm(BOB).closed = True
    await discord.ask(BOB, channel, "drill post", texts="secret", dm=True)
    assert await until(lambda: stored(bot, notes.get, "undelivered")) == "secret"
    assert not channel.messages and not stored(bot, outbox.waiting, BOB)


async def test_a_deleted_channel_is_parked_and_others_go_on(bot, discord, channel):
    gone = discord.channels.pop(discord.channel().id)
    await discord.ask(ALICE, gone, "drill post", texts="held")
    await discord.ask(ALICE, channel, "drill post", texts="on")
    await until(lambda: stored(bot, outbox.waiting, gone.id)[0].retry_at is None)
    assert stored(bot, notes.get, "parked") == str(gone.id)
    assert await drained(bot, channel) == ["on"]


async def test_an_archived_thread_gets_its_post(bot, discord, channel):
    thread = discord.channel(type=THREAD, parent=channel.id, archived=True)
    await discord.ask(ALICE, thread, "drill post", texts="report")
    assert await drained(bot, thread) == ["report"]


async def test_a_thread_whose_opening_was_in_doubt_is_found_again(bot, discord, channel):
    async def interfere(request, proceed):
        if request.match_info.route.name != "open_thread":
            return proceed()
        discord.interfere = None
        return await posted_but_unavailable(request, proceed)

    discord.interfere = interfere
    await discord.ask(ALICE, channel, "drill post", texts="battle", thread="n" * 101)
    assert await drained(bot, channel) == ["battle"]
    assert await drained(bot, discord.channels[channel.posts[0].id]) == ["inside"]


async def test_slow_work_is_acknowledged_holds_nobody_up_and_leaks_no_refusal(discord, channel, tmp_path):
    flag = tmp_path / "go"
    slow = [await discord.slash(ALICE, channel, "drill work", file=str(flag), refuse=n == 0) for n in range(3)]
    await until(lambda: all(each.deferred for each in slow))
    assert "still working" in (await discord.ask(ALICE, channel, "drill work", file=str(flag))).text
    assert (await discord.ask(BOB, discord.channel(), "drill post", texts="quick")).text == "Saved."
    flag.touch()
    await asyncio.gather(*(each.wait() for each in slow))
    await until(lambda: slow[0].original is None)
    assert [(reply.content, reply.private) for reply in slow[0].replies] == [("A secret reason.", True)]
    assert [(message.content, message.pings) for message in channel.messages] == [("Done, @user1", [])] * 2


async def test_one_users_commands_take_turns_in_a_channel_but_not_across_channels(discord, channel, tmp_path):
    flag = tmp_path / "go"
    await discord.slash(ALICE, channel, "drill work", file=str(flag))
    queued = await discord.slash(ALICE, channel, "drill post", texts="second")
    assert (await discord.ask(ALICE, discord.channel(), "drill post", texts="elsewhere")).text == "Saved."
    await until(lambda: queued.deferred)
    flag.touch()
    assert (await queued).text == "Saved."


async def test_an_error_gets_a_reference_and_the_log_no_secret(bot, discord, channel):
    failed = await discord.ask(ALICE, channel, "drill fail")
    assert failed.text.startswith("Sorry") and failed.original.private
    await until(lambda: re.search(rf"{failed.text.split()[-1]}\nTraceback.*ValueError.*\n", bot.log, re.DOTALL))
    assert not [secret for secret in (TOKEN, failed.token, "5ec2e7" * 8) if secret in bot.log]


async def test_a_killed_worker_is_replaced(discord, channel):
    worker = int((await discord.ask(ALICE, channel, "drill worker")).text)
    os.kill(worker, signal.SIGKILL)
    assert int((await discord.ask(ALICE, channel, "drill worker")).text) != worker


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process's files")
async def test_a_full_disk_saves_nothing_and_play_goes_on_afterwards(bot, discord, channel):
    import resource

    before = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    refused = await discord.ask(ALICE, channel, "drill post", texts="lost")
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, before)
    assert "could not save" in refused.text
    await discord.ask(ALICE, channel, "drill post", texts="kept")
    assert await drained(bot, channel) == ["kept"]


async def test_a_second_bot_on_the_same_database_refuses_to_start(bot, discord):
    second = BotProcess(discord, bot.database)
    await second.launch()
    assert await second.exit_code() == 2
    assert second.log == f"A bot is already running on {bot.database}. Stop it first.\n"


async def test_a_refused_token_is_explained(discord, tmp_path):
    refused = BotProcess(discord, tmp_path / "other.db", token="not.the.token")
    await refused.launch()
    assert await refused.exit_code() == 2
    assert "Reset Token" in refused.log and "Traceback" not in refused.log


async def test_sigterm_finishes_the_command_under_way_and_closes_cleanly(bot, discord, channel, tmp_path):
    flag = tmp_path / "go"
    slow = await discord.slash(ALICE, channel, "drill work", file=str(flag))
    await until(lambda: slow.deferred)
    bot.log = ""
    bot.process.terminate()
    while "restarting" not in (await discord.ask(BOB, channel, "drill post", texts="late")).text:
        pass
    flag.touch()
    assert await bot.exit_code() == 0
    assert slow.text == "Done, @user1"
    assert "Traceback" not in bot.log and discord.gateway.close_codes[-1] == 1000
    assert not list(bot.database.parent.glob("*-wal"))
