"""Players who share a ship each decide for their own station, under a referee who orders the rest."""

import pytest

from engine.rulesets.registry import RULE_SETS
from tests.cogs.panel.hands import Hand, open_panel, upload
from tests.tabletop import public, say, with_button

SKILLS = "technician 6, computer 6, robotics 6, beam 6, projectile 6, "
STATIONS = {
    "Ace": ("pilot", "piloting 6"),
    "Rell": ("LB gunner", "energy gunnery 6"),
    "Zed": ("T gunner", "rocket gunnery 6"),
    "Mira": ("engineer", "engineering 6"),
}
AMBUSH = ("U1 frigate 0,0 N", "S1 freighter 0,-2 S", "S2 freighter 3,-3 S", "P1 assault scout 200,0 S")


@pytest.fixture
async def crew(env, guild, channel):
    members = {name: guild.add_member(env.create_user(name.lower())) for name in STATIONS}
    for name, member in members.items():
        sheet = {"race": "Human", "area": "military", "scores": "80 80 80 80", "skills": SKILLS + STATIONS[name][1]}
        assert "Saved" in await say(member, channel, "character enter", name=name, **sheet)
    return members


async def sail(channel, gm, crew, aboard, ships=AMBUSH, rules="classic"):
    """`aboard` gives the ship of each player's character, or None for a player with no station."""
    lobby = Hand(gm, await gm.slash(channel, "battle new", file=upload(*ships, rules=rules), pace="turn"))
    await lobby.pick("Change", "Referee it")
    assert "Refereed" in lobby.text
    for name, ship in aboard.items():
        await crew[name].click(lobby.message, label="Join UPF")
        if ship:
            assert name in await say(crew[name], channel, "character crew", ship=ship, station=STATIONS[name][0])
    await lobby.press("Start")


def menus(panel):
    return [control["placeholder"] for control in panel.controls if "placeholder" in control]


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_each_station_makes_its_own_decision_and_leaves_the_others(env, channel, alice, crew, rules):
    await sail(channel, alice, crew, dict.fromkeys(STATIONS, "U1"), rules=rules)
    await say(alice, channel, "gm edit", ship="U1", hull=30, disable="RB")
    report = with_button(channel, "Orders")[-1]
    ace, rell, zed, mira = [Hand(each, await each.click(report, label="Orders")) for each in crew.values()]
    assert "Rell, LB gunner of U1" in rell.text and menus(rell) == ["Laser battery: target"]
    assert menus(ace)[0] == "Course" and "Plot" in ace.buttons and "Plot" not in mira.buttons
    await env.restart()
    await rell.pick("Laser", "S2")
    await zed.pick("Torpedo", "Hold fire")
    await ace.pick("Fly against", "S1")
    await mira.pick("Repairs", "Repair first: rocket battery")
    for order in ("laser battery at S2", "hold the torpedo", "intercept S1", "repair rocket battery"):
        assert order in mira.text
    await mira.press("All orders")
    assert "Your orders" in mira.text and "Target" in menus(mira)


async def test_the_captains_ready_plays_the_turn_and_the_report_names_the_crew(channel, alice, crew):
    await sail(channel, alice, crew, dict.fromkeys(STATIONS, "U1"))
    await say(alice, channel, "gm seat", user=crew["Ace"], captain=True)
    await say(crew["Rell"], channel, "orders", text="hold fire; LB at S1")
    await say(alice, channel, "ready")
    assert "that was everyone" in await say(crew["Ace"], channel, "ready")
    report = with_button(channel, "Details")[-1]
    details = (await alice.click(report, label="Details")).response.content
    [shot] = [line for line in details.splitlines() if "U1 laser battery at S1" in line]
    assert shot.endswith("with Rell as gunner.")


async def test_ships_are_dealt_to_those_who_crew_them(channel, alice, crew):
    ships = ("U1 frigate 0,0 N", "U2 frigate 2,0 N", "U3 assault scout 4,0 N", "S1 frigate 0,-200 S")
    await sail(channel, alice, crew, {"Ace": "U2", "Rell": "U2", "Zed": "U1", "Mira": None}, ships)
    roster = next(message.content for message in public(channel) if "begins" in message.content)
    for name, ship in {"Ace": "U2", "Rell": "U2", "Zed": "U1", "Mira": "U3"}.items():
        assert f"@{name.lower()} ({ship})" in roster
    assert "Orders saved" in await say(crew["Rell"], channel, "orders", text="U2: hold fire")
    assert "Orders saved" not in await say(crew["Rell"], channel, "orders", text="U1: hold fire")
    # Zed has U1 to themselves, so every decision is theirs.
    assert "Your orders" in (await open_panel(crew["Zed"], channel)).text
    assert "Ace, pilot of U2" in (await open_panel(crew["Ace"], channel)).text


async def test_a_player_with_no_station_still_shares_the_only_ship(channel, alice, crew):
    await sail(channel, alice, crew, {"Ace": "U1", "Rell": None})
    panel = await open_panel(crew["Rell"], channel)
    assert "Your orders" in panel.text and "U1" in panel.text


async def test_each_of_a_referees_panels_goes_on_ordering_its_own_side(channel, alice, crew):
    await sail(channel, alice, crew, {"Ace": "U1"}, rules="vector")
    sathar, pirates = await open_panel(alice, channel), await open_panel(alice, channel)
    await pirates.pick("Ship", "Switch to Pirates")
    await sathar.pick("Manoeuvre", "Flee")
    await pirates.pick("Manoeuvre", "Stop")
    assert "Orders for Sathar" in sathar.text and "S1 and S2: flee" in sathar.text
    assert "Orders for Pirates" in pirates.text and "P1: brake" in pirates.text


async def test_a_referees_ready_warns_of_a_risk_to_any_of_their_sides(channel, alice, crew):
    await sail(channel, alice, crew, {"Ace": "U1"}, rules="vector")
    await say(alice, channel, "gm edit", ship="P1", speed=20, facing="N")
    await say(alice, channel, "gm planet", at="200,-10")
    assert "Orders for Sathar" in (await open_panel(alice, channel)).text
    asked = Hand(alice, await alice.slash(channel, "ready"))
    assert "Not ready yet" in asked.text and "P1" in asked.text
    assert "Waiting for" in (await asked.press("Ready anyway")).response.content
