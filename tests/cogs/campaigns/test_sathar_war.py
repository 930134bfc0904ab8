"""The Second Sathar War through its commands and its panel."""

import os
import re

import pytest

import data
from tests.campaigning import begin, menus, pick, play_out, said, session_of, stored
from tests.tabletop import confirm, say
from tests.twins import CAMPAIGN_LOOKS, all_that_is_shown, assert_alike

NAME = "second-sathar-war"
# The same war, over by the day on which the first wave has been ashore for two.
SHORT = data.read(f"campaigns/{NAME}.toml").decode().replace("rounds = 100", "rounds = 7\nbattle_turns = 2")


async def open_war(channel, gm, upf, sathar, text=None, **options):
    await begin(channel, gm, upf, sathar, text, **({} if text else {"campaign": NAME}), **options)


async def panel_of(member, channel):
    return (await member.slash(channel, "campaign orders")).response


async def test_a_short_war_is_played_to_its_end_with_a_battle_in_a_thread(env, channel, alice):
    await open_war(channel, alice, None, alice, SHORT)
    await alice.slash(channel, "campaign orders", text="condition 3; Fang: fight")
    assert await play_out(env, channel, [alice])
    campaign = stored(env)
    assert campaign.world.round == 7
    assert {"Kawdl-Kit Station"} <= {loss.name for loss in campaign.sides["UPF"].losses}
    assert "UPF wins: Sathar retreated, with 4 fortresses left" in said(channel)


@pytest.mark.skipif(not os.environ.get("KNIGHTHAWKS_WHOLE_WARS"), reason="it takes ten seconds or more")
async def test_the_whole_war_is_played_to_its_end(env, channel, alice):
    await open_war(channel, alice, alice, None, options="replacements, shatter drones")
    await play_out(env, channel, [alice])
    assert re.search("wins: .*(retreated|destroying)", said(channel))
    assert stored(env).sides["UPF"].losses


async def test_the_war_opens_by_taps_and_the_panel_leads_with_the_threats(env, channel, alice, bob):
    await open_war(channel, alice, alice, bob, options="shatter-drones")
    assert stored(env).world.settings.rules == "classic"
    panel = await pick(alice, await panel_of(alice, channel), "Orders for Unattached", "Deploy at White Light")
    await alice.click(panel, label="Ready")
    panel = await pick(bob, await panel_of(bob, channel), "A fleet", "Retreat condition")
    assert "losing 5 heavy cruisers" in (await pick(bob, panel, "Retreat", "Losing 5 heavy")).content
    await bob.slash(channel, "campaign orders", text="Venom: jump Fromeltar")
    assert "At most half of a wave" in await say(bob, channel, "campaign ready")
    await bob.slash(channel, "campaign orders", text="Venom: jump K'tsa-Kar")
    for member in (alice, bob):
        await member.slash(channel, "campaign ready")
    panel = await panel_of(alice, channel)
    assert panel.content.index("Fromeltar, day 5**: 34 ships") < panel.content.index("Task Force Cassidine")
    assert len(panel.content) < 1500
    assert len(menus(panel)[0]["options"]) == 4 + 9
    assert len(await say(alice, channel, "campaign status")) < 4000


async def test_a_militia_told_to_withdraw_is_warned_that_it_must_fight_at_home(channel, alice, bob):
    await open_war(channel, alice, alice, bob)
    assert "must fight" in await say(alice, channel, "campaign orders", text="Fromeltar Militia: withdraw")
    assert "must fight" not in await say(alice, channel, "campaign orders", text="Unattached: withdraw")


async def test_an_option_that_the_campaign_lacks_is_refused(channel, alice):
    assert "has no rules for replacements" in await say(alice, channel, "campaign new", options="replacements")


async def test_twin_wars_that_differ_in_the_retreat_condition_look_alike(env, guild, alice, bob, carol):
    dan, seen = guild.add_member(env.create_user("dan")), []
    for condition in (1, 4):
        channel = guild.create_text_channel("same")
        await open_war(channel, alice, alice, bob)
        await alice.slash(channel, "campaign ready")
        assert "You will retreat" in await say(bob, channel, "campaign orders", text=f"condition {condition}")
        for member in (bob, alice):
            await member.slash(channel, "campaign ready")
        seen.append([await all_that_is_shown(channel, each, dan, CAMPAIGN_LOOKS) for each in (alice, carol)])
    assert_alike(*seen)


async def test_captains_who_divide_a_side_order_and_fight_only_their_own(env, channel, alice, bob, carol):
    await alice.slash(channel, "campaign new", file=("war.toml", SHORT.encode()))
    for member in (alice, bob):
        await member.slash(channel, "campaign join", side="Sathar")
    await alice.slash(channel, "campaign computer", side="UPF")
    await alice.slash(channel, "campaign start")
    dealt = await say(alice, channel, "campaign assign")
    assert [len(re.findall("Fang|Coil|Venom|Maw", line)) for line in dealt.splitlines()] == [2, 2]
    assert f"commanded by <@{bob.id}>" in said(channel)
    assert not re.search("Fang|Coil|Venom|Maw", said(channel))
    assert "no seat for Sathar" in await say(alice, channel, "campaign assign", fleets="Maw", to=carol)
    await alice.slash(channel, "campaign assign", fleets="fang, coil")
    await alice.slash(channel, "campaign assign", fleets="Venom, Maw", to=bob)
    assert "another captain's" in await say(bob, channel, "campaign orders", text="Fang: hold")
    assert "Fang" not in await say(bob, channel, "campaign orders", text="all: jump K'tsa-Kar")
    await alice.slash(channel, "campaign orders", text="Coil: join Fang; Fang: rename Van; Van: fight")
    assert "another captain's" in await say(bob, channel, "campaign orders", text="Van: hold")
    while not (war := session_of(env, 1)).children:
        for member in (alice, bob):
            await member.slash(channel, "campaign ready")
    battle = next(each for each in (session_of(env, number) for number in war.children) if "Fromeltar" in each.title)
    assert [seat.user for seat in battle.seats] == [alice.id]


async def test_a_war_in_progress_is_exported_and_goes_on_elsewhere(env, guild, channel, alice, bob, carol):
    await open_war(channel, carol, alice, bob, options="shatter-drones")
    await alice.slash(channel, "campaign ready")
    await bob.slash(channel, "campaign orders", text="condition 2")
    await alice.slash(channel, "campaign orders", text="Unattached: risk Timeon")
    for member in (alice, bob):
        await member.slash(channel, "campaign ready")
    [file] = (await carol.slash(channel, "campaign export", whole=True)).response.attachments
    elsewhere = guild.create_text_channel("elsewhere")
    await carol.slash(elsewhere, "gm import", file=(file.filename, await file.read()))
    for member, side in ((alice, "UPF"), (bob, "Sathar")):
        await member.slash(elsewhere, "campaign join", side=side)
    await carol.slash(elsewhere, "campaign start")
    before, after = stored(env, 1), stored(env, 2)
    assert (after.sides, after.world.in_sight) == (before.sides, before.world.in_sight)
    for member in (alice, bob):
        await member.slash(elsewhere, "campaign ready")
    assert stored(env, 2).world.round > before.world.round
    await confirm(carol, elsewhere, "campaign end")
