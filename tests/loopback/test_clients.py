"""What real Discord clients and servers do beyond the documentation, met by the real process."""

import pytest
import pytest_asyncio

from games.store import files, outbox
from tests.loopback.process import BotProcess, until
from tests.loopback.server import Discord, respond
from tests.loopback.world import GUILD_WITHOUT_BOT, PRIVATE_THREAD, VOICE, snowflake

pytestmark = pytest.mark.asyncio(loop_scope="module")

INVITE = "https://discord.com/oauth2/authorize?client_id="
RELL = {"name": "Rell", "race": "Vrusk", "area": "technological", "skills": "technician, computer"}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(tmp_path_factory):
    async with Discord() as discord, BotProcess(discord, tmp_path_factory.mktemp("bot") / "games.db") as bot:
        yield bot


@pytest.fixture
def discord(bot):
    yield bot.discord
    bot.discord.interfere, bot.discord.clock_ahead = None, 0
    assert not bot.discord.breaches and " ERROR " not in bot.log


@pytest.fixture
def channel(discord):
    return discord.channel()


@pytest.fixture
def alice():
    return snowflake()


async def open_duel(discord, channel, alice, bob=None):
    await discord.ask(alice, channel, "battle new", scenario="duel")
    await discord.ask(alice, channel, "battle join", side="UPF")
    await discord.ask(bob or snowflake(), channel, "battle join", side="Sathar")


async def start_duel(discord, channel, alice):
    await open_duel(discord, channel, alice)
    await discord.ask(alice, channel, "battle start")


async def press(discord, user, message, label):
    return await (await discord.press(user, message, label))


async def edit_form(discord, channel, user):
    return await press(discord, user, (await discord.ask(user, channel, "orders")).original, "Edit")


async def told_of_waiting_posts(exchange):
    (note,) = await until(lambda: [each for each in exchange.followups if "Posts are waiting" in each.content], 10)
    assert note.private
    return note.content


async def restart(bot):
    await bot.kill()
    await bot.start()


async def test_a_phone_shows_the_present_orders_each_time_that_edit_is_opened(discord, channel, alice):
    await start_duel(discord, channel, alice)
    await discord.submit(alice, await edit_form(discord, channel, alice), sheet="U1: stress <= 5")
    await discord.ask(alice, channel, "orders", text="U1: stress <= 15")
    assert "15" in discord.boxes(alice, await edit_form(discord, channel, alice))["sheet"]


async def test_a_form_opened_before_newer_orders_replaces_them_only_when_asked_again(discord, channel, alice):
    await start_duel(discord, channel, alice)
    old = await edit_form(discord, channel, alice)
    await discord.ask(alice, channel, "orders", text="U1: stress <= 15")
    refused = await discord.submit(alice, old, sheet="U1: stress <= 7")
    assert "Not saved" in refused.text and "<= 7" in refused.text and "15" in refused.text
    assert "15" in discord.boxes(alice, await edit_form(discord, channel, alice))["sheet"]
    assert "Saved." in (await discord.submit(alice, await press(discord, alice, refused.original, "Fix it"))).text
    assert "7" in discord.boxes(alice, await edit_form(discord, channel, alice))["sheet"]


async def test_a_form_that_the_first_release_showed_is_still_saved(discord, channel, alice):
    await start_duel(discord, channel, alice)
    shown = await edit_form(discord, channel, alice)
    shown.form["custom_id"] = shown.form["custom_id"].partition("]")[0] + "]]"
    assert "Saved." in (await discord.submit(alice, shown, sheet="U1: stress <= 7")).text


async def test_the_shipyards_forms_are_kept_apart_and_lose_no_newer_change(discord, channel, alice):
    bench = (await discord.ask(alice, channel, "shipyard design", name="Pelor", like="frigate")).original
    old, new = [await press(discord, alice, bench, "Type systems") for _ in range(2)]
    assert "systems" in discord.boxes(alice, old)
    numbers = await press(discord, alice, bench, "Crew and power")
    assert "crew" in discord.boxes(alice, numbers)
    await discord.submit(alice, new, systems="radar")
    assert "Not saved" in (await discord.submit(alice, old, systems="intercom")).text
    assert "Not saved" not in (await discord.submit(alice, numbers, crew="9")).text
    assert "radar" in discord.boxes(alice, await press(discord, alice, bench, "Type systems"))["systems"].lower()


async def test_two_picks_in_a_list_arrive_as_labels_and_both_count(discord, channel, alice):
    first, *_ = await discord.suggest(alice, channel, "battle new", "options", "sensors")
    both, *_ = await discord.suggest(alice, channel, "battle new", "options", first + ", react")
    clean = await discord.ask(alice, discord.channel(), "battle new", scenario="duel", options="sensors, reactor")
    assert clean.original.button("Start")
    assert (await discord.ask(alice, channel, "battle new", scenario="duel", options=both)).text == clean.text


async def test_half_a_label_is_refused_and_not_guessed_at(discord, channel, alice):
    label, *_ = await discord.suggest(alice, channel, "battle new", "options", "sensors")
    refused = await discord.ask(alice, channel, "battle new", scenario="duel", options=label[:15] + ", ion-power")
    assert "Part of a suggestion is left in options" in refused.text
    assert (await discord.suggest(alice, channel, "battle new", "options", label[:15]))[0] == label


async def test_a_private_thread_takes_a_battle_only_once_the_bot_is_in_it(discord, channel, alice):
    thread = discord.channel(type=PRIVATE_THREAD, parent=channel.id)
    assert "mention me" in (await discord.ask(alice, thread, "battle new", scenario="duel")).text
    thread.bot_added = True
    await start_duel(discord, thread, alice)
    await until(lambda: len(thread.posts) == 2)


async def test_posts_that_a_private_thread_refuses_are_explained_and_move_with_the_game(bot, discord, channel, alice):
    thread = discord.channel(type=PRIVATE_THREAD, parent=channel.id, bot_added=True)
    await open_duel(discord, thread, alice)
    thread.bot_added = False
    assert "mention me" in await told_of_waiting_posts(await discord.ask(alice, thread, "battle start"))
    (game,) = await discord.suggest(alice, channel, "gm move", "game")
    assert (await discord.ask(alice, channel, "gm move", game=game)).text == "Moved."
    await until(lambda: any("begins" in post.content for post in channel.posts), 10)
    with files.inspect(bot.database) as db:
        assert not outbox.waiting(db, thread.id)


@pytest.mark.parametrize("clock_ahead", [0, 3600])
async def test_commands_replayed_too_late_by_a_resumed_gateway_change_nothing(discord, channel, alice, clock_ahead):
    await discord.ask(alice, channel, "character roll", **RELL)
    discord.clock_ahead = clock_ahead
    discord.gateway.drop()
    failed = []
    for _ in range(2):
        discord.next_delay = 10
        failed.append(await discord.slash(alice, channel, "character xp", amount=500))
    await until(lambda: all(each.expired for each in failed))
    text = (await discord.ask(alice, channel, "character xp", amount=5)).text
    assert "5 XP" in text and "05" not in text


async def test_a_command_held_up_on_the_way_changes_nothing(discord, channel, alice):
    await discord.ask(alice, channel, "character roll", **RELL)
    discord.next_delay = 10
    late = await discord.slash(alice, channel, "character xp", amount=500)
    await until(lambda: late.expired)
    assert "505" not in (await discord.ask(alice, channel, "character xp", amount=5)).text


@pytest.mark.parametrize("clock_ahead", [-3600, 3600])
async def test_a_host_whose_clock_is_wrong_still_plays_and_opens_forms(discord, channel, alice, clock_ahead):
    discord.clock_ahead = clock_ahead
    await start_duel(discord, channel, alice)
    saved = await discord.submit(alice, await edit_form(discord, channel, alice), sheet="U1: stress <= 7")
    assert "Saved." in saved.text and not saved.deferred


async def test_people_are_named_legibly_with_no_ping_even_after_a_restart(bot, discord, channel, alice):
    bob = snowflake()
    discord.nicks |= {alice: "Alice", bob: "**Bob** @everyone"}
    await open_duel(discord, channel, alice, bob)
    await restart(bot)
    await discord.ask(alice, channel, "battle start")
    opening, report = await until(lambda: len(channel.posts) == 2 and channel.posts)
    status = (await discord.ask(alice, channel, "battle status")).original
    for message in (opening, status):
        assert "@Alice" in message.shown and "@\\*\\*Bob\\*\\* @\u200beveryone" in message.shown and not message.pings
    assert set(report.pings) == {alice, bob} and f"<@{bob}>" in report.content
    assert not [message for message in channel.messages if "unknown-user" in message.shown]


async def test_an_answer_does_not_wait_for_a_name_that_discord_will_not_give(bot, discord, channel, alice):
    await open_duel(discord, channel, alice)
    await restart(bot)

    async def no_members(request, proceed):
        return respond({}, 503) if request.match_info.route.name == "member" else proceed()

    discord.interfere = no_members
    status = await discord.ask(alice, channel, "battle status")
    assert f"@user{alice}" in status.text and "<@" in status.text


async def test_a_server_without_the_bot_user_is_given_the_invite_link(discord, alice):
    refused = await discord.ask(alice, discord.channel(guild=GUILD_WITHOUT_BOT), "battle new", scenario="duel")
    assert "not a member" in refused.text and INVITE in refused.text and "View Channel" not in refused.text


async def test_a_dm_that_refuses_posts_is_explained_and_tried_again(discord, alice):
    dm = discord.dm(alice)
    dm.closed = True
    await discord.ask(alice, dm, "battle new", scenario="duel")
    await discord.ask(alice, dm, "battle join")
    await discord.ask(alice, dm, "battle computer", level="cadet")
    note = await told_of_waiting_posts(await discord.ask(alice, dm, "battle start"))
    assert "share a server" in note and INVITE in note and "View Channel" not in note
    dm.closed = False
    await discord.ask(alice, dm, "battle status")
    await until(lambda: len(dm.posts) == 2, 10)


async def test_posts_go_on_in_a_voice_channel_whose_history_is_closed(discord, alice):
    voice = discord.channel(type=VOICE)

    async def one_fault(request, proceed):
        if request.match_info.route.name != "post":
            return proceed()
        discord.interfere = None
        proceed()
        return respond({}, 503)

    await open_duel(discord, voice, alice)
    discord.interfere = one_fault
    await discord.ask(alice, voice, "battle start")
    await until(lambda: any(post.button("Ready") for post in voice.posts), 10)
    assert len(voice.posts) == 2
