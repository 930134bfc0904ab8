import pytest
from discord.utils import utcnow

from engine.party.state import Party
from games import rolls
from games.sessions import people
from games.store import characters, parties

SHEET = {"race": "Human", "area": "military", "scores": "STR/STA 61/40 DEX/RS 45/52 INT/LOG 60 PER/LDR 45 PS 4 IM 6"}
SKILLS = "Beam weapons level 2, melee 1, demolitions 2, medical 1, psycho-social 3, Computer (1), Energy Weapons 1"


@pytest.fixture
def say(channel):
    async def said(member, command, **options):
        return (await member.slash(channel, command, **options)).response.content

    return said


@pytest.fixture
async def rell(say, alice, monkeypatch):
    monkeypatch.setattr(rolls, "throw", lambda count, sides: [{10: 7, 100: 33}[sides]] * count)
    assert "Saved. This is" in await say(alice, "character enter", name="Rell", **SHEET, skills=SKILLS, xp=10)


@pytest.fixture
async def party(env, guild, channel, say, alice, bob, carol, rell):
    """Carol referees Alice's Rell and Bob's Oo."""
    await say(bob, "character enter", name="Oo", race="Vrusk", area="biosocial", scores="30 70 30 30")
    with env.bot.store.write() as db:
        group = parties.add(db, guild.id, channel.id, carol.id, "secret", Party(name="Gullwind", at="Prenglar"))
        for member in (alice, bob):
            parties.add_member(db, group.id, member.id, characters.owned(db, member.id)[0].id)


async def test_every_kind_of_check_is_rolled_from_the_sheet(say, alice, rell):
    expected = {
        "melee": "needing 41 or less",
        "punch": "needing 31 or less",
        "initiative": "Rell, initiative: 13",
        "demolitions": "needing 50 or less",
        "first aid": "first aid: success",
        "persuasion": "needing 40 or less",
        "beam weapons": "beam attack: hit",
    }
    for skill, words in expected.items():
        assert words in await say(alice, "check", skill=skill)
    assert "The punch does 4 damage" in await say(alice, "check", skill="punch", situation="from behind")


async def test_robots_and_typed_scores_need_no_character(say, bob, rell):
    assert "needing 28 or less" in await say(bob, "check", skill="punch", score=55)
    assert "needing 60 or less" in await say(bob, "check", skill="robot attack", level=3)
    assert "Initiative: 13" in await say(bob, "check", skill="initiative", level=3)
    assert "robot's level" in await say(bob, "check", skill="robot attack")


async def test_situations_are_suggested_one_after_another(channel, alice):
    offers = await alice.autocomplete(channel, "check", "situation", "long range, cov")
    assert [each["value"] for each in offers] == ["long range, soft cover", "long range, hard cover"]


async def test_wounds_count_against_attacks_and_stamina_until_they_heal(env, say, alice, rell):
    assert "Stamina 21 of 40." in await say(alice, "character stamina", change=-19)
    assert "needing 43 or less" in await say(alice, "check", skill="beam")
    assert "Stamina 20 of 40, wounded" in await say(alice, "character stamina", change=-1)
    await env.restart()
    assert "- 10 (wounded) = 33" in await say(alice, "check", skill="beam")
    assert "needing 20 or less" in await say(alice, "check", skill="STA")
    assert "regains 20: Stamina 40 of 40." in await say(alice, "character stamina", change=99)
    assert "minus sign" in await say(alice, "character stamina", change=12)


async def test_credits_cannot_be_overspent(say, alice, rell):
    assert "now has 1,200" in await say(alice, "character credits", change=1200)
    assert "has only 1,200 Cr" in await say(alice, "character credits", change=-1201)
    assert "Stamina 40 of 40 · 1,200 Cr" in await say(alice, "character sheet")


async def test_xp_raises_an_ability_a_point_for_a_point(say, alice, rell):
    assert "Bought DEX 46 for 1 XP" in await say(alice, "character train", skill="dexterity")
    assert "costs 10 XP, and Rell has 9" in await say(alice, "character train", skill="DEX", level=56)
    assert "Bought DEX 55 for 9 XP" in await say(alice, "character train", skill="DEX", level=55)


async def test_a_derived_figure_that_disagrees_is_pointed_out(say, alice, rell):
    assert "IM follows from the scores, so it is 4 and not 5" in await say(alice, "character edit", scores="RS 40 IM 5")


async def test_a_non_player_character_is_private_and_never_becomes_active(channel, say, alice, rell):
    made = await alice.slash(channel, "character roll", name="Worm", race="Sathar", area="military", skills="pilot 4")
    assert made.ephemeral
    assert "PER  40   LDR  60" in made.response.content
    assert "Rell, Logic" in await say(alice, "check", skill="LOG")
    assert "Worm, evasion" in await say(alice, "check", skill="evasion", character="worm")
    await alice.click((await alice.slash(channel, "character delete", name="Rell")).response, label="Delete")
    assert "only non-player characters" in await say(alice, "check", skill="LOG")
    assert "astrogation 4" in await say(alice, "jump", light_years=5)


async def test_a_roll_uses_the_scores_of_whoever_rolls(channel, say, alice, bob, rell):
    first = (await alice.slash(channel, "roll", dice="d100 vs DEX/2+10")).response
    assert first.content.startswith("**Rell**\n1d100 (33) = **33**, success")
    assert "no active character" in (await bob.click(first, label="Roll again")).response.content
    assert "Success 45%" in await say(alice, "roll", dice="vs DEX", odds=True)


async def test_the_referee_asks_the_party_and_each_rolls_once(env, guild, channel, alice, bob, carol, party):
    call = (await carol.slash(channel, "check", skill="initiative", party=True)).response
    assert "Waiting for" in call.content
    await env.restart()
    stranger = guild.add_member(env.create_user("dana"))
    assert "none is yours" in (await stranger.click(call, label="Roll")).response.content
    assert "Only the party's referee" in (await bob.click(call, label="Roll for the rest")).response.content
    await alice.click(call, label="Roll")
    assert (await alice.click(call, label="Roll")).response.content.count("Rell") == 1
    done = (await carol.click(call, label="Roll for the rest")).response
    assert [line for line in done.content.splitlines() if line.startswith("**")] == ["**Oo: 14**", "**Rell: 13**"]
    assert not done.message.components


async def test_only_the_referee_asks_and_a_mistake_reaches_nobody(say, alice, carol, party):
    assert "Only the party's referee" in await say(alice, "check", skill="INT", party=True)
    assert "needs hours" in await say(carol, "check", skill="risk jump", party=True)


async def test_the_referee_rolls_for_everyone_in_secret(channel, carol, party):
    result = await carol.slash(channel, "check", skill="persuasion", party=True, private=True)
    assert result.ephemeral
    assert "**Rell: success**" in result.response.content
    assert "**Oo: cannot try**" in result.response.content


async def test_with_no_party_anyone_may_answer(channel, alice, bob, rell):
    call = (await bob.slash(channel, "check", skill="INT", difficulty=3, party=True)).response
    assert "needing 30 or less" in (await alice.click(call, label="Roll")).response.content


async def test_the_referee_reads_only_the_characters_in_the_party(say, alice, bob, carol, party):
    await say(alice, "character enter", name="Other", **SHEET)
    sheet = await say(carol, "character sheet", player=alice)
    assert "Rell" in sheet and "Other" not in sheet
    assert "no character" in await say(carol, "character sheet", player=alice, name="Other")
    assert "Rell, Logic" in await say(carol, "check", skill="LOG", player=alice)
    assert "Only a party's referee" in await say(bob, "character sheet", player=alice)


@pytest.mark.parametrize(("command", "options"), [("roll", {"dice": "d100"}), ("check", {"skill": "LOG"})])
async def test_a_roll_for_the_referee_shows_to_nobody_else(env, channel, alice, bob, carol, party, command, options):
    result = await alice.slash(channel, command, **options, referee=True)
    [own] = result.followups
    assert own.ephemeral and "33" in own.content
    assert not result.ephemeral and "**" not in result.response.content
    await env.restart()
    shown = await carol.click(result.response, label="Show")
    assert shown.ephemeral and shown.response.content == own.content
    assert "only for the two" in (await bob.click(result.response, label="Show")).response.content


async def test_with_no_referee_a_secret_roll_names_its_reader(channel, say, alice, bob, rell):
    assert "cannot tell who the referee is" in await say(alice, "roll", referee=True)
    notice = (await alice.slash(channel, "roll", to=bob)).response
    assert "**33**" in (await bob.click(notice, label="Show")).response.content


async def test_rolls_and_answers_are_listed_and_erased(env, channel, say, alice, carol, party):
    await alice.slash(channel, "roll", referee=True, save="spot")
    await alice.click((await carol.slash(channel, "check", skill="INT", party=True)).response, label="Roll")
    held = await say(alice, "privacy")
    assert all(words in held for words in ("secret rolls", "group checks", "saved rolls: spot"))
    people.forget(env.bot.store, alice.id, utcnow())
    assert people.stored(env.bot.store, alice.id) == []


async def test_a_referees_own_secret_roll_stays_private_when_rolled_again(channel, carol, party):
    first = await carol.slash(channel, "roll", referee=True)
    assert first.ephemeral
    assert (await carol.click(first.response, label="Roll again")).ephemeral
