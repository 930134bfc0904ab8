import pytest

from tests.cogs.parties.table import Table


@pytest.fixture
async def table(env, channel, alice, bob, carol):
    """Carol referees the Free Traders. Alice pilots their frigate, and Bob is its engineer."""
    table = Table(env, channel, carol)
    await carol.slash(channel, "party new", name="Free Traders", credits=10_000)
    await carol.slash(channel, "party add", design="frigate", name="Gullwind")
    await table.sign_on(alice, "Dax", "piloting 3", "pilot")
    await table.sign_on(bob, "Rell", "engineering 4", "engineer")
    return table
