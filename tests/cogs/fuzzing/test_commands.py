"""Whatever anyone types or presses, they get no raw error, half a change, a stray ping or an oversized message.

`KNIGHTHAWKS_FUZZ=20 pytest tests/cogs/fuzzing` runs 20 long seeds in place of one short one.
"""

import pytest

from tests.campaigning import RELL
from tests.campaigning import begin as begin_campaign
from tests.mutants import SEEDS

STEPS = 40 if len(SEEDS) == 1 else 100
FLEETS = ["destroyer, 2 scouts", "3 fighters", "frigate HP 45", "party"]
BLOCKS = [
    "frigate HP 45",
    "Corsair\nHull size 5\nHP 40 ADF 3 MR 3 DCR 70\nWeapons: LC, LB, T (x2)\nDefenses: RH, ICM (x4)",
]
WAR_ORDERS = ["all: jump Fromeltar", "condition 2", "Fang: fight", "Unattached: risk Timeon", "Coil: join Fang"]
FLEET_ORDERS = ["Patrol: attack Terledrom, fight", "build frigate at Prenglar", "Patrol: rename Van", "all: resupply"]


async def test_a_party(monkey, party, carol):
    await party.decree("party edit", change="hull 20, T 0, LB out, fuel 1")
    await monkey.slash(carol, "party status")
    await monkey.play("party (?!disband|import).*", STEPS)
    monkey.check()


async def test_checks_rolls_and_characters(monkey, party):
    await monkey.play("check|roll|saved|character (roll|enter|edit|stamina|credits|sheet|train)", STEPS)
    monkey.check()


async def test_a_refereed_encounter_and_its_record(monkey, party, channel, carol):
    await party.fight()
    monkey.typed = ["all: attack Gullwind", "close to 3 and fire at P1"]
    await monkey.play("gm (edit|spawn|remove|destroy|planet|stance|rewind|seat)|orders|character crew", STEPS)
    await monkey.slash(carol, "gm end", winner="Pirates")
    await monkey.play("record|gm end", STEPS // 5)
    monkey.check()


async def test_matches(monkey, channel, carol):
    for _ in range(STEPS // 10):
        monkey.channel = channel.guild.create_text_channel("another")
        await monkey.play("battle new", 6)
    monkey.check()


@pytest.mark.parametrize("options", [{"fleets": "frigate vs destroyer"}, {"points": 300}], ids=["match", "points"])
async def test_a_lobby(monkey, options, alice, bob, carol):
    monkey.typed = FLEETS
    await monkey.slash(carol, "battle new", **options)
    for member in (alice, bob):
        await monkey.slash(member, "battle join")
    await monkey.play("battle (status|join)", STEPS)
    monkey.check()


async def test_pasted_ships(monkey):
    monkey.typed = BLOCKS
    await monkey.play("shipyard (paste|show|share)", STEPS // 2)
    monkey.check()


@pytest.mark.parametrize(("war", "typed"), [("frontier-war", FLEET_ORDERS), ("second-sathar-war", WAR_ORDERS)])
async def test_a_campaign(monkey, war, typed, channel, alice, bob, carol):
    await begin_campaign(channel, carol, alice, bob, None, campaign=war)
    await alice.slash(channel, "character enter", **RELL, skills="computer 3, astrogation 3")
    monkey.typed, monkey.people = typed, [alice, bob, bob, *monkey.people]
    await monkey.play("campaign (orders|assign|battles|crew|edit|log)", STEPS)
    monkey.check()
