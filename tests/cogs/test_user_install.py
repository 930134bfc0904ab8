"""The commands that a user can install for themselves, used where the bot is no member."""

import discord
import pytest

from tests.cogs.test_tutorial import finished
from tests.tabletop import files_of, public, say, text_of

ELSEWHERE = "4242424242424242"
RELL = {"name": "Rell", "race": "Vrusk", "area": "technological", "skills": "technician, computer"}


def in_a_strange_server(payload):
    payload["guild_id"] = payload["channel"]["guild_id"] = ELSEWHERE
    payload["guild"] = {"id": ELSEWHERE, "locale": "en-US", "features": []}


def in_a_group_dm(payload):
    user = payload.pop("member")["user"]
    del payload["guild_id"]
    channel = {"id": payload["channel_id"], "type": 3, "name": None, "owner_id": user["id"], "recipients": [user]}
    payload.update(user=user, context=2, channel=channel)


@pytest.fixture(params=[in_a_strange_server, in_a_group_dm])
def installed(request, env, monkeypatch):
    """simcord has no user installs, so each interaction is rewritten into one."""
    parsers = env.bot._connection.parsers
    parse, rewritten = parsers["INTERACTION_CREATE"], []

    def as_installed(payload):
        payload.update(authorizing_integration_owners={"1": payload["member"]["user"]["id"]}, app_permissions="0")
        request.param(payload)
        rewritten.append(payload)
        parse(payload)

    monkeypatch.setitem(parsers, "INTERACTION_CREATE", as_installed)
    yield
    assert rewritten


@pytest.mark.parametrize("name", ["roll", "check", "character", "jump", "help", "rules", "tutorial", "privacy"])
async def test_discord_is_told_that_users_can_install_it(env, name):
    described = env.bot.tree.get_command(name).to_dict(env.bot.tree)
    assert (described["integration_types"], described["contexts"]) == ([0, 1], [0, 1, 2])


async def test_dice_checks_and_characters(installed, channel, alice, bob):
    first = await alice.slash(channel, "roll", dice="2d1 P1")
    assert (text_of(first), first.ephemeral) == ("P1: 2d1 (1, 1) = **2**", False)
    assert "rolled again" in text_of(await bob.click(first.response, label="Roll again"))
    assert "Success 45%" in await say(alice, channel, "roll", dice="d100 vs 45", odds=True)
    await alice.slash(channel, "character roll", **RELL)
    award = await bob.slash(channel, "character xp", amount=10, player=alice)
    await alice.click(award.response, label="Accept")
    assert "Bought piloting 1" in await say(alice, channel, "character train", skill="piloting")
    assert "needing 60 or less" in await say(alice, channel, "check", skill="open lock")
    [file] = files_of(await alice.slash(channel, "character export"))
    assert "Piloting 1" in await say(bob, channel, "character import", file=(file.filename, await file.read()))
    assert "added to the server" in await say(alice, channel, "character crew", station="pilot")


async def test_crews_are_not_refused_in_the_bots_own_dm(env, monkeypatch):
    monkeypatch.setattr(discord.Interaction, "is_user_integration", lambda _: True)
    assert "no battle" in text_of(await env.create_user("dana").slash("character crew"))


async def test_the_longest_answers_stay_within_five_follow_ups(installed, channel, alice):
    for options in ({"dice": "30 100d100"}, {"dice": ";".join(["d100"] * 30), "odds": True}):
        result = await alice.slash(channel, "roll", **options)
        assert "1d100" in text_of(result) or files_of(result)
        assert len(result.followups) <= 5


async def test_the_rules_a_jump_and_the_tutorial(installed, channel, alice):
    assert "The void" in await say(alice, channel, "rules", topic="misjump")
    assert "Plotting: 80 hours" in await say(alice, channel, "jump", light_years=8)
    assert files_of(await alice.slash(channel, "tutorial"))


async def test_the_tutorials_last_button_says_how_to_get_a_real_battle(installed, channel, alice):
    hand = await finished(alice, channel)
    said = text_of(await hand.press("Start a real battle"))
    assert "type /battle new there" in said and "oauth2/authorize" in said
    assert not public(channel)


async def test_their_data_can_be_seen_and_deleted(installed, channel, alice):
    await alice.slash(channel, "character roll", **RELL)
    await alice.slash(channel, "tutorial")
    shown = await alice.slash(channel, "privacy")
    assert "The character Rell" in text_of(shown)
    for label in ("Delete my data", "Delete it all"):
        await alice.click(shown.response, label=label)
    assert await say(alice, channel, "privacy") == "Nothing is stored about you."
