"""Three evenings of one party, through slash commands, with the bot restarted between them."""

from itertools import count

from engine.model.condition import condition_of
from games.battles import opening
from tests.cogs.parties.table import Table
from tests.tabletop import come_what_may, public

DESIGN = {"name": "Gull", "hull_size": 14, "add": "LC, 3 LB, T2, RH"}


async def fight_it_out(table, captain, orders):
    """Only the captain and the referee press Ready."""
    await table.say(captain, "orders", text=orders)
    await table.decree("orders", text="all: attack Gullwind")
    for _ in range(60):
        waiting = {seat.user for seat in table.session.waiting_for}
        for member in (captain, table.referee):
            if member.id in waiting:
                await come_what_may(member, member.slash(table.channel, "ready"))
        if table.session.status == "over":
            return table.battle
    raise AssertionError("The battle did not end.")


async def test_three_evenings(env, guild, channel, alice, bob, carol, monkeypatch):
    secrets = (f"evening {number}" for number in count(1))
    monkeypatch.setattr(opening, "new_secret", lambda: next(secrets))
    dana, erin = (guild.add_member(env.create_user(name)) for name in ("dana", "erin"))
    crew, table = (alice, bob, dana, erin), Table(env, channel, carol)

    # On the first evening they sign on, and beat off pirates beside a neutral station.
    await table.decree("party new", name="Free Traders", at="Cassidine")
    await table.decree("shipyard design", **DESIGN)
    await table.decree("party add", design="Gull", name="Gullwind")
    await table.sign_on(alice, "Dax", "piloting 4", "pilot")
    await table.sign_on(bob, "Rell", "engineering 5", "engineer")
    await table.sign_on(dana, "Yan", "astrogation 3", "astrogator")
    await table.sign_on(erin, "Mira", "energy gunnery 4", "LC gunner")
    await table.decree("party settings", captain=alice, captain_ready=True)
    lobby = await table.decree("party encounter", enemy="corvette", terrain="station", rules="classic")
    assert "referee" in lobby and "Free Traders brings Gullwind" in lobby and "at Triad" in lobby
    await table.say(alice, "battle start")
    assert {seat.user for seat in table.session.team("Free Traders")} == {member.id for member in crew}
    assert table.battle.relations.neutrals and table.session.neutral(carol.id)
    # An ambush makes sure of more than a day's work for the yard, however the dice fall.
    await table.decree("gm edit", ship="Gullwind", hull=45, ammo="T 1")
    first = await fight_it_out(table, alice, "Gullwind: attack P1")
    fought = first.ships["F1"]
    assert first.result.winners == ("Free Traders",)
    assert condition_of(table.ship.ship()).rounds == condition_of(fought).rounds
    assert table.ship.ship().hull == fought.hull
    for_the_kill = 2 if first.ships["P1"].killed_by == "F1" else 0
    assert [table.character(member).xp for member in crew] == [3 + 2 + for_the_kill] * 4

    # On the second they jump to a class III yard, and can pay for only one day on the hull.
    await env.restart(days=7)
    await table.say(dana, "party jump", to="Dramune")
    assert (table.party.at, table.party.day) == ("Dramune", 1 + 11)
    systems = len(table.ship.condition.out) + (fought.adf < fought.design.adf) + (fought.mr < fought.design.mr)
    await table.decree("party purse", credits=f"{1_000 * (systems + 1) + 500:,}", reason="A reward")
    assert "It still has" in await table.say(bob, "party repair")
    assert (table.party.credits, table.party.day) == (500, 12 + systems + 1)
    assert (table.ship.ship().hull, table.ship.condition.out) == (fought.hull + 10, ())

    # On the third they fight with what is left, and nobody has to sit down or take a station again.
    await env.restart(days=7)
    await table.decree("battle new", fleets="Gullwind vs fighter", rules="classic", referee=True)
    await table.say(erin, "battle start")
    again = table.battle.ships["U1"]
    assert (again.name, again.hull, again.design) == ("Gullwind", fought.hull + 10, fought.design)
    assert condition_of(again).rounds == condition_of(fought).rounds != {"T": 2}
    assert again.crew.names == {"pilot": "Dax", "engineer": "Rell", "astrogator": "Yan", "LC gunner": "Mira"}
    second = await fight_it_out(table, alice, "Gullwind: attack S1")
    assert (table.ship.battles, table.ship.ship().hull) == (2, second.ships["U1"].hull)
    assert sum(line.credits for line in table.log) == table.party.credits
    record = await table.say(erin, "party ship")
    assert all(words in record for words in ("fought Pirates", "Cassidine to Dramune", "in the yard", "fought Sathar"))
    assert sum("In the log of Free Traders" in message.content for message in public(channel)) == 2
