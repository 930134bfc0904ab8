"""Fleets that are bought in secret, and the prices and forecast in a lobby."""

import re

import pytest

from engine.rulesets.registry import RULE_SETS
from engine.scenarios.skirmish import fleet_price
from tests.campaigning import said
from tests.cogs.panel.hands import Hand
from tests.tabletop import confirm, files_of, say, scenario, text_of, with_button
from tests.twins import BATTLE_LOOKS, all_that_is_shown, assert_alike

BUDGET = fleet_price(["light cruiser", "frigate"], RULE_SETS["vector"])


@pytest.fixture(autouse=True)
def same_draw(monkeypatch):
    for module in ("opening", "lobby.lobby_edits"):
        monkeypatch.setattr(f"games.battles.{module}.new_secret", lambda: "the same")


async def lobby_with(channel, alice, bob, **options):
    lobby = Hand(alice, await alice.slash(channel, "battle new", points=BUDGET, **options))
    await lobby.press("Join UPF")
    await (bob.click(lobby.message, label="Join Sathar") if bob else alice.slash(channel, "battle computer"))
    return lobby


async def shop_of(member, lobby):
    return Hand(member, await member.click(lobby.message, label="Buy ships"))


async def type_fleet(shop, text):
    return await shop.member.submit_modal(await shop.press("Type the fleet"), {"text": text})


async def test_each_side_buys_in_secret_and_the_start_reveals_it(env, channel, alice, bob):
    await bob.slash(channel, "shipyard design", name="Swift", hull_size=5, add="LB")
    lobby = await lobby_with(channel, alice, bob)
    ours, theirs = await shop_of(alice, lobby), await shop_of(bob, lobby)
    for name in ("light cruiser", "fighter"):
        await ours.pick("Buy", name)
    await ours.pick("Sell", "fighter")
    await ours.pick("Buy", "frigate")
    assert ours.result.ephemeral and "with 0 left" in ours.text and "Buy one" not in repr(ours.controls)
    await ours.press("Done")
    assert "too many" in text_of(await type_fleet(theirs, "3 battleships"))
    await type_fleet(theirs, "swift, 2 fighters")
    assert "captain of Sathar must" in text_of(await lobby.press("Start"))
    await env.restart()
    await theirs.press("Done")
    assert "Swift" not in said(channel)
    await lobby.press("Start")
    assert "UPF has a light cruiser and a frigate. Sathar has a Swift and 2 fighters." in said(channel)
    assert "settled" in text_of(await theirs.pick("Buy", "fighter"))


async def test_two_lobbies_that_differ_only_in_a_purchase_look_the_same_to_everyone_else(guild, alice, bob, carol):
    seen = []
    for fleet in ("", "minelayer, 2 fighters"):
        channel = guild.create_text_channel("same")
        lobby = await lobby_with(channel, alice, bob)
        theirs = await shop_of(bob, lobby)
        await type_fleet(theirs, fleet)
        await theirs.press("Done")
        [file] = files_of(await lobby.pick("Change", "Save"))
        shown = [[await file.read(), (await shop_of(alice, lobby)).text, text_of(await lobby.press("Start"))]]
        await lobby.pick("Change", "Ships of Sathar")
        shown.append([lobby.text, list(lobby.options("Rename"))])
        seen.append(
            shown + [await all_that_is_shown(channel, member, carol, BATTLE_LOOKS) for member in (alice, carol)]
        )
    assert_alike(*seen)


async def test_whoever_has_seen_a_purchase_cannot_play_against_it(channel, alice, bob, carol):
    lobby = await lobby_with(channel, alice, bob)
    await (await shop_of(bob, lobby)).pick("Buy", "frigate")
    assert "no seat" in text_of(await carol.click(lobby.message, label="Buy ships"))
    await lobby.press("Join Sathar")
    assert "frigate" in (await shop_of(alice, lobby)).text
    assert "has seen Sathar's secrets" in text_of(await lobby.press("Join UPF"))


async def test_the_computer_buys_its_own_and_new_rules_undo_every_purchase(channel, alice):
    lobby = await lobby_with(channel, alice, None, terrain="planet")
    await (await shop_of(alice, lobby)).pick("Buy", "frigate")
    await lobby.pick("Change", "Rules")
    await lobby.pick("Rules", "Rules: classic")
    await lobby.press("Done")
    shop = await shop_of(alice, lobby)
    assert "Buy nothing" in shop.text
    await shop.press("Done")
    await lobby.press("Start")
    ours, theirs = re.search(r"UPF has (.*)\. Sathar has (.*)\.", said(channel)).groups()
    assert ours != theirs


async def test_a_lobby_turns_to_points_and_back_by_its_menu(channel, alice):
    lobby = Hand(alice, await alice.slash(channel, "battle new"))
    assert "must be from" in text_of(await alice.submit_modal(await lobby.pick("Change", "Points"), {"text": "0"}))
    await alice.submit_modal(await lobby.pick("Change", "Points"), {"text": f"{BUDGET:,}"})
    assert "Buy ships" in lobby.buttons and "Forecast" not in lobby.text
    await lobby.pick("Change", "Draw new fleets")
    assert "Buy ships" not in lobby.buttons and "Forecast" in lobby.text


async def test_the_lobby_prices_each_fleet_and_favours_the_far_stronger(channel, alice):
    text = await say(alice, channel, "battle new", fleets="battleship, frigate vs corvette")
    ours, theirs = map(int, re.findall(r"([0-9]+) points", text.replace(",", "")))
    assert ours > 3 * theirs and int(re.search(r"Forecast: UPF ([0-9]+)%", text)[1]) >= 95


async def test_hidden_ships_have_no_price_forecast_or_place_on_the_map(guild, alice, carol):
    seen = []
    for hidden in ("S1 fighter 0,-5000 S", "S1 battleship 70,-6000 S"):
        channel = guild.create_text_channel("same")
        file = "trial.toml", scenario("U1 frigate 0,0 N", hidden)
        lobby = Hand(alice, await alice.slash(channel, "battle new", file=file, options="sensors"))
        await lobby.pick("Change", "Terrain")
        await lobby.pick("Terrain", "Add a planet")
        await lobby.press("Done")
        await lobby.pick("Change", "Ships of Sathar")
        seen.append([[lobby.text, lobby.buttons], await all_that_is_shown(channel, carol, carol, BATTLE_LOOKS)])
    assert_alike(*seen)
    assert "Forecast" not in repr(seen)


@pytest.mark.parametrize("label", ["Rematch", "Swap sides"])
async def test_a_rematch_is_bought_afresh_and_a_bought_station_is_not_kept(channel, alice, bob, label):
    lobby = await lobby_with(channel, alice, bob, terrain="planet")
    for member, fleet in ((alice, "armed station, frigate"), (bob, "corvette")):
        shop = await shop_of(member, lobby)
        await type_fleet(shop, fleet)
        await shop.press("Done")
    await lobby.press("Start")
    await confirm(bob, channel, "battle concede")
    again = Hand(alice, await alice.click(with_button(channel, label)[-1], label=label))
    assert f"{BUDGET} points to spend" in again.text and "station" not in again.text
    assert "must press Buy ships" in text_of(await again.press("Start"))
    for member in (alice, bob):
        shop = await shop_of(member, again)
        await type_fleet(shop, "destroyer")
        await shop.press("Done")
    await again.press("Start")
    assert "UPF has a destroyer. Sathar has a destroyer." in said(channel)


async def test_a_full_lobby_says_what_to_press_next(channel, alice, bob):
    lobby = Hand(alice, await alice.slash(channel, "battle new"))
    await lobby.press("Join UPF")
    assert "Press Start" not in lobby.text
    await bob.click(lobby.message, label="Join Sathar")
    assert "Press Start" in lobby.text
