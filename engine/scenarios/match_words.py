"""The names, speeds and short forms in data/matches.toml."""

from functools import cache

import data
from engine.common.user_input import read_toml
from engine.model.tables import Figures


class MatchWords(Figures, frozen=True):
    sides: list[str]
    planet: str
    station: str
    station_side: str
    warships: list[str]
    speeds: dict[str, int]
    skirmish_speeds: dict[str, int]
    short_forms: dict[str, list[str]]
    names: dict[str, list[str]]


@cache
def match_words() -> MatchWords:
    return read_toml(data.read("matches.toml"), MatchWords, "list of names")
