import discord
import pytest

from tests.campaigning import pick
from tests.tabletop import begin, public, say, scenario, text_of

WREN = {"name": "Wren", "hull_size": 5, "add": "laser cannon, LB, reflective hull"}


async def test_a_ship_is_designed_by_menus_across_a_restart(env, channel, alice):
    bench = (await alice.slash(channel, "shipyard design", name="Wren")).response
    bench = await pick(alice, bench, "Hull", "Hull size 6")
    bench = await pick(alice, bench, "Drive", "Drive: ion")
    await env.restart()
    bench = await pick(alice, bench, "Drive", "Armour: heavy")
    bench = await pick(alice, bench, "Add weapons", "laser cannon", "torpedo")
    assert "ADF 1 1/2 · MR 3 · hull 45 · DCR 38" in bench.content
    assert "add up to MHS 16; the limit is 12" in bench.content
    bench = await pick(alice, bench, "Remove", "laser cannon")
    bench = await pick(alice, bench, "Add weapons", "torpedo launcher: one more")
    bench = await pick(alice, (await alice.click(bench, label="Equipment")).response, "Add equipment", "fission pile")
    form = await alice.click(bench, label="Crew and power")
    bench = (await alice.submit_modal(form, {"crew": "12", "fuel": "5,000"})).response
    assert all(part in bench.content for part in ("breaks no rule", "(3)", "crew 12", "fuel (5,000)"))
    bench = (await alice.submit_modal(await alice.click(bench, label="Type systems"), {"systems": "2 LB"})).response
    assert "×2" in bench.content and "torpedo" not in bench.content
    assert not public(channel)


async def test_a_design_goes_out_and_comes_back_as_a_file(channel, alice, bob):
    sheet = await say(alice, channel, "shipyard design", **WREN)
    [file] = (await alice.slash(channel, "shipyard delete", name="wren")).response.attachments
    assert "no saved design" in await say(alice, channel, "shipyard list")
    raw = await file.read()
    assert await say(bob, channel, "shipyard upload", file=("wren.toml", raw)) == sheet
    again = await bob.slash(channel, "shipyard upload", file=("wren.toml", raw.replace(b"= 5", b"= 6")))
    assert await again.followups[0].attachments[0].read() == raw


async def test_a_design_is_private_until_shared(channel, alice, bob):
    await alice.slash(channel, "shipyard design", **WREN)
    assert "no saved design" in await say(bob, channel, "shipyard show", name="Wren")
    assert not await bob.autocomplete(channel, "shipyard show", "name", "")
    await alice.slash(channel, "shipyard share", name="Wren")
    assert "MHS 9 of 10" in await say(bob, channel, "shipyard design", name="Copy", like="wren")
    assert "no design of yours" in await say(bob, channel, "shipyard delete", name="Wren")
    await alice.slash(channel, "shipyard share", name="Wren", withdraw=True)
    assert "Wren" not in await say(bob, channel, "shipyard list")


async def test_a_design_is_swapped_into_a_lobby_and_fights(channel, alice, bob):
    await bob.slash(channel, "shipyard design", **WREN)
    await bob.slash(channel, "shipyard design", name="Hog", like="frigate")
    await alice.slash(channel, "battle new", scenario="duel")
    await alice.slash(channel, "battle join", side="UPF")
    await bob.slash(channel, "battle join", side="Sathar")
    assert "ship that you may replace" in await say(bob, channel, "shipyard field", name="Wren", replacing="U1")
    assert "Hog cannot be built" in await say(bob, channel, "shipyard field", name="Hog")
    assert "must be mended before" in await say(bob, channel, "shipyard share", name="Hog")
    assert "Stock and custom ships meet" in await say(bob, channel, "shipyard field", name="Wren")
    await alice.slash(channel, "battle start")
    assert "25/25" in await say(alice, channel, "battle status")
    assert "fleets are settled" in await say(bob, channel, "shipyard field", name="Wren")


async def test_a_design_is_a_class_in_a_scenario_file(channel, alice):
    await alice.slash(channel, "shipyard design", **WREN)
    file = ("trial.toml", scenario("U1 wren 0,0 N", "S1 frigate 0,-90 S"))
    assert "Stock and custom ships meet" in await say(alice, channel, "battle new", file=file)


async def test_a_gm_spawns_a_shared_design(channel, alice, bob, carol):
    await bob.slash(channel, "shipyard design", **WREN)
    await bob.slash(channel, "shipyard share", name="Wren")
    await begin(channel, carol, {"UPF": [alice], "Sathar": [bob]})
    await carol.slash(channel, "gm spawn", **{"class": "wren"}, side="Sathar", at="9,9")
    assert "Stock and custom ships meet" in channel.last_message.content


async def test_a_manager_replaces_the_figures(env, guild, channel, alice):
    role = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    manager = guild.add_member(env.create_user("gm"), roles=[role])
    [file] = (await alice.slash(channel, "shipyard figures")).response.attachments
    dearer = ("shipyard.toml", (await file.read()).replace(b"ion_unit_price = 1 ", b"ion_unit_price = 10 "))
    assert "needs Manage Server" in await say(alice, channel, "shipyard figures", file=dearer)
    assert "has a mistake" in await say(manager, channel, "shipyard figures", file=("x.toml", b"hulls = []"))
    await manager.slash(channel, "shipyard figures", file=dearer)
    assert "3,051 units, 30,510 Cr" in await say(alice, channel, "jump", light_years=8, engines=3)  # E073
    await manager.slash(channel, "shipyard figures", reset=True)
    assert "3,051 units, 3,051 Cr" in await say(alice, channel, "jump", light_years=8, engines=3)


async def test_a_trip_across_the_frontier(channel, alice):
    result = await alice.slash(channel, "jump", **{"from": "prenglar"}, to="Volturnus", hours=5, level=2, roll=True)
    text = text_of(result)
    for part in (
        "Zebulon: 15 ly in 3 jumps",
        "Plotting: 75 hours",
        "84.9 hours",
        "70% to get through each jump",
        "trip: 34%",
        "Rolled",
    ):
        assert part in text
    assert "Atomic: 6 pellets, 60,000 Cr" in text and not result.response.ephemeral


async def test_a_trip_with_a_design_and_a_character(channel, alice):
    await alice.slash(channel, "shipyard design", **WREN, drive="ion", engines=1)
    rell = {"name": "Rell", "race": "Vrusk", "area": "technological", "scores": "40 40 50 50 60 70 45 45"}
    await alice.slash(channel, "character enter", **rell, skills="computer 3, astrogation 3")
    text = await say(alice, channel, "jump", light_years=8, route="new", adf=5, design="wren", character="rell")
    for part in ("New route: 4%", "answered: 50%", "8 years", "18 turns at ADF 5", "25 g", "2,034,000 SEU"):
        assert part in text
    assert "Atomic" not in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "Give either two systems"),
        ({"from": "Prenglar", "to": "Cassidine", "route": "new"}, "charted already"),
        ({"light_years": 5, "route": "new", "hours": 3}, "Only a charted route"),
        ({"light_years": 5, "g": 2.0, "adf": 1}, "once"),
    ],
)
async def test_a_trip_that_makes_no_sense(channel, alice, options, cause):
    assert cause in await say(alice, channel, "jump", **options)


async def test_a_battle_names_the_rule_that_a_design_breaks(channel, alice):
    await alice.slash(channel, "shipyard design", name="Wren", hull_size=3, add="laser cannon and LB")
    file = b'name = "Trial"\nship = [{ tag = "A1", side = "A", class = "wren", at = [0, 0] },'
    file += b' { tag = "B1", side = "B", class = "frigate", at = [0, 9] }]'
    assert "laser cannon needs hull size 5" in await say(alice, channel, "battle new", file=("trial.toml", file))
    await alice.slash(channel, "battle new", scenario="duel")
    spawn = {"class": "Wren", "side": "UPF", "at": "0,0"}
    assert "laser cannon needs hull size 5" in await say(alice, channel, "gm spawn", **spawn)


async def test_the_active_character_plots_a_jump_if_they_can(channel, alice):
    async def risk(**options):
        return await say(alice, channel, "jump", light_years=8, hours=2, **options)

    rell = {"name": "Rell", "race": "Vrusk", "area": "technological", "scores": "40 40 50 50 60 70 45 45"}
    await alice.slash(channel, "character enter", **rell, skills="computer 3, astrogation 3")
    # A risk jump is 10 a level and 10 an hour, and Logic 70 adds 10.
    assert "Rell's astrogation 3" in await risk() and "60% to get through" in await risk()
    assert "with astrogation 5" in await risk(level=5) and "70% to get through" in await risk(level=5)
    await alice.slash(channel, "character enter", **rell | {"name": "Tam"}, skills="computer 3")
    assert "with astrogation 4" in await risk()
