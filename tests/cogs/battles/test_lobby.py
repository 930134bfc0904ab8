"""From nothing to a battle's first orders, by one line or by the lobby's menus."""

import pytest

from tests.cogs.panel.hands import Hand
from tests.tabletop import files_of, public, say, text_of, with_button

WISH = "my destroyer and two scouts against your light cruiser, by a planet"


async def new_lobby(member, channel, **options):
    return Hand(member, await member.slash(channel, "battle new", **options))


async def assert_the_wish_is_fought(channel, lobby, alice, bob):
    """It takes four taps."""
    await lobby.press("Join UPF")
    await bob.click(lobby.message, label="Join Sathar")
    await lobby.press("Start")
    panel = Hand(alice, await alice.click(with_button(channel, "Orders")[-1], label="Orders"))
    assert "U1" in panel.text and "Ready" in panel.buttons
    assert "UPF (a destroyer and 2 assault scouts) meets Sathar (a light cruiser)" in public(channel)[-2].content
    ships = [choice["name"] for choice in await alice.autocomplete(channel, "ship", "ship", "")]
    assert [name.split(", ")[-1].rstrip("⟩") for name in ships] == [
        "UPF destroyer",
        *["UPF assault scout"] * 2,
        "Sathar light cruiser",
    ]
    assert "Orders saved" in await say(alice, channel, "orders", text="U1: orbit Hentz")


async def test_by_one_command_and_four_taps(channel, alice, bob):
    lobby = await new_lobby(alice, channel, fleets=WISH)
    [picture] = lobby.message.attachments
    assert (await picture.read()).startswith(b"\x89PNG")
    await assert_the_wish_is_fought(channel, lobby, alice, bob)


async def test_by_taps_alone(channel, alice, bob):
    lobby = await new_lobby(alice, channel)
    await lobby.pick("Change", "Ships of UPF")
    await lobby.pick("Start UPF again", "destroyer")
    await lobby.pick("Add to UPF", "assault scout")
    await lobby.pick("Add to UPF", "assault scout")
    await lobby.press("Sathar")
    await lobby.pick("Start Sathar again", "light cruiser")
    await lobby.press("Terrain")
    if "Add a planet" in lobby.options("Terrain"):
        await lobby.pick("Terrain", "Add a planet")
    await lobby.press("Done")
    await assert_the_wish_is_fought(channel, lobby, alice, bob)


async def test_those_who_have_joined_hear_of_each_change_and_cannot_make_one(env, channel, alice, bob):
    lobby = await new_lobby(alice, channel, fleets="frigate vs frigate")
    await lobby.pick("Change", "Ships of Sathar")
    await lobby.pick("Add to Sathar", "fighter")
    assert len(public(channel)) == 1
    await bob.slash(channel, "battle join", side="Sathar")
    await env.restart()
    await lobby.pick("Remove", "S1")
    assert "removed S1 (frigate)" in public(channel)[-1].content
    bobs = Hand(bob, lobby.result)
    assert "Only this battle's GM" in text_of(await bobs.pick("Add to Sathar", "battleship"))
    await bobs.press("Done")
    assert "Start" in lobby.buttons and "battleship" not in lobby.text


async def test_every_page_and_form_changes_the_battle_and_the_file_opens_the_same_lobby(guild, channel, alice):
    await alice.slash(channel, "shipyard design", name="Swift", hull_size=5, add="LB")
    lobby = await new_lobby(alice, channel, scenario="duel")
    await lobby.pick("Change", "Add a side")
    await alice.submit_modal(await lobby.press("Type the fleet"), {"text": "two swifts"})
    await alice.submit_modal(await lobby.pick("Rename", "P1"), {"text": "Black Pearl"})
    assert "P1 Black Pearl" in lobby.options("Rename")
    await lobby.press("Terrain")
    for menu, choice in [
        ("Terrain", "Add asteroids"),
        ("Who", "UPF"),
        ("Opening range", "Range 90"),
        ("Opening speed", "Speed 6"),
    ]:
        await lobby.pick(menu, choice)
    await lobby.pick("Terrain", "Add a station")
    await lobby.press("Rules")
    for menu, choice in [
        ("Rules", "Rules: classic"),
        ("Optional", "Turn salvos on"),
        ("Pace", "Pace: turn"),
        ("Deadline", "Deadline: 2 days"),
    ]:
        await lobby.pick(menu, choice)
    await lobby.press("Done")
    await lobby.pick("Change", "The side Pirates")
    await lobby.pick("Allies", "Pirates is allied with Sathar")
    await alice.submit_modal(await lobby.press("Rename"), {"text": "*Reds*"})
    await lobby.press("Done")
    await alice.submit_modal(await lobby.pick("Change", "Title"), {"title": "Last call", "text": ""})
    for words in (
        "Last call",
        r"allied with \*Reds\* (2 Swifts)",
        "UPF defends",
        "an armed station",
        "among asteroids",
    ):
        assert words in lobby.text
    assert "classic + salvos. Pace: turn" in lobby.text and "2 days" in lobby.text

    [file] = files_of(await lobby.pick("Change", "Save"))
    upload = file.filename, await file.read()
    again = await new_lobby(alice, guild.create_text_channel("again"), file=upload, pace="turn", deadline="2 days")
    assert again.text == lobby.text
    assert await again.message.attachments[0].read() == await lobby.message.attachments[0].read()


async def test_a_stale_copy_of_the_lobby_changes_nothing(channel, alice, bob):
    old = await new_lobby(alice, channel, fleets="frigate vs frigate vs frigate")
    page = Hand(alice, await alice.slash(channel, "battle status"))
    await page.pick("Change", "The side Pirates")
    await page.press("Remove")
    assert "has been removed" in text_of(await old.press("Join Pirates"))
    assert "renamed or removed" in text_of(await old.pick("Change", "Ships of Pirates"))
    await page.pick("Change", "Ships of UPF")
    for member in (alice, bob):
        await member.slash(channel, "battle join")
    await old.press("Start")
    assert "settled" in text_of(await page.pick("Add to UPF", "battleship"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fleets": "frigate vs frigate", "scenario": "duel"}, "not both"),
        ({"fleets": "frigate vs frigat, warbird"}, "warbird"),
        ({"terrain": "nebula"}, "no terrain"),
    ],
)
async def test_a_wrong_line_opens_no_lobby(channel, alice, options, cause):
    assert cause in await say(alice, channel, "battle new", **options)
    assert "There is no battle" in await say(alice, channel, "battle status")
