import pytest

from tests.cogs.panel.hands import Hand, upload
from tests.tabletop import APART, begin, confirm, say


async def play(channel, *members):
    for member in members:
        await member.slash(channel, "ready")


async def picture(member, channel, **options):
    result = await member.slash(channel, "map", **options)
    return result.response.attachments[0].description


async def test_maps_of_now_and_of_past_turns_private_and_public(channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(*APART, rules="segmented"), pace="turn")
    await alice.slash(channel, "orders", text="U1: speed 3; U2: mine")
    for _ in range(3):
        await play(channel, alice, bob)
    for turn, place in ((0, "0,0"), (1, "0,-3"), (2, "0,-6"), (4, "0,-9")):
        assert f"at {place}," in await picture(alice, channel, turn=turn, focus="u1", zoom=2.0)
    assert "of yours" in await picture(alice, channel)
    assert "of yours" not in await picture(bob, channel)
    shared = await alice.slash(channel, "map", public=True)
    assert not shared.ephemeral
    assert "of yours" not in shared.response.attachments[0].description
    assert "Ranges of S1" in await picture(alice, channel, arcs="S1", focus=" (2, −3) ")
    assert "has not been played" in await say(alice, channel, "map", turn=9)
    assert "no ship" in await say(alice, channel, "map", focus="Z9")


async def test_a_record_sheet_shows_orders_and_hidden_stores_to_its_owner_alone(channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(*APART), pace="turn")
    await alice.slash(channel, "orders", text="U2: mine; flee")
    await play(channel, alice, bob)
    own = await alice.slash(channel, "ship", ship="U2")
    assert own.response.attachments
    assert "mine 19/20" in own.response.content
    assert "flee" in own.response.content
    for text in (await say(bob, channel, "ship", ship="U2"), await say(alice, channel, "ship", ship="U2", public=True)):
        assert "mine 20/20" in text
        assert "flee" not in text


async def test_odds_and_then_why(channel, alice, bob, carol):
    ships = upload("U1 heavy cruiser 0,0 N", "S1 heavy cruiser 0,-12 S", "S2 fighter 1,-6 S")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=ships, pace="live")
    assert "No shot has been fired" in await say(alice, channel, "why")
    # 60 against a reflective hull, +10 head-on, and twelve small hexes count as four (A9).
    assert "**DC disruptor cannon**: 50% to hit" in await say(alice, channel, "odds", ship="U1", target="S1")
    assert "U1 at S2" in await say(alice, channel, "odds")
    assert "same side" in await say(carol, channel, "odds", ship="S1", target="S2")
    await play(channel, alice, bob)
    offered = await carol.autocomplete(channel, "why", "shot", "disruptor")
    hand = Hand(carol, await carol.slash(channel, "why", shot=offered[-1]["value"]))
    assert "disruptor cannon" in hand.text
    assert "To hit: rolled" in hand.text
    await hand.press("Later")
    assert f"#{int(offered[-1]['value']) + 1} " in hand.text


@pytest.mark.parametrize(
    ("command", "option"), [("map", "focus"), ("map", "arcs"), ("ship", "ship"), ("odds", "ship"), ("odds", "target")]
)
async def test_a_hidden_ship_is_neither_suggested_nor_confirmed(channel, alice, bob, command, option):
    ships = upload("U1 frigate 0,0 N", "S1 frigate 0,-20 S", "S2 frigate 0,-900 S")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=ships, options="sensors")
    offered = [choice["value"] for choice in await alice.autocomplete(channel, command, option, "")]
    assert "S1" in offered
    assert "S2" not in offered
    hidden, missing = [await say(alice, channel, command, **{option: tag}) for tag in ("S2", "S3")]
    assert hidden == missing.replace("S3", "S2")


async def test_why_finds_shots_from_long_ago(channel, alice, bob):
    ships = upload("U1 battleship 0,0 N", "S1 battleship 0,-3 S", "U2 frigate 500,0 N", rules="segmented")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=ships, pace="turn")
    await bob.slash(channel, "orders", text="hold fire")
    await alice.slash(channel, "orders", text="U1: hold fire; LB at S1")
    await play(channel, alice, bob)
    asked = ("", "1", "U1", "S1")
    fresh = [await say(alice, channel, "why", shot=shot) for shot in asked]
    await alice.slash(channel, "orders", text="U1: clear fire; hold fire")
    for _ in range(10):
        await play(channel, alice, bob)
    assert all("To hit: rolled" in text for text in fresh)
    assert [await say(alice, channel, "why", shot=shot) for shot in asked] == fresh
    assert "neither fired nor been fired at" in await say(alice, channel, "why", shot="U2")


async def test_a_past_map_leaves_out_what_was_rewound(channel, alice, bob, carol):
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]}, file=upload(*APART, rules="segmented"), pace="turn")
    await play(channel, alice, bob)
    for speed in (3, 1):
        await alice.slash(channel, "orders", text=f"U1: speed {speed}")
        await play(channel, alice, bob)
        if speed == 3:
            await confirm(carol, channel, "gm rewind")
    await play(channel, alice, bob)
    for turn, place in ((1, "0,0"), (2, "0,-1"), (3, "0,-2")):
        assert f"at {place}," in await picture(alice, channel, turn=turn, focus="u1")
