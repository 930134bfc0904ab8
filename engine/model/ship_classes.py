"""Ship classes: the figures of a ship as it leaves the yard."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Literal

from msgspec import Meta

import data
from engine.common.refusal import Refusal, quote
from engine.common.user_input import read_toml
from engine.model.tables import DEFENCES, Count, Figures, Tables

Shape = Literal[
    "fighter",
    "scout",
    "corvette",
    "frigate",
    "destroyer",
    "minelayer",
    "light cruiser",
    "heavy cruiser",
    "carrier",
    "battleship",
    "freighter",
    "station",
]
Systems = Annotated[tuple[str, ...], Meta(max_length=40)]
Large = Annotated[int, Meta(ge=0, le=10**7)]


class Plant(Figures, frozen=True):
    """What feeds an ion ship under `ion-power`."""

    fuel: Large
    parabatteries: Count
    piles: Count = 0
    panels: Large = 0  # square metres


class ShipClass(Figures, frozen=True):
    hull: Annotated[int, Meta(ge=1, le=1000)]
    adf: Annotated[int, Meta(ge=0, le=10)] | Annotated[float, Meta(ge=0, le=10)]
    mr: Annotated[int, Meta(ge=0, le=10)]
    dcr: Count
    hull_size: Annotated[int, Meta(ge=1, le=20)] = 5
    weapons: Systems = ()
    defences: Systems = ()  # `MS` with no number is stealth, which never runs out (A18)
    kind: Literal["fighter", "scout", "ship", "station"] = "ship"
    shape: Shape = "frigate"
    bays: Annotated[int, Meta(ge=0, le=50)] = 0
    seeker_tube: Literal[0, 60, 120, 180, 240, 300] = 0  # degrees clockwise from the bow
    drive: Literal["atomic", "ion", "chemical"] = "atomic"
    engines: Annotated[int, Meta(ge=0, le=8)] = 1
    radar: bool = True
    energy_sensors: bool = True
    plant: Plant | None = None
    shatter: bool = False  # it is a shatter drone
    custom: bool = False  # built in the shipyard, under limits that stock warships break (A22)

    def check(self, name: str, tables: Tables) -> None:
        """Refuses a class that lists a system which these tables lack, or counts its rounds wrongly."""
        if fault := next(self._faults(tables), None):
            raise Refusal(f"The class {quote(name)} has a mistake: {fault}.")

    def _faults(self, tables: Tables) -> Iterator[str]:
        for listed, known in ((self.weapons, tables.weapons), (self.defences, DEFENCES)):
            for system in listed:
                code, rounds = split_system(system)
                if code not in known:
                    yield f"{system[:20]} is not one of {', '.join(known)}"
                elif code != "MS" and (rounds is None) == tables.has_rounds(code):
                    yield f"{code} takes {'a count, as in T2' if rounds is None else 'no count'}"
        if len({split_system(system)[0] for system in self.defences}) < len(self.defences):
            yield "a defence is listed twice"


@lru_cache(maxsize=512)
def split_system(listed: str) -> tuple[str, int | None]:
    """`T2` as its code and its ammunition."""
    match = re.fullmatch(r"\s*([A-Z]+)\s*([0-9]{1,2})?\s*", listed.upper())
    if not match:
        return listed, None
    return match[1], int(match[2]) if match[2] else None


@cache
def standard_classes() -> dict[str, ShipClass]:
    return read_toml(data.read("ships.toml"), dict[str, ShipClass], "ship list")
