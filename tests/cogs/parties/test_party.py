"""/party away from a battle: authority, the panel, files, damage and erasure."""

import json

import pytest
from discord.utils import utcnow

from engine.common.refusal import Refusal
from games import servers
from games.parties import exports
from games.store import damage, parties
from tests.cogs.panel.hands import Hand
from tests.cogs.parties.table import Table
from tests.cogs.test_damage import JUNK, forget, spoil
from tests.tabletop import files_of, public, text_of


async def test_only_the_referee_decrees_and_only_members_spend(table, env, guild, alice):
    stranger, before = guild.add_member(env.create_user("dana")), table.party
    for command, options in [
        ("edit", {"change": "hull 1"}), ("xp", {"amount": 5}), ("undo", {}), ("purse", {"credits": "1"}),
        ("purse", {"credits": "-10,001"}), ("add", {"design": "scout", "name": "Tern"}), ("disband", {}),
        ("settings", {"closed": True}), ("encounter", {"enemy": "scout"}),
        ("station", {"station": "engineer", "empty": True}),
        ("jump", {"to": "Zebulon", "route": "new"}),
    ]:  # fmt: skip
        assert "referee" in await table.say(alice, f"party {command}", **options), command
    assert "/party join" in await table.say(stranger, "party jump", to="Timeon")
    await table.decree("party settings", closed=True)
    assert "closed" in await table.say(stranger, "party join")
    assert table.party == before


async def test_an_evening_by_taps_is_told_to_the_channel_and_can_be_undone(table, alice):
    await table.decree("party edit", change="hull 20, ICM 2")
    before, hand = table.party, Hand(alice, await alice.slash(table.channel, "party status"))
    await hand.pick("Jump to", "Cassidine")
    assert "12 days" in hand.text
    await hand.press("Jump to Cassidine", "Repair…", "In the yard", "Rearm: 4,000", "Pay wages: 2,170")
    assert "Day 15 · Cassidine · 2,830 Cr" in hand.text and "Paid wages" in public(table.channel)[-1].content
    assert table.character(alice).credits == 14 * 75
    await hand.pick("Look at", "The ledger")
    assert "leaves 9,000 Cr" in hand.text

    referee = Hand(table.referee, await table.referee.slash(table.channel, "party status"))
    await referee.pick("As referee", "Undo")
    await table.decree("party undo")
    assert "no longer the party's last change" in text_of(await referee.press("Undo"))
    for _ in range(3):
        await table.decree("party undo")
    assert (table.party, table.character(alice).credits) == (before, 0)

    await referee.press("Back")
    await table.referee.submit_modal(await referee.pick("As referee", "Award XP"), {"xp": " 4 ", "reason": "@everyone"})
    assert table.character(alice).xp == 4 and "@everyone" not in public(table.channel)[-1].content


async def test_wages_that_were_spent_block_no_undo_and_are_not_paid_twice(table, alice, bob):
    await table.decree("party edit", wait=10)
    await table.say(alice, "party wages")
    await table.say(bob, "character credits", change=-300)
    assert "already spent" in await table.decree("party undo")
    await table.decree("party undo")
    assert (table.character(alice).credits, table.character(bob).credits, table.party.credits) == (0, 0, 10_000)
    await table.decree("party edit", wait=10)
    for _ in range(2):
        assert "Rell: 500 Cr, on top of 300 Cr paid before" in await table.say(alice, "party wages")
        assert (table.character(bob).credits, table.party.credits) == (500, 10_000 - 750 - 800)
        await table.decree("party undo")


async def test_an_import_remembers_spent_wages_and_an_undo_keeps_a_latecomers(table, env, guild, alice, bob):
    await table.decree("party edit", wait=10)
    await table.say(alice, "party wages")
    await table.say(bob, "character credits", change=-300)
    await table.decree("party undo")
    _, raw = exports.export(env.bot.store, table.asker(alice))
    other = Table(env, guild.create_text_channel("next"), table.referee)
    await other.decree("party import", file=("party.json", raw))
    await other.say(alice, "party join")
    await other.say(alice, "party wages")
    await other.say(bob, "party join")
    await other.decree("party undo")
    await other.say(alice, "party wages")
    assert (table.character(alice).credits, table.character(bob).credits) == (750, 500)


async def test_the_welcome_keeps_up_and_the_panel_asks_for_a_check(table, env, guild):
    dana = guild.add_member(env.create_user("dana"))
    await table.decree("party status", public=True)
    await dana.click(public(table.channel)[-1], label="Join")
    assert "No character yet" in public(table.channel)[-2].content
    referee = Hand(table.referee, await table.referee.slash(table.channel, "party status"))
    await table.referee.submit_modal(await referee.pick("As referee", "Ask for"), {"skill": "int", "modifier": "-10"})
    await table.referee.click(public(table.channel)[-1], label="Roll for the rest")
    assert public(table.channel)[-1].content.count("needing 40 or less") == 2


async def test_a_new_character_is_told_the_way_to_a_station(table, env, guild):
    dana = guild.add_member(env.create_user("dana"))
    await table.say(dana, "character roll", name="Grod", race="Dralasite", area="military", skills="beam, melee")
    await table.say(dana, "party join")
    # Computer 1 costs a soldier 2 x 4, and energy gunnery 6.
    assert "14 XP: computer, then energy gunnery" in await table.say(dana, "party status")


async def test_an_export_carries_on_elsewhere_and_gives_stations_back(table, env, guild, alice, bob):
    await table.decree("party edit", change="hull 20, T 1", wait=2)
    [file] = files_of(await alice.slash(table.channel, "party export"))
    raw = await file.read()
    assert not any(str(member.id).encode() in raw for member in (alice, bob, table.referee))
    other = Table(env, guild.create_text_channel("next-year"), bob)
    assert "Expected back: Dax and Rell" in await other.decree("party import", file=(file.filename, raw))
    assert other.log == table.log and "nothing to undo" in await other.decree("party undo")
    await other.say(alice, "party join")
    await other.say(bob, "party join")
    assert other.party == table.party
    assert "has a party already" in await other.decree("party import", file=(file.filename, raw))

    for path, value in [
        ("at", "Earth"), ("day", 0), ("owed", {"1": 5}), ("name", ""), ("routes", [{"between": ["Timeon", "Earth"]}]),
        ("ships/1/officers", {"pilot": 1}), ("ships/1/wear", {"hull": 41}), ("ships/1/model/design/weapons", ["XX"]),
        ("ships/1/model/engines", -1), ("ships/1/name", "frigate"), ("berths/Dax/ship", 7), ("purse", 1),
    ]:  # fmt: skip
        place = (changed := json.loads(raw))["party"]
        *steps, last = path.split("/")
        for step in steps:
            place = place[step]
        place[last] = value
        with pytest.raises(Refusal, match="damaged"):
            exports.read("party.json", json.dumps(changed).encode())


async def test_damaged_books_are_found_stop_no_battle_and_can_be_disbanded(table, env):
    await table.fight()
    spoil(env, "parties", "state")
    spoil(env, "party_log", "lines", where="id = 1")
    spoil(env, "party_battles", "ship")
    assert {row.split()[0] for row in table.read(damage.damaged_rows)} == {"parties", "party_log", "party_battles"}
    await table.pirates_concede()
    assert table.session.status == "over" and "/party disband" in await table.decree("party status")
    await table.referee.click((await table.referee.slash(table.channel, "party disband")).response, label="Disband")
    assert table.group is None and not table.read(damage.damaged_rows)


@pytest.mark.parametrize("junk", JUNK.values())
async def test_junk_in_a_partys_other_columns_gives_no_raw_error(table, env, alice, junk):
    await table.fight()
    spoil(env, "parties", "referee", "secret", "captain", "captain_readies", "closed", junk=junk)
    spoil(env, "party_log", "lines", "undo", junk=junk)
    spoil(env, "party_battles", "number", "class_name", junk=junk)
    await table.pirates_concede()
    assert "Jumped" in await table.say(alice, "party jump", to="Timeon")
    assert "the server's managers" in await table.say(alice, "party status")
    assert "to Timeon" in await table.say(alice, "party log")


async def test_a_party_outlives_each_person_until_the_last_is_forgotten(table, database, alice, bob):
    await table.decree("party settings", captain=alice, captain_ready=True)
    await table.fight()
    await table.pirates_concede()
    assert "Free Traders: you are a member" in await table.say(alice, "privacy")
    for member in (alice, table.referee):
        await forget(member, table.channel)
        assert "Nothing is stored" in await table.say(member, "privacy")
    assert b"Dax" not in database.read_bytes()
    assert (table.group.referee, table.group.captain) == (None, None)
    assert [member.user for member in table.read(parties.members, table.group.id)] == [bob.id]
    assert "Jumped" in await table.say(bob, "party jump", to="Timeon")
    await forget(bob, table.channel)
    assert table.group is None and b"Jumped from" not in database.read_bytes()


async def test_the_referees_forms_and_the_pages_of_the_log(table):
    hand = Hand(table.referee, await table.referee.slash(table.channel, "party status"))
    for power, answers in [
        ("Credits", {"credits": "−1,500 Cr", "reason": "A fine"}),
        ("Let days", {"days": "3"}),
        ("Move", {"at": "triad"}),
        ("Add ship", {"name": "Tern", "design": "scout"}),
    ]:
        await table.referee.submit_modal(await hand.pick("As referee", power), answers)
    assert "Day 4 · Cassidine · 8,500 Cr" in hand.text and "Tern" in hand.text
    await hand.pick("Look at", "The star map")
    assert "is in Cassidine" in hand.message.attachments[0].description
    await hand.press("Back")
    await hand.pick("Look at", "Tern")
    await table.referee.submit_modal(await hand.press("Change…"), {"change": "lost"})
    assert "Tern" not in hand.text
    await table.decree("party jump", to="Scree Fron")
    await hand.pick("Look at", "The log")
    assert "set out from" not in hand.text
    await hand.press("Earlier")
    assert "set out from" in hand.text


async def test_a_party_goes_with_its_server(table, env, guild, alice):
    servers.erase(env.bot.store, guild.id, utcnow())
    assert table.group is None and "part" not in (await table.say(alice, "privacy")).casefold()
