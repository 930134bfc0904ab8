from discord import app_commands

from tests import campaigning
from tests.tabletop import begin


async def test_every_list_of_suggestions_opens(env, guild, channel, alice, bob):
    """An error in one would be logged, which fails the test."""
    war = guild.create_text_channel("war")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]})
    await campaigning.begin(war, alice, alice, bob)
    offered = {}
    for command in env.bot.tree.walk_commands():
        name = command.qualified_name
        for option in command.parameters if isinstance(command, app_commands.Command) else ():
            if option.autocomplete:
                where = war if name.startswith("campaign") else channel
                found = await alice.autocomplete(where, name, option.display_name, "")
                offered[name, option.name] = {choice["value"] for choice in found}
    assert offered["battle computer", "level"] == {"admiral", "cadet"}
    assert offered["campaign join", "side"] == {"UPF", "Sathar"}
    assert "Hive" in offered["campaign edit", "target"]
