"""Allies, neutrals (G11) and surrender (G12), as players meet them."""

from games.battles import looking
from games.records.sessions import Asker
from images.scene import tokens_of
from tests.campaigning import MAP
from tests.cogs.panel.hands import open_panel
from tests.tabletop import begin, say, with_button


def view_of(env, channel, member):
    return looking.look(env.bot.store, Asker(member.id, channel.id, None, None)).view


async def test_g11_a_neutral_has_no_seat_and_no_vote(env, channel, alice, bob, carol):
    await alice.slash(channel, "battle new", scenario="relief")
    assert not with_button(channel, "Join Traders")
    for command in ("battle join", "battle computer"):
        assert "Traders is neutral" in await say(alice, channel, command, side="Traders")
    for member, side in ((alice, "UPF"), (bob, "Militia"), (carol, "Sathar")):
        await member.slash(channel, "battle join", side=side)
    assert "has started" in await say(alice, channel, "battle start")
    for member in (alice, carol, bob):
        assert not view_of(env, channel, alice).result
        await member.slash(channel, "battle draw")
    assert view_of(env, channel, alice).result.ending == "agreement"


async def test_g11_allies_keep_their_orders_and_their_seats_apart(channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Militia": [bob], "Sathar": []}, scenario="relief")
    assert "N1 (neutral)" in await say(alice, channel, "orders", text="U1: fire at N1")
    assert "fire at N1" not in (await open_panel(bob, channel)).text
    await bob.slash(channel, "battle computer")
    assert "cannot play Militia" in await say(alice, channel, "battle join", side="Militia")


async def test_g12_the_panel_asks_before_a_surrender_and_the_channel_is_told(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [], "Sathar": [alice], "Militia": [bob]}, scenario="relief")
    hand = await open_panel(alice, channel)
    await hand.pick("Doctrine", "Surrender")
    await hand.pick("Ship", "S2")
    assert "Surrender S2 Blight?" in hand.text
    await hand.press("Fight on")
    assert not view_of(env, channel, alice).own.orders
    await hand.pick("Doctrine", "Surrender")
    await hand.press("Surrender S2", "Ready")
    assert "S2 Blight surrendered" in with_button(channel, "Details")[-1].content
    notes = {token.tag: token.note for token in tokens_of(view_of(env, channel, bob)) if token.note}
    assert notes == {"S2": "surrendered", "N1": "neutral"}
    assert "Dock at S2 Blight" in (await open_panel(bob, channel)).options("Manoeuvre")


async def test_g11_a_campaign_starts_and_plays_a_round_without_its_neutral(channel, alice, bob):
    sides = """
    neutrals = ["Traders"]
    side = [
        { name = "UPF", holds = ["Home"] },
        { name = "Traders", holds = ["Mid"] },
        { name = "Sathar", holds = ["Hive"] },
    ]
    """
    await alice.slash(channel, "campaign new", file=("war.toml", (MAP + sides).encode()))
    assert "Traders is neutral" in await say(bob, channel, "campaign join", side="Traders")
    await alice.slash(channel, "campaign join", side="UPF")
    await bob.slash(channel, "campaign join", side="Sathar")
    await alice.slash(channel, "campaign start")
    await alice.slash(channel, "campaign ready")
    assert "that was everyone" in await say(bob, channel, "campaign ready")
    assert "Traders (neutral): 1 system" in channel.last_message.content
