"""The names of a character's scores, which a roll may use in place of numbers."""

import re
from collections.abc import Mapping

from msgspec import Struct

import data
from engine.common.user_input import fold, read_toml

Scores = Mapping[str, int]


class _Names(Struct):
    abilities: dict[str, str]
    derived: dict[str, str]


_TABLE = read_toml(data.read("characters.toml"), _Names, "character table")
_NAMES = _TABLE.abilities | _TABLE.derived
_SPELLINGS = {code: code for code in _NAMES} | {name: code for code, name in _NAMES.items()}
_CODES = {fold(spelling): code for spelling, code in _SPELLINGS.items()}

SCORE = "(?:" + "|".join(re.sub(" ", r"\\s*", spelling) for spelling in _SPELLINGS) + ")"


def code_of(typed: str) -> str:
    """Returns the code of a name that `SCORE` matched."""
    return _CODES.get(typed.lower()) or _CODES[fold(typed)]
