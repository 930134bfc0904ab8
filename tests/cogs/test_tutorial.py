from tests.cogs.panel.hands import Hand
from tests.tabletop import public, say, text_of


async def test_following_the_lessons_wins_in_a_few_turns(env, channel, alice):
    hand = Hand(alice, await alice.slash(channel, "tutorial"))
    assert "pick Close in" in hand.text
    await hand.pick("Manoeuvre", "Close in")
    assert "Press Preview" in hand.text
    await hand.press("Preview", "Back", "Ready")
    await hand.pick("Target", "S")
    assert "% to hit" in text_of(await hand.press("Odds"))
    await env.restart()
    await hand.press("Ready")
    await hand.pick("Doctrine", "Aggressive")
    assert "To hit: rolled" in text_of(await hand.press("Why"))
    await hand.press("Ready")
    assert "Hull " in text_of(await hand.press("Ship"))
    await hand.press("Ready")
    while hand.buttons:
        await hand.press("Ready")
    assert "UPF win" in hand.text
    assert hand.taps <= 20
    assert not public(channel)


async def test_tutorials_share_a_channel_and_a_new_one_replaces_the_old(channel, alice, bob):
    await alice.slash(channel, "battle new")
    old, other, new = [Hand(member, await member.slash(channel, "tutorial")) for member in (alice, bob, alice)]
    assert "no longer exists" in text_of(await old.press("Ready"))
    await other.press("Ready")
    assert "Lesson 2" in other.text
    await new.press("Quit")
    assert "Tutorial" not in await say(alice, channel, "games")
