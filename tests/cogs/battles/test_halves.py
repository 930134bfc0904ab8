"""Against the computer, where sides alternate, a player's own strike is reported before the reply."""

from tests.cogs.panel.hands import upload
from tests.tabletop import APART, begin, say, with_button


async def posts_after_ready(channel, alice, *ships):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=upload(*ships, rules="classic"))
    before = len(channel.history())
    await alice.click(with_button(channel, "Ready")[-1], label="Ready")
    return channel.history()[before:]


async def test_one_press_posts_the_players_half_and_then_the_reply(channel, alice):
    own, reply = await posts_after_ready(channel, alice, "U1 battleship 0,0 N", "S1 battleship 0,-3 S")
    assert own.attachments and not own.components
    assert "Next" not in own.content
    assert "Waiting for" in reply.content
    assert own.content.splitlines()[0].endswith("Turn 1, UPF's move**")
    assert reply.content.splitlines()[0] != own.content.splitlines()[0]


async def test_a_half_with_no_fire_gets_no_post_of_its_own(channel, alice):
    assert len(await posts_after_ready(channel, alice, *APART)) == 1
    assert "The last side with ships wins" in await say(alice, channel, "battle status")
