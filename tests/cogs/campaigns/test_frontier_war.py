"""The Frontier War, played to its end through its commands."""

import os
from functools import partial

import pytest

import data
from engine.campaign.computer import conquest
from tests.campaigning import RELL, WAR, begin, play_out, said, session_of, stored
from tests.tabletop import say

WHOLE = data.read("campaigns/frontier-war.toml").decode()
SHORT = WHOLE.replace("rounds = 18", "rounds = 3\nbattle_turns = 3")


async def order_as_the_computer_would(env, channel, member, game, side):
    for step in conquest.STEPS if game.kind == "campaign" else ():
        for line in list(step(stored(env).view(side), "admiral")):
            assert "orders saved" in await say(member, channel, "campaign orders", text=line), line


async def test_a_short_war_has_a_battle_in_a_thread_and_closes_with_its_history(env, channel, alice, bob):
    await begin(channel, alice, alice, bob, SHORT)
    await alice.slash(channel, "campaign orders", text="Patrol: attack Terledrom, fight")
    (thread,) = await play_out(env, channel, [alice, bob])
    assert "Sathar defends" in said(channel.threads[0]) and channel.threads[0].id == thread
    assert "Sathar wins: the last round is over" in said(channel)
    history = channel.last_message
    assert "The history of The Frontier War" in history.content and "Battle of Fromeltar" in history.content
    assert [each.filename for each in history.attachments] == ["campaign-replay.gif"]


@pytest.mark.skipif(not os.environ.get("KNIGHTHAWKS_WHOLE_WARS"), reason="it takes a minute or so")
async def test_the_whole_war_is_played_to_its_end(env, channel, alice):
    await begin(channel, alice, alice, None, None)
    await alice.slash(channel, "campaign orders", text="all: fight")
    assert await play_out(env, channel, [alice], partial(order_as_the_computer_would, env, channel))
    assert stored(env).world.outcome and "Famous ships" in channel.last_message.content


async def test_time_runs_on_and_a_settled_battle_pays_a_character(env, channel, alice, bob):
    text = WAR.replace("idle_rounds = 1", "idle_rounds = 9").replace("settle_at = 100", "")
    await begin(channel, alice, alice, bob, text.replace('class = "destroyer"', 'class = "freighter"'))
    await alice.slash(channel, "character enter", **RELL, skills="computer 3, astrogation 3")
    await alice.slash(channel, "campaign crew", ship="Pelor", station="astrogator")
    await alice.slash(channel, "campaign orders", text="jump Hive")
    await alice.slash(channel, "campaign ready")
    await bob.slash(channel, "campaign ready")
    assert not channel.threads
    assert "Round 1: UPF took Mid." in said(channel) and "settled at once" in said(channel)
    assert session_of(env, 1).status == "over"
    earned = stored(env).sides["UPF"].fleets[0].ships[0].xp
    assert earned >= 3 + 2 and f"{earned} XP to spend" in await say(alice, channel, "character sheet")
