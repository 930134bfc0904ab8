"""Plain words, the offer that comes with a refusal, and undo, through /orders."""

import pytest
from simcord.actors import _component_interaction

from tests.cogs.panel.hands import upload
from tests.cogs.panel.test_panel import view_of
from tests.tabletop import APART, begin, text_of


@pytest.fixture
async def standing(env, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(*APART), pace="turn")
    return lambda: [order.text for order in view_of(env, channel, alice).own.orders.get("U1", ())]


async def test_a_refusal_offers_a_button_that_applies_the_nearest_order(channel, alice, standing):
    refused = await alice.slash(channel, "orders", text="U1 skedoodle and run away")
    assert refused.ephemeral and "“skedoodle”" in text_of(refused)
    assert standing() == []
    await alice.click(refused.response, label="Use this")
    assert standing() == ["flee"]


async def test_a_second_tap_on_an_offer_is_told_that_it_was_used(env, channel, alice, standing):
    offer = (await alice.slash(channel, "orders", text="U1 skedoodle and run away")).response
    tap = {"custom_id": offer.components[0]["components"][0]["custom_id"], "component_type": 2}
    for _ in range(2):
        answer = await _component_interaction(alice, env.backend.get_message(channel.id, offer.id), tap)
    assert "used already" in text_of(answer) and standing() == ["flee"]


async def test_undo_takes_back_the_last_sheet_until_play_goes_on(channel, alice, bob, standing):
    await alice.slash(channel, "orders", text="U1, please hold your fire")
    await alice.slash(channel, "orders", text="U1 attack S1")
    assert sorted(standing()) == ["fire at S1", "intercept S1"]
    await alice.slash(channel, "orders", text="undo")
    assert standing() == ["hold fire"]
    assert "nothing to undo" in text_of(await alice.slash(channel, "orders", text="undo"))
    await alice.slash(channel, "orders", text="U1 all stop")
    for member in (alice, bob):
        await member.slash(channel, "ready")
    assert "nothing to undo" in text_of(await alice.slash(channel, "orders", text="undo"))
