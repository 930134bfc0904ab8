"""A campaign and its battles keep the same secrets, whoever changes seats."""

import pytest

from tests.campaigning import WAR, begin, play
from tests.tabletop import confirm, files_of, say, text_of, with_button
from tests.twins import BATTLE_LOOKS, CAMPAIGN_LOOKS, all_that_is_shown, assert_alike

DARK = WAR.replace("[settings]", '[settings]\noptions = ["sensors"]')
# A campaign's battles start within radar range, so the GM moves a ship out of it.
FAR_AWAY = "900,-7000"


async def meet(channel, gm, upf, sathar, text=WAR):
    await begin(channel, gm, upf, sathar, text)
    await play(channel, (upf, "jump Mid"), (sathar, "jump Mid"))
    return channel.threads[-1]


async def test_a_gm_who_takes_a_campaign_seat_is_no_longer_neutral_in_its_open_battle(channel, alice, bob, carol):
    thread = await meet(channel, carol, alice, bob)
    await bob.slash(thread, "orders", text="S1: flee")
    await alice.slash(channel, "campaign leave")
    await carol.slash(channel, "campaign join", side="UPF")
    for command, options in [("gm look", {"side": "Sathar"}), ("battle export", {"whole": True})]:
        assert "never had a seat" in await say(carol, thread, command, **options)
    [file] = files_of(await carol.slash(thread, "battle export"))
    assert b"flee" not in await file.read()
    await bob.slash(thread, "battle leave")
    assert "seen UPF's secrets" in await say(carol, thread, "battle join", side="Sathar")


@pytest.mark.parametrize("battle_ends", [False, True])
async def test_what_was_seen_in_a_battle_bars_a_seat_in_its_campaign(
    env, guild, channel, alice, bob, carol, battle_ends
):
    thread, dan = await meet(channel, carol, alice, bob), guild.add_member(env.create_user("dan"))
    await carol.slash(thread, "gm look", side="Sathar")
    await bob.slash(thread, "battle handover", to=dan)
    if battle_ends:
        await confirm(dan, thread, "battle concede")
    await alice.slash(channel, "campaign leave")
    assert "seen every side's secrets" in await say(carol, channel, "campaign join", side="UPF")
    assert "seen Sathar's secrets" in await say(dan, channel, "campaign join", side="UPF")


async def test_a_gm_who_looks_at_the_campaign_cannot_then_sit_in_its_open_battle(channel, alice, bob, carol):
    thread = await meet(channel, carol, alice, bob)
    await carol.slash(channel, "campaign status", side="Sathar")
    await alice.slash(thread, "battle leave")
    assert "seen every side's secrets" in await say(carol, thread, "battle join", side="UPF")


async def test_a_gm_who_plays_is_not_alone_because_a_rival_has_stepped_out(channel, alice, bob):
    await begin(channel, alice, alice, bob)
    await bob.slash(channel, "campaign leave")
    assert "Fang" not in await say(alice, channel, "campaign status", side="Sathar")


async def test_one_who_is_made_gm_of_a_lobby_cannot_both_look_and_play(channel, alice, bob):
    await alice.slash(channel, "campaign new", file=("war.toml", WAR.encode()))
    await alice.slash(channel, "gm transfer", user=bob)
    assert "Fang" in await say(bob, channel, "campaign status", side="Sathar")
    assert "seen every side's secrets" in await say(bob, channel, "campaign join", side="UPF")


async def test_twin_campaigns_from_the_lobby_through_a_change_of_seats(env, guild, alice, bob, carol):
    dan, seen = guild.add_member(env.create_user("dan")), []
    for ship, sheet in [("destroyer", "hold"), ("frigate", "jump Mid")]:
        channel = guild.create_text_channel("same")
        await alice.slash(channel, "campaign new", file=("war.toml", WAR.replace("destroyer", ship).encode()))
        await carol.slash(channel, "campaign join", side="Sathar")
        shown = [await all_that_is_shown(channel, carol, dan, CAMPAIGN_LOOKS)]
        await carol.slash(channel, "campaign leave")
        for member, side in [(alice, "UPF"), (bob, "Sathar")]:
            await member.slash(channel, "campaign join", side=side)
        await alice.slash(channel, "campaign start")
        await play(channel, (bob, sheet))
        await bob.slash(channel, "campaign leave")
        await dan.slash(channel, "campaign join", side="Sathar")
        seen.append(shown + [await all_that_is_shown(channel, each, dan, CAMPAIGN_LOOKS) for each in (alice, carol)])
    assert_alike(*seen)


async def test_a_finished_battle_hides_unseen_ships_until_its_campaign_ends(env, guild, alice, bob, carol):
    dan, seen = guild.add_member(env.create_user("dan")), []
    for hull, sheet in [(11, "S1: hold fire"), (22, "S1: flee")]:
        channel = guild.create_text_channel("same")
        thread = await meet(channel, carol, alice, bob, DARK)
        await carol.slash(thread, "gm look", side="UPF")
        await carol.slash(thread, "gm edit", ship="S1", at=FAR_AWAY)
        assert "You edited" in await say(carol, thread, "gm edit", ship="S1", hull=hull)
        await bob.slash(thread, "orders", text=sheet)
        await confirm(alice, thread, "battle concede")
        [finale] = with_button(thread, "Everyone's orders")
        assert "until the campaign is over" in text_of(await alice.click(finale, label="Everyone's orders"))
        assert files_of(await alice.click(finale, label="Replay it all"))
        seen.append([await all_that_is_shown(thread, each, dan, BATTLE_LOOKS) for each in (alice, dan)])
    assert_alike(*seen)
    await confirm(carol, channel, "campaign end")
    assert "S1: flee" in text_of(await alice.click(finale, label="Everyone's orders"))
    assert "The whole battle" in await say(dan, thread, "battle export")
