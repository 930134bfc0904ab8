"""B12: what a first try at a route risks, and where a fleet in deep space can safely go."""

import gzip
from contextlib import closing

import pytest

from engine.campaign.orders import first_tries
from engine.campaign.reports import menus
from games.store import Store, campaigns
from tests.campaigning import WAR, War
from tests.fixtures.make import FOLDER

PROBED = WAR + '[[probe]]\nside = "UPF"\nbetween = ["Home", "Void"]\nanswers = 1'


def news(war):
    return " ".join(item.text for item in war.upf.news)


def gamble(war, sheet="chart Void"):
    echo = war.order(sheet)
    first_tries.confirm(war.campaign.view("UPF"))
    return echo[0]


@pytest.mark.parametrize(("roll", "fleets"), [(6, [("Void", False)]), (7, []), (8, [(None, True)])])
def test_b12_a_failed_first_try_loses_the_fleet_on_1_to_7(roll, fleets):
    """The chance is 50 + 40 - 20, so the d100 must be under 7. The d10 shows the same number."""
    war = War()
    assert "94% to misjump, 66% to be lost for good" in gamble(war)
    war.play(roll=roll)
    assert [(fleet.system, fleet.lost) for fleet in war.upf.fleets] == fleets
    assert ("lost for good, with Pelor" in news(war)) == (not fleets)


def test_b12_a_first_try_that_is_not_confirmed_is_not_made():
    war = War()
    war.order("chart Void")
    war.play(roll=7)
    assert war.fleet("First").system == "Home" and "was not confirmed" in news(war)
    assert not any("fuel" in entry.note.code for entry in war.upf.ledger)


def test_b12_a_first_try_later_in_the_queue_is_confirmed_too():
    war = War()
    war.order("jump Mid, chart Void")
    [waiting] = first_tries.unconfirmed(war.campaign.view("UPF"), {})
    assert waiting.startswith("First: chart a route to Void")
    first_tries.confirm(war.campaign.view("UPF"))
    war.play(2, roll=7)
    assert not war.upf.fleets


def test_b12_any_other_misjump_needs_no_word_and_never_kills():
    war = War(PROBED.replace("[0, -4]", "[0, -18]").replace("[settings]", "[settings]\nround_days = 20"))
    war.play()
    assert "for good" not in war.order("chart Void")[0]
    # The chance is 50 + 40 - 90, so only 01-05 succeeds.
    war.play(roll=7)
    assert war.fleet("First").lost


def adrift(text=WAR):
    war = War(text)
    war.play()
    war.fleet("First").deep = (0, -2)
    return war


@pytest.mark.parametrize(("to", "safe"), [("Home", True), ("Mid", True), ("Void", False), ("Hive", False)])
def test_b12_deep_space_makes_no_new_route_safe(to, safe):
    assert ("for good" not in adrift().order(f"jump {to}")[0]) == safe


def test_b12_a_failed_try_does_not_raise_the_odds_of_the_next():
    # Two light-years give 50 + 40 - 10, and a first try must roll under a tenth of that.
    assert "93% to misjump" in adrift().order("jump Void")[0]
    assert "20% to misjump" in adrift(PROBED).order("jump Void")[0]


def test_the_safe_ways_out_of_deep_space_come_first_and_the_computer_takes_one():
    war = adrift()
    war.fleet("First").deep = (0, -3)
    offered = menus.fleet_options(war.campaign.view("UPF"), war.fleet("First"), {})
    assert [each.sheet.split()[-1] for each in offered] == ["hold", "Home", "Mid", "Far", "Void", "Hive"]
    war.play(roll=7, computers={"UPF": "cadet"})
    assert war.fleet("First").system == "Home"


def test_a_campaign_of_the_first_release_loses_no_fleet_to_a_first_try(database):
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0" / "database.gz").read_bytes()))
    with closing(Store(database)) as store, store.read() as db:
        [(number,)] = db.execute("SELECT id FROM sittings WHERE kind = 'campaign'").fetchall()
        assert campaigns.get(db, number).world.catalogue.travel.first_try_loss == 0
