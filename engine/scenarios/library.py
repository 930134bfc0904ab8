"""The bundled scenarios, and those that people upload."""

from functools import cache

from engine.common.user_input import read_bundled, read_toml
from engine.scenarios.format import Scenario
from engine.shipyard.class_entries import spell_out_classes

DEFAULT = "duel"


def read_scenario(raw: bytes) -> Scenario:
    return read_toml(raw, Scenario, "scenario file", spell_out_classes)


@cache
def bundled() -> dict[str, Scenario]:
    return read_bundled("scenarios", DEFAULT, read_scenario)
