"""However a battle ends, its result reaches the campaign once; and an undo takes it back."""

import pytest

from engine.campaign.model.state import save
from games.store import characters
from tests.campaigning import RELL, WAR, Rolls, begin, play, said, session_of, stored, until
from tests.tabletop import confirm, say, text_of, with_button


def ships(env, side="UPF"):
    return {ship.name: ship for ship in stored(env).sides[side].vessels()}


def xp_of_rell(env):
    with env.bot.store.read() as db:
        return characters.get(db, 1).character.xp


async def meet(channel, gm, upf, sathar):
    await upf.slash(channel, "character enter", **RELL, skills="computer 3, astrogation 3")
    await begin(channel, gm, upf, sathar)
    await upf.slash(channel, "campaign crew", ship="Pelor", station="astrogator")
    await play(channel, (upf, "jump Mid"), (sathar, "jump Mid"))
    return channel.threads[-1]


@pytest.mark.parametrize(("ending", "xp", "vipers"), [("concede", 5, 0), ("draw", 3, 1), ("end", 0, 1), ("lost", 5, 0)])
async def test_each_ending_comes_home_once(env, guild, channel, alice, bob, carol, ending, xp, vipers):
    thread = await meet(channel, carol, alice, bob)
    await carol.slash(thread, "gm edit", ship="U1", hull=31, ammo="T 1")
    await env.restart()
    if ending == "lost":
        await env.bot.get_channel(thread.id).delete()
        await env.settle()
        assert "/gm move game:2" in await say(alice, channel, "campaign status")
        await carol.slash(thread := guild.create_text_channel("elsewhere"), "gm move", game="2")
    if ending == "draw":
        for member in (alice, bob):
            await member.slash(thread, "battle draw")
    else:
        await (confirm(carol, thread, "gm end") if ending == "end" else confirm(bob, thread, "battle concede"))
    assert "cannot be rewound" in await say(carol, thread, "gm rewind")
    await env.restart(days=2)
    pelor = ships(env)["Pelor"]
    assert (pelor.condition.hull, pelor.condition.rounds, pelor.xp, xp_of_rell(env)) == (31, {"T": 1}, xp, xp)
    assert len(ships(env, "Sathar")) == vipers and said(channel).count("Battle of Mid, round 1: ") == 1
    assert "Hull left after the battle at Mid: Pelor 31/40" in await say(alice, channel, "campaign log")


async def test_one_tap_leaves_a_battle_to_the_computer(env, channel, alice, carol):
    await begin(channel, alice, alice, None)
    await alice.slash(channel, "campaign edit", what="add ship", side="Sathar", target="Home", value="fighter")
    await play(channel, (alice, "hold"))
    [bulletin] = with_button(channel, "Leave it to the computer")
    assert "no seat" in text_of(await carol.click(bulletin, label="Leave it to the computer"))
    assert "computer fights for you" in text_of(await alice.click(bulletin, label="Leave it to the computer"))
    await until(env, lambda: not stored(env).world.fronts)
    assert "out of date" in text_of(await alice.click(bulletin, label="Leave it to the computer"))


async def test_the_computer_takes_a_teams_battle_once_each_captain_has_left_it(env, channel, alice, bob, carol):
    await alice.slash(channel, "campaign new", file=("war.toml", WAR.encode()))
    for member, side in ((alice, "UPF"), (bob, "UPF"), (carol, "Sathar")):
        await member.slash(channel, "campaign join", side=side)
    await alice.slash(channel, "campaign start")
    await play(channel, (alice, "jump Mid"), (bob, "jump Mid"), (carol, "jump Mid"))
    [bulletin] = with_button(channel, "Leave it to the computer")
    assert "others must leave first" in await say(alice, channel.threads[-1], "battle computer")
    assert "team fights on" in text_of(await alice.click(bulletin, label="Leave it to the computer"))
    assert [seat.user for seat in session_of(env, 2).team("UPF")] == [bob.id]
    assert "computer fights for you" in text_of(await bob.click(bulletin, label="Leave it to the computer"))
    assert list(session_of(env, 2).computers) == ["UPF"]
    assert len(session_of(env, 1).team("UPF")) == 2
    await alice.slash(channel.threads[-1], "battle join")
    assert [seat.user for seat in session_of(env, 2).team("UPF")] == [alice.id]


async def test_a_neutral_gm_undoes_a_round_with_its_losses_and_xp(env, channel, alice, bob, carol):
    await confirm(bob, await meet(channel, carol, alice, bob), "battle concede")
    assert xp_of_rell(env) == 5
    await confirm(carol, channel, "campaign undo")
    assert (xp_of_rell(env), ships(env)["Pelor"].xp, list(ships(env, "Sathar"))) == (0, 0, ["Viper"])
    assert "jump to Mid" in await say(alice, channel, "campaign orders")
    assert "no round to undo" in await say(carol, channel, "campaign undo")
    await play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    await confirm(bob, channel.threads[1], "battle concede")
    assert xp_of_rell(env) == 5


async def test_a_gm_who_plays_needs_consent_to_undo(env, channel, alice, bob, carol):
    thread = await meet(channel, alice, alice, bob)
    assert "Only this campaign's players" in await say(carol, channel, "campaign undo")
    for _ in range(2):
        await confirm(alice, channel, "campaign undo")
    assert stored(env).world.fronts and said(channel).count("asks to undo round 1") == 1
    await confirm(bob, channel, "campaign undo")
    assert not stored(env).world.fronts and "is over" in await say(bob, thread, "ready")
    assert stored(env).sides["UPF"].credits == 5_000_000


async def test_a_long_campaign_stays_small_and_keeps_its_records(env, channel, alice, carol):
    await begin(
        channel, carol, alice, None, WAR.replace('{ between = ["Mid", "Hive"] }, ', "").replace("[10, 0]", "[90, 0]")
    )
    sizes = []
    for number in range(12):
        await env.wait(minutes=1)
        await play(channel, (alice, f"jump {('Mid', 'Home')[number % 2]}"))
        campaign = stored(env)
        sizes.append(len(save(campaign.sides["UPF"])) + len(save(campaign.world)))
    assert sizes[-1] < sizes[3] + 20
    await confirm(carol, channel, "campaign undo")
    await alice.slash(channel, "campaign ready")
    ledger = await say(alice, channel, "campaign ledger", rounds=20)
    assert "Opening balance" in ledger and ledger.count("Income") == ledger.count("Fuel") == 12
    # Each round pays 150,000 and burns three pellets.
    assert "Brought forward: 6,200,000 Cr" in await say(alice, channel, "campaign ledger", rounds=2)
    assert (await say(alice, channel, "campaign log", rounds=20)).count("has arrived") == 12
    assert await say(carol, channel, "campaign log", rounds=20) == "**Round 1**\nUPF took Mid."


async def test_a_refused_edit_is_no_secret_look(channel, alice, bob, carol):
    await begin(channel, carol, alice, bob)
    assert "Viper" in await say(carol, channel, "campaign edit", what="remove", side="Sathar", target="zzz")
    assert "every side's secrets" in said(channel)


async def test_an_undo_gets_past_a_battle_whose_saves_are_damaged(env, channel, alice, bob, carol):
    await meet(channel, carol, alice, bob)
    with env.bot.store.write() as db:
        db.execute("UPDATE battle_snapshots SET state = 'x'")
    await confirm(carol, channel, "campaign undo")
    assert "orders saved" in await say(alice, channel, "campaign orders", text="hold")


async def test_a_misjump_and_its_rescue_are_told_to_their_side_alone(monkeypatch, channel, alice, bob, carol):
    monkeypatch.setattr("engine.campaign.play.rounds.KeyedDice", lambda secret: Rolls(100))
    await begin(
        channel,
        carol,
        alice,
        bob,
        WAR.replace("[0, -4]", "[0, -18]").replace("[settings]", "[settings]\nround_days = 20"),
    )
    asked = await alice.slash(channel, "campaign orders", text="chart Void")  # 50 + 40 - 90: no chance
    await alice.click(asked.response.message, label="Confirm")
    await alice.slash(channel, "campaign ready")
    await play(channel, (bob, "hold"))
    assert "misjumped on the way to Void" in await say(alice, channel, "campaign orders")
    for member in (bob, carol):
        seen = await say(member, channel, "campaign status") + await say(member, channel, "campaign log")
        assert "Void" not in seen + said(channel)
    await carol.slash(channel, "campaign edit", what="move fleet", side="UPF", target="First", value="Void")
    assert "at Void" in await say(alice, channel, "campaign status") and "Void" not in said(channel)


async def test_a_battle_that_was_left_to_the_computer_can_be_taken_back_but_not_crossed(channel, alice, bob):
    await begin(channel, alice, alice, bob)
    await bob.slash(channel, "campaign battles", fought_by="computer")
    await play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
    [thread] = channel.threads
    assert "cannot play Sathar" in await say(alice, thread, "battle join", side="Sathar")
    await bob.slash(thread, "battle join")
    assert "took a seat for Sathar" in said(thread)


async def test_the_first_chapter_of_a_series_can_be_undone(channel, alice, bob, carol):
    await begin(channel, carol, alice, bob, None, campaign="admiral-kraal")
    await confirm(bob, channel.threads[0], "battle concede")
    assert "fresh ships" in await say(alice, channel, "campaign status")
    await confirm(carol, channel, "campaign undo")
    assert "Chapter 1 of 4" in channel.last_message.content and "UPF 0, Sathar 0" in channel.last_message.content
    for member in (alice, bob):
        await member.slash(channel, "campaign ready")
    assert channel.threads[1].name == channel.threads[0].name


async def test_conceding_a_campaign_battle_warns_that_the_ships_are_lost(channel, alice, bob, carol):
    assert "lost to the campaign" in await say(bob, await meet(channel, carol, alice, bob), "battle concede")


async def test_b12_a_first_try_is_confirmed_with_its_odds(channel, alice, bob):
    await begin(channel, alice, alice, bob)
    stale = (await alice.slash(channel, "campaign orders", text="chart Hive")).response.message
    asked = (await alice.slash(channel, "campaign orders", text="chart Void")).response.message
    assert "94% to misjump, 66% to be lost for good, if you confirm it" in asked.content
    assert "Without Confirm, it holds" in await say(alice, channel, "campaign orders")
    assert "have changed" in text_of(await alice.click(stale, label="Confirm"))
    confirmed = text_of(await alice.click(asked, label="Confirm"))
    assert "66% to be lost for good" in confirmed and "confirm" not in confirmed.lower()
