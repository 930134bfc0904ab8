import pytest

from games.battles import looking
from games.records.sessions import Asker
from tests.cogs.panel.hands import Hand, open_panel, upload
from tests.staging import RULES
from tests.tabletop import APART, begin, come_what_may, say, text_of, with_button


def view_of(env, channel, member):
    return looking.look(env.bot.store, Asker(member.id, channel.id, None, None)).view


@pytest.fixture
async def apart(channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(*APART), pace="turn")


@pytest.mark.parametrize("rules", RULES)
async def test_a_whole_battle_by_buttons_and_menus_alone(env, channel, alice, rules):
    ships = upload("U1 battleship 0,0 N", "U2 destroyer 3,1 N", "S1 frigate 0,-14 S", rules=rules)
    lobby = (await alice.slash(channel, "battle new", file=ships)).response
    for label in ("Join UPF", "Add computer", "Admiral", "Start"):
        await alice.click(lobby, label=label)
    if view_of(env, channel, alice).asking == "initiative":
        await alice.click(with_button(channel, "Ready")[-1], label="Ready")
    hand = Hand(alice, await alice.click(with_button(channel, "Orders")[-1], label="Orders"))
    await hand.pick("Manoeuvre", "Close in")
    await hand.pick("Target", "S1")
    assert "U1 and U2: intercept S1; fire at S1." in hand.text
    reports = len(with_button(channel, "Details"))
    await hand.press("Ready")
    assert hand.taps == 4
    assert len(with_button(channel, "Details")) == reports + 1
    while not view_of(env, channel, alice).result:
        await come_what_may(alice, alice.click(with_button(channel, "Ready")[-1], label="Ready"))
    assert with_button(channel, "Export")


async def test_saving_is_apart_from_ready_and_ready_can_be_taken_back(env, channel, alice, bob, apart):
    hand = await open_panel(alice, channel)
    assert hand.result.ephemeral
    await bob.slash(channel, "ready")
    await hand.pick("Manoeuvre", "Flee")
    assert view_of(env, channel, alice).turn == 1
    theirs = await open_panel(bob, channel)
    assert "flee" not in theirs.text
    await theirs.press("Not ready")
    await hand.press("Ready")
    assert view_of(env, channel, alice).turn == 1


async def test_the_panel_outlives_a_restart_and_an_old_one_saves_nothing(env, channel, alice, bob, apart):
    hand = await open_panel(alice, channel)
    await env.restart()
    await hand.pick("Ship", "U2")
    await hand.pick("Manoeuvre", "Stop")
    for member in (alice, bob):
        await member.slash(channel, "ready")
    await hand.pick("Manoeuvre", "Flee")
    assert "out of date" in hand.text
    assert "turn 2" in hand.text
    assert "U2: brake to a stop" in hand.text
    await hand.pick("Manoeuvre", "Flee")
    assert "U2: flee" in hand.text


async def test_the_last_of_many_ships_and_targets_can_be_picked(channel, alice):
    ships = [f"{side}{n} frigate {n},{row} N" for side, row in (("U", 0), ("S", -99)) for n in range(1, 43)]
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=upload(*ships))
    hand = await open_panel(alice, channel)
    for menu, label in (("Ship", "U42"), ("Target", "S1")):
        while label not in hand.options(menu):
            await hand.pick(menu, "More")
        await alice.select(hand.message, [label], custom_id=hand.menu(menu)["custom_id"])
    assert "U42: coast; fire at S1" in hand.text


async def test_the_form_replaces_orders_and_keeps_a_refused_sheet(env, channel, alice, apart):
    await alice.slash(channel, "orders", text="U1: flee; U2: hold fire")
    hand = await open_panel(alice, channel)
    assert "U1: flee\\nU2: hold fire" in str((await hand.press("Edit")).modal)
    await hand.edit("U1: stob\nU2: stop")
    assert "Did you mean stop?" in hand.text
    assert [order.text for order in view_of(env, channel, alice).own.orders["U1"]] == ["flee"]
    assert "U1: stob\\nU2: stop" in str((await hand.press("Fix it")).modal)
    await hand.edit("U1: stop", "Fix it")
    assert "U1: brake to a stop; fire at will.\nU2: coast; fire at will." in hand.text


async def test_plotting_by_buttons_and_its_preview(channel, alice, apart):
    hand = await open_panel(alice, channel)
    await hand.press("Plot", "NE", *["Burn"] * 5)
    assert "Not saved. U1 has 4 ADF" in hand.text
    await hand.press("Done")
    await hand.pick("Doctrine", "Preview")
    assert "facing NE, velocity NE 4" in hand.text
    assert "no shot" in hand.text
    assert "Planned: U1" in hand.message.attachments[0].description
    await hand.press("Arcs")
    assert "Ranges of U1" in hand.message.attachments[0].description


async def test_a_crash_is_warned_of_on_the_panel_and_after_a_typed_sheet(channel, alice):
    ships = upload(*APART, rules="classic", extra='[[planet]]\nname = "Rock"\nat = [0, -3]')
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=ships)
    assert "U1 will crash into Rock" in await say(alice, channel, "orders", text="U1: speed 4")
    assert "U1 will crash into Rock" in (await open_panel(alice, channel)).text


async def test_the_admiral_suggests_only_for_the_askers_own_ships(env, channel, alice, bob):
    ships = upload("U1 frigate 0,0 N", "U2 frigate 2,0 N", "S1 frigate 0,-50 S")
    await begin(channel, alice, {"UPF": [alice, bob], "Sathar": []}, file=ships)
    hand = await open_panel(bob, channel)
    await hand.press("Suggest")
    assert "U2: " in hand.text and "Close on S1" in hand.text and "U1" not in hand.text
    assert not view_of(env, channel, bob).own.orders
    await hand.press("Use it")
    assert list(view_of(env, channel, bob).own.orders) == ["U2"]


async def test_a_free_set_up_by_buttons(env, channel, alice):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, scenario="the-stand", rules="classic")
    hand = await open_panel(alice, channel)
    await hand.press("Place")
    await hand.pick("Ship", "U2")
    await hand.press("N", "Mine here", "Short steps", "N", "Mine here", "Seeker here", "Turn right", "Done", "Ready")
    view = view_of(env, channel, alice)
    assert [view.geometry.place(mine.at) for mine in view.own.mines] == ["3,-6", "3,-7"]
    assert (view.geometry.place(view.ships["U2"].at), view.ships["U2"].facing) == ("3,-7", 60)
    assert len(view.own.dormant) == 1


async def test_live_questions_are_answered_by_buttons(env, channel, alice, bob):
    ships = upload("U1 frigate 0,0 N", "S1 battleship 0,-3 S", rules="classic")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=ships, pace="live")
    await alice.slash(channel, "orders", text="U1: hold LC LB RB")
    await alice.slash(channel, "ready")
    hand = await open_panel(bob, channel)
    assert "Defensive fire" in hand.text
    await hand.press("Hold fire", "Ready")
    await alice.slash(channel, "ready")
    hand = await open_panel(bob, channel)
    assert "Incoming: torpedo at S1, 50%" in hand.text
    await hand.press("4 ICMs", "Ready")
    assert "-40 ICMs" in await say(bob, channel, "why")


async def test_a_spectator_gets_no_panel(channel, carol, apart):
    assert "no seat" in text_of(await carol.click(with_button(channel, "Orders")[-1], label="Orders"))


@pytest.mark.parametrize("typed", ["12,-7", " (12, −7) ", "12 -7"])
async def test_a_fleet_is_sent_to_a_typed_place(channel, alice, apart, typed):
    hand = await open_panel(alice, channel)
    await alice.submit_modal(await hand.pick("Manoeuvre", "Go to"), {"place": typed})
    assert "U1 and U2: go to 12,-7 and stop" in hand.text


@pytest.mark.parametrize("typed", ["north", "12", "1,2; flee", "1,2,3"])
async def test_what_is_not_a_place_saves_nothing(env, channel, alice, apart, typed):
    hand = await open_panel(alice, channel)
    await alice.submit_modal(await hand.pick("Manoeuvre", "Go to"), {"place": typed})
    assert "Not saved" in hand.text
    assert not view_of(env, channel, alice).own.orders
