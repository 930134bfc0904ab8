import pytest

from tests.cogs.fuzzing.monkey import Monkey
from tests.cogs.parties.table import Table
from tests.mutants import SEEDS


@pytest.fixture(params=SEEDS)
def monkey(request, env, guild, channel, alice, bob, carol, monkeypatch, logged_errors):
    """Carol is the GM, Alice and Bob play, and Dana has no part in anything."""
    people = [carol, alice, bob, guild.add_member(env.create_user("dana"))]
    return Monkey(env, channel, people, request.node.name, monkeypatch, logged_errors)


@pytest.fixture
async def party(env, channel, alice, bob, carol):
    table = Table(env, channel, carol)
    await table.decree("party new", name="Free Traders", credits=900_000)
    await table.decree("party add", design="frigate", name="Gullwind")
    await table.sign_on(alice, "Dax", "piloting 3", "pilot")
    await table.sign_on(bob, "Rell", "engineering 4", "engineer")
    return table
