"""Reads a GM's edit of a ship between battles."""

import re

from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, in_range
from engine.model.condition import ShipCondition
from engine.vessels.vessel import Vessel, lasting_condition


def edit_vessel(vessel: Vessel, words: str) -> None:
    """Makes one change, such as `hull 20`, `LB out` or `new`."""
    if fold(words) == "new":
        vessel.condition = ShipCondition()
    elif out := re.fullmatch(r"(\w+) out", words, re.IGNORECASE):
        vessel.condition = replace(vessel.condition, out=(*vessel.condition.out, out[1]))
    elif figure := re.fullmatch(r"([a-z]+) ?([0-9]{1,4})", words.lower()):
        _set_figure(vessel, figure[1], int(figure[2]))
    else:
        raise Refusal(f"I cannot read {quote(words)}. Write, for instance: hull 20, ADF 2, T 1, LB out, xp 10.")
    vessel.condition = lasting_condition(vessel.ship())


def _set_figure(vessel: Vessel, name: str, value: int) -> None:
    if name == "xp":
        vessel.xp = value
    elif name in ("hull", "adf", "mr"):
        least = 1 if name == "hull" else 0
        vessel.condition = replace(vessel.condition, **{name: in_range(value, least, 1000, f"The {name}")})
    else:
        vessel.condition = replace(vessel.condition, rounds=vessel.condition.rounds | {name.upper(): value})
