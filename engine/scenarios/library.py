"""The bundled scenarios, and those that people upload."""

from functools import cache

from engine.common.user_input import read_bundled, read_toml
from engine.scenarios.format import Scenario

DEFAULT = "duel"


def read_scenario(raw: bytes) -> Scenario:
    return read_toml(raw, Scenario, "scenario file")


@cache
def bundled() -> dict[str, Scenario]:
    return read_bundled("scenarios", DEFAULT, read_scenario)
