"""How the ready scenarios came out in simulated battles. benchmarks/balance.py measures it."""

from collections.abc import Mapping
from functools import cache

import data
from engine.common.user_input import read_toml
from engine.model.ships import Crew
from engine.model.tables import Figures, standard_tables
from engine.model.view import View
from engine.scenarios.changes import as_set_up
from engine.scenarios.format import Scenario
from engine.scenarios.library import bundled
from engine.scenarios.setup import set_up


class Balance(Figures, frozen=True):
    rules: str
    level: str  # of the computer, on every side
    wins: dict[str, int]  # by side, with allies named together
    draws: int

    @property
    def battles(self) -> int:
        return sum(self.wins.values()) + self.draws


@cache
def balances() -> Mapping[str, Balance]:
    return read_toml(data.read("balance.toml"), dict[str, Balance], "balance file")


def balance_of(scenario: Scenario, view: View) -> Balance | None:
    """A measure holds only for a ready scenario as it was written, with the standard tables and no crews."""
    name = next((name for name, ready in bundled().items() if ready.name == scenario.name), "")
    if name not in balances():
        return None
    measured = _as_stored(name)
    unchanged = (
        scenario in (bundled()[name], measured)
        and (view.rules.name, view.rules.options) == (measured.rules, measured.options)
        and view.tables == standard_tables()
        and all(ship.crew == Crew() for ship in view.ships.values())
    )
    return balances()[name] if unchanged else None


@cache
def _as_stored(name: str) -> Scenario:
    """A lobby stores its scenario in this form after any change, even one to the pace."""
    return as_set_up(bundled()[name], set_up(bundled()[name], secret=""))
