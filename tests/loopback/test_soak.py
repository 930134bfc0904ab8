import pytest

from tests.loopback.players import Campaign, Party, PointsBattle, TeamBattle
from tests.loopback.soak import soak

# A campaign's battle has ended and its XP is on the character's sheet, but the result is not yet saved.
XP_PAID = "^resolve: characters.save > "
# A party's XP and books are written, but the log does not yet say that the battle has been counted.
BOOKS_WRITTEN = "^concede: parties.put_books > party_log.add"


async def test_a_campaign_and_a_team_battle_survive_a_kill_between_two_writes(tmp_path):
    counts = await soak(tmp_path, kills=1, tables=[(Campaign, 2), (TeamBattle, 2)], aim=XP_PAID)
    assert counts["kills at chosen points"] == 1 and counts["campaign battles"] >= 2 and counts["team battles"]


async def test_the_soak_fails_at_the_same_kill_without_transactions(tmp_path):
    with pytest.raises(AssertionError, match="is stuck"):
        await soak(tmp_path, kills=1, tables=[(Campaign, 1)], aim=XP_PAID, transactions=False)


async def test_a_party_and_a_points_battle_survive_a_kill_in_the_write_back(tmp_path):
    counts = await soak(tmp_path, kills=1, tables=[(Party, 1), (PointsBattle, 1)], aim=BOOKS_WRITTEN)
    assert counts["kills at chosen points"] == 1 and counts[Party.what] and counts[PointsBattle.what]
