"""Slow games: deadlines, outages, lost channels, and the people who come and go."""

import json
import re
from datetime import timedelta

import discord
import pytest
from click.testing import CliRunner
from discord.utils import utcnow

from games.store import outbox
from terminal import cli
from tests.tabletop import APART, CLOSE, begin, come_what_may, confirm, public, say, scenario, text_of, with_button

FILE = "trial.toml", scenario(*APART)


def shown_deadline(text):
    return int(re.search(r"<t:(\d+):f>", text)[1])


def reports(channel):
    return len(with_button(channel, "Details"))


@pytest.fixture
async def thread(env, channel):
    made = await env.bot.get_channel(channel.id).create_thread(name="battle", type=discord.ChannelType.public_thread)
    await env.settle()
    return next(each for each in channel.threads if each.id == made.id)


async def archive_it(env, thread):
    await env.bot.get_channel(thread.id).edit(archived=True)
    await env.settle()
    assert env.bot.get_channel(thread.id) is None


async def test_a_pause_and_a_restart_move_the_shown_and_the_real_deadline_alike(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, deadline="48h")
    first = shown_deadline(public(channel)[-1].content)
    await env.wait(hours=10)
    await bob.slash(channel, "battle pause")
    await env.restart(hours=5)
    await bob.slash(channel, "battle resume")
    for text in (public(channel)[-1].content, await say(alice, channel, "battle status")):
        assert shown_deadline(text) - first == pytest.approx(5 * 3600, abs=2)
    await env.wait(hours=37, minutes=59)
    assert reports(channel) == 1
    await env.wait(minutes=2)
    assert reports(channel) == 2


async def test_three_days_down_give_one_grace_period_and_no_burst(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, deadline="24h")
    await env.restart(days=3)
    await env.restart()
    [notice] = [message.content for message in public(channel) if "offline" in message.content]
    assert shown_deadline(notice) == pytest.approx((utcnow() + timedelta(hours=24)).timestamp(), abs=60)
    assert reports(channel) == 1
    await env.wait(hours=24, minutes=1)
    await env.wait(minutes=1)
    assert reports(channel) == 2


async def test_a_report_that_was_saved_but_not_posted_arrives_after_a_restart(env, channel, alice):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=FILE)
    env.bot.store.on_commit = lambda: None
    await alice.slash(channel, "ready")
    assert reports(channel) == 1
    await env.restart()
    assert reports(channel) == 2


async def test_with_attachments_refused_and_dms_closed_the_text_goes_out_and_no_secret(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, deadline="24h", options="sensors")
    await bob.slash(channel, "settings", reminders="dm")
    await bob.slash(channel, "orders", text="S1: intercept U2")
    env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    env.inject_error("POST", f"/channels/{channel.id}/messages", status=403, code=50013)
    for member in (alice, bob):
        await member.slash(channel, "ready")
    report, reminder = public(channel)[-2:]
    assert reports(channel) == 2 and "Attach Files" in report.content and not report.attachments
    assert "could not send this by DM" in reminder.content and "turn 2" in await say(bob, channel, "battle status")
    assert not any("intercept" in message.content for message in public(channel))


async def test_a_deleted_channels_game_is_parked_and_can_be_moved(env, guild, channel, alice, bob):
    doomed, refuge = guild.create_text_channel("doomed"), guild.create_text_channel("refuge")
    for each in (doomed, channel):
        await begin(each, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, deadline="24h")
    await env.bot.get_channel(doomed.id).delete()
    await env.wait(hours=25)
    assert reports(channel) == 2 and "/gm move" in alice.user.dm_channel.last_message.content
    with env.bot.store.read() as db:
        assert not outbox.waiting(db, doomed.id)
    assert "Parked" in await say(bob, channel, "games")
    assert "already has a battle" in await say(alice, channel, "gm move")
    await alice.slash(refuge, "gm move")
    await env.wait(hours=25)
    assert reports(refuge) == 2
    onward = guild.create_text_channel("onward")
    await alice.slash(refuge, "gm move", channel=onward)
    assert reports(onward) == 1 and onward.mention in public(refuge)[-1].content


async def test_privacy_shows_and_deletes_and_the_game_goes_on(env, guild, channel, alice, bob, carol):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE)
    await begin(guild.create_text_channel("solo"), alice, {"UPF": [alice], "Sathar": []}, file=FILE)
    await alice.slash(channel, "settings", timezone="paris", quiet="22-7")
    await alice.slash(channel, "gm deadline", deadline="19:00")
    shown = await alice.slash(channel, "privacy")
    assert shown.ephemeral and "a captain of UPF and its GM" in text_of(shown) and "time zone" in text_of(shown)
    await alice.click(shown.response, label="Delete my data")
    await alice.click(shown.response, label="Delete it all")
    assert await say(alice, channel, "privacy") == "Nothing is stored about you."
    with env.bot.store.read() as db:
        cells = [cell for table in db.tables for row in table.rows for cell in row.values()]
        assert not any(str(alice.id) in str(cell) for cell in cells) and db["sittings"].count == 1
    assert "a former player (GM" in await say(bob, channel, "battle log")
    assert "has seen UPF's secrets" in await say(bob, channel, "battle handover", to=alice)
    await carol.click(with_button(channel, "Take the seat")[-1], label="Take the seat")
    assert "Orders saved" in await say(carol, channel, "orders", text="U1: m1 burn")


async def test_a_simulated_sixty_day_battle(env, guild, thread, alice, bob, carol, tmp_path, monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: "sixty days")
    ann, ben, sam = (guild.add_member(env.create_user(name)) for name in ("ann", "ben", "sam"))
    file = "long.toml", scenario(*CLOSE, "S3 frigate -500,0 S", "U3 frigate 500,9 N", "S4 frigate -500,9 S")
    await begin(thread, carol, {"UPF": [alice, ann], "Sathar": [bob, ben]}, file=file, deadline="3 days", pace="turn")
    began, posted = utcnow(), re.search("[0-9a-f]{64}", public(thread)[-2].content)[0]

    async def play(*members, days=2):
        await env.wait(days=days)
        for member in members:
            await come_what_may(member, member.slash(thread, "ready"))

    await alice.slash(thread, "orders", text="U1: m2 launch seeker at S1")
    await play(alice, ann, bob, ben)
    await env.restart(minutes=1)
    for _ in range(3):
        await play(alice, ann, bob)
        await env.wait(days=1, minutes=1)
    await sam.click(with_button(thread, "Take the seat")[-1], label="Take the seat")
    assert "standing orders ran" in await say(sam, thread, "battle log")
    assert "no seat" in await say(ben, thread, "ready")
    captains = alice, ann, bob, sam
    await play(*captains)

    await ann.slash(thread, "battle pause")
    await env.restart(days=10)
    await bob.slash(thread, "battle resume")
    await play(*captains)
    await confirm(bob, thread, "gm rewind")
    await ann.click(with_button(thread, "Agree")[-1], label="Agree")
    assert "turn 6" in await say(sam, thread, "battle status")

    await play(alice, ann)
    await archive_it(env, thread)
    before = reports(thread)
    await env.wait(days=1, minutes=1)
    assert reports(thread) == before + 1
    await (await env.bot.fetch_channel(thread.id)).edit(archived=False)

    await env.restart(days=4)
    while utcnow() - began < timedelta(days=60):
        await play(*captains)
    await confirm(sam, thread, "battle concede")
    assert "UPF wins" in public(thread)[-1].content

    raw = await (await ben.slash(thread, "battle export")).response.attachments[0].read()
    path = tmp_path / "battle.json"
    path.write_bytes(raw)
    checked = CliRunner().invoke(cli, ["verify", str(path), "--hash", posted])
    assert checked.exit_code == 0 and "Verified" in checked.output and "Rewound" in checked.output
    export = json.loads(raw)
    roll = export["chapters"][1]["stop"]["rolls"][2]
    roll[2] = roll[2] % roll[1] + 1
    path.write_text(json.dumps(export))
    checked = CliRunner().invoke(cli, ["verify", str(path)])
    assert checked.exit_code == 1 and "Roll 3 differs" in checked.output


async def test_a_short_outage_costs_no_turn(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, deadline="2 minutes")
    await env.restart(minutes=3)
    assert reports(channel) == 1
    await env.wait(minutes=3)
    assert reports(channel) == 2


async def test_no_deadline_passes_while_the_report_cannot_be_posted(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, pace="turn", deadline="1 hour")
    env.inject_error("POST", f"/channels/{channel.id}/messages", status=403, code=50013, times=12)
    for member in (alice, bob):
        await member.slash(channel, "ready")
    for _ in range(30):
        await env.wait(minutes=10)
    assert reports(channel) == 2 and "I could not post" in public(channel)[-1].content
    await alice.slash(channel, "ready")
    await env.wait(minutes=61)
    assert reports(channel) == 3
