import pytest

from engine import referee
from engine.advice.menus import MENUS, offered, sheet_for
from engine.computer.levels import LEVELS
from engine.model.events import Fired
from games import tutorial
from tests.cogs.panel.hands import Hand
from tests.tabletop import begin, public, say, text_of

# The picks at each turn's stop.
TAUGHT = {1: [("move", "Close in")], 2: [("target", "S1")], 3: [("doctrine", "4 ICMs")]}
WAYS = {
    "as taught": TAUGHT,
    "a turn late": {turn + 1: picks for turn, picks in TAUGHT.items()},
    "all at once": {1: [pick for picks in TAUGHT.values() for pick in picks]},
    "only the first lesson": {1: TAUGHT[1]},
    "the other raider": TAUGHT | {2: [("target", "S2")]},
    "point-blank": TAUGHT | {1: [("move", "Point-blank")]},
    "standing off": TAUGHT | {1: [("move", "Stand off")]},
    "aggressive": TAUGHT | {3: [("doctrine", "Aggressive")]},
}


def play(way, secret):
    battle, events = tutorial.battle(secret), []
    referee.advance(battle)
    while not battle.result:
        for menu, label in way.get(battle.turn, []):
            view = referee.view(battle, "UPF")
            for pick in offered(MENUS[menu], view, ["U1"]):
                if pick.label.startswith(label):
                    referee.give_orders(battle, "UPF", sheet_for(MENUS[menu], view, ["U1"], pick.key))
        events += referee.advance(battle).events
    return battle, [event for event in events if isinstance(event, Fired) and event.weapon == "T"]


@pytest.mark.parametrize("way", WAYS)
def test_the_lessons_win_with_a_torpedo_each_way_even_if_the_player_strays(way):
    battle, torpedoes = play(WAYS[way], tutorial.course().secret)
    assert battle.result.winner == "UPF"
    assert battle.turn <= 6
    assert {shot.tag[0] for shot in torpedoes} == {"U", "S"}


def test_the_lessons_do_not_need_lucky_dice():
    assert sum(play(TAUGHT, f"other dice {number}")[0].result.winner == "UPF" for number in range(20)) >= 17


async def test_following_the_lessons_wins_in_a_few_turns(env, channel, alice, monkeypatch):
    for level in LEVELS:
        monkeypatch.setitem(LEVELS, level, None)
    hand = Hand(alice, await alice.slash(channel, "tutorial"))
    assert "pick Close in" in hand.text and "ADF: thrust" in hand.text and "ICM:" not in hand.text
    await hand.pick("Manoeuvre", "Close in")
    assert "Press Preview" in hand.text
    await hand.press("Preview", "Back", "Ready")
    assert "MR: manoeuvre rating" in hand.text
    await hand.pick("Target", "S")
    assert "% to hit" in text_of(await hand.press("Odds"))
    await env.restart()
    await hand.press("Ready")
    assert "ICM: interceptor" in hand.text and "torpedo" not in hand.text.split("**Lesson")[0]
    await hand.pick("Doctrine", "4 ICMs")
    await hand.press("Ready")
    assert "You launched" in hand.text and "The raiders launched 1 torpedo into 4 ICMs" in hand.text
    assert "To hit: rolled" in text_of(await hand.press("Why"))
    assert "Hull " in text_of(await hand.press("Ship"))
    while "Ready" in hand.buttons:
        await hand.press("Ready")
    assert "UPF win" in hand.text and "Well fought" in hand.text
    assert hand.taps <= 20
    assert not public(channel)

    lobby = (await hand.press("Start a real battle")).response
    assert "the computer (cadet)" in lobby.content and not lobby.ephemeral
    await alice.click(lobby, label="Start")
    assert "Your orders" in await say(alice, channel, "orders")


async def finished(member, channel):
    hand = Hand(member, await member.slash(channel, "tutorial"))
    while "Ready" in hand.buttons:
        await hand.press("Ready")
    return hand


async def test_a_real_battle_does_not_displace_one_that_is_being_fought(channel, alice, bob):
    await begin(channel, bob, {"UPF": [bob], "Sathar": []})
    hand = await finished(alice, channel)
    assert "use another channel or a thread" in text_of(await hand.press("Start a real battle"))


async def test_tutorials_share_a_channel_and_a_new_one_replaces_the_old(channel, alice, bob):
    await alice.slash(channel, "battle new", scenario="duel")
    old, other, new = [Hand(member, await member.slash(channel, "tutorial")) for member in (alice, bob, alice)]
    assert "no longer exists" in text_of(await old.press("Ready"))
    await other.press("Ready")
    assert "Lesson 2" in other.text
    await new.press("Quit")
    assert "Tutorial" not in await say(alice, channel, "games")
