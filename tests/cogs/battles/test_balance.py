"""A ready scenario's measured balance, in its lobby."""

import re

import pytest
from msgspec.structs import replace

from engine import referee
from engine.model.ships import Crew
from engine.model.tables import standard_tables
from engine.scenarios.balance import balance_of, balances
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up
from tests.cogs.panel.hands import Hand
from tests.tabletop import say


@pytest.mark.parametrize("name", bundled())
def test_each_ready_scenario_is_measured_under_its_own_rules(name):
    scenario = bundled()[name]
    battle = set_up(scenario, secret="")
    balance = balance_of(scenario, referee.view(battle, None))
    assert balance and balance.rules == scenario.rules, f"Run python -m benchmarks.balance {name}"
    assert balance.battles >= 100
    assert set(" and ".join(balance.wins).split(" and ")) == set(battle.sides) - set(scenario.neutrals)


def test_house_tables_and_crews_void_the_measure():
    duel, tables = bundled()["duel"], standard_tables()
    house = set_up(duel, secret="", tables=replace(tables, combat=replace(tables.combat, head_on=30)))
    crewed = set_up(duel, secret="")
    referee.set_crew(crewed, "U1", Crew(evasion=10))
    assert not balance_of(duel, referee.view(house, None)) and not balance_of(duel, referee.view(crewed, None))


async def test_the_lobby_gives_the_results_in_place_of_a_forecast(channel, alice):
    text = await say(alice, channel, "battle new", scenario="duel")
    shown = re.search(r"Balance: in (\d+) battles between computer \w+, UPF won (\d+), Sathar won (\d+)", text)
    duel = balances()["duel"]
    assert list(map(int, shown.groups())) == [duel.battles, duel.wins["UPF"], duel.wins["Sathar"]]
    assert "Forecast" not in text


@pytest.mark.parametrize("change", [{"rules": "classic"}, {"options": "salvos"}, {"terrain": "planet"}])
async def test_other_terms_get_a_forecast_instead(channel, alice, change):
    text = await say(alice, channel, "battle new", scenario="duel", **change)
    assert "Balance" not in text and "Forecast" in text


@pytest.mark.parametrize("name", ["duel", "convoy"])
async def test_it_outlasts_a_change_of_pace_but_not_of_ships(channel, alice, name):
    lobby = Hand(alice, await alice.slash(channel, "battle new", scenario=name))
    await lobby.pick("Change", "Rules")
    await lobby.pick("Pace", "Pace: turn")
    await lobby.press("Done")
    assert "Pace: turn" in lobby.text and "Balance" in lobby.text
    await lobby.pick("Change", "Ships of UPF")
    await lobby.pick("Add to UPF", "assault scout")
    assert "Balance" not in lobby.text
