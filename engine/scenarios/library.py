"""The bundled scenarios, and those that people upload."""

from functools import cache

import data
from engine.common.user_input import read_toml
from engine.scenarios.format import Scenario

DEFAULT = "duel"


def read_scenario(raw: bytes) -> Scenario:
    return read_toml(raw, Scenario, "scenario file")


@cache
def bundled() -> dict[str, Scenario]:
    names = sorted(data.names("scenarios"), key=lambda name: name != DEFAULT)
    return {name: read_scenario(data.read(f"scenarios/{name}.toml")) for name in names}
