"""What the panel shows at a glance, and what Ready asks and answers."""

import re

import pytest

from tests.cogs.panel.hands import Hand, open_panel, upload
from tests.cogs.panel.test_panel import view_of
from tests.staging import RULES
from tests.tabletop import APART, begin, say, with_button

ROCK = '[[planet]]\nname = "Rock"\nat = [0, -3]'
FACING = ("U1 frigate 0,0 N", "S1 frigate 0,-6 S")


async def against_bob(channel, alice, bob, *ships, pace="turn", options=None, **scenario):
    terms = {"options": options} if options else {}
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]}, file=upload(*ships, **scenario), pace=pace, **terms)


async def test_one_ship_is_shown_with_its_plan_its_odds_and_the_fire_that_it_draws(channel, alice, bob):
    await against_bob(channel, alice, bob, *FACING, rules="classic")
    hand = await open_panel(alice, channel)
    assert "**U1:** hull 40/40, at 0,0, facing N, stopped." in hand.text
    assert "**Ammo:** RB 4, T 2, MS 2, ICM 4." in hand.text
    assert "**Target S1:** hull 40/40, 6 hexes N." in hand.text
    # Against a reflective hull the cannon has 60 and the battery 50, less 5 a hex; head-on adds 10 to the cannon.
    assert "**Odds now:** LC 40%, LB 20%." in hand.text
    assert "**Will draw:** 2 shots from S1, about 1 hit." in hand.text
    await hand.pick("Manoeuvre", "Point-blank")
    assert "Planned: U1" in hand.message.attachments[0].description
    assert "with RB ×1" in hand.text


async def test_the_enemys_orders_change_nothing_on_the_panel(channel, alice, bob):
    await against_bob(channel, alice, bob, *FACING)
    before = await open_panel(alice, channel)
    await bob.slash(channel, "orders", text="S1: hold fire; flee")
    after = await open_panel(alice, channel)
    assert "shots from S1" in before.text
    assert after.text == before.text


async def test_nothing_is_measured_where_ranges_are_guessed(channel, alice, bob):
    await against_bob(channel, alice, bob, *FACING, rules="miniatures", options="guessed-ranges")
    for member in (alice, bob):
        hand = await open_panel(member, channel)
        assert re.search(r"hull 40/40, to the [NS]\w*\.", hand.text, re.IGNORECASE)
        assert not re.search(r"%|inch|shot|no fire|\d,-?\d", hand.text)
        await hand.pick("Doctrine", "Timed fire")
        assert list(hand.options("When to fire")) == ["Fire at the first chance"]


@pytest.mark.parametrize("rules", RULES)
async def test_twenty_ships_take_few_lines(channel, alice, bob, rules):
    rows = (("U", 0, "N"), ("S", -8, "S"))
    ships = [f"{side}{n} frigate {2 * n},{row} {facing}" for side, row, facing in rows for n in range(1, 21)]
    await against_bob(channel, alice, bob, *ships, rules=rules)
    hand = await open_panel(alice, channel)
    assert "**20 ships:** hull 800/800, speed 0, no damage." in hand.text
    assert "RB 80, T 40" in hand.text
    assert len(hand.text) < 750


async def test_a_fleet_is_offered_ready_until_contact(env, channel, alice):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=upload(*APART), pace="turn")
    hand = await open_panel(alice, channel)
    await hand.press("Ready until contact")
    assert view_of(env, channel, alice).turn > 2


async def test_ready_asks_before_a_crash_and_can_be_gone_back_from(env, channel, alice, bob):
    await against_bob(channel, alice, bob, *APART, rules="classic", extra=ROCK)
    await alice.slash(channel, "orders", text="U1: speed 4")
    asked = Hand(alice, await alice.click(with_button(channel, "Ready")[-1], label="Ready"))
    assert "U1 will crash into Rock" in asked.text
    assert view_of(env, channel, alice).mover == "UPF"
    assert "Your orders" in (await asked.press("Change orders")).response.content
    await alice.slash(channel, "orders", text="U1: speed 0; U2: face SW")
    await alice.slash(channel, "ready")
    assert view_of(env, channel, alice).ships["U1"].fate == "present"
    assert view_of(env, channel, alice).mover == "Sathar"


async def test_going_on_accepts_only_the_risk_that_was_shown(env, channel, alice, bob):
    await against_bob(
        channel, alice, bob, "U1 frigate 0,0 N", "U2 frigate 0,1 N", APART[-1], rules="classic", extra=ROCK
    )
    await alice.slash(channel, "orders", text="U1: speed 4")
    asked = Hand(alice, await alice.slash(channel, "ready"))
    await alice.slash(channel, "orders", text="U2: speed 4")
    await asked.press("Ready anyway")
    assert "U2 will crash" in asked.text
    await asked.press("Ready anyway")
    assert "could lose a ship" not in asked.text and not asked.buttons
    assert view_of(env, channel, alice).ships["U2"].fate == "destroyed"


async def test_a_standing_goal_that_risks_break_up_is_asked_about_once(env, channel, alice, bob):
    await against_bob(channel, alice, bob, "U1 frigate 0,0 N", "S1 frigate 0,200 S", pace="live")
    await alice.slash(channel, "orders", text="U1: intercept S1; stress 100")
    await alice.slash(channel, "gm edit", ship="U1", hull=5)
    asked = Hand(alice, await alice.slash(channel, "ready"))
    assert "risk of breaking up" in asked.text
    await asked.press("Ready anyway")
    await bob.slash(channel, "ready")
    assert view_of(env, channel, alice).minute == 2
    assert "Waiting for" in await say(alice, channel, "ready")


async def test_a_sheet_that_says_until_contact_does_not_play_a_crash_unasked(env, channel, alice, bob):
    await against_bob(channel, alice, bob, *APART, rules="classic", extra=ROCK)
    said = await say(alice, channel, "orders", text="U1: speed 4; U2: coast until contact")
    assert "Not ready yet" in said
    assert view_of(env, channel, alice).ships["U1"].fate == "present"


async def test_ready_against_the_computer_is_answered_by_the_report_alone(env, channel, alice):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=upload(*APART), pace="turn")
    pressed = await alice.click(with_button(channel, "Ready")[-1], label="Ready")
    assert pressed.acknowledged
    assert not pressed.followups
    assert not (pressed.response and pressed.ephemeral)
    assert view_of(env, channel, alice).turn == 2
    assert await say(alice, channel, "ready") == "Played. The report follows."


@pytest.mark.parametrize("last", [True, False])
async def test_private_notes_are_shown_once(channel, alice, bob, last):
    await against_bob(channel, alice, bob, "U1 minelayer 0,0 N", APART[-1])
    await alice.slash(channel, "orders", text="U1: m1 mine")
    said = {member: await say(member, channel, "ready") for member in ([bob, alice] if last else [alice, bob])}
    later = [(await open_panel(alice, channel)).text, await say(alice, channel, "orders", text="U1: stop")]
    shown = [said[alice], *later, await say(alice, channel, "ready")]
    assert ["laid a mine" in text for text in shown] == [last, not last, False, False]


async def test_timed_fire_and_triggers_by_menu(env, channel, alice, bob):
    await against_bob(channel, alice, bob, *FACING)
    hand = await open_panel(alice, channel)
    await hand.pick("Doctrine", "Hold fire")
    await hand.pick("Doctrine", "Timed fire")
    await hand.pick("When to fire", "Open fire in minute 4")
    for label in ("Flee under 25%", "Mask under", "Stand off"):
        await hand.pick("If the battle turns", label)
    await hand.press("Done")
    await hand.pick("Target", "S1")
    orders = view_of(env, channel, alice).own.orders["U1"]
    assert [(order.text, order.minutes) for order in orders if not order.trigger] == [
        ("hold fire", (1, 3)),
        ("fire at S1", None),
    ]
    assert [order.text.split()[0] for order in orders if order.trigger] == ["hold", "mask"]
