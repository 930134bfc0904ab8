"""A battle's result goes into a party's books exactly once."""

from engine.model.condition import ShipCondition
from games.battles import exports, verifying
from tests.cogs.panel.hands import Hand
from tests.tabletop import confirm, scenario


async def test_a_rewind_takes_the_result_back_and_the_next_ending_counts_in_its_place(table, env, alice):
    await table.fight(hull=12, ammo="T 0")
    await table.pirates_concede()
    assert (table.ship.condition, table.character(alice).xp) == (ShipCondition(hull=12, rounds={"T": 0}), 5)
    await table.decree("party purse", credits="500")
    await env.restart()
    await confirm(table.referee, table.channel, "gm rewind")
    assert (table.ship.condition, table.ship.battles, table.character(alice).xp) == (ShipCondition(), 0, 0)
    assert table.party.credits == 10_500
    await table.decree("gm edit", ship="Gullwind", hull=30)
    await table.pirates_concede()
    assert (table.ship.condition.hull, table.ship.battles, table.character(alice).xp) == (30, 1, 5)

    await table.say(alice, "party repair")
    await table.say(alice, "party wages")
    assert "/party undo 2 times" in await confirm(table.referee, table.channel, "gm rewind")
    assert table.session.status == "over"
    await table.decree("party undo")
    await table.decree("party undo")
    await table.say(alice, "character xp", amount=-4)
    await confirm(table.referee, table.channel, "gm rewind")
    await table.pirates_concede()
    assert (table.character(alice).xp, table.party.credits) == (1, 10_500), "spent XP is not paid twice"


async def test_a_ship_that_is_fighting_is_left_alone(table, guild, alice):
    await table.fight()
    for command, options in [("party jump", {"to": "Timeon"}), ("party edit", {"change": "hull 3"})]:
        assert "is fighting in" in await table.decree(command, **options)
    elsewhere = guild.create_text_channel("elsewhere")
    answer = await alice.slash(elsewhere, "battle new", fleets="party vs scout")
    assert "still fighting" in answer.response.content
    assert "lost to the party" in await table.say(alice, "battle concede")
    assert "party" not in await table.decree("battle concede")
    await confirm(alice, table.channel, "battle concede")
    assert table.ship.lost and table.character(alice).xp == 0
    assert "no ship" in await table.decree("party encounter", enemy="scout")
    await table.decree("party undo")
    assert not table.ship.lost


async def test_a_lobby_takes_the_ship_by_name_and_starts_with_it_as_it_then_is(table, guild, env, alice, bob):
    stranger = guild.add_member(env.create_user("dana"))
    assert "no ship class" in await table.say(stranger, "battle new", fleets="Gullwind vs scout")
    assert "only one Gullwind" in await table.decree("battle new", fleets="Gullwind vs Gullwind")
    await table.decree("party edit", change="hull 5")
    await table.decree("battle new", file=("own.toml", scenario("U1 Gullwind 0,0 N", "S1 frigate 0,-60 S")))
    assert [ship.hull for ship in table.battle.ships.values()] == [5, 40]
    assert {seat.user for seat in table.session.team("UPF")} == {alice.id, bob.id}
    await table.say(bob, "party repair")
    await table.say(bob, "party station", station="engineer", empty=True)
    await table.say(bob, "battle leave")
    await table.decree("battle computer", side="Sathar", level="cadet")
    await table.decree("battle start")
    ship = table.battle.ships["U1"]
    assert (ship.name, ship.class_name, ship.hull, ship.crew.names) == ("Gullwind", "frigate", 40, {"pilot": "Dax"})
    assert not table.session.seat(bob.id)


async def test_a_ship_typed_into_a_lobby_can_be_taken_out_again(table, alice):
    lobby = (await table.referee.slash(table.channel, "battle new", fleets="scout vs scout")).response
    await type_the_fleet(table, lobby, "the party, 2 fighters")
    assert table.battle.ships["U1"].crew.names["pilot"] == "Dax" and table.session.seat(alice.id)
    await type_the_fleet(table, lobby, "destroyer")
    assert "Gullwind" not in await table.decree("battle status")
    await table.decree("battle computer", side="Sathar", level="cadet")
    await table.decree("battle start")
    await confirm(alice, table.channel, "battle concede")
    assert not table.ship.lost


async def test_a_ship_joins_a_battle_under_way_and_a_rewind_frees_it_and_its_tag(table, alice, bob):
    await table.fight()
    await table.decree("party add", design="assault scout", name="Minnow")
    await table.decree("party edit", ship="Minnow", change="hull 9")
    await table.say(alice, "party station", station="pilot", ship="Minnow")
    await table.decree("gm planet", at="90,90")
    arrival = {"class": "minnow", "side": "Free Traders", "at": "0,40"}
    assert "losses will last" in await table.decree("gm spawn", **arrival)
    ship = table.battle.ships["F2"]
    assert (ship.name, ship.hull, ship.crew.names) == ("Minnow", 9, {"pilot": "Dax"})
    assert "in this battle already" in await table.decree("gm spawn", **arrival)
    assert "is fighting in" in await table.decree("party edit", ship="Minnow", change="hull 3")

    await confirm(table.referee, table.channel, "gm rewind")
    await table.decree("gm spawn", **arrival | {"class": "fighter"})
    await confirm(table.referee, table.channel, "gm destroy", ship="F2")
    await table.decree("gm spawn", **arrival)
    await table.decree("gm edit", ship="Minnow", hull=4)
    await table.pirates_concede()
    minnow = table.party.ships[2]
    assert (minnow.lost, minnow.battles, minnow.condition.hull) == (False, 1, 4)
    name, raw, _ = exports.export(table.env.bot.store, table.asker(alice))
    assert verifying.verify(name, raw)[0].startswith("Verified")


async def test_the_captains_ready_stands_for_members_and_not_for_a_guest(table, guild, env, alice, bob):
    guest = guild.add_member(env.create_user("dana"))
    await table.decree("party settings", captain=alice, captain_ready=True)
    await table.decree("party encounter", enemy="corvette")
    await table.say(guest, "battle join", side="Free Traders")
    await table.decree("battle start")
    for member in (alice, table.referee):
        await table.say(member, "ready")
    assert [seat.user for seat in table.session.waiting_for] == [guest.id]
    await table.say(guest, "ready")
    assert table.battle.turn > 1


async def test_the_referee_recalls_a_ship_from_a_members_own_battle(table, alice):
    await table.say(alice, "battle new", fleets="party vs scout")
    await table.say(alice, "battle computer", side="Sathar", level="cadet")
    await table.say(alice, "battle start")
    assert "recall" in await table.decree("party edit", wait=1)
    referee = Hand(table.referee, await table.referee.slash(table.channel, "party status"))
    await referee.pick("As referee", "Recall")
    await referee.press("Recall")
    assert "1 day passed" in await table.decree("party edit", wait=1)
    await confirm(alice, table.channel, "battle concede")
    assert table.session.status == "over" and not table.ship.lost


async def type_the_fleet(table, lobby, fleet):
    if not any(control.get("label") == "Type the fleet" for row in lobby.components for control in row["components"]):
        menu = lobby.components[-1]["components"][0]
        await table.referee.select(lobby, [menu["options"][0]["value"]], custom_id=menu["custom_id"])
    await table.referee.submit_modal(await table.referee.click(lobby, label="Type the fleet"), {"text": fleet})


async def test_fuel_burned_under_ion_power_stays_burned(table, alice, bob):
    await table.decree("shipyard design", name="Drifter", hull_size=5, drive="ion", add="LB, pile")
    await table.decree("party edit", design="Drifter", change="fuel 500")
    await table.decree("battle new", fleets="party vs corvette", options="ion-power", pace="turn", referee=True)
    await table.decree("battle start")
    assert table.battle.ships["U1"].ledger.fuel == 500
    await table.say(alice, "orders", text="U1: intercept S1")
    for member in (alice, bob, table.referee):
        await table.say(member, "ready")
    left = table.battle.ships["U1"].ledger.fuel
    await table.pirates_concede()
    assert left < 500 and f"fuel {left}/2,034" in await table.say(alice, "party status")
