from tests.loopback.soak import soak


async def test_battles_survive_being_killed(tmp_path):
    counts = await soak(tmp_path, kills=3, tables=2, seed=1)
    assert counts["kills"] >= 3 and counts["reports"] > counts["battles"] and counts["acknowledged orders"]
