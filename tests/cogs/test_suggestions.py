import pytest
from discord import app_commands

from cogs.shared import choices
from tests import campaigning
from tests.tabletop import CLOSE, begin, say, scenario

# Some lists depend on another option.
CONTEXT = {
    ("campaign crew", "station"): lambda offered: {"ship": min(offered["campaign crew", "ship"].values())},
    ("campaign edit", "value"): lambda offered: {"what": "holder"},
}


@pytest.fixture
async def offered(env, guild, channel, alice, bob):
    """The labels, with their values, of every option that has suggestions. An error in one fails the test."""
    war = guild.create_text_channel("war")
    await alice.slash(channel, "character roll", name="Rell", race="Vrusk", area="military", skills="melee, medical")
    await alice.slash(channel, "shipyard design", name="Pelor", like="frigate")
    await alice.slash(channel, "party new")
    await alice.slash(channel, "party add", design="frigate", name="Gullwind")
    await alice.slash(channel, "party join")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=("trial.toml", scenario(*CLOSE)), pace="turn")
    for member in (alice, bob):
        await member.slash(channel, "ready")
    await campaigning.begin(war, alice, alice, bob)
    found = {}
    for command in env.bot.tree.walk_commands():
        name = command.qualified_name
        for option in command.parameters if isinstance(command, app_commands.Command) else ():
            if option.autocomplete:
                key, where = (name, option.display_name), war if name.startswith("campaign") else channel
                context = CONTEXT[key](found) if key in CONTEXT else {}
                listed = await alice.autocomplete(where, *key, "", **context)
                found[key] = {choice["name"]: choice["value"] for choice in listed}
    return found


async def test_every_list_of_suggestions_opens(offered):
    assert set(offered["battle computer", "level"].values()) == {"admiral", "captain", "cadet"}
    assert set(offered["campaign join", "side"].values()) == {"UPF", "Sathar"}
    assert "Hive" in offered["campaign edit", "target"].values()
    assert not [key for key, labels in offered.items() if not labels], "give these something to suggest"


async def test_every_label_reaches_its_command_as_its_value(env, offered, channel, alice, bob, monkeypatch):
    received = []

    async def note(command, interaction, namespace):
        received.append(namespace)
        await interaction.response.send_message("Noted.", ephemeral=True)

    monkeypatch.setattr(app_commands.Command, "_invoke_with_namespace", note)
    monkeypatch.setattr(env.bot.rate, "spend", lambda *_: None)
    commands = {command.qualified_name: command for command in env.bot.tree.walk_commands()}
    fillers = {"string": "x", "integer": 1, "user": bob, "attachment": ("x", b"x")}
    for (name, option), labels in offered.items():
        others = {
            each.display_name: each.choices[0].value if each.choices else fillers[each.type.name]
            for each in commands[name].parameters
            if each.required
        }
        for label, value in labels.items():
            if label != value:
                await alice.slash(channel, name, **others | {option: label})
                assert received.pop()[option] == value, (name, option)


async def test_a_label_opens_its_own_page_of_the_rules(channel, alice):
    for choice in await alice.autocomplete(channel, "rules", "topic", ""):
        by_label, by_value = [await say(alice, channel, "rules", topic=choice[each]) for each in ("name", "value")]
        assert by_label == by_value


@pytest.mark.parametrize("length", [1, 85, 90, 100])
def test_a_label_holds_its_whole_value_and_fits(length):
    (choice,) = choices({"v" * length: "a long ⟨note⟩ " * 20}, "")
    assert choice.name.startswith("v" * length) and len(choice.name) <= 100 and choice.name.count("⟩") <= 1
