import json

import discord
import pytest

from engine.common.refusal import Refusal
from games import rolls
from games.characters import award
from games.store import characters

RELL = {"name": "Rell", "race": "Vrusk", "area": "technological", "scores": "40 40 50 50 60 70 45 45"}


@pytest.fixture
def say(channel):
    async def said(member, command, **options):
        return (await member.slash(channel, command, **options)).response.content

    return said


@pytest.fixture
def manager(env, guild):
    role = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    return guild.add_member(env.create_user("gm"), roles=[role])


@pytest.fixture
async def rell(say, alice, monkeypatch):
    monkeypatch.setattr(rolls, "d100", lambda: 53)
    await say(alice, "character enter", **RELL, skills="technician 2, computer 3, astrogation 3", xp=40)


async def test_rolling_up_in_a_dm(env, monkeypatch):
    monkeypatch.setattr(rolls, "d100", lambda: 53)
    options = {"name": "Oo", "race": "Yazirian", "area": "military", "skills": "beam, medical", "shift": "INT 5"}
    sheet = (await env.create_user("dana").slash("character roll", **options)).response.content
    assert "STR  35   STA  35\nDEX  50   RS   50\nINT  55   LOG  45" in sheet
    assert "Medical 1 · level 2 costs 20 XP" in sheet


async def test_a_check_from_the_active_character_shows_its_working(env, say, alice, rell):
    await env.restart()
    assert (await say(alice, "check", skill="find loc", difficulty=2)).splitlines() == [
        "**Rell, find location: failure**",
        "Rolled 53 on d100, needing 50 or less",
        "30 (base) + 30 (level 3) + 10 (half of LOG 70, less 25) - 20 (difficulty 2) = 50",
    ]
    assert "Rell, Logic: success" in await say(alice, "check", skill="log")


async def test_a_check_from_typed_figures_needs_no_character(say, bob, rell):
    assert "Give the level" in await say(bob, "check", skill="risk jump", hours=3)
    assert "needing 70 or less" in await say(bob, "check", skill="risk jump", level=4, hours=3)
    assert "Strength: success" in await say(bob, "check", skill="STR", score=53)
    assert "bonus +6" in await say(bob, "check", skill="evasion", level=2)
    assert "the attack misses" in await say(bob, "check", skill="evasion", level=2, base=58)


async def test_a_gm_checks_a_players_character_in_secret(channel, say, alice, bob, manager, rell):
    result = await manager.slash(channel, "check", skill="find location", player=alice, private=True)
    assert result.ephemeral
    assert "Rell, find location: success" in result.response.content
    assert "needs Manage Messages" in await say(bob, "check", skill="LOG", player=alice)


async def test_several_characters_with_one_active(channel, say, alice, bob, rell):
    await say(alice, "character enter", **RELL | {"name": "Oo"})
    assert "**Oo** (active)" in await say(alice, "character list")
    await say(alice, "character use", name="re")
    assert "**Rell** (active)" in await say(alice, "character list")
    assert "Oo, Logic" in await say(alice, "check", skill="LOG", character="oo")
    assert "already have" in await say(alice, "character enter", **RELL | {"name": "RELL"})
    assert "already have" in await say(alice, "character edit", rename="oo")
    assert [each["value"] for each in await alice.autocomplete(channel, "character use", "name", "")] == ["Rell", "Oo"]
    assert "no character" in await say(bob, "character sheet", name="Rell")


async def test_training_and_editing(channel, say, alice, rell):
    [offer] = await alice.autocomplete(channel, "character train", "skill", "pilot")
    assert offer["name"] == "piloting ⟨level 1 costs 10 XP⟩"
    assert "Bought piloting 2 for 30 XP" in await say(alice, "character train", skill="pilot", level=2)
    assert "piloting 3 needs technician 3 (has 2)" in await say(alice, "character train", skill="pilot")
    assert "piloting 2 needs technician 2 (has 0)" in await say(alice, "character edit", skills="technician 0")
    sheet = await say(alice, "character edit", scores="LOG 75")
    assert "10 XP to spend" in sheet
    assert "LOG  75" in sheet
    assert "Technician 2" in sheet


async def test_only_a_manager_chooses_the_books_rules_and_only_for_that_server(say, alice, manager, rell):
    assert "Manage Server" in await say(alice, "character rules", use="book")
    assert "10, 20, 40, 70, 100, 150" in await say(manager, "character rules", use="book")
    assert "technician 6 (has 2)" in await say(alice, "character train", skill="piloting")
    assert "Bought piloting 1" in (await alice.user.slash("character train", skill="piloting")).response.content
    assert "10, 20, 30, 40, 50, 60" in await say(manager, "character rules", use="house")


async def test_an_award_is_accepted_once_and_only_by_its_player(env, channel, say, alice, bob, rell):
    offer = (await bob.slash(channel, "character xp", amount=7, player=alice)).response
    assert "another player" in (await bob.click(offer, label="Accept")).response.content
    [button] = offer.message.components[0].children
    await alice.click(offer, label="Accept")
    # A double tap arrives before the button is gone.
    with pytest.raises(Refusal, match="already accepted"):
        award(env.bot.store, alice.id, None, 7, json.loads(button.custom_id)[-1])
    assert "now has 50 to spend" in await say(alice, "character xp", amount=3)


async def test_export_delete_and_import(channel, say, alice, rell):
    before = await say(alice, "character sheet")
    [file] = (await alice.slash(channel, "character export")).response.attachments
    upload = ("rell.toml", await file.read())
    assert "already have" in await say(alice, "character import", file=upload)
    await say(alice, "character xp", amount=1)
    assert (await say(alice, "character import", file=upload, overwrite=True)).endswith(before)
    await alice.click((await alice.slash(channel, "character delete", name="Rell")).response, label="Delete")
    assert "no characters" in await say(alice, "character list")
    assert (await say(alice, "character import", file=upload)).endswith(before)


async def test_forgetting_a_user_leaves_the_others(env, say, alice, bob, rell):
    await say(bob, "character enter", **RELL)
    with env.bot.store.write() as db:
        [gone] = characters.owned(db, alice.id)
        characters.forget(db, alice.id)
        assert (characters.held(db, alice.id), characters.held(db, bob.id)) == ([], ["The character Rell"])
        assert characters.award_xp(db, gone.id, 5) is None


async def test_privacy_lists_characters(say, alice, rell):
    assert "The character Rell" in await say(alice, "privacy")
