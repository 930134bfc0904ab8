"""A file with one thing wrong is refused whole, or can be played. `KNIGHTHAWKS_FUZZ` asks for more seeds."""

import pytest

import data
from tests.campaigning import begin
from tests.mutants import SEEDS, json_mutants, mutants
from tests.tabletop import files_of

FILES = 3 if len(SEEDS) == 1 else 15
LOOKS = ["party status", "party ship", "party log", "party ledger", "party export"]
WORK = ["party join", "party repair", "party rearm", "party refuel", "party wages", "party undo"]
# Between them, these two have the keys that the ready wars do without.
THREE_SIDES = """
name = "Three sides"
allies = [["UPF", "Militia"]]
system = [{ name = "Home", at = [0, 0], yard = "I", planets = ["Terra", "Luna"] }, { name = "Hive", at = [4, 0] }]
route = [{ between = ["Home", "Hive"], one_way = true }]
side = [{ name = "UPF", holds = ["Home"] }, { name = "Militia" }, { name = "Sathar", holds = ["Hive"] }]
probe = [{ side = "Sathar", between = ["Hive", "Home"], answers = 1 }]
class.raider = { hull = 25, adf = 3, mr = 3, dcr = 45, weapons = ["LC", "T2"], defences = ["ICM4"] }
prices = { raider = 500000 }
settings = { settle_at = 60, settle_ratio = 1.2, idle_rounds = 1, battle_turns = 2 }
fleet = [
    { side = "UPF", name = "Fort", at = "Home", ships = [{ class = "armed station", orbits = "Luna" }] },
    { side = "UPF", name = "Van", at = "Terra", orders = "jump Hive", ships = [{ class = "raider", count = 2 }] },
    { side = "Militia", name = "Guard", at = "Home", ships = [{ class = "frigate", xp = 4 }] },
    { side = "Sathar", name = "Fang", at = "Hive", ships = [{ class = "frigate", damage = { hull = 9 } }] },
]
"""
SERIES = """
name = "The Raid"
side = [{ name = "UPF" }, { name = "Sathar" }]
chapter = [{ scenario = "raid", at = "Zebulon", plays = { Pirates = "Sathar" } }]
scenarios.raid = '''
name = "Raid on Volturnus"
ship = [
    { tag = "U1", name = "Pelor", class = "frigate", side = "UPF", at = [0, 0] },
    { tag = "S1", name = "Viper", class = "destroyer", side = "Pirates", at = [0, -60] },
]
'''
"""
WARS = {name: data.read(f"campaigns/{name}.toml").decode() for name in ("frontier-war", "second-sathar-war")}
WARS |= {"three sides": THREE_SIDES, "series": SERIES}


async def exported(member, channel, command, **options):
    [file] = files_of(await member.slash(channel, command, **options))
    return await file.read()


async def upload(monkey, command, name, change, raw):
    """Each goes to a channel of its own. Returns whether it was accepted."""
    monkey.channel = monkey.channel.guild.create_text_channel("another")
    monkey.context = change
    await monkey.slash(monkey.people[0], command, file=(name, raw))
    return not monkey.refusals


async def play_a_round(monkey, carol, alice):
    side = monkey.random.choice(["UPF", "Sathar"])
    await monkey.slash(alice, "campaign join", side=side)
    for command in ("campaign computer", "campaign computer", "campaign start"):
        await monkey.slash(carol, command)
    for command in ("campaign orders", "campaign ready", "campaign status", "campaign log", "campaign export"):
        await monkey.slash(alice, command)


async def test_a_partys_export(monkey, party, channel, alice, carol):
    await party.fight(hull=12, ammo="T 0", disable="LB")
    await party.pirates_concede()
    await party.decree("party jump", to="Cassidine")
    raw = await exported(carol, channel, "party export")
    assert await upload(monkey, "party import", "party.json", "nothing", raw)
    for change, mutant in json_mutants(raw, FILES * 2, monkey.random.random()):
        if await upload(monkey, "party import", "party.json", change, mutant):
            for command in LOOKS + WORK:
                await monkey.slash(alice if command == "party join" else carol, command)
            await monkey.slash(carol, "party jump", to="Prenglar")
            await monkey.slash(carol, "party encounter", enemy="scout")
            await monkey.slash(carol, "battle start")
    monkey.check()


@pytest.mark.parametrize("war", ["frontier-war", "second-sathar-war"])
async def test_a_campaigns_export(monkey, war, channel, alice, bob, carol):
    await begin(channel, carol, alice, bob, None, campaign=war)
    for _ in range(2):
        await bob.slash(channel, "campaign orders", text="condition 2")
        for member in (alice, bob):
            await member.slash(channel, "campaign ready")
    raw = await exported(carol, channel, "campaign export", whole=True)
    assert await upload(monkey, "gm import", "war.json", "nothing", raw)
    for change, mutant in json_mutants(raw, FILES, monkey.random.random()):
        if await upload(monkey, "gm import", "war.json", change, mutant):
            await play_a_round(monkey, carol, alice)
    monkey.check()


@pytest.mark.parametrize("war", WARS)
async def test_a_campaign_file(monkey, war, alice, carol):
    text = WARS[war]
    assert await upload(monkey, "campaign new", "war.toml", "nothing", text.encode())
    for mutant in mutants(text, FILES, monkey.random.random()):
        change = set(mutant.splitlines()) ^ set(text.splitlines())
        if await upload(monkey, "campaign new", "war.toml", change, mutant.encode()):
            await play_a_round(monkey, carol, alice)
    monkey.check()
