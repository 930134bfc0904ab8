"""An undo pays no XP twice, and names the later changes that it takes back."""

import pytest

from tests.campaigning import play, said, stored
from tests.cogs.campaigns.test_results import meet, xp_of_rell
from tests.tabletop import confirm, say, text_of, with_button


@pytest.mark.parametrize("spent", [2, 5])
async def test_xp_that_was_spent_is_not_paid_again(env, channel, alice, bob, carol, spent):
    await confirm(bob, await meet(channel, carol, alice, bob), "battle concede")
    await alice.slash(channel, "character xp", amount=-spent)
    for _ in range(2):
        await confirm(carol, channel, "campaign undo")
        assert xp_of_rell(env) == 0
        await play(channel, (alice, "jump Mid"), (bob, "jump Mid"))
        await confirm(bob, channel.threads[-1], "battle concede")
        assert xp_of_rell(env) == 5 - spent
    assert said(channel).count("was already spent") == 1
    await carol.slash(channel, "campaign edit", what="add ship", side="Sathar", target="Mid", value="fighter")
    await play(channel, (alice, "hold"), (bob, "build fighter"))
    await confirm(bob, channel.threads[-1], "battle concede")
    assert xp_of_rell(env) == 10 - spent


async def test_later_edits_are_named_before_and_after(channel, alice, bob, carol):
    await confirm(bob, await meet(channel, carol, alice, bob), "battle concede")
    await carol.slash(channel, "campaign edit", what="astrogators", side="UPF", value="1")
    await play(channel, (alice, "hold"), (bob, "build fighter"))
    await carol.slash(channel, "campaign edit", what="holder", target="Far", value="Sathar")
    await carol.slash(channel, "campaign edit", what="add ship", side="UPF", target="Home", value="frigate named Wasp")
    lost = "these later changes: the GM gave Far to Sathar; the GM changed the forces of UPF (add ship)."
    assert lost in await say(carol, channel, "campaign undo")
    await confirm(carol, channel, "campaign undo")
    assert lost in said(channel) and "Wasp" not in said(channel)


async def test_the_other_side_answers_an_undo_with_the_vote_buttons(env, channel, alice, bob, carol):
    await meet(channel, carol, alice, bob)
    await confirm(alice, channel, "campaign undo")
    assert "UPF has already agreed" in text_of(await alice.click(with_button(channel, "Agree")[-1], label="Agree"))
    await bob.click(with_button(channel, "Decline")[-1], label="Decline")
    assert stored(env).world.fronts and "said no to the undo" in said(channel)
    await confirm(alice, channel, "campaign undo")
    await bob.click(with_button(channel, "Agree")[-1], label="Agree")
    assert not stored(env).world.fronts and "Round 1 of 30 is undone." in said(channel)


async def test_a_side_with_no_captain_does_not_hold_up_an_undo(env, channel, alice, bob, carol):
    await meet(channel, carol, alice, bob)
    await bob.slash(channel, "campaign leave")
    await confirm(alice, channel, "campaign undo")
    assert not stored(env).world.fronts
