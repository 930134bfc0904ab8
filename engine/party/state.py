"""A party's books. They name characters only by their ids, and people not at all."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from engine.common.refusal import Refusal
from engine.common.text import a_or_an
from engine.common.user_input import fold, pick
from engine.model.upgrades import FORMAT, Format
from engine.travel.stars import MOST_ROUTES, Coordinate, Route, Stars, frontier
from engine.vessels.vessel import Vessel

MOST_SHIPS = 12
MOST_KEPT_SHIPS = 100  # counting those that were lost
MOST_CREDITS = 10**12
LAST_DAY = 10**7

Credits = Annotated[int, Meta(ge=-MOST_CREDITS, le=MOST_CREDITS)]
Day = Annotated[int, Meta(ge=1, le=LAST_DAY)]
Tally = Annotated[int, Meta(ge=0, le=MOST_CREDITS)]


class PartyShip(Vessel, omit_defaults=True, forbid_unknown_fields=True):
    fuel_used: Tally = 0  # pellets or units, by its drive
    jumps_run: Tally = 0  # since its last overhaul
    patched: bool = False  # a failed try has ended hull repairs away from a yard
    left_at: str | None = None  # the system where it waits for the party
    lost: bool = False  # its record and its log are kept

    @property
    def after_name(self) -> str:
        """Returns the words that follow its name to give its class."""
        return "" if fold(self.name) == fold(self.model.name) else f", {a_or_an(self.model.name)}"


class Berth(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an imported party keeps for a character until their player joins."""

    ship: int | None = None
    station: str = ""
    owed: Tally = 0
    overpaid: Tally = 0
    advanced: Tally = 0


class Party(Struct, kw_only=True, forbid_unknown_fields=True):
    format: Format = FORMAT
    name: str
    at: str  # the system that it is in, or was in last
    deep: tuple[Coordinate, Coordinate] | None = None  # where a misjump has left it
    day: Day = 1
    credits: Credits = 0
    ships: Annotated[dict[int, PartyShip], Meta(max_length=MOST_KEPT_SHIPS)] = {}
    routes: Annotated[tuple[Route, ...], Meta(max_length=MOST_ROUTES)] = ()  # that it has charted for itself
    hired_astrogator: Annotated[int, Meta(ge=1, le=6)] = 1  # the level of whoever plots if no character does
    pays_wages: bool = True
    owed: dict[int, Tally] = {}  # wages, by character
    overpaid: dict[int, Tally] = {}  # XP, by character, that could not be taken back because it was spent
    advanced: dict[int, Tally] = {}  # the same, of wages
    berths: dict[str, Berth] = {}  # by the character's name

    @property
    def fleet(self) -> dict[int, PartyShip]:
        return {number: ship for number, ship in self.ships.items() if not ship.lost}

    @property
    def present(self) -> dict[int, PartyShip]:
        """Returns the ships that are where the party is."""
        return {number: ship for number, ship in self.fleet.items() if not ship.left_at}

    @property
    def accounts(self) -> tuple[dict[int, int], ...]:
        """Returns all that is counted by character, in the order of a berth's figures."""
        return self.owed, self.overpaid, self.advanced

    @property
    def place(self) -> str:
        return "deep space" if self.deep else self.at

    def stars(self) -> Stars:
        stars = frontier()
        for route in self.routes:
            stars.link(route)
        return stars

    def ship_numbered(self, number: int) -> PartyShip:
        if number not in self.ships:
            raise Refusal("That ship is no longer in the party's books.")
        return self.ships[number]

    def ship_named(self, typed: str | int | None) -> int:
        """Returns a ship's number, which is what a control gives. A party with one ship need not name it."""
        if isinstance(typed, int):
            typed = self.ship_numbered(typed).name
        if typed:
            return pick(typed, {ship.name: number for number, ship in self.ships.items()}, "ship of the party called")
        if not self.fleet:
            raise Refusal(f"{self.name} has no ship. The referee can give it one with /party add.")
        if len(self.fleet) > 1:
            raise Refusal(f"Say which ship: {', '.join(ship.name for ship in self.fleet.values())}.")
        return next(iter(self.fleet))


class LogLine(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One thing that happened. The lines with credits are the ledger, and those with a ship are that ship's log."""

    day: Day
    place: Annotated[str, Meta(max_length=40)]
    text: Annotated[str, Meta(max_length=2000)]
    credits: Credits = 0
    ships: tuple[int, ...] = ()


def save(party: Party) -> bytes:
    return msgspec.json.encode(party)


def load(stored: bytes) -> Party:
    return msgspec.json.decode(stored, type=Party)
