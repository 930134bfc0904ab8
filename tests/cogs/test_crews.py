import pytest

from engine.rulesets.registry import RULE_SETS
from games.battles import verifying
from tests.tabletop import begin, confirm, public, say, scenario

ACE = {
    "name": "Ace",
    "race": "Human",
    "area": "military",
    "scores": "80 80 80 80",
    "skills": "technician 6, computer 3, beam 6, piloting 6, energy gunnery 6",
}
SHIPS = ("U1 frigate 0,0 N", "U2 assault scout 90,0 N", "S1 freighter 0,-2 S", "S2 freighter 200,0 S")
FILE = "trial.toml", scenario(*SHIPS, rules="classic")


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_a_crew_shows_in_odds_and_why(channel, alice, bob, rules):
    await say(alice, channel, "character enter", **ACE)
    await say(alice, channel, "character enter", **ACE | {"name": "Deadeye"})
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, rules=rules, pace="turn")
    await say(alice, channel, "character crew", ship="U1", station="pilot", name="Ace")
    await say(alice, channel, "character crew", ship="U1", station="LB")
    odds = await say(alice, channel, "odds", ship="U1", target="S1")
    await say(alice, channel, "orders", text="U1: hold fire; LC at S1; LB at S1")
    # Enough for a whole turn, whoever moves first.
    for captain in (alice, bob) * 2:
        await say(captain, channel, "ready")
    why = "".join([await say(alice, channel, "why", shot=str(number)) for number in (1, 2)])
    for text in (odds, why):
        assert "45 pilot" in text
        assert "45 gunner" in text
        assert "Deadeye fires" in text


async def test_crews_are_chosen_in_the_lobby_and_changed_in_public(env, channel, alice, bob, carol):
    await say(alice, channel, "character enter", **ACE)
    await say(bob, channel, "character enter", **ACE)
    assert "battle new" in await say(alice, channel, "character crew")
    await carol.slash(channel, "battle new", file=FILE)
    await alice.slash(channel, "battle join", side="UPF")
    await bob.slash(channel, "battle join", side="Sathar")
    assert "Say which ship: U1, U2" in await say(alice, channel, "character crew", station="pilot")
    offered = await alice.autocomplete(channel, "character crew", "station", "gun", ship="U2")
    assert [each["value"] for each in offered] == ["AR gunner", "LB gunner"]
    muster = await say(alice, channel, "character crew", ship="u2", station="pilot")
    assert "Ace, pilot: evasion +33, forward weapons +45, an extra turn 55%" in muster
    assert "no ship of yours" in await say(bob, channel, "character crew", ship="U2", station="pilot", leave=True)
    assert "no seat" in await say(carol, channel, "character crew", ship="U2", station="pilot")
    await carol.slash(channel, "battle start")
    await env.restart()
    assert "needs engineering" in await say(alice, channel, "character crew", ship="U1", station="engineer")
    assert "Ace, pilot" in await say(alice, channel, "character crew", ship="U2")
    await say(alice, channel, "character crew", ship="U1", station="LB")
    assert "made Ace the LB gunner of U1, leaving the post of pilot on U2" in public(channel)[-1].content
    assert "Ace, pilot" not in await say(alice, channel, "character crew")
    assert "Ace" not in await say(alice, channel, "character crew", ship="U1", station="LB", leave=True)


async def test_an_astrogator_searches_with_their_own_chance_and_only_their_side_is_told(channel, alice, bob):
    await say(alice, channel, "character enter", **ACE | {"skills": "computer 3, astrogation 3"})
    teams = {"UPF": [alice], "Sathar": [bob]}
    await begin(channel, alice, teams, file=FILE, rules="vector", options="sensors", pace="turn")
    # 30, 10 for each level, and half of Logic 80 less 25 (B10).
    assert "visual search 75%" in await say(alice, channel, "character crew", ship="U1", station="astrogator")
    await say(alice, channel, "orders", text="U1: search; all: hold fire")
    await say(bob, channel, "ready")
    assert "needing 75 less range" in await say(alice, channel, "ready")
    assert "searched" not in await say(bob, channel, "battle log") + public(channel)[-1].content


async def test_a_battle_with_a_crew_verifies(channel, alice, bob):
    await say(alice, channel, "character enter", **ACE)
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, pace="turn")
    await say(alice, channel, "character crew", ship="U1", station="LB")
    for captain in (alice, bob):
        await say(captain, channel, "ready")
    await confirm(bob, channel, "battle concede")
    [file] = (await alice.slash(channel, "battle export")).response.attachments
    assert b'"gunner":"Ace"' in await file.read()
    assert verifying.verify(file.filename, await file.read(), None)[0].startswith("Verified")


async def test_b11_harsh_crews_in_a_check_and_in_a_battle(channel, alice, bob):
    check = {"skill": "forward accuracy", "level": 6, "score": 50, "hull_size": 5}
    assert "bonus +30" in await say(alice, channel, "check", **check)
    assert "bonus +0" in await say(alice, channel, "check", **check, harsh_crews=True)
    await say(alice, channel, "character enter", **ACE)
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=FILE, options="harsh-crews")
    assert "forward weapons +15" in await say(alice, channel, "character crew", ship="U1", station="pilot")
