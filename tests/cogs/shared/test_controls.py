import discord
import pytest
from discord import app_commands
from simcord.actors import _component_interaction

from cogs.shared import Button, File, Form, Message, Select, bold, controls, field, reply, update
from engine.common.refusal import Refusal


class Count(Button, tag="test.count", frozen=True):
    number: int

    async def pressed(self, interaction):
        if self.number == 2:
            raise Refusal("No *more*.")
        await update(interaction, Message(bold(str(self.number)), controls=[Count(self.number + 1).button("More")]))


class Name(Form, tag="test.name", frozen=True):
    ship: str

    async def submitted(self, interaction, values):
        await reply(interaction, f"{self.ship} is {values['name']}")


class Ship(Select, tag="test.ship", frozen=True):
    async def chosen(self, interaction, values):
        await Name(values[0]).show(interaction, "Rename", field("name", "Name"))


@pytest.fixture
async def panel(env, channel, alice):
    @app_commands.command()
    async def sample(interaction: discord.Interaction):
        menu = Ship().menu("Ship", [discord.SelectOption(label="U1")])
        await reply(interaction, Message("Panel", controls=[Count(1).button("More"), menu]), private=False)

    for kind in (Count, Name, Ship):
        controls.register(kind)
    env.bot.tree.add_command(sample)
    await env.bot.tree.sync()
    return (await alice.slash(channel, "sample")).response


async def test_a_button_works_after_a_restart_and_three_days(env, channel, alice, panel):
    await env.restart(days=3)
    await alice.click(panel, label="More")
    assert channel.last_message.content == "**1**"
    await env.wait(days=3)
    refused = await alice.click(channel.last_message, label="More")
    assert (refused.response.content, refused.ephemeral) == (r"No \*more\*.", True)


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        ({"custom_id": '["test.ship"]', "component_type": 3, "values": ["U2"]}, "no longer on the menu"),
        ({"custom_id": '["test.ship"]', "component_type": 3, "values": []}, "no longer on the menu"),
        ({"custom_id": f'["test.count",{2**63}]', "component_type": 2}, "older version"),
    ],
)
async def test_what_was_never_offered_is_refused(env, alice, panel, sent, answer):
    result = await _component_interaction(alice, env.backend.get_message(panel.channel_id, panel.id), sent)
    assert answer in result.response.content


async def test_a_large_upload_is_acknowledged_first(env, channel, alice):
    @app_commands.command()
    async def film(interaction: discord.Interaction, size: int):
        await reply(interaction, Message(files=[File("film.gif", bytes(size))]))

    env.bot.tree.add_command(film)
    await env.bot.tree.sync()
    before = len(env.http_requests)
    await alice.slash(channel, "film", size=1000)
    large = await alice.slash(channel, "film", size=1_000_000)
    assert [call.method for call in env.http_requests[before:]] == ["POST", "POST", "PATCH"]
    assert large.response.ephemeral and large.response.attachments[0].size == 1_000_000


async def test_a_form_opened_before_a_restart_can_be_sent_after_it(env, alice, panel):
    shown = await alice.select(panel, ["U1"], custom_id=Ship().custom_id)
    await env.restart()
    assert (await alice.submit_modal(shown, {"name": "Pelor"})).response.content == "U1 is Pelor"
