"""/shipyard paste, and the places where its classes can be named."""

from tests import campaigning
from tests.tabletop import files_of, say, scenario, text_of

BLOCK = "HP 44 ADF 4 MR 3 DCR 70 Weapons: LC, RB(x4), LB, T(x2) Defenses: RH, MS(x2), ICM(x4)"


async def test_a_pasted_class_fights_as_written(channel, alice):
    saved = await say(alice, channel, "shipyard paste", text=f"{BLOCK}, Decoy(x2)", name="Tern")
    assert "outside the yard's rules" in saved and "Decoy" in saved and "LC, RB(x4), LB, T(x2)" in saved
    assert "outside the yard's rules" in await say(alice, channel, "shipyard list")
    lobby = await say(alice, channel, "battle new", file=("trial.toml", scenario("U1 tern 0,0 N", "S1 frigate 0,-9 S")))
    assert "Tern" in lobby and "custom" not in lobby
    assert "hull 44" in await say(alice, channel, "shipyard field", name="Tern", replacing="S1")
    assert "/shipyard paste" in await say(alice, channel, "shipyard design", name="Tern", hull_size=6)
    assert "cannot be built" in await say(alice, channel, "shipyard design", name="Lawful", like="Tern")
    assert "Fuel" in await say(alice, channel, "jump", light_years=5, design="Tern")


async def test_a_stock_class_is_copied_and_then_edited_in_a_form(channel, alice):
    assert "name of its own" in await say(alice, channel, "shipyard paste", text="scout")
    copy = await alice.slash(channel, "shipyard paste", text="scout HP 20", name="Tern")
    assert "HP 20 ADF 5 MR 4 DCR 50" in text_of(copy)
    form = await alice.click(copy.response, label="Edit")
    edited = await alice.submit_modal(form, {"name": "Tern", "text": "Tern\nMR 5"})
    assert "HP 20 ADF 5 MR 5" in text_of(edited) and files_of(edited)


async def test_a_campaign_builds_it_where_it_builds_stock_ships(channel, alice, bob):
    await alice.slash(channel, "shipyard paste", text=f"Tern {BLOCK}")
    await campaigning.begin(channel, alice, alice, bob, campaigning.WAR)
    assert "Paid" in await say(alice, channel, "campaign orders", text="build Tern")
