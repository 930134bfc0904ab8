"""Captains who stop playing, and deadlines that give way, in battles and campaigns."""

from datetime import timedelta

import pytest

from games.store import sessions
from tests import campaigning
from tests.tabletop import APART, begin, public, say, scenario, text_of, with_button


async def battle(channel, alice, bob, rules="vector"):
    file = ("trial.toml", scenario(*APART, rules=rules))
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=file, pace="turn", deadline="24h")


async def campaign(channel, alice, bob):
    await campaigning.begin(channel, alice, alice, bob, campaigning.WAR)
    await alice.slash(channel, "gm deadline", deadline="24h")


KINDS = pytest.mark.parametrize(
    ("kind", "open_it", "ready"), [("battle", battle, "ready"), ("campaign", campaign, "campaign ready")]
)


def stored(env, game=1):
    with env.bot.store.read() as db:
        return sessions.get(db, game)


async def bob_misses(env, channel, alice, ready, times=3):
    for _ in range(times):
        await alice.slash(channel, ready)
        await env.wait(hours=24, minutes=1)


@KINDS
async def test_after_three_misses_play_waits_no_more_until_they_are_back(
    env, channel, alice, bob, kind, open_it, ready
):
    await open_it(channel, alice, bob)
    await bob_misses(env, channel, alice, ready)
    assert "absent" in await say(alice, channel, f"{kind} status")
    stop = stored(env).stop
    await alice.slash(channel, ready)
    assert stored(env).stop == stop + 1 and f"<@{bob.id}>" not in public(channel)[-1].content
    await bob.slash(channel, ready)
    await alice.slash(channel, ready)
    await alice.slash(channel, ready)
    assert stored(env).stop == stop + 2 and [seat.user for seat in stored(env).waiting_for] == [bob.id]


@KINDS
async def test_when_the_last_captain_goes_too_it_sleeps(env, channel, alice, bob, kind, open_it, ready):
    await open_it(channel, alice, bob)
    await bob_misses(env, channel, alice, ready)
    stop = stored(env).stop
    for _ in range(8):
        await env.wait(hours=24, minutes=1)
    assert (stored(env).hold, stored(env).stop) == ("dormant", stop + 2)


@KINDS
async def test_the_computer_does_not_race_an_absent_captain(env, channel, alice, bob, kind, open_it, ready):
    await open_it(channel, alice, bob)
    await bob_misses(env, channel, alice, ready)
    stop = stored(env).stop
    await alice.slash(channel, f"{kind} computer")
    for _ in range(3):
        await env.wait(hours=13)
    assert (stored(env).hold, stored(env).stop) == ("dormant", stop)


async def test_an_absent_sides_half_is_played_with_the_other(env, channel, alice, bob):
    await battle(channel, alice, bob, "classic")
    while not stored(env).seat(bob.id).offered:
        await bob_misses(env, channel, alice, "ready", 1)
    await env.wait(minutes=1)
    for _ in range(2):
        stop = stored(env).stop
        await alice.slash(channel, "ready")
        assert stored(env).stop == stop + 1 and [seat.user for seat in stored(env).waiting_for] == [alice.id]


async def test_the_computer_fights_an_absent_captains_campaign_battles(env, channel, alice, bob):
    await campaign(channel, alice, bob)
    await bob_misses(env, channel, alice, "campaign ready")
    await alice.slash(channel, "campaign orders", text="all: jump Hive")
    for _ in range(6):
        if not channel.threads:
            await alice.slash(channel, "campaign ready")
    assert list(stored(env, 2).computers) == ["Sathar"]
    await bob.slash(channel.threads[0], "battle join")
    assert not stored(env, 2).computers


async def test_a_deserted_battle_does_not_stop_its_campaign(env, channel, alice, bob):
    await campaign(channel, alice, bob)
    await alice.slash(channel, "campaign battles", fought_by="computer")
    await campaigning.play(channel, (alice, "all: jump Mid"), (bob, "all: jump Mid"))
    while not channel.threads:
        await alice.slash(channel, "campaign ready")
        await bob.slash(channel, "campaign ready")
    for _ in range(20):
        if stored(env).children:
            await env.wait(hours=24, minutes=1)
    assert stored(env, 2).status == "over" and stored(env).seat(bob.id).offered


@KINDS
async def test_a_deadline_is_extended_once_by_consent(env, channel, alice, bob, carol, kind, open_it, ready):
    await open_it(channel, alice, bob)
    due, stop = stored(env).due, stored(env).stop
    assert "no seat" in await say(carol, channel, f"{kind} extend")
    assert "at most 7 days" in await say(alice, channel, f"{kind} extend", by="8 days")
    assert "like 12h" in await say(alice, channel, f"{kind} extend", by="soon")
    await alice.slash(channel, f"{kind} extend", by="2 days")
    await bob.click(with_button(channel, "Decline")[-1], label="Decline")
    await alice.slash(channel, f"{kind} extend")
    asked = with_button(channel, "Agree")[-1]
    assert "already agreed" in text_of(await alice.click(asked, label="Agree")) and stored(env).due == due
    await env.restart()
    await bob.click(asked, label="Agree")
    assert stored(env).due == due + timedelta(hours=12)
    assert "once already" in await say(bob, channel, f"{kind} extend")
    await env.wait(hours=30)
    assert stored(env).stop == stop
    await env.wait(hours=7)
    assert stored(env).stop == stop + 1
    assert "for an extension" in await say(bob, channel, f"{kind} extend")


async def test_an_absent_side_cannot_hold_up_an_extension(env, channel, alice, bob):
    await battle(channel, alice, bob)
    await bob_misses(env, channel, alice, "ready")
    due = stored(env).due
    await alice.slash(channel, "battle extend", by="1 day")
    assert stored(env).due == due + timedelta(days=1)


@KINDS
async def test_weekday_deadlines_never_fall_at_a_weekend(env, channel, alice, bob, kind, open_it, ready):
    await open_it(channel, alice, bob)
    await alice.slash(channel, "gm deadline", deadline="weekdays 19:00 UTC")
    days = set()
    for _ in range(7):
        days.add(stored(env).due.strftime("%a %H:%M"))
        await alice.slash(channel, ready)
        await bob.slash(channel, ready)
        days.add(stored(env).due.strftime("%a %H:%M"))
        await env.wait(hours=24)
    assert days == {f"{day} 19:00" for day in ("Mon", "Tue", "Wed", "Thu", "Fri")}
