"""Every control that 0.1.0 posted still answers. The ids below are in its format, and must never change."""

import json

import discord
import pytest
from discord import app_commands

from cogs.shared import Button, Message, controls, reply
from engine.common.refusal import Refusal
from tests.campaigning import WAR, said, stored
from tests.tabletop import say, text_of

DESK = [1, 1, "U1", "orders"]
RELEASED = [
    ["campaign.confirm", 1, 1, "end", None], ["campaign.delegate", 1, 1], ["campaign.give", 1, 1],
    ["campaign.lobby", 1, "join", 0], ["campaign.orders", 1], ["campaign.ready", 1, 1, True], ["campaign.split", 1, 1],
    ["campaign.status", 1], ["campaign.subject", 1, 1], ["cancel"], ["confirm", 1, 1, "remove", 0, "U1"],
    ["delete character", 1], ["details", 1, 1], ["export", 1], ["lobby.computer", 1], ["lobby.join", 1, 0],
    ["lobby.leave", 1], ["lobby.start", 1], ["manual", "help", 0], ["orders", 1, 1], ["panel.adopt", DESK],
    ["panel.answer", DESK, "hold"], ["panel.edit", DESK, False], ["panel.go", DESK, "preview", ""],
    ["panel.goto", DESK], ["panel.pick", DESK, "move"], ["panel.sheet", DESK], ["panel.ship", DESK, "orders"],
    ["panel.step", DESK, "plot", "", "Ahead"], ["privacy.forget", False], ["ready", 1, 1], ["replay", 1, 1, False],
    ["reveal", 1], ["roll", "2d10", False], ["seat.cover", 1, 0, None], ["seat.take", 1, 0, 7],
    ["tutorial.look", 1, "map"], ["tutorial.quit"], ["tutorial.ready", DESK], ["unready", 1, 1], ["vote", 1, 1, True],
    ["why", 1, 0, "U1"], ["xp", 7, 3, 1], ["yard.ask", 1, "name"], ["yard.choose", 1, False, "add"], ["yard.file", 1],
    ["yard.shelf", 1, True], ["yard.typed", 1],
]  # fmt: skip
RETIRED = {"campaign.confirm", "campaign.lobby", "campaign.ready"}


@pytest.fixture
async def press(env, channel):
    """Posts a button with a raw custom id, and presses it."""

    @app_commands.command()
    async def old(interaction: discord.Interaction, custom_id: str):
        button = discord.ui.Button(label="Old", custom_id=custom_id)
        await reply(interaction, Message("From 0.1.0", controls=[button]), private=False)

    env.bot.tree.add_command(old)
    await env.bot.tree.sync()

    async def press(member, *fields):
        posted = (await member.slash(channel, "old", custom_id=json.dumps(fields))).response
        return text_of(await member.click(posted, label="Old"))

    return press


def as_far_as(released, fields):
    """A control, or a list within it, may have gained fields at its end."""
    if not isinstance(released, list):
        return fields
    return [as_far_as(old, new) for old, new in zip(released, fields, strict=False)]


async def test_every_released_control_is_read_and_every_button_answers(press, alice):
    for fields in RELEASED:
        control = controls.read(json.dumps(fields))
        if fields[0] not in RETIRED:
            assert as_far_as(fields, json.loads(control.custom_id)) == fields
        if isinstance(control, Button):
            answer = await press(alice, *fields)
            assert answer and "older version" not in answer and "Sorry" not in answer, fields


async def test_a_campaign_is_played_through_its_retired_buttons(env, channel, press, alice, bob, carol):
    await carol.slash(channel, "campaign new", file=("war.toml", WAR.encode()))
    assert "**Sathar**: the computer" in await press(carol, "campaign.lobby", 1, "computer", 0)
    assert "**UPF**: open" not in await press(bob, "campaign.lobby", 1, "join", 0)
    assert "**UPF**: open" in await press(bob, "campaign.lobby", 1, "leave", 0)
    await press(alice, "campaign.lobby", 1, "join", 0)
    await press(bob, "campaign.lobby", 1, "join", 1)
    assert "has started" in await press(alice, "campaign.lobby", 1, "start", 0)
    assert "Ready. Waiting for" in await press(alice, "campaign.ready", 1, 1, True)
    assert "no longer ready" in await press(alice, "campaign.ready", 1, 1, False)
    assert "Ready. Waiting for" in await say(bob, channel, "campaign ready")
    assert "that was everyone" in await press(alice, "campaign.ready", 1, 1, True)
    assert "out of date" in await press(alice, "campaign.ready", 1, 1, True)
    await press(carol, "campaign.confirm", 1, 2, "undo", None)
    assert "undid round 1" in said(channel)
    await press(carol, "campaign.confirm", 1, 3, "end", 1)
    assert stored(env).world.outcome.winner == "Sathar"


@pytest.mark.parametrize("fields", [["gone"], ["campaign.ready", 1], ["campaign.lobby", 1, "dance", 0], []])
async def test_a_control_that_was_never_posted_is_refused(env, fields):
    with pytest.raises(Refusal, match="older version"):
        controls.read(json.dumps(fields))
