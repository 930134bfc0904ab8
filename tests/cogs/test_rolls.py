import re

import pytest

from games.store import rolls


async def test_a_bare_roll_is_a_public_d100(channel, alice):
    result = await alice.slash(channel, "roll")
    assert re.fullmatch(r"1d100 \((\d+)\) = \*\*\1\*\*", result.response.content)
    assert not result.ephemeral


async def test_it_works_in_a_dm(env):
    result = await env.create_user("dana").slash("roll", dice="3d1+2 vs 5 repair")
    assert result.response.content == "repair: 3d1 (1, 1, 1) + 2 = **5**, success (needs 5 or less)"


@pytest.mark.parametrize("label", ["hit", "a long story " * 12 + "ends"])
async def test_anyone_can_roll_again_after_a_restart(env, channel, alice, bob, label):
    first = await alice.slash(channel, "roll", dice=f"2d1 {label}")
    await env.restart(days=3)
    again = await bob.click(first.response, label="Roll again")
    assert again.response.content == f"@bob rolled again\n{label}: 2d1 (1, 1) = **2**"


async def test_a_private_roll_stays_private_when_rolled_again(channel, alice):
    first = await alice.slash(channel, "roll", dice="d6", private=True)
    assert first.ephemeral
    assert (await alice.click(first.response, label="Roll again")).ephemeral


async def test_a_forgotten_long_roll_says_so(env, channel, alice):
    first = await alice.slash(channel, "roll", dice="d6 " + "long " * 30)
    with env.bot.store.write() as db:
        assert rolls.held(db, alice.id)
        rolls.forget(db, alice.id)
        assert not rolls.held(db, alice.id)
    assert "Type this one again" in (await alice.click(first.response, label="Roll again")).response.content


async def test_a_label_is_shown_literally(channel, alice):
    content = (await alice.slash(channel, "roll", dice="d1 **a** `b` @everyone <@&123>")).response.content
    assert content == "\\*\\*a\\*\\* \\`b\\` @\u200beveryone \\<@&123>: 1d1 (1) = **1**"


async def test_the_largest_roll_keeps_its_totals_and_attaches_every_die(channel, alice):
    result = await alice.slash(channel, "roll", dice="5 1000d1000000 " + "_" * 200)
    [file] = result.response.attachments
    working = (await file.read()).decode().splitlines()
    dice = [[int(face) for face in line.split("(")[1].split(")")[0].split(",")] for line in working]
    assert [len(each) for each in dice] == [1000] * 5
    assert re.findall(r"\*\*(\d+)\*\*", result.response.content) == [str(sum(each)) for each in dice]


async def test_a_mistake_is_explained_privately(channel, alice):
    result = await alice.slash(channel, "roll", dice="d20 attack +5")
    assert result.ephemeral
    assert "but not “attack +5”" in result.response.content


async def test_odds(channel, alice):
    assert "Success 45%" in (await alice.slash(channel, "roll", dice="d100 vs 45", odds=True)).response.content


async def test_a_saved_roll_is_typed_by_name_or_picked_from_a_menu(env, channel, alice, bob):
    async def said(member, **options):
        return (await member.slash(channel, "roll", **options)).response.content

    assert "Saved" in await said(alice, dice="2d1", save="Laser")
    assert "Saved" in await said(alice, dice="3d1", save="laser")
    await env.restart()
    assert await said(alice, dice="LASER +2") == "laser: 3d1 (1, 1, 1) + 2 = **5**"
    assert "/saved" in await said(bob, dice="laser")
    menu = (await alice.slash(channel, "saved")).response
    [rolled] = (await alice.select(menu, ["laser"], custom_id='["roll.saved"]')).followups
    assert rolled.content.endswith("laser: 3d1 (1, 1, 1) = **3**") and not rolled.ephemeral
    assert "no saved rolls" in (await alice.select(menu, ["laser"], custom_id='["roll.unsave"]')).response.content
